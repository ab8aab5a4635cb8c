/* The widget, its selection, and what the pointer does on it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "export/lks-phrases.h"
#include "export/lks-track-phrases.h"
#include "ui/lks-page.h"
#include "ui/timeline/lks-timeline-private.h"

#include <glib/gi18n.h>

enum
{
  PROP_COLORS_BY_KIND = 1,
  PROP_DIMS_UNCHANGED,
  PROP_COMPACT,
  PROP_SORTS_BY_CHANGE,
  PROP_OPENS_RANK,
  N_PROPS
};

static guint selected_signal;

G_DEFINE_FINAL_TYPE (LksTimelineCanvas, lks_timeline_canvas, LKS_TYPE_CANVAS)

/* Brings the view up to date with the widget's size and the selection. NULL without a report. */
LksTimelineView *
lks_timeline_canvas_update_view (gpointer canvas)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (canvas);

  if (self->report == NULL)
    return NULL;

  self->view.width = MAX (gtk_widget_get_width (canvas), 2 * LKS_TIMELINE_GUTTER);
  self->view.height = MAX (gtk_widget_get_height (canvas), 2 * LKS_TIMELINE_HEADER_HEIGHT);
  self->view.selected = lks_selection_get_pair (self->selection);
  lks_timeline_view_pan (&self->view, 0, 0);
  return &self->view;
}

const LksTimelineView *
lks_timeline_canvas_get_view (LksTimelineCanvas *self)
{
  return lks_timeline_canvas_update_view (self);
}

LksWork
lks_timeline_canvas_get_work (LksTimelineCanvas *self)
{
  return lks_tracks_get_work (lks_timeline_view_get_tracks (&self->view, self->view.spot),
                              self->view.spot);
}

static void
paint (LksCanvas *canvas, LksPainter *painter)
{
  LksTimelineView *view = lks_timeline_canvas_update_view (canvas);

  if (view != NULL)
    lks_timeline_view_paint (painter, view);
}

static void
zoom (LksCanvas *canvas, double factor, double x, double y)
{
  LksTimelineView *view = lks_timeline_canvas_update_view (canvas);

  if (view != NULL)
    lks_timeline_view_zoom (view, factor, x);
}

static void
pan (LksCanvas *canvas, double dx, double dy)
{
  LksTimelineView *view = lks_timeline_canvas_update_view (canvas);

  if (view != NULL)
    lks_timeline_view_pan (view, dx, dy);
}

static void
fit (LksCanvas *canvas)
{
  LksTimelineView *view = lks_timeline_canvas_update_view (canvas);

  if (view != NULL)
    lks_timeline_view_fit (view);
}

void
lks_timeline_canvas_announce (LksTimelineCanvas *self)
{
  guint32 pair = lks_selection_get_pair (self->selection);
  g_autofree char *text = NULL;

  if (self->view.spot.kind != LKS_SPOT_NONE)
    text = lks_phrase_spot (lks_timeline_view_get_tracks (&self->view, self->view.spot),
                            self->view.spot);
  else if (pair != LKS_NONE && self->report != NULL)
    text = lks_phrase_collective (self->report->diff, pair);

  lks_canvas_announce (LKS_CANVAS (self), text);
  g_signal_emit (self, selected_signal, 0);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
lks_timeline_canvas_select_spot (LksTimelineCanvas *self, LksSpot spot)
{
  self->view.moment = NULL;
  lks_timeline_view_set_spot (&self->view, spot);
  lks_timeline_canvas_announce (self);
}

static void
deselect_spot (LksTimelineCanvas *self)
{
  lks_timeline_canvas_select_spot (self, LKS_NO_SPOT);
}

void
lks_timeline_canvas_go_to_spot (LksTimelineCanvas *self, LksSpot spot)
{
  if (spot.kind == LKS_SPOT_NONE)
    return;

  lks_timeline_canvas_select_spot (self, spot);
  lks_timeline_view_reveal_spot (&self->view, spot);
}

void
lks_timeline_canvas_show_menu (LksTimelineCanvas *self, double x, double y)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  if (self->view.spot.kind == LKS_SPOT_BAR)
    g_menu_append (menu, _ ("Use as _Step"), "page.use-as-step");
  if (self->view.partner.kind == LKS_SPOT_BAR)
    g_menu_append (menu, _ ("_Align the Runs Here"), "page.align-on-selected");
  else if (self->view.spot.kind == LKS_SPOT_NONE)
    g_menu_append (menu, _ ("_Align on This Collective"), "page.align-on-selected");
  g_menu_append (menu, _ ("Open or Close This Ran_k"), "page.toggle-kernels");
  g_menu_append (menu, _ ("_Copy Details"), "win.copy");
  if (self->view.spot.kind == LKS_SPOT_BAR)
    g_menu_append_section (
        menu, NULL,
        lks_page_get_links (gtk_widget_get_ancestor (GTK_WIDGET (self), LKS_TYPE_PAGE)));
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (self->menu), G_MENU_MODEL (menu));
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

