/* A timeline as seen through a window: its geometry, and its drawing.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-query-report.h"
#include "compare/timeline/lks-tracks.h"
#include "render/lks-painter.h"

#define LKS_TIMELINE_GUTTER 150
#define LKS_TIMELINE_OVERVIEW_HEIGHT 30
#define LKS_TIMELINE_HEADER_HEIGHT 72

#define LKS_RIBBON_HEIGHT 24

typedef struct
{
  const LksTracks *tracks;

  /* Kept by lks_timeline_view_pan(). */
  guint row;
  double height; /* below that row */
} LksOpenRank;

typedef struct
{
  const LksQueryReport *report;
  GArray *rows; /* of guint32: pairs of ranks, from the top */
  GArray *open; /* of LksOpenRank, each of which is among the rows; may be NULL */
  double width;
  double height;
  double start; /* the time at the left edge */
  double span;
  double scroll;
  gboolean is_compact;  /* every rank is in view, however thin */
  gboolean shows_depth; /* deep calls have their full height */
  gboolean colors_by_kind;
  gboolean dims_unchanged;
  guint32 selected; /* pairs of collectives, or LKS_NONE */
  guint32 hovered;
  LksSpot spot; /* what is selected in an open rank */
  LksSpot partner;
  LksSpot hovered_spot;
  LksSpan measured;
  const gint64 *moment; /* a time on the ruler to mark, or NULL */
  const char *search;

  double tracks_height; /* of all open ranks; kept by lks_timeline_view_pan() */
} LksTimelineView;

GArray *lks_timeline_list_rows (const LksQueryReport *report, gboolean by_change);

void lks_timeline_view_fit (LksTimelineView *self);
void lks_timeline_view_zoom (LksTimelineView *self, double factor, double x);
void lks_timeline_view_pan (LksTimelineView *self, double dx, double dy);
void lks_timeline_view_follow_overview (LksTimelineView *self, double x);
void lks_timeline_view_reveal (LksTimelineView *self, guint32 pair);
void
lks_timeline_view_reveal_span (LksTimelineView *self, double top, double height, LksSpan extent);
void lks_timeline_view_show_span (LksTimelineView *self, LksSpan extent);
guint32 lks_timeline_view_pick (const LksTimelineView *self, double x, double y, LksSide *side);
guint lks_timeline_view_find_rank (const LksTimelineView *self, guint32 rank);
guint lks_timeline_view_find_row (const LksTimelineView *self, double y);
double lks_timeline_view_get_row_top (const LksTimelineView *self, guint row);
gboolean lks_timeline_view_has_both_sides (const LksTimelineView *self);
guint32 lks_timeline_view_get_rank_at (const LksTimelineView *self, double y);

double lks_timeline_view_to_x (const LksTimelineView *self, double time);
double lks_timeline_view_to_time (const LksTimelineView *self, double x);
double lks_timeline_view_get_plot_width (const LksTimelineView *self);
double lks_timeline_view_get_body_height (const LksTimelineView *self);
double lks_timeline_view_get_row_height (const LksTimelineView *self);
void lks_timeline_view_place_lane (const LksTimelineView *self,
                                   guint row,
                                   LksSide side,
                                   double *top,
                                   double *height);

void lks_timeline_view_paint (LksPainter *painter, gconstpointer view);
void
lks_timeline_view_paint_thin_lanes (LksPainter *painter, const LksTimelineView *self, GArray *rows);
void lks_timeline_view_paint_lane (LksPainter *painter,
                                   const LksTimelineView *self,
                                   guint row,
                                   LksSide side);

void lks_timeline_view_paint_side (LksPainter *painter,
                                   const LksTimelineView *self,
                                   LksSide side,
                                   double middle);

guint lks_timeline_view_count_open (const LksTimelineView *self);
const LksOpenRank *lks_timeline_view_find_open (const LksTimelineView *self, guint32 rank);
const LksTracks *lks_timeline_view_get_tracks (const LksTimelineView *self, LksSpot spot);
gboolean lks_timeline_view_can_unfold (const LksTimelineView *self, const LksTrackLane *lane);
double
lks_timeline_view_get_lane_top (const LksTimelineView *self, const LksOpenRank *open, guint32 lane);
double lks_timeline_view_get_lane_pitch (const LksTimelineView *self,
                                         const LksTracks *tracks,
                                         guint32 lane);
double lks_timeline_view_get_depth_top (const LksTimelineView *self,
                                        const LksTrackLane *lane,
                                        guint depth);
LksSpan lks_timeline_view_place_spot (const LksTimelineView *self,
                                      LksSpot spot,
                                      double *top,
                                      double *height);
LksSpot lks_timeline_view_pick_row (const LksTimelineView *self, double y);
LksSpot lks_timeline_view_pick_spot (const LksTimelineView *self, double x, double y);
LksSpot lks_timeline_view_step_spot (const LksTimelineView *self, LksSpot from, int dx, int dy);
void lks_timeline_view_set_spot (LksTimelineView *self, LksSpot spot);
void lks_timeline_view_reveal_spot (LksTimelineView *self, LksSpot spot);
void lks_timeline_view_paint_tracks (LksPainter *painter, const LksTimelineView *self);
void lks_timeline_view_paint_track_names (LksPainter *painter, const LksTimelineView *self);
void lks_timeline_view_paint_ribbons (LksPainter *painter,
                                      const LksTimelineView *self,
                                      const LksOpenRank *open);
char *lks_track_format_name (const LksTrack *track);

static inline LksOpenRank *
lks_timeline_view_get_open (const LksTimelineView *self, guint index)
{
  return LKS_AT (self->open, LksOpenRank, index);
}

gboolean lks_timeline_view_dims (const LksTimelineView *self, const LksBar *bar, LksSide side);

static inline LksColor
lks_timeline_view_choose_color (const LksTimelineView *self,
                                const LksPalette *palette,
                                const LksBar *bar,
                                LksSide side)
{
  LksColor color = palette->statuses[bar->status];

  /* Beside an open rank, the colours are those of the classes of work. */
  if (self->colors_by_kind)
    color = palette->kinds[self->tracks_height > 0 ? LKS_CLASS_COMMUNICATION : bar->kind];
  else if (bar->status == LKS_STATUS_SAME && side == LKS_CANDIDATE && bar->trend != 0)
    color = bar->trend > 0 ? palette->slower : palette->faster;
  return (self->search != NULL || self->selected != LKS_NONE || self->dims_unchanged) &&
                 lks_timeline_view_dims (self, bar, side)
             ? lks_palette_tint (palette, color, 0.35)
             : color;
}
