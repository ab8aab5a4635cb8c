/* The compute kernels of an expanded rank. The cost of drawing follows its pixels, not its kernels.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-text.h"
#include "render/lks-timeline-view.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_LABELLED_WIDTH 48
#define MIN_LABELLED_HEIGHT 12

static const LksEvent *
get_kernel (const LksTimelineView *self, guint row, LksSide side, const LksBar *bar)
{
  return LKS_AT (lks_rank_get_work (lks_comm_diff_get_rank (
                     self->report->diff, *LKS_AT (self->rows, guint32, row), side)),
                 LksEvent, bar->pair);
}

static guint
find_kernel_row (const LksTimelineView *self)
{
  for (guint row = 0; row < self->rows->len; row++)
    if (lks_timeline_view_has_kernels (self, row))
      return row;
  return LKS_NONE;
}

static void
paint_selection (LksPainter *painter, const LksTimelineView *self, double top, double height)
{
  const LksBar *bar = self->selected_kernel.bar;
  double left =
      CLAMP (floor (lks_timeline_view_to_x (self, (double) bar->start)), 0, self->width + 2);
  double right =
      CLAMP (round (lks_timeline_view_to_x (self, (double) bar->end)), left + 1, self->width + 4);

  lks_painter_swatch (painter, LKS_SWATCH_OUTLINE, painter->palette->text, left, top, right - left,
                      height);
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
      const LksEventType *type = get_kernel (self, row, side, bar)->type;
      double left =
          CLAMP (floor (lks_timeline_view_to_x (self, (double) bar->start)), reached, self->width);
      gboolean is_dimmed = self->search != NULL && !lks_text_matches (type->name, self->search);

      reached = CLAMP (round (lks_timeline_view_to_x (self, (double) bar->end)), left + 1,
                       self->width + 1);
      lks_painter_fill (painter,
                        lks_palette_shade (painter->palette, is_dimmed                     ? 0.1
                                                             : type->role == LKS_ROLE_COPY ? 0.16
                                                                                           : 0.3),
                        left, top, reached - left - (reached - left > 3), height);
      if (reached - left >= MIN_LABELLED_WIDTH && height >= MIN_LABELLED_HEIGHT)
        lks_painter_take_text (
            painter, painter->palette->text, (left + reached) / 2, top + height / 2,
            (LksTextStyle){ .anchor = 0.5, .size = 10, .max_width = reached - left - 6 },
            lks_text_shorten_symbol (type->name));
    }

  if (self->selected_kernel.bar != NULL && self->selected_kernel.side == side)
    paint_selection (painter, self, top, height);
}

/* The first kernel that lasts until @time, or else the last one. */
LksKernelBar
lks_timeline_view_find_kernel (const LksTimelineView *self, LksSide side, gint64 time)
{
  const LksLane *lane = &self->report->timeline->kernel_lanes[side];
  guint index;

  if (find_kernel_row (self) == LKS_NONE || lane->bars->len == 0)
    return (LksKernelBar){ 0 };

  index = lks_lane_find (lane, 0, 0, time);
  return (LksKernelBar){ LKS_AT (lane->bars, LksBar, MIN (index, lane->bars->len - 1)), side };
}

LksKernelBar
lks_timeline_view_pick_kernel (const LksTimelineView *self, double x, double y)
{
  guint row = lks_timeline_view_find_row (self, y);
  gint64 time = (gint64) lks_timeline_view_to_time (self, x);
  LksKernelBar found;
  double top, height;

  if (row == LKS_NONE || x < LKS_TIMELINE_GUTTER || !lks_timeline_view_has_kernels (self, row))
    return (LksKernelBar){ 0 };

  lks_timeline_view_place_lane (self, row, LKS_CANDIDATE, &top, &height);
  found = lks_timeline_view_find_kernel (self, y < top ? LKS_BASELINE : LKS_CANDIDATE, time);
  return found.bar != NULL && found.bar->end >= time &&
                 (double) found.bar->start <= lks_timeline_view_to_time (self, x + 1)
             ? found
             : (LksKernelBar){ 0 };
}

/* The kernel before or after the selected one, if its lane has one. */
LksKernelBar
lks_timeline_view_step_kernel (const LksTimelineView *self, int direction)
{
  LksKernelBar from = self->selected_kernel;
  GArray *bars = self->report->timeline->kernel_lanes[from.side].bars;
  gssize index = from.bar - LKS_AT (bars, LksBar, 0) + direction;

  return (LksKernelBar){ index >= 0 && index < bars->len ? from.bar + direction : NULL, from.side };
}

void
lks_timeline_view_reveal_kernel (LksTimelineView *self, LksKernelBar kernel)
{
  lks_timeline_view_reveal_span (self, find_kernel_row (self),
                                 (LksSpan){ kernel.bar->start, kernel.bar->end });
}

char *
lks_timeline_view_describe_kernel (const LksTimelineView *self,
                                   LksKernelBar kernel,
                                   const char *separator)
{
  const LksEvent *found = get_kernel (self, find_kernel_row (self), kernel.side, kernel.bar);
  const LksEvent *op = lks_rank_find_operator (
      lks_comm_diff_get_rank (self->report->diff,
                              *LKS_AT (self->rows, guint32, find_kernel_row (self)), kernel.side),
      found);
  g_autofree char *name = lks_text_shorten_symbol (found->type->name);
  g_autofree char *time =
      lks_format_quantity ((double) lks_span_get_length (found->span), LKS_UNIT_TIME);

  return g_strjoin (separator, kernel.side == LKS_BASELINE ? _ ("Baseline") : _ ("Candidate"), name,
                    time, op != NULL && op != found ? op->type->name : found->type->owner, NULL);
}