static void
click_name (LksTimelineCanvas *self, double y)
{
  LksSpot row = lks_timeline_view_pick_row (&self->view, y);

  if (row.kind == LKS_SPOT_NONE)
    lks_timeline_canvas_toggle_rank (self, lks_timeline_view_get_rank_at (&self->view, y));
  else if (lks_timeline_view_can_unfold (
               &self->view,
               lks_tracks_get_lane (lks_timeline_view_get_tracks (&self->view, row), row.lane)))
    self->view.shows_depth = !self->view.shows_depth;
}

static void
click (LksCanvas *canvas, double x, double y, guint button)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (canvas);
  LksTimelineView *view = lks_timeline_canvas_update_view (canvas);
  guint32 pair;
  LksSide side;

  if (view == NULL)
    return;
  if (y < LKS_TIMELINE_OVERVIEW_HEIGHT)
    {
      lks_timeline_view_follow_overview (view, x);
      return;
    }

  if (x < LKS_TIMELINE_GUTTER)
    {
      click_name (self, y);
      return;
    }
  pair = lks_timeline_view_pick (view, x, y, &side);
  view->measured = LKS_SPAN_UNKNOWN;
  lks_selection_set_pair (self->selection, pair);
  view->selected = pair;
  lks_timeline_canvas_select_spot (self, lks_timeline_view_pick_spot (view, x, y));

  if (button == GDK_BUTTON_SECONDARY && (pair != LKS_NONE || view->spot.kind != LKS_SPOT_NONE))
    lks_timeline_canvas_show_menu (self, x, y);
}

static gboolean
drag (LksCanvas *canvas, const LksDrag *drag)
{
  LksTimelineView *view = lks_timeline_canvas_update_view (canvas);

  if (view == NULL)
    return TRUE;

  if (drag->start_y < LKS_TIMELINE_OVERVIEW_HEIGHT)
    lks_timeline_view_follow_overview (view, drag->x);
  else if (drag->start_y < LKS_TIMELINE_HEADER_HEIGHT || drag->with_shift)
    view->measured = (LksSpan){
      (gint64) lks_timeline_view_to_time (view, MAX (drag->start_x, LKS_TIMELINE_GUTTER)),
      (gint64) lks_timeline_view_to_time (view, CLAMP (drag->x, LKS_TIMELINE_GUTTER, view->width))
    };
  else
    return FALSE;
  g_signal_emit (canvas, selected_signal, 0);
  return TRUE;
}

const LksBar *
lks_timeline_canvas_find_bar (LksTimelineCanvas *self, guint32 pair)
{
  return lks_timeline_find_bar (
      self->report->timeline, pair,
      lks_latest_side (lks_comm_diff_get_pair (self->report->diff, pair)->sides));
}

/* Where the selection lies on the ruler, or unknown. */
LksSpan
lks_timeline_canvas_place_selection (LksTimelineCanvas *self)
{
  const LksTimelineView *view = lks_timeline_canvas_get_view (self);
  const LksBar *bar = view != NULL && view->selected != LKS_NONE
                          ? lks_timeline_canvas_find_bar (self, view->selected)
                          : NULL;
  double top, height;

  if (view != NULL && view->spot.kind != LKS_SPOT_NONE)
    return lks_timeline_view_place_spot (view, view->spot, &top, &height);
  return bar != NULL ? (LksSpan){ bar->start, bar->end } : LKS_SPAN_UNKNOWN;
}

double
lks_timeline_canvas_get_selected_x (LksCanvas *canvas)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (canvas);
  LksSpan place = lks_timeline_canvas_place_selection (self);
  double x =
      place.start != LKS_UNKNOWN ? lks_timeline_view_to_x (&self->view, (double) place.start) : -1;

  return x >= LKS_TIMELINE_GUTTER && x < self->view.width ? x : -1;
}

static gboolean
hover (LksCanvas *canvas, double x, double y)
{
  LksTimelineView *view = lks_timeline_canvas_update_view (canvas);
  guint32 before;
  LksSpot spot_before;
  LksSide side;

  if (view == NULL)
    return FALSE;

  before = view->hovered;
  spot_before = view->hovered_spot;
  view->hovered_spot = lks_timeline_view_pick_spot (view, x, y);
  view->hovered = lks_timeline_view_pick (view, x, y, &side);
  if (LKS_TIMELINE_CANVAS (canvas)->opening == NULL)
    gtk_widget_set_cursor_from_name (
        GTK_WIDGET (canvas),
        y >= LKS_TIMELINE_OVERVIEW_HEIGHT && y < LKS_TIMELINE_HEADER_HEIGHT ? "col-resize" : NULL);
  return view->hovered != before ||
         memcmp (&spot_before, &view->hovered_spot, sizeof spot_before) != 0;
}

