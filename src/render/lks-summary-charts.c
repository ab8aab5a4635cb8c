/* SPDX-License-Identifier: MIT */

#include "render/lks-summary-charts.h"

#include "base/lks-number.h"
#include "base/lks-text.h"

#include <glib/gi18n.h>

#define STEPS_SHARE 0.42

/* Fewer steps than this are told in words, and get no chart. */
#define MIN_CHARTED_STEPS 3

#define MAX_CHILDREN 6
#define MAX_BARS (MAX_CHILDREN + 2)

#define LEFT 76
#define TOP 38
#define BARS_TOP 34
#define STEPS_TOP 28
#define GAP 22
#define LABEL_HEIGHT 22
#define LABEL_SHARE 0.36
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
get_color (const LksPalette *palette, const LksTimeDiff *time, LksSide side)
{
  if (side == LKS_BASELINE)
    return palette->statuses[LKS_STATUS_SAME];
  return time->pace == LKS_PACE_SLOWER   ? palette->slower
         : time->pace == LKS_PACE_FASTER ? palette->faster
                                         : lks_palette_shade (palette, 0.85);
}

/* Steps are drawn by their position. 0 if there is no chart of them. */
static guint
count_steps (const LksSummaryCharts *self)
{
  guint n_steps = 0;

  LKS_FOR_EACH_SIDE (side)
    if (self->report->time->steps[side] != NULL)
      n_steps = MAX (n_steps, self->report->time->steps[side]->times->len);
  return n_steps >= MIN_CHARTED_STEPS ? n_steps : 0;
}

/* NULL if the side has no such step to draw. */
static const LksStepTime *
get_step (const LksSummaryCharts *self, LksSide side, guint position)
{
  const LksSteps *steps = self->report->time->steps[side];
  const LksStepTime *step =
      steps != NULL && position < steps->times->len ? lks_steps_get (steps, position) : NULL;

  return step != NULL && (step->state == LKS_STEP_STEADY || step->state == LKS_STEP_WARMUP) ? step
                                                                                            : NULL;
}

static int
get_step_number (const LksSummaryCharts *self, guint position)
{
  const LksSteps *steps = self->report->time->steps[LKS_CANDIDATE];

  if (steps == NULL || position >= steps->times->len)
    steps = self->report->time->steps[LKS_BASELINE];
  return LKS_AT (steps->run->steps, LksStep, position)->number;
}

static double
get_pitch (const LksSummaryCharts *self, double width)
{
  return (width * STEPS_SHARE - LEFT - GAP) / MAX (count_steps (self), 1);
}

static double
get_waterfall_start (const LksSummaryCharts *self, double width)
{
  return count_steps (self) > 0 ? round (width * STEPS_SHARE) : 12;
}

static void
paint_title (LksPainter *painter, double x, double width, const char *title)
{
  lks_painter_text (painter, painter->palette->text, x, 16,
                    (LksTextStyle){ .is_bold = TRUE, .max_width = width - 24 }, title);
}

/* The baseline has squares and the candidate dots, each about a line at its mean. Warm-up is
 * hollow, and stays at the top, under an arrow, if it is off the scale. */
static void
paint_side (const Plot *plot, LksSide side)
{
  LksPainter *painter = plot->painter;
  const LksTimeDiff *time = plot->charts->report->time;
  guint n_steps = count_steps (plot->charts);
  double radius = CLAMP (plot->pitch / 3, 1.2, DOT_RADIUS);

  if (isnan (time->means[side]))
    return;
  lks_painter_set_color (painter, get_color (painter->palette, time, side), 0.55);
  cairo_rectangle (painter->cr, LEFT, round (plot->bottom - time->means[side] * plot->scale) - 1,
                   n_steps * plot->pitch, 2);
  cairo_fill (painter->cr);
  lks_painter_set_color (painter, get_color (painter->palette, time, side), 1);
  cairo_set_line_width (painter->cr, 1.4);
  for (guint i = 0; i < n_steps; i++)
    {
      const LksStepTime *step = get_step (plot->charts, side, i);
      double x = LEFT + (i + 0.35 + 0.3 * side) * plot->pitch,
             y = step != NULL ? fmax (plot->bottom - step->length * plot->scale, TOP) : 0;

      if (step == NULL)
        continue;
      if (side == LKS_BASELINE)
        cairo_rectangle (painter->cr, x - radius, y - radius, 2 * radius, 2 * radius);
      else
        cairo_arc (painter->cr, x, y, radius, 0, 2 * G_PI);
      (step->state == LKS_STEP_WARMUP ? cairo_stroke : cairo_fill) (painter->cr);
      if (plot->bottom - step->length * plot->scale < y - 1)
        {
          cairo_move_to (painter->cr, x - radius, y - radius - 2);
          cairo_rel_line_to (painter->cr, radius, -radius);
          cairo_rel_line_to (painter->cr, radius, radius);
          cairo_stroke (painter->cr);
        }
    }
}

