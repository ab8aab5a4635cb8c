/* Each rank is analysed on its own, in parallel, and then added to the run's ledger. Only its
 * waiting needs the other ranks, and is settled last.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/ledger/lks-ledger-private.h"

#include "model/lks-shelf.h"

/* What a worker hands in for one rank. */
typedef struct
{
  LksDraft draft;
  GArray *portions; /* of its steps, one after the other */
  guint *step_ends; /* in those */
  GArray *window_portions;
} Submission;

typedef struct
{
  LksLedger *ledger;
  LksBlames *blames;
  LksMeaningsPool meanings;
  LksTally tally;
  GPtrArray *sums;  /* for each step, the LksPortions of all ranks, by leaf */
  GPtrArray *waits; /* and those that are yet to be settled */
} Builder;

static void
rank_ledger_clear (gpointer data)
{
  LksRankLedger *self = data;

  lks_rank_close (self->rank);
  g_free (self->places);
  g_array_unref (self->segments);
}

void
lks_rank_ledger_unref (LksRankLedger *self)
{
  g_atomic_rc_box_release_full (self, rank_ledger_clear);
}

static LksDraft
make_draft (const LksLedger *self, guint32 index, LksMeanings *meanings)
{
  LksDraft draft = { index, g_atomic_rc_box_new0 (LksRankLedger), lks_calls_new (),
                     lks_leaves_new () };

  draft.full->rank = lks_run_open_rank (self->steps->run, index);
  draft.full->places =
      lks_calls_add_rank (draft.calls, &self->rules, index, draft.full->rank, meanings);
  draft.full->segments = lks_sweep (self, &draft, meanings);
  return draft;
}

/* Returns the rank in the ledger's own numbers, or NULL if it was let go of. */
static LksRankLedger *
finish_draft (LksDraft *draft, const guint32 *calls, const guint32 *leaves)
{
  LksRankLedger *full = draft->full;

  lks_calls_free (draft->calls);
  lks_leaves_clear (&draft->leaves);
  if (full == NULL)
    return NULL;
  for (guint32 i = 0; i < full->rank->host->len; i++)
    full->places[i] = calls[full->places[i]];
  LKS_FOR_EACH (LksSegment, segment, full->segments)
    segment->leaf = segment->leaf != LKS_NONE ? leaves[segment->leaf] : LKS_NONE;
  return full;
}

/* Adds the @portions from @first on, which are those of a step of this @weight. */
static void
add_to_load (LksRankLoad *load, const LksDraft *draft, GArray *portions, guint first, double weight)
{
  for (guint i = first; i < portions->len; i++)
    {
      const LksPortion *portion = LKS_AT (portions, LksPortion, i);
      LksTime part = LKS_AT (draft->leaves.list, LksLeaf, portion->leaf)->part;

      load->work +=
          part == LKS_TIME_COMPUTE || part == LKS_TIME_COPIES ? weight * portion->time : 0;
      load->idle += part == LKS_TIME_IDLE ? weight * portion->time : 0;
    }
}

static double
measure_host (const LksSteps *steps, const LksDraft *draft)
{
  double time = 0;

  for (guint32 step = 0; step < steps->times->len; step++)
    {
      LksSpan issues = lks_steps_get_rank_step (steps, draft->index, step)->issues;

      if (issues.start != LKS_UNKNOWN)
        time += lks_steps_get (steps, step)->weight * (double) lks_span_get_length (issues);
    }
  LKS_FOR_EACH (LksCall, call, draft->calls->calls)
    time -= call->blocked * steps->n_counted;
  return time;
}

static gpointer
analyse_rank (guint index, guint worker, gpointer data)
{
  Builder *builder = data;
  LksLedger *self = builder->ledger;
  guint n_steps = self->steps->times->len;
  LksDraft draft = make_draft (self, index, lks_meanings_pool_get (&builder->meanings, worker));
  LksTally tally = lks_tally_new ();
  Submission *submission = g_new (Submission, 1);

  *submission =
      (Submission){ draft, lks_array_new (sizeof (LksPortion)), g_new0 (guint, n_steps + 1),
                    lks_blames_look_at (builder->blames, index, draft.full->segments, &tally) };
  for (guint32 step = 0; self->steps->counts[index] && step < n_steps; step++)
    {
      LksSpan period = lks_steps_get_rank_step (self->steps, index, step)->period;

      if (lks_span_get_length (period) > 0)
        lks_segments_add_up (draft.full->segments, period, &tally, submission->portions);
      submission->step_ends[step] = submission->portions->len;
      add_to_load (&self->loads[index], &draft, submission->portions,
                   step > 0 ? submission->step_ends[step - 1] : 0,
                   lks_steps_get (self->steps, step)->weight);
    }
  self->loads[index].launching = draft.calls->launching;
  self->loads[index].host = measure_host (self->steps, &draft);
  self->totals[index] = lks_rank_add_up (self->steps, self->last_arrivals, index, draft.full->rank);
  LKS_FOR_EACH (LksLeaf, leaf, draft.leaves.list)
    self->loads[index].n_kernels +=
        leaf->part == LKS_TIME_COMPUTE ? leaf->count * self->steps->n_counted : 0;
  if (lks_run_get_rank (self->steps->run, index)->shelf != NULL)
    g_clear_pointer (&submission->draft.full, lks_rank_ledger_unref);
  lks_tally_clear (&tally);
  return submission;
}

