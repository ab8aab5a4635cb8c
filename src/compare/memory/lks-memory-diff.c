/* SPDX-License-Identifier: MIT */

#include "compare/memory/lks-memory-diff.h"

#include "base/lks-parallel.h"
#include "compare/memory/lks-memory-findings.h"

#include <math.h>

typedef struct
{
  LksMemoryDiff *self;
  const LksCommDiff *ranks;
} Job;

static void
pair_free (gpointer data)
{
  LksMemoryPair *pair = data;

  LKS_FOR_EACH_SIDE (side)
    g_clear_pointer (&pair->sides[side], lks_memory_use_free);
  lks_owner_pairing_clear (&pair->pairing);
  g_clear_pointer (&pair->owners, lks_owner_free);
  g_array_unref (pair->findings);
  g_free (pair);
}

static void
add_pair (LksMemoryDiff *self, const LksMemory *baseline, const LksMemory *candidate)
{
  const LksMemory *latest = candidate != NULL ? candidate : baseline;
  LksMemoryPair *pair = g_new (LksMemoryPair, 1);

  *pair = (LksMemoryPair){ .rank = latest->rank,
                           .device = latest->device,
                           .pairing.sides = { baseline, candidate },
                           .findings = lks_array_new (sizeof (LksMemoryFinding)) };
  g_ptr_array_add (self->pairs, pair);
}

/* Pairs the devices of two ranks by name, and the others in order, since a job may have been given
 * other cards. The host pairs only with the host. Empties both lists. */
static void
pair_devices (LksMemoryDiff *self, GPtrArray *before, GPtrArray *after)
{
  for (int by_name = TRUE; by_name >= FALSE; by_name--)
    for (guint i = 0; i < before->len; i++)
      for (guint j = 0; j < after->len; j++)
        {
          const LksMemory *a = before->pdata[i], *b = after->pdata[j];

          if (by_name ? strcmp (a->device, b->device) != 0
                      : lks_memory_is_of_host (a) || lks_memory_is_of_host (b))
            continue;
          add_pair (self, a, b);
          g_ptr_array_remove_index (before, i--);
          g_ptr_array_remove_index (after, j);
          break;
        }
  while (before->len > 0)
    add_pair (self, g_ptr_array_remove_index (before, 0), NULL);
  while (after->len > 0)
    add_pair (self, NULL, g_ptr_array_remove_index (after, 0));
}

/* Lists of LksMemory by rank. */
static GHashTable *
index_ranks (const LksRun *run)
{
  GHashTable *lists = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; run != NULL && i < run->memory->len; i++)
    {
      gpointer rank = GINT_TO_POINTER (((LksMemory *) run->memory->pdata[i])->rank);

      if (!g_hash_table_contains (lists, rank))
        g_hash_table_insert (lists, rank, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (lists, rank), run->memory->pdata[i]);
    }
  return lists;
}

static void
pair_two_ranks (LksMemoryDiff *self, GHashTable *const lists[], int before, int after, int chosen)
{
  g_autoptr (GPtrArray) none = g_ptr_array_new ();
  GPtrArray *a = g_hash_table_lookup (lists[LKS_BASELINE], GINT_TO_POINTER (before)),
            *b = g_hash_table_lookup (lists[LKS_CANDIDATE], GINT_TO_POINTER (after));

  if (chosen < 0 || chosen == before || chosen == after)
    pair_devices (self, a != NULL ? a : none, b != NULL ? b : none);
}

static int
get_first_rank (const LksRun *run)
{
  return ((LksMemory *) run->memory->pdata[0])->rank;
}

