/* SPDX-License-Identifier: MIT */

#include "ui/calls/lks-flame-canvas.h"

#include "render/lks-image.h"
#include "render/lks-labels.h"

#include <math.h>

#define EXPORT_WIDTH 1400
#define MIN_LENGTH 1e-7

/* A selected row that is narrower than this share of the view is zoomed in on. */
#define LEAST_SELECTED_SHARE 0.004

/* A bar with this share of the width only leads to the program. */
#define TRUNK_SHARE 0.98

struct _LksFlameCanvas
{
  LksCanvas parent_instance;

  LksFlameView view;
  int height;
};

static guint node_chosen_signal;

G_DEFINE_FINAL_TYPE (LksFlameCanvas, lks_flame_canvas, LKS_TYPE_CANVAS)

static double
get_width (gpointer canvas)
{
  return MAX (gtk_widget_get_width (canvas), 1);
}

static double
get_room (gpointer canvas)
{
  return gtk_widget_get_height (canvas) - LKS_LEGEND_HEIGHT;
}

static double
get_full_height (const LksFlameView *view)
{
  return view->tree != NULL ? (view->tree->depth + 1.0) * LKS_FLAME_ROW_HEIGHT : 0;
}

static void
move_view (LksFlameCanvas *self, double start, double length, double top)
{
  double n_hidden = ceil ((get_full_height (&self->view) - get_room (self)) / LKS_FLAME_ROW_HEIGHT);

  self->view.length = CLAMP (length, MIN_LENGTH, 1);
  self->view.start = CLAMP (start, 0, 1 - self->view.length);
  self->view.top = MAX (MIN (top, n_hidden * LKS_FLAME_ROW_HEIGHT), 0);
}

static void
paint (LksCanvas *canvas, LksPainter *painter)
{
  if (LKS_FLAME_CANVAS (canvas)->view.tree != NULL)
    lks_flame_view_paint (painter, &LKS_FLAME_CANVAS (canvas)->view);
}

static void
zoom (LksCanvas *canvas, double factor, double x, double y)
{
  const LksFlameView *view = &LKS_FLAME_CANVAS (canvas)->view;
  double length = CLAMP (view->length / factor, MIN_LENGTH, 1);

  move_view (LKS_FLAME_CANVAS (canvas),
             view->start + x / get_width (canvas) * (view->length - length), length, view->top);
}

static void
pan (LksCanvas *canvas, double dx, double dy)
{
  const LksFlameView *view = &LKS_FLAME_CANVAS (canvas)->view;

  move_view (LKS_FLAME_CANVAS (canvas), view->start + dx / get_width (canvas) * view->length,
             view->length, view->top + dy);
}

static void
fit (LksCanvas *canvas)
{
  move_view (LKS_FLAME_CANVAS (canvas), 0, 1, 0);
}

static const LksCallNode *
find_node (LksCanvas *canvas, double x, double y)
{
  const LksFlameView *view = &LKS_FLAME_CANVAS (canvas)->view;

  return view->tree != NULL && y < get_room (canvas)
             ? lks_flame_view_find (view, get_width (canvas), x, y)
             : NULL;
}

/* A click on what is already selected gives it the whole width. */
static void
click (LksCanvas *canvas, double x, double y, guint button)
{
  LksFlameCanvas *self = LKS_FLAME_CANVAS (canvas);
  const LksCallNode *node = find_node (canvas, x, y);

  if (node != NULL && (node == self->view.selected || node->width >= TRUNK_SHARE))
    move_view (self, node->start, node->width, self->view.top);
  g_signal_emit (self, node_chosen_signal, 0, node);
}

static double
get_selected_x (LksCanvas *canvas)
{
  const LksFlameView *view = &LKS_FLAME_CANVAS (canvas)->view;
  double share =
      view->selected != NULL
          ? (view->selected->start + view->selected->width / 2 - view->start) / view->length
          : -1;

  return share <= 1 ? share * get_width (canvas) : -1;
}

static void
move_selection (LksCanvas *canvas, int dx, int dy)
{
  const LksFlameView *view = &LKS_FLAME_CANVAS (canvas)->view;
  const LksCallNode *node = view->selected;
  guint index;

  if (view->tree == NULL)
    return;
  if (dx == 0 && dy == 0)
    node = NULL;
  else if (dy < 0)
    node = node != NULL ? node->parent : NULL;
  else if (node == NULL || dy > 0)
    {
      node = node != NULL ? node : view->tree->root;
      node = node->children->len > 0 ? node->children->pdata[0] : node;
    }
  else if (g_ptr_array_find (node->parent->children, node, &index) &&
           index + dx < node->parent->children->len)
    node = node->parent->children->pdata[index + dx];
  g_signal_emit (canvas, node_chosen_signal, 0, node);
}

