/* SPDX-License-Identifier: MIT */

#include "compare/time/lks-rank-communication.h"

#include <math.h>

typedef struct
{
  LksSpan span;
  double weight;
} Part;

static int
compare_parts (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const Part *) a)->span.start, ((const Part *) b)->span.start);
}

/* Where no step can be timed, all count alike. */
static double
weigh (const LksTimeDiff *time, LksSide side, guint32 step)
{
  return isnan (time->means[side]) ? 1.0 / time->steps[side]->times->len
                                   : lks_steps_get (time->steps[side], step)->weight;
}

/* What lies before the first step of a capture or after its last has the number of that step. */
static LksSpan
clip (const LksSteps *steps, guint32 rank, guint32 index, LksSpan span)
{
  const LksStep *step = LKS_AT (steps->run->steps, LksStep, index);
  LksSpan period = lks_steps_get_rank_step (steps, rank, index)->period;
  gboolean is_first = index == 0 || step->starts_capture || step->repeat != step[-1].repeat;

  if (period.start == LKS_UNKNOWN)
    return span;
  return (LksSpan){ is_first ? MAX (span.start, period.start) : span.start,
                    MIN (span.end, period.end) };
}

static double
measure_rank (const LksCommDiff *diff,
              const LksTimeDiff *time,
              const LksRankPair *rank,
              LksSide side)
{
  g_autoptr (GArray) parts = lks_array_new (sizeof (Part));
  gint64 reach = LKS_UNKNOWN;
  double sum = 0;

  for (guint32 i = 0; i < rank->n_collectives; i++)
    {
      const LksCollective *op = lks_comm_diff_get_collective (
          diff, lks_comm_diff_get_pair (diff, rank->first_collective + i), side);
      Part part;

      if (op == NULL || op->elapse == LKS_UNKNOWN)
        continue;
      part = (Part){ lks_collective_get_span (op), weigh (time, side, op->step) };
      if (op->start == LKS_UNKNOWN)
        {
          sum += part.weight * (double) op->elapse;
          continue;
        }

      part.span = clip (time->steps[side], rank->sides[side], op->step, part.span);
      g_array_append_val (parts, part);
    }
  lks_array_sort (parts, compare_parts);
  LKS_FOR_EACH (Part, part, parts)
    if (part->span.end > MAX (reach, part->span.start))
      {
        sum += part->weight * (double) (part->span.end - MAX (reach, part->span.start));
        reach = part->span.end;
      }
  return sum;
}

/* One for each pair of ranks; NAN where none was timed. Those that run side by side count once, and
 * the steps weigh what they do in the verdict. */
double *
lks_measure_communication (const LksCommDiff *diff, const LksTimeDiff *time, LksSide side)
{
  double *times = g_new (double, diff->ranks->len + 1);

  for (guint32 i = 0; i < diff->ranks->len; i++)
    {
      const LksRankPair *rank = LKS_AT (diff->ranks, LksRankPair, i);

      times[i] =
          rank->totals[side].elapse != LKS_UNKNOWN ? measure_rank (diff, time, rank, side) : NAN;
    }
  return times;
}
