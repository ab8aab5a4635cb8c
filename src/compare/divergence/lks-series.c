/* Values are paired and judged as they come, so a series of any length takes bounded memory.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/divergence/lks-series.h"

#include <math.h>

/* Curves that have parted cross now and then. They have rejoined if so many values in a row agree.
 */
#define POINTS_TO_REJOIN 3

/* How far one side may be read ahead of the other, which may lack the series altogether. It is
 * above the number of lines that are ever looked ahead. */
#define MAX_WAITING (1 << 18)

typedef struct
{
  guint32 round; /* how often the steps have started again */
  gint32 step;
  double value;
} Value;

struct _LksSeriesState
{
  Value last[LKS_N_SIDES];
  GArray *waiting; /* of Value, from @first_waiting on: those of one side that lack a partner yet */
  guint first_waiting;
  LksSide waiting_side;

  guint32 round;
  gint64 round_start;
  gint64 position;
  guint max_points;
  gint64 stride; /* how many points each kept one stands for */
  gint64 n_in_stretch;
  double first_value;
  gint64 n_apart;    /* since the parting */
  gint64 n_agreeing; /* in a row */
};

gboolean
lks_values_are_close (double a, double b, double share)
{
  if (!isfinite (a) || !isfinite (b))
    return a == b || (isnan (a) && isnan (b));
  return fabs (a - b) <= share * MAX (fabs (a), fabs (b));
}

static double
measure_gap (const LksPoint *point)
{
  double gap = fabs (point->values[LKS_CANDIDATE] - point->values[LKS_BASELINE]);

  if (!lks_point_is_paired (point))
    return -1;
  return !isnan (gap)                                                   ? gap
         : lks_values_are_close (point->values[0], point->values[1], 0) ? 0
                                                                        : INFINITY;
}

static void
keep (LksSeries *self, const LksPoint *point)
{
  LksSeriesState *state = self->state;
  LksPoint *points = (LksPoint *) (void *) self->points->data;

  if (state->n_in_stretch > 0 && state->n_in_stretch < state->stride)
    {
      state->n_in_stretch++;
      if (measure_gap (point) > measure_gap (&points[self->points->len - 1]))
        points[self->points->len - 1] = *point;
      return;
    }
  if (self->points->len >= state->max_points)
    {
      for (gsize i = 0; i < self->points->len / 2; i++)
        points[i] =
            points[2 * i + (measure_gap (&points[2 * i + 1]) > measure_gap (&points[2 * i]))];
      g_array_set_size (self->points, self->points->len / 2);
      state->stride *= 2;
    }
  g_array_append_vals (self->points, point, 1);
  state->n_in_stretch = 1;
}

static void
judge (LksSeries *self, const LksPoint *point)
{
  LksSeriesState *state = self->state;
  double a = point->values[LKS_BASELINE], b = point->values[LKS_CANDIDATE];
  gboolean differs = a != b && !(isnan (a) && isnan (b));

  self->n_paired++;
  if (differs && !lks_point_is_paired (&self->first_difference))
    self->first_difference = *point;
  if (differs && measure_gap (point) > measure_gap (&self->widest))
    self->widest = *point;
  if (differs && !lks_values_are_close (a, b, self->share))
    {
      if (state->n_apart++ == 0)
        self->parting = *point;
      state->n_agreeing = 0;
    }
  else if (++state->n_agreeing == POINTS_TO_REJOIN)
    state->n_apart = 0;
}

/* @partner, which may be NULL, is the other side's. */
static void
add_point (LksSeries *self, LksSide side, const Value *value, const Value *partner)
{
  LksSeriesState *state = self->state;
  LksPoint point = { .step = value->step };

  if (value->round > state->round)
    {
      state->round = value->round;
      state->round_start = state->position + 1 - value->step;
    }
  point.position = state->position = MAX (state->round_start + value->step, state->position);
  point.values[side] = value->value;
  point.has[side] = TRUE;
  if (partner != NULL)
    {
      point.values[LKS_OTHER_SIDE (side)] = partner->value;
      point.has[LKS_OTHER_SIDE (side)] = TRUE;
      judge (self, &point);
    }
  keep (self, &point);
}

static const Value *
peek_waiting (const LksSeriesState *state)
{
  return state->first_waiting < state->waiting->len
             ? LKS_AT (state->waiting, Value, state->first_waiting)
             : NULL;
}