/* As the ranks' traces are paired. Snapshots alone go by number, or as the only ones. */
static void
pair_ranks (LksMemoryDiff *self, const LksCommDiff *ranks)
{
  g_autoptr (GHashTable) before = index_ranks (self->runs[LKS_BASELINE]);
  g_autoptr (GHashTable) after = index_ranks (self->runs[LKS_CANDIDATE]);
  GHashTable *const lists[] = { before, after };
  int chosen = ranks->query->rank;

  for (guint32 i = 0; i < ranks->ranks->len; i++)
    if (lks_is_paired (LKS_AT (ranks->ranks, LksRankPair, i)->sides))
      pair_two_ranks (self, lists, lks_comm_diff_get_rank (ranks, i, LKS_BASELINE)->number,
                      lks_comm_diff_get_rank (ranks, i, LKS_CANDIDATE)->number, chosen);
  if (ranks->ranks->len == 0 && g_hash_table_size (before) == 1 && g_hash_table_size (after) == 1)
    pair_two_ranks (self, lists, get_first_rank (self->runs[LKS_BASELINE]),
                    get_first_rank (self->runs[LKS_CANDIDATE]), chosen);
  LKS_FOR_EACH_SIDE (side)
    if (self->runs[side] != NULL)
      LKS_FOR_EACH_POINTER (LksMemory, memory, self->runs[side]->memory)
        pair_two_ranks (self, lists, memory->rank, memory->rank, chosen);
}

/* All of the recording, since a peak in the warm-up has to fit too, unless steps are chosen. */
static LksSpan
find_scope (const LksCommDiff *ranks, LksSide side, const LksMemory *memory)
{
  const LksStepRange *chosen = ranks->query->steps;
  guint32 rank =
      ranks->runs[side] != NULL ? lks_run_find_rank (ranks->runs[side], memory->rank) : LKS_NONE;
  LksSpan scope = LKS_SPAN_UNKNOWN;

  if (rank == LKS_NONE || (chosen[side].first < 0 && chosen[LKS_CANDIDATE].first < 0))
    return scope;
  LKS_FOR_EACH (LksPair, step, ranks->steps)
    if (step->sides[side] != LKS_NONE)
      lks_span_include (&scope, *LKS_AT (lks_run_get_rank (ranks->runs[side], rank)->steps, LksSpan,
                                         step->sides[side]));
  return scope;
}

