/* SPDX-License-Identifier: MIT */

#include "render/lks-summary-charts.h"

#include "base/lks-number.h"
#include "base/lks-text.h"

#include <glib/gi18n.h>

#define STEPS_SHARE 0.5
#define LEFT 76
#define TOP 38
#define BARS_TOP 34
#define STEPS_TOP 28
#define GAP 22
#define LABEL_HEIGHT 22
#define LABEL_WIDTH 128
#define VALUE_WIDTH 84
#define MAX_ROW_HEIGHT 30
#define DOT_RADIUS 3.5

typedef struct
{
  LksPainter *painter;
  const LksSummaryCharts *charts;
  double bottom;
  double scale;
  double pitch;
} Plot;

static LksColor
get_color (const LksPalette *palette, const LksSummary *summary, LksSide side)
{
  if (side == LKS_BASELINE)
    return palette->statuses[LKS_STATUS_SAME];
  return summary->pace == LKS_PACE_SLOWER   ? palette->slower
         : summary->pace == LKS_PACE_FASTER ? palette->faster
                                            : lks_palette_shade (palette, 0.85);
}

static double
get_pitch (const LksSummaryCharts *self, double width)
{
  return (width * STEPS_SHARE - LEFT - GAP) / MAX (self->report->diff->steps->len, 1);
}

static void
paint_title (LksPainter *painter, double x, const char *title)
{
  lks_painter_text (
      painter, painter->palette->text, x, 16,
      (LksTextStyle){ .is_bold = TRUE, .max_width = painter->width * STEPS_SHARE - 24 }, title);
}

/* The baseline has rings and the candidate dots, each about a line at its median. */
static void
paint_side (const Plot *plot, LksSide side)
{
  LksPainter *painter = plot->painter;
  const LksSummary *summary = plot->charts->summary;
  guint n_steps = plot->charts->report->diff->steps->len;

  if (summary->medians[side] == LKS_UNKNOWN)
    return;
  lks_painter_set_color (painter, get_color (painter->palette, summary, side), 0.55);
  cairo_rectangle (painter->cr, LEFT,
                   round (plot->bottom - (double) summary->medians[side] * plot->scale) - 1,
                   n_steps * plot->pitch, 2);
  cairo_fill (painter->cr);
  lks_painter_set_color (painter, get_color (painter->palette, summary, side), 1);
  cairo_set_line_width (painter->cr, 1.6);
  for (guint i = 0; i < n_steps; i++)
    {
      gint64 time = plot->charts->report->breakdown->step_times[side][i];

      if (time == LKS_UNKNOWN)
        continue;
      cairo_arc (painter->cr, LEFT + (i + 0.35 + 0.3 * side) * plot->pitch,
                 plot->bottom - (double) time * plot->scale,
                 CLAMP (plot->pitch / 3, 1.2, DOT_RADIUS), 0, 2 * G_PI);
      (side == LKS_BASELINE ? cairo_stroke : cairo_fill) (painter->cr);
    }
}

static void
paint_steps (LksPainter *painter, const LksSummaryCharts *self)
{
  const LksCommDiff *diff = self->report->diff;
  Plot plot = { painter, self, painter->height - LKS_LEGEND_HEIGHT - LABEL_HEIGHT, 0,
                get_pitch (self, painter->width) };
  double most = 1;

  LKS_FOR_EACH_SIDE (side)
    LKS_FOR_EACH (gint64, time, self->summary->step_times[side])
      most = MAX (most, (double) *time);
  plot.scale = MAX (plot.bottom - TOP, 1) / most;
  paint_title (painter, 12, _ ("Time of each step"));
  lks_painter_axis (painter, LEFT, diff->steps->len * plot.pitch, plot.bottom, plot.scale, most,
                    LKS_UNIT_TIME);
  for (guint i = 0; i < diff->steps->len; i += (guint) ceil (38 / MAX (plot.pitch, 1e-6)))
    lks_painter_take_text (
        painter, lks_palette_shade (painter->palette, 0.7), LEFT + (i + 0.5) * plot.pitch,
        plot.bottom + LABEL_HEIGHT / 2.0, (LksTextStyle){ .anchor = 0.5, .size = 11 },
        g_strdup_printf ("%d",
                         lks_comm_diff_get_step_number (
                             diff, i, lks_latest_side (LKS_AT (diff->steps, LksPair, i)->sides))));
  LKS_FOR_EACH_SIDE (side)
    paint_side (&plot, side);
}

