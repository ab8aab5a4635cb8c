/* SPDX-License-Identifier: MIT */

#include "render/lks-bar-chart.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEFT 84
#define RIGHT 14
#define TOP 30
#define LABEL_HEIGHT 22
#define MIN_LABEL_PITCH 66
#define MAX_BAR_WIDTH 34

typedef struct
{
  LksPainter *painter;
  const LksBarChart *chart;
  guint value;
  double bottom;
  double scale;
} Plot;

static double
get_pitch (const LksBarChart *self, double width)
{
  return MAX (width - LEFT - RIGHT, 1) / MAX (self->table->records->len, 1);
}

/* The row under @x, or LKS_NONE. */
guint32
lks_bar_chart_pick (const LksBarChart *self, double width, double x)
{
  double index = (x - LEFT) / get_pitch (self, width);

  return index >= 0 && index < self->table->records->len ? (guint32) index : LKS_NONE;
}

static double
get_part (const Plot *plot, const LksRow *row, const char *id, LksSide side)
{
  return id != NULL
             ? fmax (row->cells[lks_table_find_field (plot->chart->table, id)].numbers[side], 0)
             : 0;
}

static void
paint_segment (const Plot *plot,
               LksSwatch swatch,
               LksColor color,
               double x,
               double width,
               double from,
               double to)
{
  double top = round (plot->bottom - to * plot->scale),
         height = round (plot->bottom - from * plot->scale) - top;

  if (height > 0)
    lks_painter_swatch (plot->painter, width >= 3 ? swatch : LKS_SWATCH_SOLID, color, x, top, width,
                        height);
}

static void
paint_row (const Plot *plot, const LksRow *row, double middle, double width)
{
  const LksPalette *palette = plot->painter->palette;
  const LksCell *cell = &row->cells[plot->value];
  int trend = lks_field_get_trend (&plot->chart->table->fields[plot->value], cell);

  LKS_FOR_EACH_SIDE (side)
    {
      LksColor color = side == LKS_BASELINE ? palette->statuses[LKS_STATUS_SAME]
                       : trend > 0          ? palette->slower
                       : trend < 0          ? palette->faster
                                            : lks_palette_shade (palette, 0.75);
      double x = round (middle) + (side == LKS_BASELINE ? -width - (width >= 3) : 0);
      double total = fmax (cell->numbers[side], 0);
      double solid = plot->chart->solid != NULL
                         ? MIN (get_part (plot, row, plot->chart->solid, side), total)
                         : total;
      double waiting = MAX (total - get_part (plot, row, plot->chart->hatched, side), solid);

      paint_segment (plot, LKS_SWATCH_SOLID, color, x, width, 0, solid);
      paint_segment (plot, LKS_SWATCH_PALE, color, x, width, solid, waiting);
      paint_segment (plot, LKS_SWATCH_HATCHED, color, x, width, waiting, total);
    }
}

static void
paint_legend (LksPainter *painter, const LksBarChart *self)
{
  const LksPalette *palette = painter->palette;
  LksColor grey = palette->statuses[LKS_STATUS_SAME];
  const LksLegendEntry entries[] = {
    { _ ("Baseline (left)"), grey, LKS_SWATCH_SOLID },
    { _ ("Candidate (right)"), lks_palette_shade (palette, 0.75), LKS_SWATCH_SOLID },
    { _ ("Longer"), palette->slower, LKS_SWATCH_SOLID },
    { _ ("Shorter"), palette->faster, LKS_SWATCH_SOLID },
    { _ ("Waiting"), grey, LKS_SWATCH_HATCHED },
    { _ ("Idle or unknown"), grey, LKS_SWATCH_PALE },
  };

  lks_painter_legend (painter, entries, self->hatched != NULL ? G_N_ELEMENTS (entries) : 2);
}

void
lks_bar_chart_paint (LksPainter *painter, gconstpointer chart)
{
  const LksBarChart *self = chart;
  const LksTable *table = self->table;
  guint label = lks_table_find_field (table, self->label);
  double pitch = get_pitch (self, painter->width), most = 1;
  guint label_stride = (guint) ceil (
      (table->fields[label].unit == LKS_UNIT_COUNT ? MIN_LABEL_PITCH / 2.0 : MIN_LABEL_PITCH) /
      pitch);
  Plot plot = { painter, self, lks_table_find_field (table, self->value),
                painter->height - LKS_LEGEND_HEIGHT - LABEL_HEIGHT, 0 };
  LksRow row;

  for (guint i = 0; i < table->records->len; i++)
    {
      lks_table_get_row (table, i, &row);
      LKS_FOR_EACH_SIDE (side)
        most = fmax (most, row.cells[plot.value].numbers[side]);
    }
  plot.scale = MAX (plot.bottom - TOP, 1) / most;

  /* Translators: the title of a chart, such as “Elapsed, by Rank”. */
  lks_painter_take_text (painter, painter->palette->text, 12, 14, (LksTextStyle){ .is_bold = TRUE },
                         g_strdup_printf (_ ("%s, by %s"), _ (table->fields[plot.value].title),
                                          _ (table->fields[label].title)));
  lks_painter_axis (painter, LEFT, painter->width - LEFT - RIGHT, plot.bottom, plot.scale, most,
                    table->fields[plot.value].unit);

  for (guint i = 0; i < table->records->len; i++)
    {
      double middle = LEFT + (i + 0.5) * pitch;

      lks_table_get_row (table, i, &row);
      paint_row (&plot, &row, middle, CLAMP (floor (pitch * 0.36), 1, MAX_BAR_WIDTH));
      if (i % label_stride == 0)
        lks_painter_take_text (
            painter, lks_palette_shade (painter->palette, 0.7), middle,
            plot.bottom + LABEL_HEIGHT / 2.0, (LksTextStyle){ .anchor = 0.5, .size = 11 },
            lks_format_quantity (row.cells[label].numbers[0], table->fields[label].unit));
    }
  paint_legend (painter, self);
}
