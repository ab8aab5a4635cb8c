/* What keys do on the timeline.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-number.h"
#include "ui/timeline/lks-timeline-private.h"
#include "ui/widgets/lks-widgets.h"

/* The bar of @rank that starts nearest to @from: before it, after it, or with 0 on either side. */
static guint32
find_neighbour (LksTimelineCanvas *self, guint32 rank, const LksBar *from, int direction)
{
  guint32 best = LKS_NONE;
  double least = INFINITY;

  LKS_FOR_EACH_SIDE (side)
    LKS_FOR_EACH (LksBar, bar, lks_timeline_get_lane (self->report->timeline, rank, side)->bars)
      {
        double distance = (double) bar->start - (double) from->start;
        int order = distance != 0 ? LKS_COMPARE (distance, 0) : LKS_COMPARE (bar->pair, from->pair);

        if (lks_latest_side (lks_comm_diff_get_pair (self->report->diff, bar->pair)->sides) ==
                side &&
            (direction == 0 || order == direction) && fabs (distance) < least)
          {
            least = fabs (distance);
            best = bar->pair;
          }
      }
  return best;
}

static void
move_selection (LksCanvas *canvas, int dx, int dy)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (canvas);
  LksTimelineView *view = lks_timeline_canvas_update_view (canvas);
  const LksBar *from;
  guint row = 0;
  guint32 pair;

  if (view == NULL || view->rows->len == 0)
    return;
  if (dx == 0 && dy == 0)
    {
      view->measured = LKS_SPAN_UNKNOWN;
      if (view->spot.kind == LKS_SPOT_NONE)
        lks_selection_set_pair (self->selection, LKS_NONE);
      lks_timeline_canvas_select_spot (self, LKS_NO_SPOT);
      return;
    }
  if (view->spot.kind != LKS_SPOT_NONE)
    {
      lks_timeline_canvas_go_to_spot (self, lks_timeline_view_step_spot (view, view->spot, dx, dy));
      return;
    }

  from = view->selected != LKS_NONE ? lks_timeline_canvas_find_bar (self, view->selected) : NULL;
  while (from != NULL && row + 1 < view->rows->len &&
         *LKS_AT (view->rows, guint32, row) !=
             lks_comm_diff_get_pair (self->report->diff, view->selected)->rank)
    row++;

  if (from != NULL)
    pair = find_neighbour (
        self, *LKS_AT (view->rows, guint32, lks_step_around (row, dy, view->rows->len)), from, dx);
  else
    pair = find_neighbour (self, *LKS_AT (view->rows, guint32, 0),
                           &(LksBar){ .start = (gint64) view->start }, 0);

  if (pair != LKS_NONE)
    lks_timeline_canvas_reveal (self, pair);
  else if (from == NULL && view->open->len > 0 && lks_timeline_view_get_open (view, 0)->height > 0)
    lks_timeline_canvas_go_to_spot (
        self, lks_tracks_find_nearest (lks_timeline_view_get_tracks (view, LKS_NO_SPOT), 0, 0,
                                       (gint64) view->start));
}

static gboolean
on_menu_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (widget);
  double x = MAX (lks_timeline_canvas_get_selected_x (LKS_CANVAS (self)), LKS_TIMELINE_GUTTER);

  if (lks_timeline_canvas_place_selection (self).start == LKS_UNKNOWN)
    return FALSE;

  lks_timeline_canvas_show_menu (self, x, LKS_TIMELINE_HEADER_HEIGHT);
  return TRUE;
}

/* Starts at the selected collective, or else at the left edge; in the candidate, if it has a lane.
 */
static gboolean
on_kernel_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (widget);
  LksSpan place = lks_timeline_canvas_place_selection (self);
  const LksOpenRank *open = NULL;
  const LksTracks *tracks;

  if (self->report == NULL || self->view.open->len == 0)
    return FALSE;
  if (self->view.selected != LKS_NONE)
    open = lks_timeline_view_find_open (
        &self->view, lks_comm_diff_get_pair (self->report->diff, self->view.selected)->rank);
  tracks =
      open != NULL ? open->tracks : lks_timeline_view_get_tracks (&self->view, self->view.spot);
  if (tracks->lanes->len == 0)
    return FALSE;

  lks_timeline_canvas_go_to_spot (
      self, lks_tracks_find_nearest (
                tracks,
                tracks->lanes->len > 1 && lks_tracks_get_lane (tracks, 0)->side == LKS_BASELINE &&
                    lks_tracks_get_lane (tracks, 1)->side == LKS_CANDIDATE,
                0, place.start != LKS_UNKNOWN ? place.start : (gint64) self->view.start));
  return TRUE;
}

static gboolean
on_gap_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (widget);
  LksSpot spot = self->view.spot;

  if (spot.kind != LKS_SPOT_BAR || spot.row > 0)
    return FALSE;

  spot.kind = LKS_SPOT_GAP;
  lks_timeline_canvas_go_to_spot (self, spot);
  return TRUE;
}

/* Measures the selection, or stretches what is measured to take it in. */
static gboolean
on_measure_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (widget);
  LksSpan place = lks_timeline_canvas_place_selection (self);
  LksSpan old = self->view.measured;
  g_autofree char *length = NULL;

  if (place.start == LKS_UNKNOWN)
    return FALSE;

  if (old.start == LKS_UNKNOWN)
    old = place;
  self->view.measured = (LksSpan){ MIN (MIN (old.start, old.end), place.start),
                                   MAX (MAX (old.start, old.end), place.end) };
  length = lks_format_quantity ((double) lks_span_get_length (self->view.measured), LKS_UNIT_TIME);
  lks_timeline_canvas_announce (self);
  lks_canvas_announce (LKS_CANVAS (self), length);
  return TRUE;
}

void
lks_timeline_canvas_install_keys (LksCanvasClass *klass)
{
  klass->move_selection = move_selection;
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_Menu, 0, on_menu_key, NULL);
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_F10, GDK_SHIFT_MASK, on_menu_key,
                                NULL);
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_k, 0, on_kernel_key, NULL);
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_m, 0, on_measure_key, NULL);
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_g, 0, on_gap_key, NULL);
}
