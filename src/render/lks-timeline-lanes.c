/* Draws the bars of one lane. The cost follows its pixels, not its collectives.
 *
 * SPDX-License-Identifier: MIT
 */

#include "render/lks-timeline-view.h"

#include "base/lks-number.h"
#include "base/lks-text.h"

/* Narrower bars are plain, and merge with their neighbours. */
#define MIN_DETAILED_WIDTH 4
#define MIN_LABELLED_WIDTH 64
#define MIN_LABELLED_HEIGHT 13
#define MIN_ARROW_WIDTH 14

typedef struct
{
  LksPainter *painter;
  const LksTimelineView *view;
  LksSide side;
  double top; /* of the row of bars being drawn */
  double height;

  /* Thin bars that have yet to be drawn as one. */
  double run_start;
  double run_end;
  LksColor run_color;
} Lane;

gboolean
lks_timeline_view_dims (const LksTimelineView *self, const LksBar *bar, LksSide side)
{
  const LksCommDiff *diff = self->report->diff;
  const LksCollectivePair *pair = lks_comm_diff_get_pair (diff, bar->pair);

  if (self->search != NULL)
    return !lks_collective_matches (lks_comm_diff_get_collective (diff, pair, side), self->search);
  if (self->selected != LKS_NONE)
    return !lks_comm_diff_are_peers (diff, lks_comm_diff_get_pair (diff, self->selected), pair);
  return self->dims_unchanged && bar->status == LKS_STATUS_SAME && bar->trend == 0;
}

static void
flush_run (Lane *lane)
{
  if (lane->run_end > lane->run_start)
    lks_painter_fill (lane->painter, lane->run_color, lane->run_start, lane->top,
                      lane->run_end - lane->run_start, lane->height);
  lane->run_start = lane->run_end = 0;
}

static void
extend_run (Lane *lane, LksColor color, double left, double right)
{
  if (color != lane->run_color || left > lane->run_end)
    {
      flush_run (lane);
      lane->run_start = left;
      lane->run_color = color;
    }
  lane->run_end = right;
}

/* Cairo's coordinates overflow far outside the view. */
static double
to_x (const Lane *lane, double time)
{
  return CLAMP (round (lks_timeline_view_to_x (lane->view, time)), LKS_TIMELINE_GUTTER - 8,
                lane->view->width + 8);
}

static void
paint_part (const Lane *lane, LksSwatch swatch, LksColor color, double left, double right)
{
  if (right > left)
    lks_painter_swatch (lane->painter, swatch, color, left, lane->top, right - left, lane->height);
}

static void
paint_label (const Lane *lane,
             const LksCollectivePair *pair,
             const LksCollective *op,
             double left,
             double right)
{
  LksPainter *painter = lane->painter;
  g_autofree char *time = lks_format_quantity (lks_to_real (op->elapse), LKS_UNIT_TIME);
  g_autofree char *text = g_strstrip (g_strjoin (
      " ", lks_status_get_symbol (pair->status),
      right - left > 2.6 * MIN_LABELLED_WIDTH ? lks_kind_to_string (op->kind) : "", time, NULL));
  LksTextStyle style = { .anchor = 0.5, .size = 10, .max_width = right - left - 8 };
  double x = (MAX (left, LKS_TIMELINE_GUTTER) + MIN (right, lane->view->width)) / 2,
         middle = lane->top + lane->height / 2;
  double width = lks_painter_text (painter, painter->palette->text, x, middle, style, text);

  /* Text on hatching is hard to read, so it is drawn again on a plate of its own size. */
  lks_painter_set_color (painter, painter->palette->background, 0.92);
  cairo_rectangle (painter->cr, round (x - width / 2) - 3, round (middle) - 6, width + 6, 12);
  cairo_fill (painter->cr);
  lks_painter_text (painter, painter->palette->text, x, middle, style, text);
}

/* Waiting comes first and the transfer last; what is neither, or unknown, lies between. */
static void
paint_detailed (const Lane *lane,
                const LksBar *bar,
                const LksCollectivePair *pair,
                const LksCollective *op,
                LksColor color)
{
  double left = to_x (lane, (double) bar->start), right = to_x (lane, (double) bar->end);
  double waited = MIN (to_x (lane, (double) bar->start + (double) MAX (op->wait, 0)), right);
  double moving = MAX (to_x (lane, (double) bar->end - (double) MAX (op->transit, 0)), waited);

  paint_part (lane, LKS_SWATCH_HATCHED, color, left, waited);
  paint_part (lane, LKS_SWATCH_PALE, color, waited, moving);
  paint_part (lane, LKS_SWATCH_SOLID, color, moving, right);
  lks_painter_fill (lane->painter, lane->painter->palette->background, right - 1, lane->top, 1,
                    lane->height);

  if (right - left >= MIN_LABELLED_WIDTH && lane->height >= MIN_LABELLED_HEIGHT)
    paint_label (lane, pair, op, left, right);
}

