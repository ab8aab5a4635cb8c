/* SPDX-License-Identifier: MIT */

#include "ui/widgets/lks-plot.h"

#include "render/lks-image.h"

struct _LksPlot
{
  LksCanvas parent_instance;

  LksPaintFunc paint;
  LksDescribeFunc describe;
  gconstpointer subject;
};

G_DEFINE_FINAL_TYPE (LksPlot, lks_plot, LKS_TYPE_CANVAS)

static void
paint_subject (LksPainter *painter, gconstpointer plot)
{
  const LksPlot *self = plot;

  if (self->subject != NULL)
    self->paint (painter, self->subject);
}

static void
lks_plot_paint (LksCanvas *canvas, LksPainter *painter)
{
  paint_subject (painter, canvas);
}

static char *
lks_plot_describe (LksCanvas *canvas, double x, double y)
{
  LksPlot *self = LKS_PLOT (canvas);

  return self->subject != NULL && self->describe != NULL
             ? self->describe (self->subject, gtk_widget_get_width (GTK_WIDGET (self)), x)
             : NULL;
}

/* Borrows @subject, and shows nothing if that is NULL. @describe may be NULL. */
void
lks_plot_show (LksPlot *self, LksPaintFunc paint, LksDescribeFunc describe, gconstpointer subject)
{
  self->paint = paint;
  self->describe = describe;
  self->subject = subject;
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
  LKS_CANVAS_CLASS (klass)->paint = lks_plot_paint;
  LKS_CANVAS_CLASS (klass)->describe = lks_plot_describe;
}

static void
lks_plot_init (LksPlot *self)
{
}