static char *
describe (LksCanvas *canvas, double x, double y)
{
  const LksCallTree *tree = LKS_FLAME_CANVAS (canvas)->view.tree;
  const LksCallNode *node = find_node (canvas, x, y);
  g_autofree char *name = node != NULL ? lks_call_node_format_name (node) : NULL;
  GString *text;

  if (node == NULL)
    return NULL;
  text = g_string_new (name);
  LKS_FOR_EACH_SIDE (side)
    if (lks_call_tree_has_figure (tree, tree->options.measure, side))
      {
        g_autofree char *time =
            lks_format_quantity (node->figures[tree->options.measure][side], LKS_UNIT_TIME);

        g_string_append_printf (text, "\n%s: %s", lks_side_get_label (side), time);
      }
  return g_string_free (text, FALSE);
}

/* Where not all rows fit, those that go are the ones above the first fork. */
static void
scroll_past_trunk (LksFlameCanvas *self)
{
  const LksCallNode *last = NULL;

  for (const LksCallNode *next = self->view.tree != NULL ? self->view.tree->root : NULL;
       next != last;)
    {
      last = next;
      LKS_FOR_EACH_POINTER (LksCallNode, child, last->children)
        next = child->width >= TRUNK_SHARE && child->children->len > 0 ? child : next;
    }
  if (last != NULL && get_room (self) > 0)
    move_view (self, self->view.start, self->view.length,
               (double) last->depth * LKS_FLAME_ROW_HEIGHT);
}

/* A row may have been selected before there was room to bring it into. */
static void
lks_flame_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  LksFlameCanvas *self = LKS_FLAME_CANVAS (widget);

  if (height != self->height && self->view.selected == NULL)
    scroll_past_trunk (self);
  else if (height != self->height)
    lks_flame_canvas_select (self, self->view.selected);
  self->height = height;
}

static void
lks_flame_canvas_class_init (LksFlameCanvasClass *klass)
{
  LksCanvasClass *canvas_class = LKS_CANVAS_CLASS (klass);

  GTK_WIDGET_CLASS (klass)->size_allocate = lks_flame_canvas_size_allocate;
  canvas_class->paint = paint;
  canvas_class->zoom = zoom;
  canvas_class->pan = pan;
  canvas_class->fit = fit;
  canvas_class->click = click;
  canvas_class->get_selected_x = get_selected_x;
  canvas_class->move_selection = move_selection;
  canvas_class->describe = describe;
  node_chosen_signal = g_signal_new ("node-chosen", LKS_TYPE_FLAME_CANVAS, G_SIGNAL_RUN_LAST, 0,
                                     NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
lks_flame_canvas_init (LksFlameCanvas *self)
{
  self->view.length = 1;
}

/* Borrows @tree, which may be NULL. */
void
lks_flame_canvas_show (LksFlameCanvas *self, const LksCallTree *tree)
{
  self->view = (LksFlameView){ .tree = tree, .length = 1 };
  scroll_past_trunk (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Brings @node into view. It may be NULL. */
void
lks_flame_canvas_select (LksFlameCanvas *self, const LksCallNode *node)
{
  LksFlameView *view = &self->view;
  double top = node != NULL ? (double) node->depth * LKS_FLAME_ROW_HEIGHT : 0;

  view->selected = node;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (node == NULL || node->width == 0)
    return;
  if (node->width < LEAST_SELECTED_SHARE * view->length ||
      node->start >= view->start + view->length || node->start + node->width <= view->start)
    move_view (self, node->start - 4.5 * node->width, 10 * node->width, view->top);
  if (get_room (self) > 0 &&
      (top < view->top || top + LKS_FLAME_ROW_HEIGHT > view->top + get_room (self)))
    move_view (self, view->start, view->length, top - get_room (self) / 2);
}

GBytes *
lks_flame_canvas_export (LksFlameCanvas *self, const char *suffix, GError **error)
{
  LksFlameView view = self->view;

  view.top = 0;
  return lks_image_render (lks_image_format_from_suffix (suffix), EXPORT_WIDTH,
                           get_full_height (&view) + LKS_LEGEND_HEIGHT, lks_flame_view_paint, &view,
                           error);
}
