/* SPDX-License-Identifier: MIT */

#include "ui/widgets/lks-canvas.h"

#include "ui/lks-style.h"

#include <math.h>

#define WHEEL_ZOOM 1.25
#define KEY_ZOOM 1.5
#define PAN_STEP 60.0
#define CLICK_SLACK 4

typedef struct
{
  double pointer_x, pointer_y;
  double dragged_x, dragged_y;
  gboolean is_dragging;
  double pinch_scale;
} LksCanvasPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (LksCanvas, lks_canvas, GTK_TYPE_WIDGET)

static void
zoom_at (LksCanvas *self, double factor, double x, double y)
{
  if (LKS_CANVAS_GET_CLASS (self)->zoom != NULL)
    LKS_CANVAS_GET_CLASS (self)->zoom (self, factor, x, y);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
pan (LksCanvas *self, double dx, double dy)
{
  if (LKS_CANVAS_GET_CLASS (self)->pan != NULL)
    LKS_CANVAS_GET_CLASS (self)->pan (self, dx, dy);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
lks_canvas_zoom (LksCanvas *self, double factor)
{
  LksCanvasClass *klass = LKS_CANVAS_GET_CLASS (self);
  double x = klass->get_selected_x != NULL ? klass->get_selected_x (self) : -1;

  zoom_at (self, factor, x >= 0 ? x : gtk_widget_get_width (GTK_WIDGET (self)) / 2.0,
           gtk_widget_get_height (GTK_WIDGET (self)) / 2.0);
}

void
lks_canvas_fit (LksCanvas *self)
{
  if (LKS_CANVAS_GET_CLASS (self)->fit != NULL)
    LKS_CANVAS_GET_CLASS (self)->fit (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Tells assistive technology, which cannot see the drawing, what is selected. */
void
lks_canvas_announce (LksCanvas *self, const char *selection)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  selection != NULL ? selection : "", -1);
}

static gboolean
on_scroll (LksCanvas *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  LksCanvasPrivate *priv = lks_canvas_get_instance_private (self);
  GdkModifierType state =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double unit =
      gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL ? PAN_STEP : 1;

  if (state & GDK_CONTROL_MASK)
    zoom_at (self, pow (WHEEL_ZOOM, -dy * unit / PAN_STEP), priv->pointer_x, priv->pointer_y);
  else if (state & GDK_SHIFT_MASK)
    pan (self, (dx + dy) * unit, 0);
  else
    pan (self, dx * unit, dy * unit);
  return GDK_EVENT_STOP;
}

static void
on_motion (LksCanvas *self, double x, double y)
{
  LksCanvasPrivate *priv = lks_canvas_get_instance_private (self);

  priv->pointer_x = x;
  priv->pointer_y = y;
  if (LKS_CANVAS_GET_CLASS (self)->hover != NULL && LKS_CANVAS_GET_CLASS (self)->hover (self, x, y))
    gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_leave (LksCanvas *self)
{
  on_motion (self, -1, -1);
}

static void
on_drag_begin (LksCanvas *self)
{
  LksCanvasPrivate *priv = lks_canvas_get_instance_private (self);

  priv->dragged_x = priv->dragged_y = 0;
  priv->is_dragging = FALSE;
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
on_drag_update (LksCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  LksCanvasPrivate *priv = lks_canvas_get_instance_private (self);
  LksCanvasClass *klass = LKS_CANVAS_GET_CLASS (self);
  LksDrag drag = { .with_shift = (gtk_event_controller_get_current_event_state (
                                      GTK_EVENT_CONTROLLER (gesture)) &
                                  GDK_SHIFT_MASK) != 0 };

  priv->is_dragging = priv->is_dragging || hypot (dx, dy) > CLICK_SLACK;
  if (!priv->is_dragging)
    return;

  gtk_gesture_drag_get_start_point (gesture, &drag.start_x, &drag.start_y);
  drag.x = drag.start_x + dx;
  drag.y = drag.start_y + dy;
  if (klass->drag == NULL || !klass->drag (self, &drag))
    pan (self, priv->dragged_x - dx, priv->dragged_y - dy);
  priv->dragged_x = dx;
  priv->dragged_y = dy;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_drag_end (LksCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  LksCanvasPrivate *priv = lks_canvas_get_instance_private (self);
  double x, y;

  if (priv->is_dragging || LKS_CANVAS_GET_CLASS (self)->click == NULL ||
      !gtk_gesture_drag_get_start_point (gesture, &x, &y))
    return;

  LKS_CANVAS_GET_CLASS (self)->click (
      self, x, y, gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_pinch_begin (LksCanvas *self)
{
  ((LksCanvasPrivate *) lks_canvas_get_instance_private (self))->pinch_scale = 1;
}

static void
on_pinch (LksCanvas *self, double scale, GtkGesture *gesture)
{
  LksCanvasPrivate *priv = lks_canvas_get_instance_private (self);
  double x, y;

  if (gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    zoom_at (self, scale / priv->pinch_scale, x, y);
  priv->pinch_scale = scale;
}

static gboolean
on_arrow (LksCanvas *self, int dx, int dy, gboolean selects)
{
  if (!selects && LKS_CANVAS_GET_CLASS (self)->pan != NULL)
    pan (self, dx * PAN_STEP, dy * PAN_STEP);
  else if (LKS_CANVAS_GET_CLASS (self)->move_selection != NULL)
    LKS_CANVAS_GET_CLASS (self)->move_selection (self, dx, dy);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  return GDK_EVENT_STOP;
}

static gboolean
on_key (LksCanvas *self, guint key, guint code, GdkModifierType state)
{
  gboolean selects = (state & GDK_SHIFT_MASK) != 0;

  if (state & GDK_ALT_MASK)
    return GDK_EVENT_PROPAGATE;

  switch (key)
    {
    case GDK_KEY_Left:
      return on_arrow (self, -1, 0, selects);
    case GDK_KEY_Right:
      return on_arrow (self, 1, 0, selects);
    case GDK_KEY_Up:
      return on_arrow (self, 0, -1, selects);
    case GDK_KEY_Down:
      return on_arrow (self, 0, 1, selects);
    case GDK_KEY_Page_Up:
      return on_arrow (self, 0, -6, FALSE);
    case GDK_KEY_Page_Down:
      return on_arrow (self, 0, 6, FALSE);
    case GDK_KEY_Escape:
      return on_arrow (self, 0, 0, TRUE);
    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_KP_Add:
      lks_canvas_zoom (self, KEY_ZOOM);
      return GDK_EVENT_STOP;
    case GDK_KEY_minus:
    case GDK_KEY_KP_Subtract:
      lks_canvas_zoom (self, 1 / KEY_ZOOM);
      return GDK_EVENT_STOP;
    case GDK_KEY_0:
    case GDK_KEY_KP_0:
    case GDK_KEY_Home:
      lks_canvas_fit (self);
      return GDK_EVENT_STOP;
    default:
      return GDK_EVENT_PROPAGATE;
    }
}

static gboolean
lks_canvas_query_tooltip (GtkWidget *widget,
                          int x,
                          int y,
                          gboolean by_keyboard,
                          GtkTooltip *tooltip)
{
  LksCanvasClass *klass = LKS_CANVAS_GET_CLASS (widget);
  g_autofree char *text =
      klass->describe != NULL ? klass->describe (LKS_CANVAS (widget), x, y) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ x - 4, y - 4, 8, 8 });
  return text != NULL;
}

static void
paint_subclass (LksPainter *painter, gconstpointer canvas)
{
  LKS_CANVAS_GET_CLASS ((gpointer) canvas)->paint ((LksCanvas *) canvas, painter);
}

static void
lks_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, 0, width, height));

  lks_paint (cr, width, height, gtk_widget_get_scale_factor (widget), lks_style_get_palette (),
             pango_context_get_font_description (gtk_widget_get_pango_context (widget)),
             paint_subclass, widget);
  cairo_destroy (cr);
}

static void
lks_canvas_class_init (LksCanvasClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->snapshot = lks_canvas_snapshot;
  widget_class->query_tooltip = lks_canvas_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "canvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static gpointer
add_controller (LksCanvas *self, gpointer controller, const char *signal, GCallback callback)
{
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  g_signal_connect_swapped (controller, signal, callback, self);
  return controller;
}

static void
lks_canvas_init (LksCanvas *self)
{
  gpointer motion =
      add_controller (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (on_motion));
  gpointer drag =
      add_controller (self, gtk_gesture_drag_new (), "drag-begin", G_CALLBACK (on_drag_begin));
  gpointer pinch =
      add_controller (self, gtk_gesture_zoom_new (), "begin", G_CALLBACK (on_pinch_begin));

  add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                  "scroll", G_CALLBACK (on_scroll));
  add_controller (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (on_pinch), self);
  gtk_gesture_single_set_button (drag, 0);

  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, "hexpand", TRUE, "vexpand", TRUE,
                "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}
