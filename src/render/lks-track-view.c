/* Where the streams and threads of the open ranks are.
 *
 * SPDX-License-Identifier: MIT
 */

#include "render/lks-timeline-view.h"

#include <math.h>

#define STREAM_HEIGHT 20
#define CALL_HEIGHT 15
#define LANE_GAP 6

/* Until a thread is unfolded, its deeper calls are thin, so that both sides fit in the window. */
#define N_ROOMY_LEVELS 6
#define N_ROOMY_LEVELS_OF_SEVERAL 4 /* open ranks */
#define MAX_THIN_HEIGHT 3
#define THIN_LEVELS_HEIGHT 24.0

/* How far beside a bar the pointer may be, so that a hairline can be hit. */
#define PICK_SLACK 1

guint
lks_timeline_view_count_open (const LksTimelineView *self)
{
  return self->open != NULL ? self->open->len : 0;
}

/* NULL if that pair of ranks is not open. */
const LksOpenRank *
lks_timeline_view_find_open (const LksTimelineView *self, guint32 rank)
{
  for (guint i = 0; i < lks_timeline_view_count_open (self); i++)
    if (lks_timeline_view_get_open (self, i)->tracks->rank == rank)
      return lks_timeline_view_get_open (self, i);
  return NULL;
}

/* Those that @spot is in; for no spot, those of the first open rank, or NULL. */
const LksTracks *
lks_timeline_view_get_tracks (const LksTimelineView *self, LksSpot spot)
{
  if (spot.kind != LKS_SPOT_NONE)
    return lks_timeline_view_find_open (self, spot.rank)->tracks;
  return lks_timeline_view_count_open (self) > 0 ? lks_timeline_view_get_open (self, 0)->tracks
                                                 : NULL;
}

static guint
count_roomy_levels (const LksTimelineView *self)
{
  return lks_timeline_view_count_open (self) > 1 ? N_ROOMY_LEVELS_OF_SEVERAL : N_ROOMY_LEVELS;
}

gboolean
lks_timeline_view_can_unfold (const LksTimelineView *self, const LksTrackLane *lane)
{
  return lane->rows->len > count_roomy_levels (self);
}

/* Within the lane. */
double
lks_timeline_view_get_depth_top (const LksTimelineView *self, const LksTrackLane *lane, guint depth)
{
  double height = lane->track.is_device ? STREAM_HEIGHT : CALL_HEIGHT;
  guint n_roomy = count_roomy_levels (self);

  if (self->shows_depth || depth <= n_roomy)
    return depth * height;
  return n_roomy * height +
         floor ((depth - n_roomy) *
                MIN (THIN_LEVELS_HEIGHT / (lane->rows->len - n_roomy), MAX_THIN_HEIGHT));
}

/* From its top to that of the next. */
double
lks_timeline_view_get_lane_pitch (const LksTimelineView *self,
                                  const LksTracks *tracks,
                                  guint32 lane)
{
  const LksTrackLane *own = lks_tracks_get_lane (tracks, lane);

  return lks_timeline_view_get_depth_top (self, own, own->rows->len) +
         (lane == 0 && tracks->landmarks->len > 0 ? LKS_RIBBON_HEIGHT + 1 : LANE_GAP);
}

double
lks_timeline_view_get_lane_top (const LksTimelineView *self, const LksOpenRank *open, guint32 lane)
{
  double top = round (lks_timeline_view_get_row_top (self, open->row) +
                      lks_timeline_view_get_row_height (self)) +
               LANE_GAP / 2.0;

  for (guint32 i = 0; i < lane; i++)
    top += lks_timeline_view_get_lane_pitch (self, open->tracks, i);
  return top;
}

/* Returns where it lies on the ruler. */
LksSpan
lks_timeline_view_place_spot (const LksTimelineView *self,
                              LksSpot spot,
                              double *top,
                              double *height)
{
  const LksOpenRank *open = lks_timeline_view_find_open (self, spot.rank);
  const LksTrackLane *lane = lks_tracks_get_lane (open->tracks, spot.lane);
  double offset = lks_timeline_view_get_depth_top (self, lane, spot.row);

  *top = lks_timeline_view_get_lane_top (self, open, spot.lane) + offset;
  *height = MAX (lks_timeline_view_get_depth_top (self, lane, spot.row + 1) - offset, 2);
  return lks_tracks_to_ruler (open->tracks, lane->side, lks_tracks_get_span (open->tracks, spot));
}

