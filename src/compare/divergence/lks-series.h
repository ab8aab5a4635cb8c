/* One named number of a log, such as its loss, step by step on both sides.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

/* Without a tolerance, two values have parted if they differ by more than this share: well above
 * what rounding in another order does to a loss in its first steps, and about what shows in a plot.
 */
#define LKS_PARTING_SHARE 1e-3

typedef struct
{
  gint64 step;
  gint64 position; /* the step, counted on where the log's steps start again */
  double values[LKS_N_SIDES];
  gboolean has[LKS_N_SIDES]; /* a value may itself be NAN */
} LksPoint;

typedef struct _LksSeriesState LksSeriesState;

typedef struct
{
  char *name;
  int rank;            /* or -1 */
  gboolean is_counted; /* the log names no step, so its entries are numbered from 1 */
  double share;        /* by more than which two values have parted */
  GArray *points; /* of LksPoint, in order; of a long series, the most different of each stretch */
  gint64 n_values[LKS_N_SIDES];
  gint64 n_paired;
  gboolean varies;

  /* Each of these is valid if it has both sides. */
  LksPoint first_difference; /* however small */
  LksPoint parting;          /* from here on they stay apart */
  LksPoint widest;

  LksSeriesState *state; /* NULL once it is finished */
} LksSeries;

LksSeries *lks_series_new (const char *name, int rank, double tolerance, guint max_points);
void lks_series_free (LksSeries *self);
void lks_series_add (LksSeries *self, LksSide side, gint64 step, double value);
void lks_series_finish (LksSeries *self);
int lks_series_compare (const LksSeries *a, const LksSeries *b);

gboolean lks_values_are_close (double a, double b, double share);

static inline gboolean
lks_point_is_paired (const LksPoint *point)
{
  return point->has[LKS_BASELINE] && point->has[LKS_CANDIDATE];
}