static guint32 *
merge_leaves (Builder *builder, GArray *own, const guint32 *calls)
{
  guint32 *indexes = lks_indexes_new (own->len);

  for (guint32 i = 0; i < own->len; i++)
    {
      LksLeaf leaf = *LKS_AT (own, LksLeaf, i), *sum;

      leaf.call = calls[leaf.call];
      indexes[i] = lks_leaves_ensure (&builder->ledger->known, leaf);
      sum = lks_ledger_get_leaf (builder->ledger, indexes[i]);
      sum->busy += leaf.busy;
      sum->longest = MAX (sum->longest, leaf.longest);
      sum->unbroken += leaf.unbroken;
      sum->count += leaf.count;
      sum->n_calls += leaf.n_calls;
    }
  return indexes;
}

static void
resume_step (Builder *builder, guint32 step)
{
  GArray *sums = builder->sums->pdata[step];

  LKS_FOR_EACH (LksPortion, portion, sums)
    lks_tally_add (&builder->tally, portion->leaf, portion->time);
  g_array_set_size (sums, 0);
}

static void
merge_steps (Builder *builder, const Submission *submission)
{
  for (guint32 step = 0, i = 0; step < builder->sums->len; step++)
    {
      if (i >= submission->step_ends[step])
        continue;
      resume_step (builder, step);
      for (; i < submission->step_ends[step]; i++)
        {
          const LksPortion *portion = LKS_AT (submission->portions, LksPortion, i);

          if (portion->meeting != LKS_NONE)
            g_array_append_vals (builder->waits->pdata[step], portion, 1);
          else
            lks_tally_add (&builder->tally, portion->leaf, portion->time);
        }
      lks_tally_take (&builder->tally, builder->sums->pdata[step]);
    }
}

static void
merge_rank (guint index, gpointer result, gpointer data)
{
  Builder *builder = data;
  g_autofree Submission *submission = result;
  g_autofree guint32 *calls = lks_calls_merge (builder->ledger->calls, submission->draft.calls);
  g_autofree guint32 *leaves = merge_leaves (builder, submission->draft.leaves.list, calls);

  LKS_FOR_EACH (LksPortion, portion, submission->portions)
    portion->leaf = leaves[portion->leaf];
  LKS_FOR_EACH (LksPortion, portion, submission->window_portions)
    portion->leaf = leaves[portion->leaf];
  merge_steps (builder, submission);
  lks_blames_add_rank (builder->blames, index, submission->window_portions);
  builder->ledger->ranks[index] = finish_draft (&submission->draft, calls, leaves);

  g_array_unref (submission->window_portions);
  g_array_unref (submission->portions);
  g_free (submission->step_ends);
}

static void
settle_step (Builder *builder, guint32 step)
{
  LksLedger *self = builder->ledger;
  GArray *waits = builder->waits->pdata[step], *sums = builder->sums->pdata[step];

  resume_step (builder, step);
  LKS_FOR_EACH (LksPortion, wait, waits)
    {
      guint n_blames;
      const LksWaitShare *parts = lks_blames_get (builder->blames, wait->meeting, &n_blames);

      if (n_blames == 0)
        lks_tally_add (&builder->tally, wait->leaf, wait->time);
      for (guint k = 0; k < n_blames; k++)
        lks_tally_add (&builder->tally, parts[k].leaf, wait->time * parts[k].share);
    }
  lks_tally_take (&builder->tally, sums);
  LKS_FOR_EACH (LksPortion, sum, sums)
    {
      LksEntry entry = { sum->leaf, step, sum->time / self->steps->n_counted };

      lks_ledger_get_leaf (self, sum->leaf)->time +=
          entry.time * lks_steps_get (self->steps, step)->weight;
      g_array_append_val (self->entries, entry);
    }
}

static GPtrArray *
list_portions_by_step (const LksSteps *steps)
{
  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  while (lists->len < steps->times->len)
    g_ptr_array_add (lists, lks_array_new (sizeof (LksPortion)));
  return lists;
}