static char *
describe (LksCanvas *canvas, double x, double y)
{
  const LksTimelineView *view = lks_timeline_canvas_update_view (canvas);
  LksSpot spot;
  guint32 pair, rank;
  LksSide side;

  if (view == NULL || gtk_widget_get_visible (LKS_TIMELINE_CANVAS (canvas)->menu))
    return NULL;
  if (y >= LKS_TIMELINE_OVERVIEW_HEIGHT && y < LKS_TIMELINE_HEADER_HEIGHT)
    return g_strdup (_ ("Drag along the ruler to measure"));

  pair = lks_timeline_view_pick (view, x, y, &side);
  spot = lks_timeline_view_pick_spot (view, x, y);
  if (spot.kind != LKS_SPOT_NONE)
    return lks_phrase_spot (lks_timeline_view_get_tracks (view, spot), spot);
  rank = lks_timeline_view_get_rank_at (view, y);
  if (pair != LKS_NONE)
    return lks_phrase_collective (view->report->diff, pair);
  return rank != LKS_NONE && x < LKS_TIMELINE_GUTTER ? lks_phrase_rank (view->report, rank) : NULL;
}

/* Once, before it is given a report. */
void
lks_timeline_canvas_attach (LksTimelineCanvas *self, LksSelection *selection)
{
  self->selection = g_object_ref (selection);
  g_signal_connect_object (selection, "notify::pair", G_CALLBACK (deselect_spot), self,
                           G_CONNECT_SWAPPED);
}

/* Borrows @search. */
void
lks_timeline_canvas_set_search (LksTimelineCanvas *self, const char *search)
{
  self->view.search = search;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Selects the pair and brings it into view. */
void
lks_timeline_canvas_reveal (LksTimelineCanvas *self, guint32 pair)
{
  lks_selection_set_pair (self->selection, pair);
  deselect_spot (self);
  lks_timeline_view_reveal (lks_timeline_canvas_update_view (self), pair);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean *
get_option (GObject *object, guint id)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (object);
  gboolean *options[N_PROPS] = { NULL,
                                 &self->view.colors_by_kind,
                                 &self->view.dims_unchanged,
                                 &self->view.is_compact,
                                 &self->sorts_by_change,
                                 &self->opens_rank };

  return options[id];
}

static void
lks_timeline_canvas_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, *get_option (object, id));
}

static void
lks_timeline_canvas_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  *get_option (object, id) = g_value_get_boolean (value);
  lks_timeline_canvas_list_rows (LKS_TIMELINE_CANVAS (object));
}

static void
lks_timeline_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  gtk_popover_present (GTK_POPOVER (LKS_TIMELINE_CANVAS (widget)->menu));
}

static void
lks_timeline_canvas_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (lks_timeline_canvas_parent_class)->map (widget);

  lks_timeline_canvas_open_ranks (LKS_TIMELINE_CANVAS (widget));
}

static void
lks_timeline_canvas_dispose (GObject *object)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (object);

  g_clear_pointer (&self->menu, gtk_widget_unparent);
  lks_timeline_canvas_drop_report (self);
  g_clear_object (&self->selection);

  G_OBJECT_CLASS (lks_timeline_canvas_parent_class)->dispose (object);
}

static void
lks_timeline_canvas_finalize (GObject *object)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (object);

  g_array_unref (self->view.open);
  g_array_unref (self->wanted);
  g_ptr_array_unref (self->tracks);

  G_OBJECT_CLASS (lks_timeline_canvas_parent_class)->finalize (object);
}

static void
lks_timeline_canvas_class_init (LksTimelineCanvasClass *klass)
{
  static const char *const options[N_PROPS] = { NULL,      "colors-by-kind",  "dims-unchanged",
                                                "compact", "sorts-by-change", "opens-rank" };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  LksCanvasClass *canvas_class = LKS_CANVAS_CLASS (klass);

  object_class->dispose = lks_timeline_canvas_dispose;
  object_class->finalize = lks_timeline_canvas_finalize;
  object_class->get_property = lks_timeline_canvas_get_property;
  object_class->set_property = lks_timeline_canvas_set_property;
  GTK_WIDGET_CLASS (klass)->map = lks_timeline_canvas_map;
  GTK_WIDGET_CLASS (klass)->size_allocate = lks_timeline_canvas_size_allocate;

  canvas_class->paint = paint;
  canvas_class->zoom = zoom;
  canvas_class->pan = pan;
  canvas_class->fit = fit;
  canvas_class->click = click;
  canvas_class->drag = drag;
  canvas_class->get_selected_x = lks_timeline_canvas_get_selected_x;
  canvas_class->hover = hover;
  canvas_class->describe = describe;

  lks_timeline_canvas_install_keys (canvas_class);

  /* The selected event, gap or range is another. */
  selected_signal = g_signal_new ("selected", LKS_TYPE_TIMELINE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);

  for (guint id = 1; id < N_PROPS; id++)
    g_object_class_install_property (
        object_class, id,
        g_param_spec_boolean (options[id], NULL, NULL, FALSE,
                              G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

static void
lks_timeline_canvas_init (LksTimelineCanvas *self)
{
  self->view.open = lks_array_new (sizeof (LksOpenRank));
  self->wanted = lks_array_new (sizeof (int));
  self->tracks = g_ptr_array_new ();
  self->menu = gtk_popover_menu_new_from_model (NULL);
  gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
}
