/* SPDX-License-Identifier: MIT */

#include "analysis/ledger/lks-rank-totals.h"

#include "base/lks-number.h"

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

static void
add_interval (GArray *intervals, LksSpan span, guint32 step, LksTime part, gboolean may_be_empty)
{
  if (span.end > span.start || may_be_empty)
    *(Interval *) lks_array_grow (intervals) = (Interval){ span, step, part };
}

static GArray *
list_communication (const LksSteps *steps, const LksMember *last_arrivals, guint32 index)
{
  const LksRank *rank = lks_run_get_rank (steps->run, index);
  GArray *intervals =
      g_array_sized_new (FALSE, FALSE, sizeof (Interval), 2 * rank->collectives->len);

  LKS_FOR_EACH (LksCollective, op, rank->collectives)
    {
      LksPhases phases;

      if (op->start == LKS_UNKNOWN || !lks_steps_get (steps, op->step)->is_chosen)
        continue;
      phases = lks_split_collective (steps->run, last_arrivals, index, op);
      add_interval (intervals, (LksSpan){ op->start, phases.waiting.end }, op->step,
                    LKS_TIME_WAITING, FALSE);
      add_interval (intervals, phases.unsplit, op->step, LKS_TIME_UNSPLIT, FALSE);
      add_interval (intervals, phases.transfer, op->step, LKS_TIME_TRANSFER, TRUE);
    }
  lks_array_sort (intervals, compare_intervals);
  return intervals;
}

/* Kernels that communicate are there as collectives too, which know more. */
static LksTime
get_part (const LksEvent *work)
{
  switch (work->type->role)
    {
    case LKS_ROLE_KERNEL:
    case LKS_ROLE_OPERATOR:
    case LKS_ROLE_RANGE:
      return LKS_TIME_COMPUTE;
    case LKS_ROLE_COPY:
      return LKS_TIME_COPIES;
    default:
      return work->is_earlier ? LKS_TIME_UNSPLIT : LKS_TIME_IDLE;
    }
}

static void
sweep_rank (Sweep *self, const LksSteps *steps, const LksRank *rank, GArray *communication)
{
  guint next = 0;

  LKS_FOR_EACH (LksEvent, kernel, lks_rank_get_work (rank))
    {
      if (kernel->span.start == LKS_UNKNOWN || !lks_steps_get (steps, kernel->step)->is_chosen ||
          get_part (kernel) == LKS_TIME_IDLE)
        continue;
      while (next < communication->len &&
             LKS_AT (communication, Interval, next)->span.start < kernel->span.start)
        sweep_over (self, *LKS_AT (communication, Interval, next++));
      sweep_over (self, (Interval){ kernel->span, kernel->step, get_part (kernel) });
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
add_up_steps (LksShares *sum, const LksSteps *steps, const StepTally *tallies)
{
  LksSpan work = LKS_SPAN_UNKNOWN;

  for (guint32 i = 0; i < steps->times->len; i++)
    {
      if (LKS_AT (steps->run->steps, LksStep, i)->starts_capture)
        {
          sum->span = lks_add_known (sum->span, lks_span_get_length (work));
          work = LKS_SPAN_UNKNOWN;
        }
      lks_span_include (&work, tallies[i].extent);
      add_shares (sum, &tallies[i].shares);
    }
  sum->span = lks_add_known (sum->span, lks_span_get_length (work));
  find_idle (sum);
}

/* @rank is the one at @index, opened. */
LksRankTime
lks_rank_add_up (const LksSteps *steps,
                 const LksMember *last_arrivals,
                 guint32 index,
                 const LksRank *rank)
{
  g_autofree StepTally *tallies = g_new (StepTally, steps->times->len + 1);
  g_autoptr (GArray) communication = NULL;
  Sweep sweep = { tallies, { 0 }, LKS_UNKNOWN };
  LksRankTime time = { .shares.span = LKS_UNKNOWN };

  if (!steps->is_rank_chosen[index])
    return time;
  for (LksTime part = 0; part < LKS_TIME_IDLE; part++)
    sweep.reach[part] = LKS_UNKNOWN;
  for (guint i = 0; i < steps->times->len; i++)
    tallies[i] = (StepTally){ { .span = LKS_UNKNOWN }, LKS_SPAN_UNKNOWN };
  communication = list_communication (steps, last_arrivals, index);
  sweep_rank (&sweep, steps, rank, communication);
  add_up_steps (&time.shares, steps, tallies);
  time.has_work = rank->device->len > 0 || lks_rank_has_calls (rank);
  return time;
}