/* Borrows @steps, whose weights must not change afterwards. NULL if cancelled. */
LksLedger *
lks_ledger_new (const LksSteps *steps, gboolean omits_frames, GCancellable *cancellable)
{
  LksLedger *self = g_new (LksLedger, 1);
  guint n_ranks = steps->run->ranks->len;
  g_autoptr (GPtrArray) sums = list_portions_by_step (steps);
  g_autoptr (GPtrArray) waits = list_portions_by_step (steps);
  Builder builder = { .ledger = self, .tally = lks_tally_new (), .sums = sums, .waits = waits };

  *self = (LksLedger){ .steps = steps,
                       .rules = { steps, lks_strings_new (), omits_frames },
                       .calls = lks_calls_new (),
                       .known = lks_leaves_new (),
                       .entries = lks_array_new (sizeof (LksEntry)),
                       .last_arrivals = lks_find_last_arrivals (steps->run),
                       .totals = g_new0 (LksRankTime, n_ranks + 1),
                       .loads = g_new0 (LksRankLoad, n_ranks + 1),
                       .ranks = g_new0 (LksRankLedger *, n_ranks + 1) };
  self->leaves = self->known.list;
  builder.blames = lks_blames_new (self, &self->known);
  lks_parallel_reduce (n_ranks, analyse_rank, merge_rank, &builder, cancellable);
  for (guint32 step = 0; step < sums->len && !g_cancellable_is_cancelled (cancellable); step++)
    settle_step (&builder, step);

  lks_blames_free (builder.blames);
  lks_meanings_pool_clear (&builder.meanings);
  lks_tally_clear (&builder.tally);
  if (g_cancellable_is_cancelled (cancellable))
    g_clear_pointer (&self, lks_ledger_free);
  return self;
}

void
lks_ledger_free (LksLedger *self)
{
  for (guint32 i = 0; i < self->steps->run->ranks->len; i++)
    g_clear_pointer (&self->ranks[i], lks_rank_ledger_unref);
  g_free (self->ranks);
  g_free (self->totals);
  g_free (self->loads);
  g_free (self->last_arrivals);
  g_array_unref (self->entries);
  lks_leaves_clear (&self->known);
  lks_calls_free (self->calls);
  lks_strings_free (self->rules.labels);
  g_free (self);
}

/* A shelved rank is read and analysed again, so this is for a worker thread. */
LksRankLedger *
lks_ledger_open_rank (const LksLedger *self, guint32 index)
{
  g_autoptr (LksMeanings) meanings = NULL;
  g_autofree guint32 *calls = NULL;
  g_autofree guint32 *leaves = NULL;
  LksDraft draft;

  if (self->ranks[index] != NULL)
    return g_atomic_rc_box_acquire (self->ranks[index]);

  meanings = lks_meanings_new ();
  draft = make_draft (self, index, meanings);
  calls = lks_calls_match (self->calls, draft.calls);
  leaves = lks_indexes_new (draft.leaves.list->len);
  for (guint32 i = 0; i < draft.leaves.list->len; i++)
    {
      LksLeaf *leaf = LKS_AT (draft.leaves.list, LksLeaf, i);

      leaf->call = calls[leaf->call];
      leaves[i] = lks_leaves_find (&self->known, leaf);
    }
  return finish_draft (&draft, calls, leaves);
}

/* What one rank adds to the mean step of the mean rank in the calls whose entry in @keys is @key,
 * with all that they call. */
double
lks_ledger_time_calls (const LksLedger *self, guint32 index, const guint32 *keys, guint32 key)
{
  g_autoptr (LksRankLedger) full = lks_ledger_open_rank (self, index);
  double time = 0;

  for (guint32 i = 0; i < full->rank->host->len; i++)
    {
      const LksEvent *event = LKS_AT (full->rank->host, LksEvent, i);

      if (keys[full->places[i]] == key &&
          keys[lks_rank_ledger_find_call (full, event->parent)] != key)
        time += lks_steps_weigh_issue (self->steps, index,
                                       lks_steps_find (self->steps, index, event->span.start),
                                       event->span.start) *
                (double) lks_span_get_length (event->span);
    }
  return time;
}

/* Adds to @times, which has an entry for each leaf, how much of @span it owns. */
void
lks_rank_ledger_add_up (const LksRankLedger *self, LksSpan span, double *times)
{
  for (guint i = lks_segments_find (self->segments, span.start);
       i + 1 < self->segments->len && LKS_AT (self->segments, LksSegment, i)->start < span.end; i++)
    {
      const LksSegment *segment = LKS_AT (self->segments, LksSegment, i);

      if (segment->leaf != LKS_NONE)
        times[segment->leaf] +=
            (double) MAX (MIN (segment[1].start, span.end) - MAX (segment->start, span.start), 0);
    }
}

/* The time of one part in the mean step of the rank @index. */
double
lks_ledger_time_part (const LksLedger *self, guint32 index, LksTime part)
{
  g_autoptr (LksRankLedger) full = lks_ledger_open_rank (self, index);
  double time = 0;

  for (guint32 step = 0; step < self->steps->times->len; step++)
    {
      g_autofree double *times = g_new0 (double, self->leaves->len + 1);

      lks_rank_ledger_add_up (full, lks_steps_get_rank_step (self->steps, index, step)->period,
                              times);
      for (guint32 leaf = 0; leaf < self->leaves->len; leaf++)
        if (lks_ledger_get_leaf (self, leaf)->part == part)
          time += lks_steps_get (self->steps, step)->weight * times[leaf];
    }
  return time;
}
