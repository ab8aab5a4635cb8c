/* SPDX-License-Identifier: MIT */

#include "ui/communication/lks-timeline-canvas.h"

#include "base/lks-number.h"
#include "base/lks-text.h"
#include "export/lks-phrases.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

struct _LksTimelineCanvas
{
  LksCanvas parent_instance;

  LksQueryReport *report;
  LksSelection *selection;
  LksTimelineView view;
  gboolean sorts_by_change;
  GtkWidget *menu;
};

enum
{
  PROP_COLORS_BY_KIND = 1,
  PROP_DIMS_UNCHANGED,
  PROP_COMPACT,
  PROP_SORTS_BY_CHANGE,
  N_PROPS
};

G_DEFINE_FINAL_TYPE (LksTimelineCanvas, lks_timeline_canvas, LKS_TYPE_CANVAS)

/* Brings the view up to date with the widget's size and the selection. */
const LksTimelineView *
lks_timeline_canvas_get_view (LksTimelineCanvas *self)
{
  if (self->report == NULL)
    return NULL;

  self->view.width = MAX (gtk_widget_get_width (GTK_WIDGET (self)), 2 * LKS_TIMELINE_GUTTER);
  self->view.height =
      MAX (gtk_widget_get_height (GTK_WIDGET (self)), 2 * LKS_TIMELINE_HEADER_HEIGHT);
  self->view.selected = lks_selection_get_pair (self->selection);
  lks_timeline_view_pan (&self->view, 0, 0);
  return &self->view;
}

static LksTimelineView *
get_view (LksCanvas *canvas)
{
  return (LksTimelineView *) lks_timeline_canvas_get_view (LKS_TIMELINE_CANVAS (canvas));
}

static void
paint (LksCanvas *canvas, LksPainter *painter)
{
  if (get_view (canvas) != NULL)
    lks_timeline_view_paint (painter, get_view (canvas));
}

static void
zoom (LksCanvas *canvas, double factor, double x, double y)
{
  if (get_view (canvas) != NULL)
    lks_timeline_view_zoom (get_view (canvas), factor, x);
}

static void
pan (LksCanvas *canvas, double dx, double dy)
{
  if (get_view (canvas) != NULL)
    lks_timeline_view_pan (get_view (canvas), dx, dy);
}

static void
fit (LksCanvas *canvas)
{
  if (get_view (canvas) != NULL)
    lks_timeline_view_fit (get_view (canvas));
}

/* Shows the kernels of one pair of ranks, or hides them again. */
void
lks_timeline_canvas_toggle_kernels (LksTimelineCanvas *self, guint32 rank)
{
  g_autoptr (LksQuery) query = lks_query_copy (lks_selection_get_query (self->selection));
  const LksRankPair *pair = LKS_AT (self->report->diff->ranks, LksRankPair, rank);

  if (!self->report->breakdown->ranks[lks_latest_side (pair->sides)][rank].has_work)
    return;
  query->expanded_rank = query->expanded_rank != pair->number ? pair->number : -1;
  lks_selection_set_query (self->selection, query);
}