static void
paint_steps (LksPainter *painter, const LksSummaryCharts *self)
{
  Plot plot = { painter, self, painter->height - LKS_LEGEND_HEIGHT - LABEL_HEIGHT, 0,
                get_pitch (self, painter->width) };
  guint n_steps = count_steps (self);
  double most = 1, most_warmup = 0;

  LKS_FOR_EACH_SIDE (side)
    for (guint i = 0; i < n_steps; i++)
      if (get_step (self, side, i) != NULL)
        {
          double *limit = get_step (self, side, i)->state == LKS_STEP_STEADY ? &most : &most_warmup;

          *limit = MAX (*limit, get_step (self, side, i)->length);
        }
  most = CLAMP (most_warmup, most, 2 * most);
  plot.scale = MAX (plot.bottom - TOP, 1) / most;
  paint_title (painter, 12, painter->width * STEPS_SHARE, _ ("Time of each step"));
  lks_painter_axis (painter, LEFT, n_steps * plot.pitch, plot.bottom, plot.scale, most,
                    LKS_UNIT_TIME);
  for (guint i = 0; i < n_steps; i += (guint) ceil (38 / MAX (plot.pitch, 1e-6)))
    lks_painter_take_text (painter, lks_palette_shade (painter->palette, 0.7),
                           LEFT + (i + 0.5) * plot.pitch, plot.bottom + LABEL_HEIGHT / 2.0,
                           (LksTextStyle){ .anchor = 0.5, .size = 11 },
                           g_strdup_printf ("%d", get_step_number (self, i)));
  LKS_FOR_EACH_SIDE (side)
    paint_side (&plot, side);
}

typedef struct
{
  const char *label; /* NULL for a line of the account */
  double from;
  double to;
  guint32 line; /* or LKS_NONE */
  gboolean is_change;
} Bar;

/* With one side only, its parts are stacked instead. */
static guint
list_bars (const LksSummaryCharts *self, Bar bars[MAX_BARS])
{
  const LksLine *whole = lks_account_get (self->report->account, self->line);
  gboolean has_both = !isnan (whole->times[0] + whole->times[1]);
  double level = has_both ? whole->times[LKS_BASELINE] : 0,
         end = has_both ? whole->times[LKS_CANDIDATE] : fmax (whole->times[0], whole->times[1]);
  guint n = 0, n_children = whole->children != NULL ? whole->children->len : 0;

  if (has_both)
    bars[n++] = (Bar){ _ ("Baseline"), 0, level, LKS_NONE, FALSE };
  for (guint i = 0; i < (n_children > MAX_CHILDREN ? MAX_CHILDREN - 1 : n_children); i++)
    {
      guint32 child = *LKS_AT (whole->children, guint32, i);
      const double *times = lks_account_get (self->report->account, child)->times;
      double change = has_both ? times[1] - times[0] : fmax (times[0], times[1]);

      bars[n++] = (Bar){ NULL, level, level + change, child, has_both };
      level += change;
    }
  if (n_children > MAX_CHILDREN)
    bars[n++] = (Bar){ _ ("Smaller parts"), level, end, LKS_NONE, has_both };
  bars[n++] =
      (Bar){ has_both ? _ ("Candidate") : _ ("In all"), 0, isnan (end) ? 0 : end, LKS_NONE, FALSE };
  return n;
}

static gboolean
can_open (const LksSummaryCharts *self, const Bar *bar)
{
  return bar->line != LKS_NONE &&
         lks_account_get (self->report->account, bar->line)->children != NULL;
}

static char *
format_label (const LksSummaryCharts *self, const Bar *bar)
{
  return bar->label != NULL
             ? g_strdup (bar->label)
             : self->phrase_line (self->report->time,
                                  lks_account_get (self->report->account, bar->line));
}