typedef struct
{
  const char *label;
  double from;
  double to;
  gboolean is_change;
} Bar;

/* With one side only, its parts are stacked instead. */
static guint
list_bars (const LksSummaryCharts *self, Bar bars[LKS_N_TIMES + 2])
{
  double parts[LKS_N_SIDES][LKS_N_TIMES], sums[LKS_N_SIDES] = { 0 }, level;
  gboolean has_both;
  guint n = 0;

  LKS_FOR_EACH_SIDE (side)
    {
      lks_breakdown_get_step (self->report->breakdown, self->rank, side, parts[side]);
      for (LksTime part = 0; part < LKS_N_TIMES; part++)
        sums[side] += parts[side][part];
    }
  has_both = !isnan (sums[0] + sums[1]);
  level = has_both ? sums[LKS_BASELINE] : 0;
  if (has_both)
    bars[n++] = (Bar){ _ ("Baseline"), 0, level, FALSE };
  for (LksTime part = 0; part < LKS_N_TIMES; part++)
    {
      double change =
          has_both ? parts[1][part] - parts[0][part] : fmax (parts[0][part], parts[1][part]);

      if (!(parts[0][part] > 0 || parts[1][part] > 0))
        continue;
      bars[n++] = (Bar){ lks_breakdown_get_label (self->report->breakdown, part), level,
                         level + change, has_both };
      level += change;
    }
  bars[n++] = (Bar){ has_both ? _ ("Candidate") : _ ("Whole step"), 0, level, FALSE };
  return n;
}

static double
get_row_height (double height, guint n_bars)
{
  return floor (MIN ((height - LKS_LEGEND_HEIGHT - TOP) / n_bars, MAX_ROW_HEIGHT));
}

static char *
format_length (const Bar *bar)
{
  return (bar->is_change ? lks_format_change : lks_format_quantity) (bar->to - bar->from,
                                                                     LKS_UNIT_TIME);
}

static void
paint_waterfall (LksPainter *painter, const LksSummaryCharts *self)
{
  const LksPalette *palette = painter->palette;
  Bar bars[LKS_N_TIMES + 2];
  guint n_bars = list_bars (self, bars);
  double start = round (painter->width * STEPS_SHARE), left = start + LABEL_WIDTH + VALUE_WIDTH,
         most = 1, scale;
  double pitch = get_row_height (painter->height, n_bars);
  g_autofree char *title =
      self->rank == LKS_NONE
          ? g_strdup (_ ("Where the mean step goes"))
          : g_strdup_printf (_ ("Where the mean step of rank %d goes"),
                             LKS_AT (self->report->diff->ranks, LksRankPair, self->rank)->number);

  for (guint i = 0; i < n_bars; i++)
    most = MAX (most, bars[i].to);
  scale = MAX (painter->width - left - 14, 1) / most;
  paint_title (painter, start, title);
  for (guint i = 0; i < n_bars; i++)
    {
      const Bar *bar = &bars[i];
      double top = BARS_TOP + i * pitch, middle = top + pitch / 2, change = bar->to - bar->from,
             x = round (left + MAX (MIN (bar->from, bar->to), 0) * scale);
      LksColor color = !bar->is_change || change == 0 ? palette->statuses[LKS_STATUS_SAME]
                       : change > 0                   ? palette->slower
                                                      : palette->faster;

      lks_painter_text (
          painter, palette->text, start, middle,
          (LksTextStyle){ .max_width = LABEL_WIDTH,
                          .is_bold = bar->from == 0 && (i + 1 == n_bars || bars[1].is_change) },
          bar->label);
      lks_painter_take_text (painter,
                             bar->is_change && fabs (change) > most / 100 ? color : palette->text,
                             left - 12, middle, (LksTextStyle){ .anchor = 1 }, format_length (bar));
      if (i + 1 < n_bars)
        lks_painter_fill (painter, lks_palette_shade (palette, 0.3),
                          round (left + MAX (bar->to, 0) * scale), middle, 1, pitch);
      lks_painter_fill (painter, color, x, top + 4, MAX (round (fabs (change) * scale), 1),
                        pitch - 8);
    }
}

