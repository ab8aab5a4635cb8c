/* Ranks that the others wait for step after step, and what holds them up.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-number.h"
#include "base/lks-statistics.h"
#include "base/lks-text.h"
#include "compare/summary/lks-summary-private.h"

#include <glib/gi18n.h>

#define MAX_STRAGGLERS 3

/* A straggler is this late in three steps out of four, as a share of the step; with too few steps
 * for a test, in all. */
#define LATE_SHARE 0.02
#define UNTESTED_LATE_SHARE 0.1

/* And this many times as late as the middle rank, since someone is always last. */
#define DOMINANCE 3

typedef struct
{
  guint32 rank;
  double mean;
  gint64 usual; /* reached in three steps out of four */
} Lateness;

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksSpan *) a)->start, ((const LksSpan *) b)->start);
}

/* For each pair of steps, how long the others waited for this rank. Waits that overlap count once.
 */
static gint64 *
measure_lateness (const LksCommDiff *diff, guint32 index, LksSide side)
{
  gint64 *steps = g_new0 (gint64, diff->steps->len + 1);
  const LksRank *rank = lks_comm_diff_get_rank (diff, index, side);
  g_autoptr (GArray) waits = lks_array_new (sizeof (LksSpan));

  for (guint32 i = 0; rank != NULL && i < diff->steps->len; i++)
    {
      guint32 n_operators;
      const LksOperator *ops = lks_rank_find_operators (
          rank, LKS_AT (diff->steps, LksPair, i)->sides[side], LKS_NONE, &n_operators);
      gint64 reach = LKS_UNKNOWN;

      g_array_set_size (waits, 0);
      for (guint32 k = 0; k < n_operators; k++)
        {
          const LksCollective *collective =
              LKS_AT (diff->runs[side]->collectives, LksCollective, ops[k].collective);

          if (collective->last_rank == LKS_AT (diff->ranks, LksRankPair, index)->sides[side])
            *(LksSpan *) lks_array_grow (waits) =
                (LksSpan){ ops[k].start - collective->lateness, ops[k].start };
        }
      g_array_sort (waits, compare_starts);
      LKS_FOR_EACH (LksSpan, wait, waits)
        {
          steps[i] += MAX (wait->end - MAX (wait->start, MIN (reach, wait->end)), 0);
          reach = MAX (reach, wait->end);
        }
    }
  return steps;
}

static int
compare_values (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static int
compare_lateness (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const Lateness *) b)->mean, ((const Lateness *) a)->mean);
}

static GArray *
list_lateness (const LksInquiry *self, LksSide side)
{
  GArray *list = lks_array_new (sizeof (Lateness));

  for (guint32 i = 0; i < self->diff->ranks->len; i++)
    {
      g_autofree gint64 *steps = measure_lateness (self->diff, i, side);
      g_autoptr (GArray) sample = lks_breakdown_sample (self->report->breakdown, side, steps,
                                                        sizeof *steps, self->diff->steps->len);

      if (sample->len == 0 || lks_comm_diff_get_rank (self->diff, i, side) == NULL)
        continue;
      g_array_sort (sample, compare_values);
      *(Lateness *) lks_array_grow (list) =
          (Lateness){ i, lks_sample_get_mean (sample), *LKS_AT (sample, gint64, sample->len / 4) };
    }
  g_array_sort (list, compare_lateness);
  return list;
}

static guint32
find_worst_pair (const LksCommDiff *diff, const LksRankPair *rank, LksSide side)
{
  guint32 worst = LKS_NONE;
  gint64 most = 0;

  for (guint32 i = rank->first_operator; i < rank->first_operator + rank->n_operators; i++)
    {
      const LksOperator *op =
          lks_comm_diff_get_operator (diff, lks_comm_diff_get_pair (diff, i), side);
      const LksCollective *collective =
          op != NULL ? LKS_AT (diff->runs[side]->collectives, LksCollective, op->collective) : NULL;

      if (collective != NULL && collective->last_rank == rank->sides[side] &&
          collective->lateness > most)
        {
          most = collective->lateness;
          worst = i;
        }
    }
  return worst;
}

/* A slow kernel also makes the host wait for it, so the device is asked first. */
static char *
explain_delay (const LksInquiry *self, guint32 rank, double delay)
{
  for (int is_of_host = FALSE; is_of_host <= TRUE; is_of_host++)
    {
      g_autoptr (LksKernelDiff) work = lks_kernel_diff_new (
          self->diff, (LksKernelOptions){ .is_of_host = is_of_host, .rank = rank });
      double growth;
      const LksKernelGroup *group = lks_inquiry_find_growth (self, work, 1, &growth);
      g_autofree char *name = group != NULL ? lks_text_shorten_symbol (group->name) : NULL;
      g_autofree char *amount = lks_format_quantity (growth, LKS_UNIT_TIME);

      if (group != NULL && growth >= delay / 3)
        return g_strdup_printf (_ (" It is held up in %s, which takes %s longer."), name, amount);
    }
  return g_strdup ("");
}

static void
add_straggler (const LksInquiry *self, const Lateness *late, LksSide side)
{
  const LksRankPair *rank = LKS_AT (self->diff->ranks, LksRankPair, late->rank);
  g_autofree gint64 *before = measure_lateness (self->diff, late->rank, LKS_BASELINE);
  g_autofree gint64 *after = measure_lateness (self->diff, late->rank, LKS_CANDIDATE);
  gboolean is_alone = self->diff->runs[LKS_OTHER_SIDE (side)] == NULL;
  double change =
      is_alone ? late->mean : lks_inquiry_measure (self, before, after, sizeof (gint64));
  g_autofree char *amount = lks_format_quantity (fabs (change), LKS_UNIT_TIME);
  g_autofree char *reason = side == LKS_CANDIDATE && !is_alone && change > 0
                                ? explain_delay (self, late->rank, change)
                                : NULL;
  LksCause *cause;

  if (is_alone)
    cause = lks_summary_add_cause (self->summary, LKS_CAUSE_STRAGGLER, change,
                                   _ ("Rank %d is late: the others wait %s for it in a step."),
                                   rank->number, amount);
  else if (reason != NULL)
    cause = lks_summary_add_cause (
        self->summary, LKS_CAUSE_STRAGGLER, change,
        _ ("Rank %d has become late: the others wait %s longer for it in a step.%s"), rank->number,
        amount, reason);
  else if (side == LKS_BASELINE && change < 0)
    cause = lks_summary_add_cause (self->summary, LKS_CAUSE_PUNCTUAL, change,
                                   _ ("The others wait %s less for rank %d in a step."), amount,
                                   rank->number);
  else
    return;
  cause->rank = rank->number;
  cause->pair = find_worst_pair (self->diff, rank, side);
}

void
lks_inquire_stragglers (const LksInquiry *self)
{
  LKS_FOR_EACH_SIDE (side)
    {
      g_autoptr (GArray) list = list_lateness (self, side);
      double least =
          lks_to_real (self->summary->medians[side]) *
          (self->summary->pace == LKS_PACE_SLOWER || self->summary->pace == LKS_PACE_FASTER
               ? LATE_SHARE
               : UNTESTED_LATE_SHARE);

      for (guint i = 0; i < MIN (list->len / 2, MAX_STRAGGLERS); i++)
        {
          const Lateness *late = LKS_AT (list, Lateness, i);

          if (LKS_AT (self->diff->ranks, LksRankPair, late->rank)->is_selected &&
              (double) late->usual >= least &&
              late->mean >= DOMINANCE * LKS_AT (list, Lateness, list->len / 2)->mean)
            add_straggler (self, late, side);
        }
    }
}
