/* SPDX-License-Identifier: MIT */

#include "compare/kernels/lks-breakdown.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

/* No sum of sane times comes near this, and sums of insane ones then do not overflow. */
#define MAX_TIME (G_MAXINT64 >> 21)

typedef struct
{
  LksSpan span;
  guint32 step;
  LksTime part;
} Interval;

typedef struct
{
  LksShares shares;
  LksSpan extent;
} StepTally;

/* Intervals come in order of start. reach[k] is how far the union of parts 0 to k has come. */
typedef struct
{
  StepTally *steps;
  gint64 reach[LKS_TIME_IDLE];
  gint64 communication_reach;
} Sweep;

static gint64
extend (gint64 *reach, LksSpan span)
{
  gint64 gain = span.end > *reach ? span.end - MAX (span.start, *reach) : 0;

  *reach = MAX (*reach, span.end);
  return gain;
}

static void
sweep_over (Sweep *self, Interval interval)
{
  StepTally *step = &self->steps[interval.step];
  gint64 above = 0;

  lks_span_include (&step->extent, interval.span);
  for (LksTime part = interval.part; part < LKS_TIME_IDLE; part++)
    {
      gint64 gain = extend (&self->reach[part], interval.span);

      step->shares.parts[part] += gain - above;
      above = gain;
    }
  if (interval.part != LKS_TIME_COMPUTE && interval.part != LKS_TIME_COPIES)
    step->shares.communication += extend (&self->communication_reach, interval.span);
}

static int
compare_intervals (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const Interval *) a)->span.start, ((const Interval *) b)->span.start);
}

static GArray *
list_communication (const LksRank *rank, const guint32 *steps)
{
  GArray *intervals = g_array_sized_new (FALSE, FALSE, sizeof (Interval), 2 * rank->operators->len);

  LKS_FOR_EACH (LksOperator, op, rank->operators)
    {
      LksSpan span = lks_operator_get_span (op);
      gint64 waited;

      if (span.start == LKS_UNKNOWN || steps[op->step] == LKS_NONE)
        continue;
      waited = span.start + CLAMP (op->wait, 0, span.end - span.start);
      if (waited > span.start)
        g_array_append_vals (
            intervals, (&(Interval){ { span.start, waited }, steps[op->step], LKS_TIME_WAITING }),
            1);
      g_array_append_vals (
          intervals,
          (&(Interval){ { waited, span.end },
                        steps[op->step],
                        op->wait != LKS_UNKNOWN ? LKS_TIME_TRANSFER : LKS_TIME_UNSPLIT }),
          1);
    }
  lks_array_sort (intervals, compare_intervals);
  return intervals;
}

/* Kernels that communicate are there as operators too, which know more. */
static void
sweep_rank (Sweep *self, const LksRank *rank, const guint32 *steps)
{
  g_autoptr (GArray) communication = list_communication (rank, steps);
  guint next = 0;

  LKS_FOR_EACH (LksKernel, kernel, lks_rank_get_work (rank))
    {
      if (kernel->span.start == LKS_UNKNOWN || steps[kernel->step] == LKS_NONE ||
          kernel->type->work == LKS_WORK_COMMUNICATION)
        continue;
      while (next < communication->len &&
             LKS_AT (communication, Interval, next)->span.start < kernel->span.start)
        sweep_over (self, *LKS_AT (communication, Interval, next++));
      sweep_over (self, (Interval){ kernel->span, steps[kernel->step],
                                    kernel->type->work == LKS_WORK_COPY ? LKS_TIME_COPIES
                                                                        : LKS_TIME_COMPUTE });
    }
  while (next < communication->len)
    sweep_over (self, *LKS_AT (communication, Interval, next++));
}

static void
add_shares (LksShares *sum, const LksShares *shares)
{
  for (LksTime part = 0; part < LKS_N_TIMES; part++)
    sum->parts[part] += CLAMP (shares->parts[part], -MAX_TIME, MAX_TIME);
  sum->communication += MIN (shares->communication, MAX_TIME);
  sum->span = lks_add_known (sum->span, shares->span);
}

static void
find_idle (LksShares *shares)
{
  shares->parts[LKS_TIME_IDLE] = MAX (shares->span, 0);
  for (LksTime part = 0; part < LKS_TIME_IDLE; part++)
    shares->parts[LKS_TIME_IDLE] -= shares->parts[part];
}

static void
close_capture (LksRankTime *time, LksSpan *work, LksSpan *whole)
{
  time->shares.span = lks_add_known (time->shares.span, lks_span_get_length (*work));
  time->margin += MAX (lks_span_get_length (*whole), 0) - MAX (lks_span_get_length (*work), 0);
  *work = *whole = LKS_SPAN_UNKNOWN;
}

