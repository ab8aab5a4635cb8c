/* SPDX-License-Identifier: MIT */

#include "ui/widgets/lks-plot.h"

#include "render/lks-image.h"

#define TITLE_HEIGHT 28

struct _LksPlot
{
  LksCanvas parent_instance;

  LksPaintFunc paint;
  LksDescribeFunc describe;
  gconstpointer subject;
  char *selected; /* the description of the selected item */
};

G_DEFINE_FINAL_TYPE (LksPlot, lks_plot, LKS_TYPE_CANVAS)

static void
paint_subject (LksPainter *painter, gconstpointer plot)
{
  const LksPlot *self = plot;

  if (self->subject != NULL)
    self->paint (painter, self->subject);
}

static char *
lks_plot_describe (LksCanvas *canvas, double x, double y)
{
  LksPlot *self = LKS_PLOT (canvas);

  return self->subject != NULL && self->describe != NULL
             ? self->describe (self->subject, gtk_widget_get_width (GTK_WIDGET (self)), x)
             : NULL;
}

/* An item is a stretch of the width with one description. Returns its left edge, or -1. */
static int
find_selected (LksPlot *self, int *right)
{
  int left = -1;

  for (int x = 0; self->selected != NULL && x < gtk_widget_get_width (GTK_WIDGET (self)); x++)
    {
      g_autofree char *text = lks_plot_describe (LKS_CANVAS (self), x, 0);

      if (g_strcmp0 (text, self->selected) == 0)
        {
          left = left < 0 ? x : left;
          *right = x;
        }
      else if (left >= 0)
        break;
    }
  return left;
}

/* Takes @text. */
static void
select_item (LksPlot *self, char *text)
{
  g_free (self->selected);
  self->selected = text;
  lks_canvas_announce (LKS_CANVAS (self), text);
}

static void
lks_plot_click (LksCanvas *canvas, double x, double y, guint button)
{
  select_item (LKS_PLOT (canvas), lks_plot_describe (canvas, x, y));
}

static void
lks_plot_move_selection (LksCanvas *canvas, int dx, int dy)
{
  LksPlot *self = LKS_PLOT (canvas);
  int width = gtk_widget_get_width (GTK_WIDGET (self)), right = -1;
  int left = find_selected (self, &right);
  char *text = NULL;

  if (dy != 0)
    return;

  for (int x = dx > 0 ? right + 1 : (left >= 0 ? left : width) - 1;
       dx != 0 && text == NULL && x >= 0 && x < width; x += dx)
    text = lks_plot_describe (canvas, x, 0);
  if (self->describe != NULL && (text != NULL || dx == 0))
    select_item (self, text);
}

static void
lks_plot_paint (LksCanvas *canvas, LksPainter *painter)
{
  LksPlot *self = LKS_PLOT (canvas);
  int right = 0, left = find_selected (self, &right);

  paint_subject (painter, canvas);
  if (left < 0)
    return;

  lks_painter_set_color (painter, painter->palette->text,
                         painter->palette->is_high_contrast ? 0.25 : 0.1);
  cairo_rectangle (painter->cr, left, TITLE_HEIGHT, right - left + 1,
                   painter->height - TITLE_HEIGHT - LKS_LEGEND_HEIGHT);
  cairo_fill (painter->cr);
  lks_painter_text (painter, painter->palette->text, painter->width - 12,
                    painter->height - LKS_LEGEND_HEIGHT / 2.0,
                    (LksTextStyle){ .anchor = 1, .is_bold = TRUE }, self->selected);
}

/* Borrows @subject, and shows nothing if that is NULL. @describe may be NULL. */
void
lks_plot_show (LksPlot *self, LksPaintFunc paint, LksDescribeFunc describe, gconstpointer subject)
{
  self->paint = paint;
  self->describe = describe;
  self->subject = subject;
  select_item (self, NULL);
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
lks_plot_finalize (GObject *object)
{
  g_free (LKS_PLOT (object)->selected);

  G_OBJECT_CLASS (lks_plot_parent_class)->finalize (object);
}

static void
lks_plot_class_init (LksPlotClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lks_plot_finalize;
  LKS_CANVAS_CLASS (klass)->click = lks_plot_click;
  LKS_CANVAS_CLASS (klass)->move_selection = lks_plot_move_selection;
  LKS_CANVAS_CLASS (klass)->paint = lks_plot_paint;
  LKS_CANVAS_CLASS (klass)->describe = lks_plot_describe;
}

static void
lks_plot_init (LksPlot *self)
{
}
