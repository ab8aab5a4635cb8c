/* Draws the compute kernels of an expanded rank. The cost follows its pixels, not its kernels.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-text.h"
#include "render/lks-timeline-view.h"

#include <math.h>

#define MIN_LABELLED_WIDTH 48
#define MIN_LABELLED_HEIGHT 12

static const LksKernel *
get_kernel (const LksTimelineView *self, guint row, LksSide side, const LksBar *bar)
{
  return LKS_AT (lks_rank_get_work (lks_comm_diff_get_rank (
                     self->report->diff, *LKS_AT (self->rows, guint32, row), side)),
                 LksKernel, bar->pair);
}

void
lks_timeline_view_paint_kernels (LksPainter *painter,
                                 const LksTimelineView *self,
                                 guint row,
                                 LksSide side)
{
  const LksLane *lane = &self->report->timeline->kernel_lanes[side];
  double top, height, reached = LKS_TIMELINE_GUTTER;

  lks_timeline_view_place_lane (self, row, side, &top, &height);
  for (guint i = lks_lane_find (lane, 0, 0, (gint64) self->start);
       i < lane->bars->len && reached < self->width;
       i = lks_lane_find (lane, i + 1, 0, (gint64) lks_timeline_view_to_time (self, reached)))
    {
      const LksBar *bar = LKS_AT (lane->bars, LksBar, i);
      const LksKernelType *type = get_kernel (self, row, side, bar)->type;
      double left =
          CLAMP (floor (lks_timeline_view_to_x (self, (double) bar->start)), reached, self->width);
      gboolean is_dimmed = self->search != NULL && !lks_text_matches (type->name, self->search);

      reached = CLAMP (round (lks_timeline_view_to_x (self, (double) bar->end)), left + 1,
                       self->width + 1);
      lks_painter_fill (painter,
                        lks_palette_shade (painter->palette, is_dimmed                     ? 0.1
                                                             : type->work == LKS_WORK_COPY ? 0.16
                                                                                           : 0.3),
                        left, top, reached - left - (reached - left > 3), height);
      if (reached - left >= MIN_LABELLED_WIDTH && height >= MIN_LABELLED_HEIGHT)
        lks_painter_take_text (
            painter, painter->palette->text, (left + reached) / 2, top + height / 2,
            (LksTextStyle){ .anchor = 0.5, .size = 10, .max_width = reached - left - 6 },
            lks_text_shorten_symbol (type->name));
    }
}

/* The kernel under a point, or NULL. */
const LksKernel *
lks_timeline_view_pick_kernel (const LksTimelineView *self, double x, double y)
{
  guint row = lks_timeline_view_find_row (self, y), index;
  const LksLane *lane;
  double top, height;
  LksSide side;

  if (row == LKS_NONE || x < LKS_TIMELINE_GUTTER || !lks_timeline_view_has_kernels (self, row))
    return NULL;
  lks_timeline_view_place_lane (self, row, LKS_CANDIDATE, &top, &height);
  side = y < top ? LKS_BASELINE : LKS_CANDIDATE;
  lane = &self->report->timeline->kernel_lanes[side];
  index = lks_lane_find (lane, 0, 0, (gint64) lks_timeline_view_to_time (self, x));
  return index < lane->bars->len && (double) LKS_AT (lane->bars, LksBar, index)->start <=
                                        lks_timeline_view_to_time (self, x + 1)
             ? get_kernel (self, row, side, LKS_AT (lane->bars, LksBar, index))
             : NULL;
}