static void
compare_pair (guint index, gpointer data)
{
  const Job *job = data;
  LksMemoryPair *pair = job->self->pairs->pdata[index];
  gint64 times[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    if (pair->pairing.sides[side] != NULL)
      pair->sides[side] =
          lks_memory_use_new (pair->pairing.sides[side], job->ranks->runs[side],
                              find_scope (job->ranks, side, pair->pairing.sides[side]));
  pair->pairing = lks_owner_pairing_begin (pair->pairing.sides[0], pair->pairing.sides[1]);
  lks_memory_pair_get_peak_times (pair, times);
  pair->owners = lks_owner_tree_new (&pair->pairing, times, LKS_OWNERS_BY_OWNER);
  lks_memory_pair_add_findings (pair);
}

static LksMemoryFindingKind
get_gravest (const LksMemoryPair *pair)
{
  LKS_FOR_EACH (LksMemoryFinding, finding, pair->findings)
    if (!finding->is_shared)
      return finding->kind;
  return LKS_N_MEMORY_FINDINGS;
}

/* A change counts if it is worth a finding. */
static double
weigh (const LksMemoryPair *pair)
{
  LKS_FOR_EACH (LksMemoryFinding, finding, pair->findings)
    if (!finding->is_shared)
      return fabs ((double) finding->bytes);
  return (double) pair->sides[pair->sides[LKS_CANDIDATE] != NULL]->peak.allocated;
}

static int
compare_pairs (gconstpointer a, gconstpointer b)
{
  const LksMemoryPair *x = *(LksMemoryPair *const *) a, *y = *(LksMemoryPair *const *) b;

  if (get_gravest (x) != get_gravest (y))
    return LKS_COMPARE (get_gravest (x), get_gravest (y));
  if (lks_memory_pair_is_of_host (x) != lks_memory_pair_is_of_host (y))
    return lks_memory_pair_is_of_host (x) ? 1 : -1;
  return weigh (x) != weigh (y) ? LKS_COMPARE (weigh (y), weigh (x))
                                : LKS_COMPARE (x->rank, y->rank);
}

static void
choose_findings (LksMemoryDiff *self)
{
  LksMemoryFinding *firsts[LKS_N_MEMORY_FINDINGS][LKS_N_SIDES] = { { NULL } };

  LKS_FOR_EACH_POINTER (LksMemoryPair, pair, self->pairs)
    LKS_FOR_EACH (LksMemoryFinding, finding, pair->findings)
      {
        LksMemoryFinding **first = &firsts[finding->kind][finding->side];

        if (!finding->is_shared && *first != NULL)
          (*first)->n_alike++;
        else if (!finding->is_shared)
          *first = finding;
      }
  for (int kind = 0; kind < LKS_N_MEMORY_FINDINGS; kind++)
    for (int side = LKS_CANDIDATE; side >= LKS_BASELINE; side--)
      if (firsts[kind][side] != NULL)
        g_ptr_array_add (self->findings, firsts[kind][side]);
}

/* For the ranks and steps of @ranks. Empty if cancelled. */
LksMemoryDiff *
lks_memory_diff_new (LksRun *const runs[LKS_N_SIDES],
                     const LksCommDiff *ranks,
                     GCancellable *cancellable)
{
  LksMemoryDiff *self = g_atomic_rc_box_new0 (LksMemoryDiff);

  LKS_FOR_EACH_SIDE (side)
    self->runs[side] = runs[side] != NULL ? lks_run_ref (runs[side]) : NULL;
  self->pairs = g_ptr_array_new_with_free_func (pair_free);
  self->findings = g_ptr_array_new ();

  pair_ranks (self, ranks);
  lks_parallel_for (self->pairs->len, compare_pair, &(Job){ self, ranks }, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    g_ptr_array_set_size (self->pairs, 0);
  g_ptr_array_sort (self->pairs, compare_pairs);
  choose_findings (self);
  return self;
}

LksMemoryDiff *
lks_memory_diff_ref (LksMemoryDiff *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
diff_clear (gpointer data)
{
  LksMemoryDiff *self = data;

  g_ptr_array_unref (self->findings);
  g_ptr_array_unref (self->pairs);
  LKS_FOR_EACH_SIDE (side)
    g_clear_pointer (&self->runs[side], lks_run_unref);
}

void
lks_memory_diff_unref (LksMemoryDiff *self)
{
  g_atomic_rc_box_release_full (self, diff_clear);
}

gboolean
lks_memory_diff_has_both_sides (const LksMemoryDiff *self)
{
  return self->runs[LKS_BASELINE] != NULL && self->runs[LKS_CANDIDATE] != NULL;
}

/* Whether that side's memory has times, and its rank has a trace to look them up in. */
gboolean
lks_memory_pair_is_traced (const LksMemoryDiff *diff, const LksMemoryPair *self, LksSide side)
{
  const LksMemory *memory = self->pairing.sides[side];

  return memory != NULL && !(memory->flags & (LKS_MEMORY_IS_UNTIMED | LKS_MEMORY_IS_STILL)) &&
         lks_run_find_rank (diff->runs[side], memory->rank) != LKS_NONE;
}

/* Of the peak. NAN unless both sides have one, and it means the same on both. */
double
lks_memory_pair_get_change (const LksMemoryPair *self)
{
  const LksMemoryUse *before = self->sides[LKS_BASELINE], *after = self->sides[LKS_CANDIDATE];

  if (before == NULL || after == NULL ||
      (before->memory->flags ^ after->memory->flags) &
          (LKS_MEMORY_IS_RELATIVE | LKS_MEMORY_IS_STILL))
    return NAN;
  return (double) (after->peak.allocated - before->peak.allocated);
}

void
lks_memory_pair_get_peak_times (const LksMemoryPair *self, gint64 times[LKS_N_SIDES])
{
  LKS_FOR_EACH_SIDE (side)
    times[side] = self->sides[side] != NULL ? self->sides[side]->peak.time : LKS_UNKNOWN;
}
