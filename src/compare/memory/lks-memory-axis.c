/* SPDX-License-Identifier: MIT */

#include "compare/memory/lks-memory-axis.h"

#include <math.h>

/* What comes before the first step or after the last takes the room of this many steps at most. */
#define MAX_MARGIN 2

/* Between two knots, position follows time in a straight line. */
typedef struct
{
  gint64 time;
  double position;
} Knot;

static void
add_knot (GArray *knots, gint64 time, double position)
{
  *(Knot *) lks_array_grow (knots) = (Knot){ time, position };
}

static void
tie_to_steps (GArray *knots, const LksMemoryUse *use)
{
  guint n_steps = use->steps->len;
  const LksMemoryStep *steps = LKS_AT (use->steps, LksMemoryStep, 0);
  LksSpan all = { steps[0].span.start, steps[n_steps - 1].span.end };
  double mean = (double) (all.end - all.start) / n_steps;

  if (use->scope.start < all.start)
    add_knot (knots, use->scope.start,
              -MIN ((double) (all.start - use->scope.start) / mean, MAX_MARGIN));
  for (guint i = 0; i < n_steps; i++)
    add_knot (knots, steps[i].span.start, i);
  add_knot (knots, all.end, n_steps);
  if (use->scope.end > all.end)
    add_knot (knots, use->scope.end,
              n_steps + MIN ((double) (use->scope.end - all.end) / mean, MAX_MARGIN));
}

/* One recording alone need not be stretched to fit another. */
static LksAxisKind
choose_kind (const LksMemoryPair *pair, LksAxisKind wanted)
{
  LKS_FOR_EACH_SIDE (side)
    if (pair->sides[side] != NULL &&
        (wanted == LKS_AXIS_STEPS ? pair->sides[side]->steps->len == 0
                                  : pair->sides[side]->memory->flags & LKS_MEMORY_IS_UNTIMED))
      return pair->sides[LKS_OTHER_SIDE (side)] == NULL &&
                     !(pair->sides[side]->memory->flags & LKS_MEMORY_IS_UNTIMED)
                 ? LKS_AXIS_ELAPSED
                 : LKS_AXIS_WHOLE;
  return wanted;
}

LksMemoryAxis *
lks_memory_axis_new (const LksMemoryPair *pair, LksAxisKind wanted)
{
  LksMemoryAxis *self = g_new0 (LksMemoryAxis, 1);

  self->kind = choose_kind (pair, wanted);
  LKS_FOR_EACH_SIDE (side)
    {
      const LksMemoryUse *use = pair->sides[side];
      GArray *knots = self->knots[side] = use != NULL ? lks_array_new (sizeof (Knot)) : NULL;
      gint64 length = use != NULL ? MAX (lks_span_get_length (use->scope), 1) : 0;

      if (use == NULL)
        continue;
      if (self->kind == LKS_AXIS_STEPS)
        tie_to_steps (knots, use);
      else
        {
          add_knot (knots, use->scope.start, 0);
          add_knot (knots, use->scope.start + length,
                    self->kind == LKS_AXIS_WHOLE ? 1 : (double) length);
        }
      self->start = MIN (self->start, LKS_AT (knots, Knot, 0)->position);
      self->end = MAX (self->end, LKS_AT (knots, Knot, knots->len - 1)->position);
    }
  return self;
}

void
lks_memory_axis_free (LksMemoryAxis *self)
{
  LKS_FOR_EACH_SIDE (side)
    g_clear_pointer (&self->knots[side], g_array_unref);
  g_free (self);
}

/* The first of the two knots around @wanted's time, or around its position if that is unknown. */
static const Knot *
find_stretch (GArray *knots, Knot wanted)
{
  guint low = 0, high = knots->len - 2;

  while (low < high)
    {
      guint middle = high - (high - low) / 2;
      const Knot *knot = LKS_AT (knots, Knot, middle);

      if (wanted.time != LKS_UNKNOWN ? knot->time <= wanted.time
                                     : knot->position <= wanted.position)
        low = middle;
      else
        high = middle - 1;
    }
  return LKS_AT (knots, Knot, low);
}

double
lks_memory_axis_get_position (const LksMemoryAxis *self, LksSide side, gint64 time)
{
  const Knot *knot = find_stretch (self->knots[side], (Knot){ time, 0 });
  double share = (double) (time - knot[0].time) / (double) (knot[1].time - knot[0].time);

  return knot[0].position + CLAMP (share, 0, 1) * (knot[1].position - knot[0].position);
}

/* LKS_UNKNOWN where that side's recording does not reach. */
gint64
lks_memory_axis_get_time (const LksMemoryAxis *self, LksSide side, double position)
{
  const Knot *knot = self->knots[side] != NULL
                         ? find_stretch (self->knots[side], (Knot){ LKS_UNKNOWN, position })
                         : NULL;
  double share =
      knot != NULL ? (position - knot[0].position) / (knot[1].position - knot[0].position) : NAN;

  if (knot == NULL || !(share >= 0 && share <= 1))
    return LKS_UNKNOWN;
  return knot[0].time + llround (share * (double) (knot[1].time - knot[0].time));
}