void
lks_summary_charts_paint (LksPainter *painter, gconstpointer charts)
{
  const LksSummaryCharts *self = charts;
  const LksPalette *palette = painter->palette;
  const LksLegendEntry entries[] = {
    { _ ("Baseline"), get_color (palette, self->summary, LKS_BASELINE), LKS_SWATCH_RING },
    { _ ("Candidate"), get_color (palette, self->summary, LKS_CANDIDATE), LKS_SWATCH_DOT },
    { _ ("Longer"), palette->slower, LKS_SWATCH_SOLID },
    { _ ("Shorter"), palette->faster, LKS_SWATCH_SOLID },
  };

  paint_steps (painter, self);
  paint_waterfall (painter, self);
  lks_painter_legend (painter, entries,
                      isnan (lks_summary_get_change (self->summary)) ? 1 : G_N_ELEMENTS (entries));
}

/* The items are the steps, and then the bars of the waterfall. FALSE past the last. */
gboolean
lks_summary_charts_locate (gconstpointer charts,
                           guint item,
                           double width,
                           double height,
                           cairo_rectangle_t *area)
{
  const LksSummaryCharts *self = charts;
  guint n_steps = self->report->diff->steps->len, n_bars;
  Bar bars[LKS_N_TIMES + 2];
  double pitch = get_pitch (self, width);

  if (item < n_steps)
    {
      *area = (cairo_rectangle_t){ LEFT + item * pitch, STEPS_TOP, pitch,
                                   height - STEPS_TOP - LKS_LEGEND_HEIGHT };
      return TRUE;
    }

  n_bars = list_bars (self, bars);
  pitch = get_row_height (height, n_bars);
  *area = (cairo_rectangle_t){ round (width * STEPS_SHARE) - 6, BARS_TOP + (item - n_steps) * pitch,
                               width * (1 - STEPS_SHARE), pitch };
  return item - n_steps < n_bars;
}

static char *
describe_step (const LksSummaryCharts *self, guint step)
{
  const LksCommDiff *diff = self->report->diff;
  g_autofree char *before = lks_format_quantity (
      lks_to_real (self->report->breakdown->step_times[LKS_BASELINE][step]), LKS_UNIT_TIME);
  g_autofree char *after = lks_format_quantity (
      lks_to_real (self->report->breakdown->step_times[LKS_CANDIDATE][step]), LKS_UNIT_TIME);

  return g_strdup_printf (
      _ ("Step %d: %s → %s"),
      lks_comm_diff_get_step_number (diff, step,
                                     lks_latest_side (LKS_AT (diff->steps, LksPair, step)->sides)),
      before, after);
}

char *
lks_summary_charts_describe (gconstpointer charts, guint item)
{
  const LksSummaryCharts *self = charts;
  guint n_steps = self->report->diff->steps->len;
  Bar bars[LKS_N_TIMES + 2];
  g_autofree char *length = NULL;

  if (item < n_steps)
    return describe_step (self, item);
  if (item - n_steps >= list_bars (self, bars))
    return NULL;

  length = format_length (&bars[item - n_steps]);
  return g_strdup_printf ("%s: %s", bars[item - n_steps].label, length);
}