static void
announce_selection (LksTimelineCanvas *self)
{
  guint32 pair = lks_selection_get_pair (self->selection);
  g_autofree char *text = NULL;

  if (self->view.selected_kernel.bar != NULL)
    text = lks_timeline_view_describe_kernel (&self->view, self->view.selected_kernel, "\n");
  else if (pair != LKS_NONE)
    text = lks_phrase_operator (self->report->diff, pair);

  lks_canvas_announce (LKS_CANVAS (self), text);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
select_kernel (LksTimelineCanvas *self, LksKernelBar kernel)
{
  self->view.selected_kernel = kernel;
  announce_selection (self);
}

static void
deselect_kernel (LksTimelineCanvas *self)
{
  select_kernel (self, (LksKernelBar){ 0 });
}

static void
go_to_kernel (LksTimelineCanvas *self, LksKernelBar kernel)
{
  if (kernel.bar == NULL)
    return;

  select_kernel (self, kernel);
  lks_timeline_view_reveal_kernel (&self->view, kernel);
}

static void
click (LksCanvas *canvas, double x, double y, guint button)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (canvas);
  LksTimelineView *view = get_view (canvas);
  guint32 pair;
  LksSide side;

  if (view == NULL)
    return;
  if (y < LKS_TIMELINE_OVERVIEW_HEIGHT)
    {
      lks_timeline_view_follow_overview (view, x);
      return;
    }

  if (x < LKS_TIMELINE_GUTTER && lks_timeline_view_get_rank_at (view, y) != LKS_NONE)
    lks_timeline_canvas_toggle_kernels (self, lks_timeline_view_get_rank_at (view, y));
  pair = lks_timeline_view_pick (view, x, y, &side);
  view->measured = LKS_SPAN_UNKNOWN;
  lks_selection_set_pair (self->selection, pair);
  select_kernel (self, lks_timeline_view_pick_kernel (view, x, y));

  if (button == GDK_BUTTON_SECONDARY && pair != LKS_NONE)
    {
      gtk_popover_set_pointing_to (GTK_POPOVER (self->menu),
                                   &(GdkRectangle){ (int) x, (int) y, 1, 1 });
      gtk_popover_popup (GTK_POPOVER (self->menu));
    }
}

static gboolean
drag (LksCanvas *canvas, const LksDrag *drag)
{
  LksTimelineView *view = get_view (canvas);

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
  return TRUE;
}

static const LksBar *
find_latest_bar (LksTimelineCanvas *self, guint32 pair)
{
  return lks_timeline_find_bar (
      self->report->timeline, pair,
      lks_latest_side (lks_comm_diff_get_pair (self->report->diff, pair)->sides));
}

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

/* Sideways within a lane, up to the baseline and down to the candidate. */
static void
move_among_kernels (LksTimelineCanvas *self, int dx, int dy)
{
  const LksBar *from = self->view.selected_kernel.bar;

  if (dx != 0)
    go_to_kernel (self, lks_timeline_view_step_kernel (&self->view, dx));
  else if (dy != 0)
    go_to_kernel (self,
                  lks_timeline_view_find_kernel (&self->view, dy < 0 ? LKS_BASELINE : LKS_CANDIDATE,
                                                 from->start + (from->end - from->start) / 2));
  else
    deselect_kernel (self);
}

static void
move_selection (LksCanvas *canvas, int dx, int dy)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (canvas);
  LksTimelineView *view = get_view (canvas);
  const LksBar *from;
  guint row = 0;
  guint32 pair;

  if (view == NULL || view->rows->len == 0)
    return;
  if (view->selected_kernel.bar != NULL)
    {
      move_among_kernels (self, dx, dy);
      return;
    }
  if (dx == 0 && dy == 0)
    {
      view->measured = LKS_SPAN_UNKNOWN;
      lks_selection_set_pair (self->selection, LKS_NONE);
      return;
    }

  from = view->selected != LKS_NONE ? find_latest_bar (self, view->selected) : NULL;
  while (from != NULL && row + 1 < view->rows->len &&
         *LKS_AT (view->rows, guint32, row) !=
             lks_comm_diff_get_pair (self->report->diff, view->selected)->rank)
    row++;
  row += dy > 0 && row + 1 < view->rows->len && lks_timeline_view_has_kernels (view, row + 1);
  if (from != NULL)
    pair = find_neighbour (
        self, *LKS_AT (view->rows, guint32, lks_step_around (row, dy, view->rows->len)), from, dx);
  else
    pair = find_neighbour (self, *LKS_AT (view->rows, guint32, 0),
                           &(LksBar){ .start = (gint64) view->start }, 0);

  if (pair != LKS_NONE)
    lks_timeline_canvas_reveal (self, pair);
}

static const LksBar *
find_selected_bar (LksTimelineCanvas *self)
{
  const LksTimelineView *view = lks_timeline_canvas_get_view (self);

  return view != NULL && view->selected != LKS_NONE ? find_latest_bar (self, view->selected) : NULL;
}

