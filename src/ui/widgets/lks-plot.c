/* SPDX-License-Identifier: MIT */

#include "ui/widgets/lks-plot.h"

#include "base/lks-number.h"
#include "render/lks-image.h"
#include "ui/widgets/lks-widgets.h"

struct _LksPlot
{
  LksCanvas parent_instance;

  const LksPlotKind *kind;
  gconstpointer subject;
  guint selected; /* an item, or LKS_NONE */
};

static guint activated_signal;

G_DEFINE_FINAL_TYPE (LksPlot, lks_plot, LKS_TYPE_CANVAS)

static void
paint_subject (LksPainter *painter, gconstpointer plot)
{
  const LksPlot *self = plot;

  if (self->subject != NULL)
    self->kind->paint (painter, self->subject);
}

static gboolean
locate (LksPlot *self, guint item, cairo_rectangle_t *area)
{
  return item != LKS_NONE && self->subject != NULL && self->kind->locate != NULL &&
         self->kind->locate (self->subject, item, gtk_widget_get_width (GTK_WIDGET (self)),
                             gtk_widget_get_height (GTK_WIDGET (self)), area);
}

static guint
pick (LksPlot *self, double x, double y)
{
  cairo_rectangle_t area;

  for (guint item = 0; locate (self, item, &area); item++)
    if (x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height)
      return item;
  return LKS_NONE;
}

static char *
describe_item (LksPlot *self, guint item)
{
  return item != LKS_NONE ? self->kind->describe (self->subject, item) : NULL;
}

static char *
lks_plot_describe (LksCanvas *canvas, double x, double y)
{
  return describe_item (LKS_PLOT (canvas), pick (LKS_PLOT (canvas), x, y));
}

static void
select_item (LksPlot *self, guint item)
{
  g_autofree char *text = describe_item (self, item);

  self->selected = item;
  lks_canvas_announce (LKS_CANVAS (self), text);
}

static gboolean
activate_selected (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  guint item = LKS_PLOT (widget)->selected;

  if (item != LKS_NONE)
    g_signal_emit (widget, activated_signal, 0, item);
  return item != LKS_NONE;
}

static void
lks_plot_click (LksCanvas *canvas, double x, double y, guint button)
{
  LksPlot *self = LKS_PLOT (canvas);

  if (self->subject == NULL || self->kind->locate == NULL)
    return;
  select_item (self, pick (self, x, y));
  activate_selected (GTK_WIDGET (self), NULL, NULL);
}

static void
lks_plot_move_selection (LksCanvas *canvas, int dx, int dy)
{
  LksPlot *self = LKS_PLOT (canvas);
  cairo_rectangle_t area;
  guint n_items = 0;

  while (locate (self, n_items, &area))
    n_items++;
  if (n_items > 0)
    select_item (self, dx + dy != 0
                           ? lks_step_around (self->selected, LKS_COMPARE (dx + dy, 0), n_items)
                           : LKS_NONE);
}

static void
lks_plot_paint (LksCanvas *canvas, LksPainter *painter)
{
  LksPlot *self = LKS_PLOT (canvas);
  cairo_rectangle_t area;

  paint_subject (painter, canvas);
  if (!locate (self, self->selected, &area))
    return;

  lks_painter_set_color (painter, painter->palette->text,
                         painter->palette->is_high_contrast ? 0.25 : 0.1);
  cairo_rectangle (painter->cr, area.x, area.y, MAX (area.width, 1), area.height);
  cairo_fill (painter->cr);
  lks_painter_take_text (painter, painter->palette->text, painter->width - 12,
                         painter->height - LKS_LEGEND_HEIGHT / 2.0,
                         (LksTextStyle){ .anchor = 1, .is_bold = TRUE },
                         describe_item (self, self->selected));
}

/* Borrows @kind and @subject, and shows nothing if that is NULL. */
void
lks_plot_show (LksPlot *self, const LksPlotKind *kind, gconstpointer subject)
{
  self->kind = kind;
  self->subject = subject;
  select_item (self, LKS_NONE);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

GBytes *
lks_plot_export (LksPlot *self, const char *suffix, GError **error)
{
  return lks_image_render (
      lks_image_format_from_suffix (suffix), MAX (gtk_widget_get_width (GTK_WIDGET (self)), 400),
      MAX (gtk_widget_get_height (GTK_WIDGET (self)), 160), paint_subject, self, error);
}

static void
lks_plot_class_init (LksPlotClass *klass)
{
  LKS_CANVAS_CLASS (klass)->click = lks_plot_click;
  LKS_CANVAS_CLASS (klass)->move_selection = lks_plot_move_selection;
  LKS_CANVAS_CLASS (klass)->paint = lks_plot_paint;
  LKS_CANVAS_CLASS (klass)->describe = lks_plot_describe;

  activated_signal = g_signal_new ("activated", LKS_TYPE_PLOT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_Return, 0, activate_selected,
                                NULL);
}

static void
lks_plot_init (LksPlot *self)
{
  self->selected = LKS_NONE;
}
