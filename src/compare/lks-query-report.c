/* SPDX-License-Identifier: MIT */

#include "compare/lks-query-report.h"

#include <math.h>

/* A rank is late if, in most steps, its group spends this share of its time waiting for it. */
#define LATE_SHARE 0.4

typedef struct
{
  double lateness;
  double elapse;
} Punctuality;

typedef struct
{
  double size;
  guint32 pair;
} Change;

static gboolean
is_late (const LksCommDiff *diff, const LksRankPair *rank, LksSide side)
{
  g_autofree Punctuality *steps = g_new0 (Punctuality, diff->steps->len + 1);
  guint n_steps = 0, n_late = 0;

  for (guint32 i = rank->first_operator; i < rank->first_operator + rank->n_operators; i++)
    {
      const LksOperatorPair *pair = lks_comm_diff_get_pair (diff, i);
      const LksOperator *op = lks_comm_diff_get_operator (diff, pair, side);
      const LksCollective *collective =
          op != NULL ? LKS_AT (diff->runs[side]->collectives, LksCollective, op->collective) : NULL;

      if (collective == NULL || collective->last_rank == LKS_NONE)
        continue;

      steps[pair->step].elapse += (double) op->elapse;
      if (collective->last_rank == rank->sides[side])
        steps[pair->step].lateness += (double) collective->lateness;
    }

  for (guint i = 0; i < diff->steps->len; i++)
    {
      n_steps += steps[i].elapse > 0;
      n_late += steps[i].lateness > LATE_SHARE * (steps[i].lateness + steps[i].elapse);
    }
  return n_late * 2 > n_steps;
}

static int
compare_changes (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const Change *) b)->size, ((const Change *) a)->size);
}

static GArray *
list_changes (const LksCommDiff *diff)
{
  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (Change));
  GArray *pairs = g_array_new (FALSE, FALSE, sizeof (guint32));

  LKS_FOR_EACH (LksOperatorPair, pair, diff->operators)
    if (lks_comm_diff_selects (diff, pair) &&
        (pair->status != LKS_STATUS_SAME || lks_comm_diff_get_trend (diff, pair) != 0))
      {
        Change change = { fmax (fabs (lks_comm_diff_get_change (diff, pair)), 0),
                          lks_comm_diff_index_of (diff, pair) };

        g_array_append_val (changes, change);
      }

  g_array_sort (changes, compare_changes);
  LKS_FOR_EACH (Change, change, changes)
    g_array_append_val (pairs, change->pair);
  return pairs;
}

LksQueryReport *
lks_query_report_new (LksRun *const runs[LKS_N_SIDES],
                      const LksQuery *query,
                      GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (LksQueryReport) self = g_atomic_rc_box_new0 (LksQueryReport);

  self->diff = lks_comm_diff_new (runs, query, cancellable, error);
  if (self->diff == NULL ||
      (!query->omits_timeline && (self->timeline = lks_timeline_new (self->diff, error)) == NULL))
    return NULL;

  LKS_FOR_EACH_SIDE (side)
    {
      self->slow_ranks[side] = lks_find_slow_ranks (self->diff, side);
      self->is_late[side] = g_new0 (gboolean, self->diff->ranks->len + 1);
      for (guint i = 0; i < self->diff->ranks->len; i++)
        self->is_late[side][i] =
            is_late (self->diff, LKS_AT (self->diff->ranks, LksRankPair, i), side);
    }
  self->changes = list_changes (self->diff);
  self->advice = lks_advice_new (self->diff);
  self->memory = lks_memory_diff_new (runs, self->diff, cancellable);
  self->kernels = lks_kernel_diff_new (
      self->diff, (LksKernelOptions){ query->grouping, FALSE, TRUE, LKS_NONE });
  self->breakdown = lks_breakdown_new (self->diff);
  return g_steal_pointer (&self);
}

LksQueryReport *
lks_query_report_ref (LksQueryReport *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
report_clear (gpointer data)
{
  LksQueryReport *self = data;

  LKS_FOR_EACH_SIDE (side)
    {
      g_free (self->slow_ranks[side]);
      g_free (self->is_late[side]);
    }
  g_clear_pointer (&self->changes, g_array_unref);
  g_clear_pointer (&self->breakdown, lks_breakdown_free);
  g_clear_pointer (&self->kernels, lks_kernel_diff_free);
  g_clear_pointer (&self->advice, lks_advice_free);
  g_clear_pointer (&self->memory, lks_memory_diff_unref);
  g_clear_pointer (&self->timeline, lks_timeline_free);
  g_clear_pointer (&self->diff, lks_comm_diff_free);
}

void
lks_query_report_unref (LksQueryReport *self)
{
  g_atomic_rc_box_release_full (self, report_clear);
}
