/* SPDX-License-Identifier: MIT */

#include "compare/kernels/lks-breakdown.h"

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
list_communication (const LksLedger *ledger, guint32 index, const guint32 *steps)
{
  const LksRank *rank = lks_run_get_rank (ledger->steps->run, index);
  GArray *intervals =
      g_array_sized_new (FALSE, FALSE, sizeof (Interval), 2 * rank->collectives->len);

  LKS_FOR_EACH (LksCollective, op, rank->collectives)
    {
      LksPhases phases;

      if (op->start == LKS_UNKNOWN || steps[op->step] == LKS_NONE)
        continue;
      phases = lks_split_collective (ledger->steps->run, ledger->last_arrivals, index, op);
      add_interval (intervals, (LksSpan){ op->start, phases.waiting.end }, steps[op->step],
                    LKS_TIME_WAITING, FALSE);
      add_interval (intervals, phases.unsplit, steps[op->step], LKS_TIME_UNSPLIT, FALSE);
      add_interval (intervals, phases.transfer, steps[op->step], LKS_TIME_TRANSFER, TRUE);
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
sweep_rank (Sweep *self, const LksLedger *ledger, guint32 index, const guint32 *steps)
{
  const LksRank *rank = lks_run_get_rank (ledger->steps->run, index);
  g_autoptr (GArray) communication = list_communication (ledger, index, steps);
  guint next = 0;

  LKS_FOR_EACH (LksEvent, kernel, lks_rank_get_work (rank))
    {
      if (kernel->span.start == LKS_UNKNOWN || steps[kernel->step] == LKS_NONE ||
          get_part (kernel) == LKS_TIME_IDLE)
        continue;
      while (next < communication->len &&
             LKS_AT (communication, Interval, next)->span.start < kernel->span.start)
        sweep_over (self, *LKS_AT (communication, Interval, next++));
      sweep_over (self, (Interval){ kernel->span, steps[kernel->step], get_part (kernel) });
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
add_up_rank (LksRankTime *time, const LksCommDiff *diff, LksSide side, const StepTally *tallies)
{
  LksSpan work = LKS_SPAN_UNKNOWN;

  for (guint32 i = 0; i < diff->steps->len; i++)
    {
      guint32 step = LKS_AT (diff->steps, LksPair, i)->sides[side];

      if (step != LKS_NONE && LKS_AT (diff->runs[side]->steps, LksStep, step)->starts_capture)
        {
          time->shares.span = lks_add_known (time->shares.span, lks_span_get_length (work));
          work = LKS_SPAN_UNKNOWN;
        }
      lks_span_include (&work, tallies[i].extent);
      add_shares (&time->shares, &tallies[i].shares);
    }
  time->shares.span = lks_add_known (time->shares.span, lks_span_get_length (work));
  find_idle (&time->shares);
}

static void
add_up_side (LksRankTime *times, const LksCommDiff *diff, const LksLedger *ledger, LksSide side)
{
  g_autofree guint32 *steps = lks_comm_diff_index_steps (diff, side);
  g_autofree StepTally *tallies = g_new (StepTally, diff->steps->len + 1);

  for (guint32 index = 0; index < diff->ranks->len; index++)
    {
      const LksRank *rank = lks_comm_diff_get_rank (diff, index, side);
      Sweep sweep = { tallies, { 0 }, LKS_UNKNOWN };

      times[index].shares.span = LKS_UNKNOWN;
      if (!LKS_AT (diff->ranks, LksRankPair, index)->is_selected || rank == NULL)
        continue;
      for (LksTime part = 0; part < LKS_TIME_IDLE; part++)
        sweep.reach[part] = LKS_UNKNOWN;
      for (guint i = 0; i < diff->steps->len; i++)
        tallies[i] = (StepTally){ { .span = LKS_UNKNOWN }, LKS_SPAN_UNKNOWN };
      sweep_rank (&sweep, ledger, LKS_AT (diff->ranks, LksRankPair, index)->sides[side], steps);
      add_up_rank (&times[index], diff, side, tallies);
      times[index].has_work = rank->device->len > 0 || lks_rank_has_calls (rank);
    }
}

LksBreakdown *
lks_breakdown_new (const LksCommDiff *diff, const LksTimeDiff *time)
{
  LksBreakdown *self = g_new0 (LksBreakdown, 1);

  LKS_FOR_EACH_SIDE (side)
    {
      self->ranks[side] = g_new0 (LksRankTime, diff->ranks->len + 1);
      add_up_side (self->ranks[side], diff, time->ledgers[side], side);
    }
  return self;
}

void
lks_breakdown_free (LksBreakdown *self)
{
  LKS_FOR_EACH_SIDE (side)
    g_free (self->ranks[side]);
  g_free (self);
}