/* A step lasts as it was marked, or else from its first work to its last. */
static void
add_up_rank (LksBreakdown *self,
             const LksCommDiff *diff,
             guint32 index,
             LksSide side,
             StepTally *tallies,
             guint *n_ranks)
{
  const LksRank *rank = lks_comm_diff_get_rank (diff, index, side);
  LksRankTime *time = &self->ranks[side][index];
  LksSpan work = LKS_SPAN_UNKNOWN, whole = LKS_SPAN_UNKNOWN;

  for (guint32 i = 0; i < diff->steps->len; i++)
    {
      guint32 step = LKS_AT (diff->steps, LksPair, i)->sides[side];
      LksShares *shares = &tallies[i].shares;
      LksSpan marked = step != LKS_NONE ? *LKS_AT (rank->steps, LksSpan, step) : LKS_SPAN_UNKNOWN;

      if (step != LKS_NONE && LKS_AT (diff->runs[side]->steps, LksStep, step)->starts_capture)
        close_capture (time, &work, &whole);
      if (marked.start == LKS_UNKNOWN && tallies[i].extent.start == LKS_UNKNOWN)
        continue;
      lks_span_include (&work, tallies[i].extent);
      lks_span_include (&whole, tallies[i].extent);
      lks_span_include (&whole, marked);
      add_shares (&time->shares, shares);
      time->n_steps++;

      shares->span = lks_span_get_length (marked.start != LKS_UNKNOWN ? marked : tallies[i].extent);
      find_idle (shares);
      add_shares (&self->steps[side][i], shares);
      self->step_times[side][i] = MAX (self->step_times[side][i], shares->span);
      n_ranks[i]++;
    }
  close_capture (time, &work, &whole);
  find_idle (&time->shares);
  time->has_work = lks_rank_get_work (rank)->len > 0;
  self->has_work[side] |= time->has_work;
}

static void
add_up_side (LksBreakdown *self, const LksCommDiff *diff, LksSide side)
{
  guint n_steps = diff->steps->len;
  g_autofree guint32 *steps = lks_comm_diff_index_steps (diff, side);
  g_autofree StepTally *tallies = g_new (StepTally, n_steps + 1);
  g_autofree guint *n_ranks = g_new0 (guint, n_steps + 1);

  for (guint i = 0; i < n_steps; i++)
    self->step_times[side][i] = LKS_UNKNOWN;
  for (guint32 index = 0; index < diff->ranks->len; index++)
    {
      Sweep sweep = { tallies, { 0 }, LKS_UNKNOWN };

      self->ranks[side][index].shares.span = LKS_UNKNOWN;
      if (!LKS_AT (diff->ranks, LksRankPair, index)->is_selected ||
          lks_comm_diff_get_rank (diff, index, side) == NULL)
        continue;
      for (LksTime part = 0; part < LKS_TIME_IDLE; part++)
        sweep.reach[part] = LKS_UNKNOWN;
      for (guint i = 0; i < n_steps; i++)
        tallies[i] = (StepTally){ { .span = LKS_UNKNOWN }, LKS_SPAN_UNKNOWN };
      sweep_rank (&sweep, lks_comm_diff_get_rank (diff, index, side), steps);
      add_up_rank (self, diff, index, side, tallies, n_ranks);
    }
  for (guint i = 0; i < n_steps; i++)
    {
      LksShares *mean = &self->steps[side][i];

      for (LksTime part = 0; part < LKS_N_TIMES; part++)
        mean->parts[part] /= MAX (n_ranks[i], 1);
      mean->communication /= MAX (n_ranks[i], 1);
      mean->span /= MAX (n_ranks[i], 1);
    }
}

LksBreakdown *
lks_breakdown_new (const LksCommDiff *diff)
{
  LksBreakdown *self = g_new0 (LksBreakdown, 1);

  self->n_ranks = diff->ranks->len;
  LKS_FOR_EACH_SIDE (side)
    {
      self->ranks[side] = g_new0 (LksRankTime, diff->ranks->len + 1);
      self->steps[side] = g_new0 (LksShares, diff->steps->len + 1);
      self->step_times[side] = g_new (gint64, diff->steps->len + 1);
      add_up_side (self, diff, side);
    }
  return self;
}

void
lks_breakdown_free (LksBreakdown *self)
{
  LKS_FOR_EACH_SIDE (side)
    {
      g_free (self->ranks[side]);
      g_free (self->steps[side]);
      g_free (self->step_times[side]);
    }
  g_free (self);
}

/* The mean step of one rank, or with LKS_NONE of all; NAN where the side has none. Margins are
 * idle. */
void
lks_breakdown_get_step (const LksBreakdown *self,
                        guint32 rank,
                        LksSide side,
                        double parts[LKS_N_TIMES])
{
  guint n_steps = 0;

  memset (parts, 0, LKS_N_TIMES * sizeof *parts);
  for (guint32 i = 0; i < self->n_ranks; i++)
    {
      const LksRankTime *time = &self->ranks[side][i];

      if (rank != LKS_NONE && i != rank)
        continue;
      for (LksTime part = 0; part < LKS_N_TIMES; part++)
        parts[part] += (double) time->shares.parts[part];
      parts[LKS_TIME_IDLE] += (double) time->margin;
      n_steps += time->n_steps;
    }
  for (LksTime part = 0; part < LKS_N_TIMES; part++)
    parts[part] = n_steps > 0 ? parts[part] / n_steps : NAN;
}

/* Of @values, one for each pair of steps and @stride bytes apart, those of the steps that @side
 * recorded. */
GArray *
lks_breakdown_sample (const LksBreakdown *self,
                      LksSide side,
                      const gint64 *values,
                      gsize stride,
                      guint n_steps)
{
  GArray *sample = lks_array_new (sizeof (gint64));

  for (guint i = 0; i < n_steps; i++)
    if (self->step_times[side][i] != LKS_UNKNOWN)
      g_array_append_vals (sample, (const char *) values + i * stride, 1);
  return sample;
}

const char *
lks_breakdown_get_label (const LksBreakdown *self, LksTime part)
{
  static const char *const labels[LKS_N_TIMES] = {
    N_ ("Compute"), N_ ("Transfer"), N_ ("Transfer or waiting"),
    N_ ("Waiting"), N_ ("Copies"),   N_ ("Idle")
  };

  return part == LKS_TIME_IDLE && !self->has_work[0] && !self->has_work[1] ? _ ("Not recorded")
                                                                           : _ (labels[part]);
}
