/* Where each operator of both runs lies on one ruler.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-comm-diff.h"

typedef struct
{
  gint64 start;
  gint64 end;
  guint32 pair;
  guint32 row : 23;

  /* Copied here, so that drawing a million bars looks nothing up. */
  guint32 status : 3;
  guint32 kind : 4;
  int trend : 2;
} LksBar;

/* One rank on one side. Operators that overlap lie in different rows. */
typedef struct
{
  GArray *bars; /* of LksBar, by row and then by start */
  guint n_rows;
} LksLane;

typedef struct
{
  gint64 start;
  guint32 step;
  gboolean follows_gap;
} LksStepMark;

#define LKS_OVERVIEW_BINS 240

/* How much longer and shorter the operators in one stretch of the ruler became, from 0 to 1. */
typedef struct
{
  double lost;
  double gained;
} LksOverviewBin;

typedef struct
{
  const LksCommDiff *diff; /* points to the next */
  LksCommDiff view;
  GArray *lanes;                     /* of LksLane: two for each pair of ranks */
  LksLane kernel_lanes[LKS_N_SIDES]; /* of the expanded rank; a bar's pair indexes its work */
  GArray *marks;                     /* of LksStepMark, in order */
  gint64 length;                     /* the ruler starts at 0 */
  gint64 anchor;                     /* where the chosen operator ends, or unknown */
  LksOverviewBin overview[LKS_OVERVIEW_BINS];
} LksTimeline;

LksTimeline *lks_timeline_new (const LksCommDiff *diff, LksQuery *query, GError **error);
void lks_timeline_free (LksTimeline *self);
const LksBar *lks_timeline_find_bar (const LksTimeline *self, guint32 pair, LksSide side);
guint lks_lane_find (const LksLane *self, guint first, guint32 row, gint64 time);

static inline LksLane *
lks_timeline_get_lane (const LksTimeline *self, guint32 rank, LksSide side)
{
  return LKS_AT (self->lanes, LksLane, rank * LKS_N_SIDES + side);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksTimeline, lks_timeline_free)
