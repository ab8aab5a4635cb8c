/* SPDX-License-Identifier: MIT */

#include "ui/tables/lks-chart-canvas.h"

#include "render/lks-heat-map.h"
#include "render/lks-image.h"
#include "ui/tables/lks-table-cells.h"

#define FIELDS_IN_TOOLTIP 6

struct _LksChartCanvas
{
  LksCanvas parent_instance;

  LksBarChart bars; /* its table is the heat map's too */
  LksHeatMap *heat_map;
};

static guint moved_signal;

G_DEFINE_FINAL_TYPE (LksChartCanvas, lks_chart_canvas, LKS_TYPE_CANVAS)

static void
paint_chart (LksPainter *painter, gconstpointer canvas)
{
  const LksChartCanvas *self = canvas;

  if (self->heat_map != NULL)
    lks_heat_map_paint (painter, self->heat_map);
  else if (self->bars.table != NULL)
    lks_bar_chart_paint (painter, &self->bars);
}

static void
paint (LksCanvas *canvas, LksPainter *painter)
{
  paint_chart (painter, canvas);
}

static char *
describe (LksCanvas *canvas, double x, double y)
{
  LksChartCanvas *self = LKS_CHART_CANVAS (canvas);
  int width = gtk_widget_get_width (GTK_WIDGET (self)),
      height = gtk_widget_get_height (GTK_WIDGET (self));
  guint32 index = self->heat_map != NULL ? lks_heat_map_pick (self->heat_map, width, height, x, y)
                  : self->bars.table != NULL ? lks_bar_chart_pick (&self->bars, width, x)
                                             : LKS_NONE;
  LksRow row;

  if (index == LKS_NONE)
    return NULL;

  lks_table_get_row (self->bars.table, index, &row);
  return lks_table_row_describe (self->bars.table, &row, FIELDS_IN_TOOLTIP, "\n");
}

static void
move_selection (LksCanvas *canvas, int dx, int dy)
{
  g_signal_emit (canvas, moved_signal, 0, LKS_COMPARE (dx + dy, 0));
}

/* The selected item is a row of the table, or none if @index is past its end. */
void
lks_chart_canvas_select (LksChartCanvas *self, guint index)
{
  g_autofree char *text = NULL;
  LksRow row;

  if (self->bars.table != NULL && index < self->bars.table->records->len)
    {
      lks_table_get_row (self->bars.table, index, &row);
      text = lks_table_row_describe (self->bars.table, &row, FIELDS_IN_TOOLTIP, "\n");
    }
  lks_canvas_announce (LKS_CANVAS (self), text);
}

/* Borrows the table, which may be NULL. */
void
lks_chart_canvas_show_bars (LksChartCanvas *self, LksBarChart bars)
{
  g_clear_pointer (&self->heat_map, lks_heat_map_free);
  self->bars = bars;
  gtk_widget_set_visible (GTK_WIDGET (self), bars.table != NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
lks_chart_canvas_show_matrix (LksChartCanvas *self, const LksTable *matrix, LksMeasure measure)
{
  lks_chart_canvas_show_bars (self, (LksBarChart){ .table = matrix });
  self->heat_map = lks_heat_map_new (matrix, measure);
}

GBytes *
lks_chart_canvas_export (LksChartCanvas *self, const char *suffix, GError **error)
{
  return lks_image_render (lks_image_format_from_suffix (suffix),
                           gtk_widget_get_width (GTK_WIDGET (self)),
                           gtk_widget_get_height (GTK_WIDGET (self)), paint_chart, self, error);
}

static void
lks_chart_canvas_finalize (GObject *object)
{
  g_clear_pointer (&LKS_CHART_CANVAS (object)->heat_map, lks_heat_map_free);

  G_OBJECT_CLASS (lks_chart_canvas_parent_class)->finalize (object);
}

static void
lks_chart_canvas_class_init (LksChartCanvasClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lks_chart_canvas_finalize;
  LKS_CANVAS_CLASS (klass)->paint = paint;
  LKS_CANVAS_CLASS (klass)->describe = describe;
  LKS_CANVAS_CLASS (klass)->move_selection = move_selection;

  /* Asks for the next or the previous row to be selected, or with 0 for none. */
  moved_signal = g_signal_new ("moved", LKS_TYPE_CHART_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_INT);
}

static void
lks_chart_canvas_init (LksChartCanvas *self)
{
}