static void
release_waiting (LksSeries *self, const Value *partner)
{
  LksSeriesState *state = self->state;

  add_point (self, state->waiting_side, peek_waiting (state), partner);
  if (++state->first_waiting == state->waiting->len)
    state->waiting->len = state->first_waiting = 0;
  else if (state->first_waiting > state->waiting->len / 2)
    {
      g_array_remove_range (state->waiting, 0, state->first_waiting);
      state->first_waiting = 0;
    }
}

static int
compare_values (const Value *a, const Value *b)
{
  return a->round != b->round ? LKS_COMPARE (a->round, b->round) : LKS_COMPARE (a->step, b->step);
}

/* @step is -1 if the log names none. Values of one step pair in order. */
void
lks_series_add (LksSeries *self, LksSide side, gint64 step, double value)
{
  LksSeriesState *state = self->state;
  Value *last = &state->last[side];
  const Value *waiting;

  if (self->n_values[0] + self->n_values[1] == 0)
    {
      state->first_value = value;
      self->is_counted = step < 0;
    }
  self->varies = self->varies || value != state->first_value;
  self->n_values[side]++;
  step = self->is_counted ? self->n_values[side] : step < 0 ? last->step : step;
  *last = (Value){ last->round + (step < last->step), (gint32) MIN (step, G_MAXINT32), value };

  while (state->waiting_side != side && (waiting = peek_waiting (state)) != NULL)
    {
      int order = compare_values (waiting, last);

      if (order > 0)
        add_point (self, side, last, NULL);
      else
        release_waiting (self, order == 0 ? last : NULL);
      if (order >= 0)
        return;
    }
  state->waiting_side = side;
  g_array_append_vals (state->waiting, last, 1);
  if (state->waiting->len - state->first_waiting > MAX_WAITING)
    release_waiting (self, NULL);
}

static void
state_free (LksSeriesState *state)
{
  g_array_unref (state->waiting);
  g_free (state);
}

void
lks_series_finish (LksSeries *self)
{
  LksSeriesState *state = self->state;

  while (peek_waiting (state) != NULL)
    release_waiting (self, NULL);

  /* A spike just before the end is no parting. */
  if (state->n_apart == 0 || (state->n_agreeing > 0 && state->n_apart <= POINTS_TO_REJOIN))
    self->parting = (LksPoint){ 0 };
  g_clear_pointer (&self->state, state_free);
}

static int
compare_points (const LksPoint *a, const LksPoint *b)
{
  if (lks_point_is_paired (a) != lks_point_is_paired (b))
    return lks_point_is_paired (a) ? -1 : 1;
  return LKS_COMPARE (a->position, b->position);
}

/* The most telling first: what parts earliest, what differs earliest, and then a loss. */
int
lks_series_compare (const LksSeries *a, const LksSeries *b)
{
  int order = compare_points (&a->parting, &b->parting);

  if (order == 0)
    order = compare_points (&a->first_difference, &b->first_difference);
  if (order == 0)
    order = LKS_COMPARE (b->varies, a->varies);
  if (order == 0)
    order =
        LKS_COMPARE (strcasestr (b->name, "loss") != NULL, strcasestr (a->name, "loss") != NULL);
  if (order == 0)
    order = strcmp (a->name, b->name);
  return order != 0 ? order : LKS_COMPARE (a->rank, b->rank);
}

/* @max_points is even. */
LksSeries *
lks_series_new (const char *name, int rank, double tolerance, guint max_points)
{
  LksSeries *self = g_new0 (LksSeries, 1);

  self->name = g_strdup (name);
  self->rank = rank;
  self->share = tolerance > 0 ? tolerance : LKS_PARTING_SHARE;
  self->points = g_array_new (FALSE, FALSE, sizeof (LksPoint));
  self->state = g_new0 (LksSeriesState, 1);
  self->state->waiting = g_array_new (FALSE, FALSE, sizeof (Value));
  self->state->max_points = max_points;
  self->state->stride = 1;
  return self;
}

void
lks_series_free (LksSeries *self)
{
  g_clear_pointer (&self->state, state_free);
  g_array_unref (self->points);
  g_free (self->name);
  g_free (self);
}
