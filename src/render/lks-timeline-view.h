/* A timeline as seen through a window: its geometry, and its drawing.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-query-report.h"
#include "render/lks-painter.h"

#define LKS_TIMELINE_GUTTER 150
#define LKS_TIMELINE_OVERVIEW_HEIGHT 30
#define LKS_TIMELINE_HEADER_HEIGHT 72

/* A kernel of the expanded rank. */
typedef struct
{
  const LksBar *bar; /* NULL for none */
  LksSide side;
} LksKernelBar;

typedef struct
{
  const LksQueryReport *report;
  GArray *rows; /* of guint32: pairs of ranks, from the top; an expanded one comes twice */
  double width;
  double height;
  double start; /* the time at the left edge */
  double span;
  double scroll;
  gboolean is_compact; /* every rank is in view, however thin */
  gboolean colors_by_kind;
  gboolean dims_unchanged;
  guint32 selected; /* pairs of operators, or LKS_NONE */
  guint32 hovered;
  LksKernelBar selected_kernel;
  LksSpan measured;
  const char *search;
} LksTimelineView;

GArray *lks_timeline_list_rows (const LksQueryReport *report, gboolean by_change);

void lks_timeline_view_fit (LksTimelineView *self);
void lks_timeline_view_zoom (LksTimelineView *self, double factor, double x);
void lks_timeline_view_pan (LksTimelineView *self, double dx, double dy);
void lks_timeline_view_follow_overview (LksTimelineView *self, double x);
void lks_timeline_view_reveal (LksTimelineView *self, guint32 pair);
void lks_timeline_view_reveal_span (LksTimelineView *self, guint row, LksSpan extent);
guint32 lks_timeline_view_pick (const LksTimelineView *self, double x, double y, LksSide *side);
guint lks_timeline_view_find_row (const LksTimelineView *self, double y);
gboolean lks_timeline_view_has_kernels (const LksTimelineView *self, guint row);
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

void lks_timeline_view_paint_kernels (LksPainter *painter,
                                      const LksTimelineView *self,
                                      guint row,
                                      LksSide side);
LksKernelBar lks_timeline_view_pick_kernel (const LksTimelineView *self, double x, double y);
LksKernelBar lks_timeline_view_find_kernel (const LksTimelineView *self, LksSide side, gint64 time);
LksKernelBar lks_timeline_view_step_kernel (const LksTimelineView *self, int direction);
void lks_timeline_view_reveal_kernel (LksTimelineView *self, LksKernelBar kernel);
char *lks_timeline_view_describe_kernel (const LksTimelineView *self,
                                         LksKernelBar kernel,
                                         const char *separator);

gboolean lks_timeline_view_dims (const LksTimelineView *self, const LksBar *bar, LksSide side);

static inline LksColor
lks_timeline_view_choose_color (const LksTimelineView *self,
                                const LksPalette *palette,
                                const LksBar *bar,
                                LksSide side)
{
  LksColor color = palette->statuses[bar->status];

  if (self->colors_by_kind)
    color = palette->kinds[bar->kind];
  else if (bar->status == LKS_STATUS_SAME && side == LKS_CANDIDATE && bar->trend != 0)
    color = bar->trend > 0 ? palette->slower : palette->faster;
  return (self->search != NULL || self->selected != LKS_NONE || self->dims_unchanged) &&
                 lks_timeline_view_dims (self, bar, side)
             ? lks_palette_tint (palette, color, 0.35)
             : color;
}