static double
get_selected_x (LksCanvas *canvas)
{
  const LksTimelineView *view = get_view (canvas);
  const LksBar *bar;
  double x;

  if (view == NULL)
    return -1;

  bar = view->selected_kernel.bar != NULL ? view->selected_kernel.bar
                                          : find_selected_bar (LKS_TIMELINE_CANVAS (canvas));
  x = bar != NULL ? lks_timeline_view_to_x (view, (double) bar->start) : -1;

  return x >= LKS_TIMELINE_GUTTER && x < view->width ? x : -1;
}

static gboolean
on_menu_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (widget);
  double x = MAX (get_selected_x (LKS_CANVAS (self)), LKS_TIMELINE_GUTTER);

  if (find_selected_bar (self) == NULL)
    return FALSE;

  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu),
                               &(GdkRectangle){ (int) x, LKS_TIMELINE_HEADER_HEIGHT, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->menu));
  return TRUE;
}

/* Starts at the selected operator, or else at the left edge. */
static gboolean
on_kernel_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (widget);
  const LksBar *bar = find_selected_bar (self);
  gint64 time = bar != NULL ? bar->start : (gint64) self->view.start;
  LksKernelBar kernel;

  if (self->report == NULL)
    return FALSE;

  kernel = lks_timeline_view_find_kernel (&self->view, LKS_CANDIDATE, time);
  go_to_kernel (self, kernel.bar != NULL
                          ? kernel
                          : lks_timeline_view_find_kernel (&self->view, LKS_BASELINE, time));
  return TRUE;
}

/* Measures the selected operator, or stretches what is measured to take it in. */
static gboolean
on_measure_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (widget);
  const LksBar *bar = find_selected_bar (self);
  LksSpan old = self->view.measured;
  g_autofree char *length = NULL;

  if (bar == NULL)
    return FALSE;

  if (old.start == LKS_UNKNOWN)
    old = (LksSpan){ bar->start, bar->end };
  self->view.measured = (LksSpan){ MIN (MIN (old.start, old.end), bar->start),
                                   MAX (MAX (old.start, old.end), bar->end) };
  length = lks_format_quantity ((double) lks_span_get_length (self->view.measured), LKS_UNIT_TIME);
  lks_canvas_announce (LKS_CANVAS (self), length);
  gtk_widget_queue_draw (widget);
  return TRUE;
}

static gboolean
hover (LksCanvas *canvas, double x, double y)
{
  LksTimelineView *view = get_view (canvas);
  guint32 before;
  LksSide side;

  if (view == NULL)
    return FALSE;

  before = view->hovered;
  view->hovered = lks_timeline_view_pick (view, x, y, &side);
  gtk_widget_set_cursor_from_name (
      GTK_WIDGET (canvas),
      y >= LKS_TIMELINE_OVERVIEW_HEIGHT && y < LKS_TIMELINE_HEADER_HEIGHT ? "col-resize" : NULL);
  return view->hovered != before;
}

static char *
describe (LksCanvas *canvas, double x, double y)
{
  const LksTimelineView *view = get_view (canvas);
  LksKernelBar kernel;
  guint32 pair, rank;
  LksSide side;

  if (view == NULL)
    return NULL;
  if (y >= LKS_TIMELINE_OVERVIEW_HEIGHT && y < LKS_TIMELINE_HEADER_HEIGHT)
    return g_strdup (_ ("Drag along the ruler to measure"));

  pair = lks_timeline_view_pick (view, x, y, &side);
  kernel = lks_timeline_view_pick_kernel (view, x, y);
  if (kernel.bar != NULL)
    return lks_timeline_view_describe_kernel (view, kernel, "\n");
  rank = lks_timeline_view_get_rank_at (view, y);
  if (pair != LKS_NONE)
    return lks_phrase_operator (view->report->diff, pair);
  return rank != LKS_NONE && x < LKS_TIMELINE_GUTTER ? lks_phrase_rank (view->report, rank) : NULL;
}

