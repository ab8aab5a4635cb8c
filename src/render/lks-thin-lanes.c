/* Draws hundreds of lanes that are a pixel or two high straight into an image, which costs a
 * twentieth of a fill for each bar.
 *
 * SPDX-License-Identifier: MIT
 */

#include "render/lks-timeline-view.h"

#include <math.h>

typedef struct
{
  const LksTimelineView *view;
  const LksPalette *palette;
  LksSide side;
  guint32 *pixels;
  int width;
  double scale;
} Line;

static inline int
to_x (const Line *line, gint64 time)
{
  double x = ((double) time - line->view->start) * line->scale + 0.5;

  return (int) CLAMP (x, 0, line->width);
}

static void
draw_row (const Line *line, const LksLane *lane, guint32 row)
{
  const LksTimelineView *view = line->view;
  const LksBar *bars = LKS_AT (lane->bars, LksBar, 0);
  gboolean is_crowded =
      lane->bars->len * view->span > 4.0 * line->width * (double) view->report->timeline->length;
  int reached = 0;

  for (guint i = lks_lane_find (lane, 0, row, (gint64) view->start);
       i < lane->bars->len && bars[i].row == row && reached < line->width; i++)
    {
      int left = to_x (line, bars[i].start), right = MAX (to_x (line, bars[i].end), left + 1);
      guint32 pixel;

      if (right <= reached)
        {
          if (is_crowded)
            i = lks_lane_find (lane, i + 1, row, (gint64) (view->start + reached / line->scale)) -
                1;
          continue;
        }
      pixel =
          0xff000000 | lks_timeline_view_choose_color (view, line->palette, &bars[i], line->side);
      for (int x = MAX (left, reached); x < MIN (right, line->width); x++)
        line->pixels[x] = pixel;
      reached = right;
    }
}

/* @rows are guint32s: those of the view to draw. */
void
lks_timeline_view_paint_thin_lanes (LksPainter *painter, const LksTimelineView *self, GArray *rows)
{
  int width = (int) ceil (self->width) - LKS_TIMELINE_GUTTER,
      height = (int) ceil (lks_timeline_view_get_body_height (self));
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
  guint32 *pixels = (guint32 *) (void *) cairo_image_surface_get_data (image);

  for (guint i = 0; pixels != NULL && i < LKS_N_SIDES * rows->len; i++)
    {
      guint32 row = *LKS_AT (rows, guint32, i / LKS_N_SIDES);
      Line line = { self,
                    painter->palette,
                    i % LKS_N_SIDES,
                    NULL,
                    width,
                    lks_timeline_view_get_plot_width (self) / self->span };
      const LksLane *lane = lks_timeline_get_lane (self->report->timeline,
                                                   *LKS_AT (self->rows, guint32, row), line.side);
      double top, thickness;
      gssize y;

      lks_timeline_view_place_lane (self, row, line.side, &top, &thickness);
      y = (gssize) top - LKS_TIMELINE_HEADER_HEIGHT;
      if (y < 0 || y >= height)
        continue;
      line.pixels = pixels + y * width;
      for (guint32 stack = 0; stack < lane->n_rows; stack++)
        draw_row (&line, lane, stack);
      for (gssize k = 1; k < MIN ((gssize) thickness, height - y); k++)
        memcpy (line.pixels + k * width, line.pixels, width * sizeof *pixels);
    }
  cairo_surface_mark_dirty (image);
  cairo_set_source_surface (painter->cr, image, LKS_TIMELINE_GUTTER, LKS_TIMELINE_HEADER_HEIGHT);
  cairo_pattern_set_filter (cairo_get_source (painter->cr), CAIRO_FILTER_NEAREST);
  cairo_paint (painter->cr);
  cairo_surface_destroy (image);
}