/* From where the others had arrived to where this rank did, if it was the last. */
static void
paint_lateness (const Lane *lane,
                const LksBar *bar,
                const LksCollectivePair *pair,
                const LksCollective *op,
                double free_from)
{
  const LksCommDiff *diff = lane->view->report->diff;
  const LksMeeting *meeting = LKS_AT (diff->runs[lane->side]->meetings, LksMeeting, op->meeting);
  double left = MAX (to_x (lane, (double) bar->start - (double) meeting->lateness), free_from),
         right = to_x (lane, (double) bar->start);

  if (meeting->last_rank == LKS_AT (diff->ranks, LksRankPair, pair->rank)->sides[lane->side] &&
      right - left >= MIN_ARROW_WIDTH && lane->height >= 6)
    paint_part (lane, LKS_SWATCH_ARROW,
                lane->side == LKS_CANDIDATE ? lane->painter->palette->slower
                                            : lane->painter->palette->statuses[LKS_STATUS_SAME],
                left, right);
}

static void
paint_outline (const Lane *lane, const LksBar *bar, double line_width)
{
  double left = to_x (lane, (double) bar->start);

  lks_painter_set_color (lane->painter, lane->painter->palette->text, 1);
  cairo_set_line_width (lane->painter->cr, line_width);
  cairo_rectangle (lane->painter->cr, left - line_width / 2, lane->top - line_width / 2,
                   MAX (to_x (lane, (double) bar->end) - left, 1) + line_width,
                   lane->height + line_width);
  cairo_stroke (lane->painter->cr);
}

static void
paint_row (Lane *lane, const LksLane *bars, guint32 row)
{
  const LksTimelineView *view = lane->view;
  const LksCommDiff *diff = view->report->diff;
  guint index = lks_lane_find (bars, 0, row, (gint64) view->start);
  double reached = LKS_TIMELINE_GUTTER;

  while (index < bars->bars->len && LKS_AT (bars->bars, LksBar, index)->row == row &&
         reached <= view->width)
    {
      const LksBar *bar = LKS_AT (bars->bars, LksBar, index);
      const LksCollectivePair *pair = lks_comm_diff_get_pair (diff, bar->pair);
      const LksCollective *op = lks_comm_diff_get_collective (diff, pair, lane->side);
      double left = to_x (lane, (double) bar->start),
             right = MAX (to_x (lane, (double) bar->end), left + 1);

      LksColor color =
          lks_timeline_view_choose_color (view, lane->painter->palette, bar, lane->side);

      if (row == 0)
        paint_lateness (lane, bar, pair, op, reached);

      if (right - left >= MIN_DETAILED_WIDTH)
        {
          flush_run (lane);
          paint_detailed (lane, bar, pair, op, color);
        }
      else
        extend_run (lane, color, left, right);

      /* Bars that lie wholly within a pixel that is already drawn are passed over. */
      reached = right;
      index++;
      if (index < bars->bars->len && to_x (lane, (double) bar[1].end) < right)
        index = lks_lane_find (bars, index, row,
                               (gint64) lks_timeline_view_to_time (view, right - 0.5));
    }
  flush_run (lane);
}

static void
place_row (Lane *lane, const LksLane *bars, guint32 row, double top, double height)
{
  double pitch = height / bars->n_rows;

  lane->top = round (top + row * pitch);
  lane->height =
      MAX (round (top + (row + 1) * pitch) - lane->top - (pitch >= 5 && row + 1 < bars->n_rows), 1);
}

void
lks_timeline_view_paint_lane (LksPainter *painter,
                              const LksTimelineView *self,
                              guint row,
                              LksSide side)
{
  guint32 rank = *LKS_AT (self->rows, guint32, row);
  const LksLane *bars = lks_timeline_get_lane (self->report->timeline, rank, side);
  const guint32 marked[] = { self->hovered, self->selected };
  Lane lane = { .painter = painter, .view = self, .side = side };
  double top, height;

  lks_timeline_view_place_lane (self, row, side, &top, &height);
  for (guint32 i = 0; i < bars->n_rows; i++)
    {
      place_row (&lane, bars, i, top, height);
      paint_row (&lane, bars, i);
    }

  for (int i = 0; i < 2; i++)
    {
      const LksBar *bar =
          marked[i] != LKS_NONE &&
                  lks_comm_diff_get_pair (self->report->diff, marked[i])->rank == rank
              ? lks_timeline_find_bar (self->report->timeline, marked[i], side)
              : NULL;

      if (bar != NULL)
        {
          place_row (&lane, bars, bar->row, top, height);
          paint_outline (&lane, bar, i + 1);
        }
    }
}