static void
list_rows (LksTimelineCanvas *self)
{
  g_clear_pointer (&self->view.rows, g_array_unref);
  if (self->report != NULL)
    self->view.rows = lks_timeline_list_rows (self->report, self->sorts_by_change);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* @report may be NULL. @selection is always the same one. */
void
lks_timeline_canvas_set_report (LksTimelineCanvas *self,
                                LksQueryReport *report,
                                LksSelection *selection)
{
  if (g_set_object (&self->selection, selection))
    g_signal_connect_object (selection, "notify::pair", G_CALLBACK (deselect_kernel), self,
                             G_CONNECT_SWAPPED);
  if (self->report == report)
    return;

  g_clear_pointer (&self->report, lks_query_report_unref);
  self->view.report = self->report = report != NULL ? lks_query_report_ref (report) : NULL;
  self->view.hovered = LKS_NONE;
  if (self->view.selected_kernel.bar != NULL)
    lks_canvas_announce (LKS_CANVAS (self), NULL);
  self->view.selected_kernel.bar = NULL;
  self->view.measured = LKS_SPAN_UNKNOWN;
  list_rows (self);
  if (report != NULL)
    lks_timeline_view_fit (&self->view);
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
  deselect_kernel (self);
  lks_timeline_view_reveal (get_view (LKS_CANVAS (self)), pair);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean *
get_option (GObject *object, guint id)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (object);
  gboolean *options[N_PROPS] = { NULL, &self->view.colors_by_kind, &self->view.dims_unchanged,
                                 &self->view.is_compact, &self->sorts_by_change };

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
  list_rows (LKS_TIMELINE_CANVAS (object));
}

static void
lks_timeline_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  gtk_popover_present (GTK_POPOVER (LKS_TIMELINE_CANVAS (widget)->menu));
}

static void
lks_timeline_canvas_dispose (GObject *object)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (object);

  g_clear_pointer (&self->menu, gtk_widget_unparent);
  g_clear_pointer (&self->view.rows, g_array_unref);
  g_clear_pointer (&self->report, lks_query_report_unref);
  g_clear_object (&self->selection);

  G_OBJECT_CLASS (lks_timeline_canvas_parent_class)->dispose (object);
}

static void
lks_timeline_canvas_class_init (LksTimelineCanvasClass *klass)
{
  static const char *const options[N_PROPS] = { NULL, "colors-by-kind", "dims-unchanged", "compact",
                                                "sorts-by-change" };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  LksCanvasClass *canvas_class = LKS_CANVAS_CLASS (klass);

  object_class->dispose = lks_timeline_canvas_dispose;
  object_class->get_property = lks_timeline_canvas_get_property;
  object_class->set_property = lks_timeline_canvas_set_property;
  GTK_WIDGET_CLASS (klass)->size_allocate = lks_timeline_canvas_size_allocate;

  canvas_class->paint = paint;
  canvas_class->zoom = zoom;
  canvas_class->pan = pan;
  canvas_class->fit = fit;
  canvas_class->click = click;
  canvas_class->drag = drag;
  canvas_class->move_selection = move_selection;
  canvas_class->get_selected_x = get_selected_x;
  canvas_class->hover = hover;
  canvas_class->describe = describe;

  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_Menu, 0, on_menu_key, NULL);
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_F10, GDK_SHIFT_MASK, on_menu_key,
                                NULL);
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_k, 0, on_kernel_key, NULL);
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_m, 0, on_measure_key, NULL);

  for (guint id = 1; id < N_PROPS; id++)
    g_object_class_install_property (
        object_class, id,
        g_param_spec_boolean (options[id], NULL, NULL, FALSE,
                              G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

static void
lks_timeline_canvas_init (LksTimelineCanvas *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  g_menu_append (menu, _ ("_Align on This Operator"), "page.align-on-selected");
  g_menu_append (menu, _ ("Show or Hide This Rank’s _Kernels"), "page.toggle-kernels");
  g_menu_append (menu, _ ("_Copy Details"), "win.copy");
  self->menu = gtk_popover_menu_new_from_model (G_MENU_MODEL (menu));
  gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
}
