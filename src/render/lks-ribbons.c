/* Joins the landmarks of two runs. A ribbon that widens toward the candidate is time lost.
 *
 * SPDX-License-Identifier: MIT
 */

#include "render/lks-timeline-view.h"

#include <math.h>

/* Landmarks that are closer than this are passed over. */
#define PITCH 40

/* A ribbon is coloured when its ends differ by this many pixels, and this share of its width. */
#define MIN_DIFFERENCE 3
#define MIN_SHARE 0.15

/* Cairo's coordinates overflow far outside the view. */
#define MAX_X 20000

/* The first that either run reaches at or after @time, or else the last. */
static guint
find_landmark (GArray *landmarks, double time)
{
  guint low = 0, high = landmarks->len - 1;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      const gint64 *at = LKS_AT (landmarks, LksLandmark, middle)->at;

      if ((double) MAX (at[LKS_BASELINE], at[LKS_CANDIDATE]) < time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static void
trace_edge (cairo_t *cr,
            const LksTimelineView *view,
            const LksLandmark *landmark,
            LksSide from,
            double top)
{
  double x0 = CLAMP (lks_timeline_view_to_x (view, (double) landmark->at[from]), -MAX_X, MAX_X);
  double x1 = CLAMP (lks_timeline_view_to_x (view, (double) landmark->at[LKS_OTHER_SIDE (from)]),
                     -MAX_X, MAX_X);
  double middle = top + LKS_RIBBON_HEIGHT / 2.0;

  cairo_line_to (cr, x0, from == LKS_BASELINE ? top : top + LKS_RIBBON_HEIGHT);
  cairo_curve_to (cr, x0, middle, x1, middle, x1,
                  from == LKS_BASELINE ? top + LKS_RIBBON_HEIGHT : top);
}

static void
paint_ribbon (LksPainter *painter,
              const LksTimelineView *view,
              const LksTracks *tracks,
              const LksLandmark *from,
              const LksLandmark *to,
              double top)
{
  double scale = lks_timeline_view_get_plot_width (view) / view->span;
  double lost = (double) (to->lost - from->lost) * scale,
         width = (double) (to->at[LKS_BASELINE] - from->at[LKS_BASELINE]) * scale;

  if (fabs (lost) >= MAX (MIN_DIFFERENCE, MIN_SHARE * width) &&
      (lost > 0 || !lks_tracks_are_late (tracks)))
    {
      trace_edge (painter->cr, view, from, LKS_BASELINE, top);
      trace_edge (painter->cr, view, to, LKS_CANDIDATE, top);
      lks_painter_set_color (painter,
                             lost > 0 ? painter->palette->slower : painter->palette->faster, 0.4);
      cairo_fill (painter->cr);
    }
  trace_edge (painter->cr, view, to, LKS_BASELINE, top);
  lks_painter_set_color (painter, painter->palette->text, 0.25);
  cairo_set_line_width (painter->cr, 1);
  cairo_stroke (painter->cr);
}

void
lks_timeline_view_paint_ribbons (LksPainter *painter,
                                 const LksTimelineView *self,
                                 const LksOpenRank *open)
{
  GArray *landmarks = open->tracks->landmarks;
  double pitch = PITCH * self->span / lks_timeline_view_get_plot_width (self), top;
  const LksLandmark *marks = (const LksLandmark *) (void *) landmarks->data;
  guint from;

  if (landmarks->len == 0)
    return;

  /* The grid is fixed to the ruler, so that the ribbons keep their shape as the view moves. */
  top = lks_timeline_view_get_lane_top (self, open, 1) - LKS_RIBBON_HEIGHT - 1;
  from = MAX (find_landmark (landmarks, floor (self->start / pitch) * pitch), 1) - 1;
  for (int i = 0; i <= self->width / PITCH + 1; i++)
    {
      guint to = find_landmark (landmarks, (floor (self->start / pitch) + i) * pitch);

      /* A long stretch between two landmarks gets a ribbon of its own. */
      if (to > from + 1 &&
          (double) (marks[to].at[LKS_CANDIDATE] - marks[to - 1].at[LKS_CANDIDATE] +
                    marks[to].at[LKS_BASELINE] - marks[to - 1].at[LKS_BASELINE]) > pitch / 2)
        {
          paint_ribbon (painter, self, open->tracks, &marks[from], &marks[to - 1], top);
          from = to - 1;
        }
      if (to > from)
        paint_ribbon (painter, self, open->tracks, &marks[from], &marks[to], top);
      from = MAX (from, to);
    }
}