/* The first bar of the row at a height. */
LksSpot
lks_timeline_view_pick_row (const LksTimelineView *self, double y)
{
  if (y < LKS_TIMELINE_HEADER_HEIGHT || y >= self->height - LKS_LEGEND_HEIGHT)
    return LKS_NO_SPOT;

  for (guint k = 0; k < lks_timeline_view_count_open (self); k++)
    {
      const LksTracks *tracks = lks_timeline_view_get_open (self, k)->tracks;
      double top = lks_timeline_view_get_lane_top (self, lks_timeline_view_get_open (self, k), 0);

      for (guint32 i = 0; y >= top && i < tracks->lanes->len;
           top += lks_timeline_view_get_lane_pitch (self, tracks, i++))
        for (guint32 depth = 0; depth < lks_tracks_get_lane (tracks, i)->rows->len; depth++)
          if (y < top + lks_timeline_view_get_depth_top (self, lks_tracks_get_lane (tracks, i),
                                                         depth + 1))
            return (LksSpot){ LKS_SPOT_BAR, tracks->rank, i, depth, 0 };
    }
  return LKS_NO_SPOT;
}

/* The event under a point or, in the first row of a lane, the gap. */
LksSpot
lks_timeline_view_pick_spot (const LksTimelineView *self, double x, double y)
{
  LksSpot spot = lks_timeline_view_pick_row (self, y);
  const LksTracks *tracks = lks_timeline_view_get_tracks (self, spot);
  gint64 time = (gint64) lks_timeline_view_to_time (self, x), own_time;
  double slack = PICK_SLACK * self->span / lks_timeline_view_get_plot_width (self);
  GArray *stretches;
  LksSide side;
  LksSpan span;

  if (spot.kind == LKS_SPOT_NONE || x < LKS_TIMELINE_GUTTER)
    return LKS_NO_SPOT;

  side = lks_tracks_get_lane (tracks, spot.lane)->side;
  stretches = tracks->sides[side].stretches;
  own_time = lks_tracks_to_clock (tracks, side, time);
  if (own_time + LKS_AT (stretches, LksStretch, lks_stretches_find (stretches, time))->shift !=
      time)
    return LKS_NO_SPOT;

  spot = lks_tracks_find_nearest (tracks, spot.lane, spot.row, time);
  span = lks_tracks_get_span (tracks, spot);
  if ((double) (span.start - own_time) <= slack && (double) (own_time - span.end) <= slack)
    return spot;
  return spot.row == 0 ? (LksSpot){ LKS_SPOT_GAP, spot.rank, spot.lane, 0,
                                    spot.index + (own_time > span.end) }
                       : LKS_NO_SPOT;
}

/* Selects it. */
void
lks_timeline_view_set_spot (LksTimelineView *self, LksSpot spot)
{
  self->spot = spot;
  self->partner = spot.kind == LKS_SPOT_BAR
                      ? lks_tracks_find_partner (lks_timeline_view_get_tracks (self, spot), spot)
                      : LKS_NO_SPOT;
}

void
lks_timeline_view_reveal_spot (LksTimelineView *self, LksSpot spot)
{
  double top, height;
  LksSpan span;

  self->shows_depth |= spot.row >= count_roomy_levels (self);
  lks_timeline_view_pan (self, 0, 0);
  span = lks_timeline_view_place_spot (self, spot, &top, &height);
  lks_timeline_view_reveal_span (self, top - LANE_GAP, height + 2 * LANE_GAP, span);
}

/* Those of the next open rank that has lanes, above or below; or NULL. */
static const LksTracks *
find_next_open (const LksTimelineView *self, guint32 rank, int direction)
{
  for (gssize i = lks_timeline_view_find_open (self, rank) - lks_timeline_view_get_open (self, 0) +
                  direction;
       i >= 0 && i < lks_timeline_view_count_open (self); i += direction)
    if (lks_timeline_view_get_open (self, (guint) i)->tracks->lanes->len > 0)
      return lks_timeline_view_get_open (self, (guint) i)->tracks;
  return NULL;
}

/* The neighbour in the row, or the nearest bar of the row above or below; or else @from. */
LksSpot
lks_timeline_view_step_spot (const LksTimelineView *self, LksSpot from, int dx, int dy)
{
  const LksTracks *tracks = lks_timeline_view_get_tracks (self, from);
  gint64 lane = from.lane, row = (gint64) from.row + dy;
  gint64 index = (gint64) from.index + dx - (from.kind == LKS_SPOT_GAP && dx > 0);
  double top, height;
  LksSpan span = lks_timeline_view_place_spot (self, from, &top, &height);

  if (dx != 0)
    return index >= 0 && index < lks_tracks_get_row (tracks, from)->len
               ? (LksSpot){ LKS_SPOT_BAR, from.rank, from.lane, from.row, (guint32) index }
               : from;

  if (row < 0 || row >= lks_tracks_get_lane (tracks, from.lane)->rows->len)
    {
      lane += dy;
      if (lane < 0 || lane >= tracks->lanes->len)
        {
          if ((tracks = find_next_open (self, from.rank, dy)) == NULL)
            return from;
          lane = dy > 0 ? 0 : tracks->lanes->len - 1;
        }
      row = dy > 0 ? 0 : lks_tracks_get_lane (tracks, (guint32) lane)->rows->len - 1;
    }
  return lks_tracks_find_nearest (tracks, (guint32) lane, (guint32) row,
                                  span.start + (span.end - span.start) / 2);
}