/* "Whole step › Compute › matmul". */
static char *
format_title (const LksSummaryCharts *self, guint32 index)
{
  const LksLine *line = lks_account_get (self->report->account, index);
  g_autofree char *outer = index != LKS_ROOT_LINE ? format_title (self, line->parent) : NULL;
  g_autofree char *name = self->phrase_line (self->report->time, line);

  return outer != NULL ? g_strconcat (outer, " › ", name, NULL) : g_steal_pointer (&name);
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
  Bar bars[MAX_BARS];
  guint n_bars = list_bars (self, bars);
  double start = get_waterfall_start (self, painter->width),
         label_width = round ((painter->width - start) * LABEL_SHARE),
         left = start + label_width + VALUE_WIDTH, most = 1, scale;
  double pitch = get_row_height (painter->height, n_bars);
  g_autofree char *title = format_title (self, self->line);

  for (guint i = 0; i < n_bars; i++)
    most = MAX (most, bars[i].to);
  scale = MAX (painter->width - left - 14, 1) / most;
  paint_title (painter, start, painter->width - start, title);
  for (guint i = 0; i < n_bars; i++)
    {
      const Bar *bar = &bars[i];
      double top = BARS_TOP + i * pitch, middle = top + pitch / 2, change = bar->to - bar->from,
             x = round (left + MAX (MIN (bar->from, bar->to), 0) * scale);
      LksColor color = !bar->is_change || change == 0 ? palette->statuses[LKS_STATUS_SAME]
                       : change > 0                   ? palette->slower
                                                      : palette->faster;
      double used = lks_painter_take_text (
          painter, palette->text, start, middle,
          (LksTextStyle){ .max_width = label_width - 14,
                          .is_bold = bar->line == LKS_NONE && bar->from == 0 && !bar->is_change },
          format_label (self, bar));

      if (can_open (self, bar))
        lks_painter_text (painter, lks_palette_shade (palette, 0.6), start + used + 5, middle,
                          (LksTextStyle){ 0 }, "›");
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
    { _ ("Longer"), palette->slower, LKS_SWATCH_SOLID },
    { _ ("Shorter"), palette->faster, LKS_SWATCH_SOLID },
    { _ ("Baseline"), get_color (palette, self->report->time, LKS_BASELINE), LKS_SWATCH_SOLID },
    { _ ("Candidate"), get_color (palette, self->report->time, LKS_CANDIDATE), LKS_SWATCH_DOT },
    { _ ("Warm-up, left out"), lks_palette_shade (palette, 0.7), LKS_SWATCH_RING },
  };
  gboolean has_both = !isnan (self->report->time->means[0] + self->report->time->means[1]),
           has_warmup = FALSE;

  LKS_FOR_EACH_SIDE (side)
    has_warmup |= count_steps (self) > 0 && self->report->time->steps[side] != NULL &&
                  lks_steps_count (self->report->time->steps[side], LKS_STEP_WARMUP, NULL) > 0;
  if (count_steps (self) > 0)
    paint_steps (painter, self);
  paint_waterfall (painter, self);
  if (has_both)
    lks_painter_legend (painter, entries, count_steps (self) > 0 ? 4 + has_warmup : 2);
  else if (has_warmup)
    lks_painter_legend (painter, &entries[G_N_ELEMENTS (entries) - 1], 1);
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
  guint n_steps = count_steps (self), n_bars;
  Bar bars[MAX_BARS];
  double pitch = get_pitch (self, width);

  if (item < n_steps)
    {
      *area = (cairo_rectangle_t){ LEFT + item * pitch, STEPS_TOP, pitch,
                                   height - STEPS_TOP - LKS_LEGEND_HEIGHT };
      return TRUE;
    }

  n_bars = list_bars (self, bars);
  pitch = get_row_height (height, n_bars);
  *area = (cairo_rectangle_t){ get_waterfall_start (self, width) - 6,
                               BARS_TOP + (item - n_steps) * pitch,
                               width - get_waterfall_start (self, width), pitch };
  return item - n_steps < n_bars;
}

static char *
describe_step (const LksSummaryCharts *self, guint position)
{
  const LksStepTime *a = get_step (self, LKS_BASELINE, position),
                    *b = get_step (self, LKS_CANDIDATE, position);
  g_autofree char *before = lks_format_quantity (a != NULL ? a->length : NAN, LKS_UNIT_TIME);
  g_autofree char *after = lks_format_quantity (b != NULL ? b->length : NAN, LKS_UNIT_TIME);

  return g_strdup_printf (_ ("Step %d: %s → %s"), get_step_number (self, position), before, after);
}

char *
lks_summary_charts_describe (gconstpointer charts, guint item)
{
  const LksSummaryCharts *self = charts;
  guint n_steps = count_steps (self);
  Bar bars[MAX_BARS];
  g_autofree char *length = NULL;
  g_autofree char *label = NULL;

  if (item < n_steps)
    return describe_step (self, item);
  if (item - n_steps >= list_bars (self, bars))
    return NULL;

  length = format_length (&bars[item - n_steps]);
  label = format_label (self, &bars[item - n_steps]);
  return g_strdup_printf ("%s: %s", label, length);
}

/* The line whose parts a bar stands for, or LKS_NONE. */
guint32
lks_summary_charts_open (const LksSummaryCharts *self, guint item)
{
  Bar bars[MAX_BARS];
  guint index = item - count_steps (self);

  return item >= count_steps (self) && index < list_bars (self, bars) &&
                 can_open (self, &bars[index])
             ? bars[index].line
             : LKS_NONE;
}
