/* Draws what surrounds the lanes: overview, ruler, names of ranks, marks and legend.
 *
 * SPDX-License-Identifier: MIT
 */

#include "render/lks-timeline-view.h"

#include "base/lks-number.h"
#include "base/lks-text.h"
#include "render/lks-labels.h"

#include <glib/gi18n.h>

#define STEP_BAND_TOP (LKS_TIMELINE_OVERVIEW_HEIGHT + 2)
#define RULER_TOP (STEP_BAND_TOP + 20)
#define MIN_TICK_PITCH 90
#define MIN_NAMED_ROW_HEIGHT 30
#define MIN_DETAILED_ROW_HEIGHT 14

static double
get_bottom (const LksTimelineView *self)
{
  return LKS_TIMELINE_HEADER_HEIGHT + lks_timeline_view_get_body_height (self);
}

/* Time gained hangs below the middle line, and time lost stands above it. */
static void
paint_overview (LksPainter *painter, const LksTimelineView *self)
{
  const LksTimeline *timeline = self->report->timeline;
  const LksTracks *tracks = lks_timeline_view_get_tracks (self, self->spot);
  const LksOverviewBin *bins = self->report->diff->collectives->len == 0 && tracks != NULL
                                   ? tracks->overview
                                   : timeline->overview;
  const LksPalette *palette = painter->palette;
  double width = lks_timeline_view_get_plot_width (self),
         length = MAX ((double) timeline->length, self->span);
  double middle = LKS_TIMELINE_OVERVIEW_HEIGHT / 2.0 + 2, reach = middle - 6;
  double left = round (LKS_TIMELINE_GUTTER + self->start / length * width);

  if (lks_timeline_view_has_both_sides (self))
    lks_painter_text (painter, lks_palette_shade (palette, 0.6), 12, middle,
                      (LksTextStyle){ .size = 11, .max_width = LKS_TIMELINE_GUTTER - 16 },
                      _ ("Where time changed"));
  lks_painter_fill (painter, lks_palette_shade (palette, 0.04), LKS_TIMELINE_GUTTER, 4, width,
                    LKS_TIMELINE_OVERVIEW_HEIGHT - 4);
  if (self->span < length)
    lks_painter_swatch (painter, LKS_SWATCH_OUTLINE, lks_palette_shade (palette, 0.6), left, 4,
                        MAX (round (self->span / length * width), 3),
                        LKS_TIMELINE_OVERVIEW_HEIGHT - 4);

  for (int i = 0; i < LKS_OVERVIEW_BINS; i++)
    {
      double x = round (LKS_TIMELINE_GUTTER + i * width / LKS_OVERVIEW_BINS),
             bin = round (LKS_TIMELINE_GUTTER + (i + 1) * width / LKS_OVERVIEW_BINS) - x;
      double up = ceil (bins[i].lost * reach), down = ceil (bins[i].gained * reach);

      if (up > 0)
        lks_painter_fill (painter, palette->slower, x, middle - up, bin, up);
      if (down > 0)
        lks_painter_fill (painter, palette->faster, x, middle, bin, down);
    }
}

/* As many decimals as it takes to tell one tick from the next. */
static char *
format_tick (double time, double pitch, double largest)
{
  double unit = largest >= 1e9 ? 1e9 : largest >= 1e6 ? 1e6 : 1e3;

  return g_strdup_printf ("%.*f %s", (int) MAX (ceil (log10 (unit / pitch) - 1e-9), 0), time / unit,
                          unit == 1e9   ? _ ("s")
                          : unit == 1e6 ? _ ("ms")
                                        : _ ("µs"));
}

static void
paint_ruler (LksPainter *painter, const LksTimelineView *self)
{
  double end = self->start + self->span;
  double pitch = lks_round_step (self->span * (MIN_TICK_PITCH + 6 * log10 (end / self->span)) /
                                 lks_timeline_view_get_plot_width (self));
  double first = ceil (self->start / pitch);

  for (int i = 0; i < 200 && (first + i) * pitch <= end; i++)
    {
      double x = round (lks_timeline_view_to_x (self, (first + i) * pitch));

      lks_painter_fill (painter, lks_palette_shade (painter->palette, 0.35), x,
                        LKS_TIMELINE_HEADER_HEIGHT - 8, 1, 8);
      if (x < self->width - 50)
        lks_painter_take_text (painter, lks_palette_shade (painter->palette, 0.7), x + 4,
                               RULER_TOP + 10, (LksTextStyle){ .size = 11 },
                               format_tick ((first + i) * pitch, pitch, end));
    }
}

static char *
format_step (const LksCommDiff *diff, guint32 step)
{
  int before = lks_comm_diff_get_step_number (diff, step, LKS_BASELINE),
      after = lks_comm_diff_get_step_number (diff, step, LKS_CANDIDATE);

  return before >= 0 && after >= 0 && before != after
             ? g_strdup_printf (_ ("Step %d → %d"), before, after)
             : g_strdup_printf (_ ("Step %d"), MAX (before, after));
}

static void
paint_steps (LksPainter *painter, const LksTimelineView *self)
{
  GArray *marks = self->report->timeline->marks;
  double last_drawn = -INFINITY;

  for (guint i = 0; i < marks->len; i++)
    {
      const LksStepMark *mark = LKS_AT (marks, LksStepMark, i);
      double x = round (lks_timeline_view_to_x (self, (double) mark->start));
      double end = MIN (i + 1 < marks->len ? lks_timeline_view_to_x (self, (double) mark[1].start)
                                           : INFINITY,
                        self->width);
      double label_x = MAX (x, LKS_TIMELINE_GUTTER) + 5;

      if (end < LKS_TIMELINE_GUTTER || x > self->width ||
          (x - last_drawn < 6 && !mark->follows_gap))
        continue;
      last_drawn = x;

      if (x >= LKS_TIMELINE_GUTTER)
        {
          lks_painter_fill (painter, lks_palette_shade (painter->palette, 0.3), x,
                            STEP_BAND_TOP + 3, 1, RULER_TOP - STEP_BAND_TOP - 4);
          lks_painter_fill (painter, lks_palette_shade (painter->palette, 0.16), x,
                            LKS_TIMELINE_HEADER_HEIGHT, 1,
                            lks_timeline_view_get_body_height (self));
          if (mark->follows_gap)
            lks_painter_swatch (painter, LKS_SWATCH_DASHED,
                                lks_palette_shade (painter->palette, 0.55), x - 3,
                                STEP_BAND_TOP + 3, 4, get_bottom (self) - STEP_BAND_TOP - 3);
        }
      if (end - label_x >= 44)
        lks_painter_take_text (
            painter, painter->palette->text, label_x, STEP_BAND_TOP + 10,
            (LksTextStyle){ .size = 11, .is_bold = TRUE, .max_width = end - label_x },
            format_step (self->report->diff, mark->step));
    }
}

void
lks_timeline_view_paint_side (LksPainter *painter,
                              const LksTimelineView *self,
                              LksSide side,
                              double middle)
{
  /* Translators: these label the lanes of a rank, and have room for some five letters. */
  if (lks_timeline_view_has_both_sides (self))
    lks_painter_text (painter, lks_palette_shade (painter->palette, 0.6), LKS_TIMELINE_GUTTER - 8,
                      middle, (LksTextStyle){ .anchor = 1, .size = 10, .max_width = 30 },
                      side == LKS_BASELINE ? _ ("base") : _ ("cand"));
}

static void
paint_rank_name (LksPainter *painter, const LksTimelineView *self, guint row, double middle)
{
  const LksPalette *palette = painter->palette;
  const LksCommDiff *diff = self->report->diff;
  guint32 index = *LKS_AT (self->rows, guint32, row);
  const LksRankPair *rank = LKS_AT (diff->ranks, LksRankPair, index);

  /* A late rank spends less time in collectives, which is no gain. */
  double change = diff->collectives->len > 0 && !self->report->is_late[LKS_CANDIDATE][index]
                      ? lks_query_report_get_rank_change (self->report, index)
                      : NAN;
  double before = self->report->communication[LKS_BASELINE][index];
  int trend = isnan (change) ? 0 : lks_trend ((gint64) before, (gint64) (before + change));

  lks_painter_take_text (painter, palette->text, 12, middle - (isnan (change) ? 0 : 8),
                         (LksTextStyle){ .is_bold = TRUE, .max_width = 76 },
                         g_strdup_printf (!lks_timeline_can_open (diff, index) ? _ ("Rank %d")
                                          : lks_timeline_view_find_open (self, index) != NULL
                                              ? _ ("Rank %d ▾")
                                              : _ ("Rank %d ▸"),
                                          rank->number));
  if (!isnan (change))
    lks_painter_take_text (painter,
                           trend > 0   ? palette->slower
                           : trend < 0 ? palette->faster
                                       : lks_palette_shade (palette, 0.65),
                           12, middle + 8, (LksTextStyle){ .size = 11 },
                           lks_format_change (change, LKS_UNIT_TIME));

  LKS_FOR_EACH_SIDE (side)
    {
      gboolean is_late = self->report->is_late[side][index];
      double top, height;

      lks_timeline_view_place_lane (self, row, side, &top, &height);
      if (diff->collectives->len > 0)
        lks_timeline_view_paint_side (painter, self, side, top + height / 2);

      if (is_late)
        {
          lks_painter_fill (
              painter, side == LKS_CANDIDATE ? palette->slower : palette->statuses[LKS_STATUS_SAME],
              LKS_TIMELINE_GUTTER - 68, round (top + height / 2) - 7, 32, 14);
          lks_painter_text (
              painter, palette->background, LKS_TIMELINE_GUTTER - 52, top + height / 2,
              (LksTextStyle){ .anchor = 0.5, .size = 10, .is_bold = TRUE, .max_width = 30 },
              _ ("late"));
        }

      if (lks_comm_diff_get_rank (diff, index, side) == NULL && diff->runs[side] != NULL)
        lks_painter_text (painter, lks_palette_shade (palette, 0.55), LKS_TIMELINE_GUTTER + 6,
                          top + height / 2, (LksTextStyle){ .size = 11 }, _ ("Not in this run"));
    }
}

/* When rows are thinner than their two lanes, each band of pixels shows the rank that changed most.
 */
static guint
choose_row (const LksTimelineView *self, guint first, guint stride)
{
  guint chosen = first;
  double most = -1;

  for (guint row = first; row < MIN (first + stride, self->rows->len); row++)
    {
      guint32 rank = *LKS_AT (self->rows, guint32, row);
      double weight = self->report->is_late[LKS_CANDIDATE][rank]
                          ? INFINITY
                          : fabs (lks_query_report_get_rank_change (self->report, rank));

      if (weight > most)
        {
          most = weight;
          chosen = row;
        }
    }
  return chosen;
}

static void
paint_rows (LksPainter *painter, const LksTimelineView *self, gboolean lanes)
{
  double row_height = lks_timeline_view_get_row_height (self);
  guint stride = (guint) ceil (2 / row_height),
        naming_stride = (guint) lks_round_step (MAX (16 / row_height, 1));
  g_autoptr (GArray) thin_rows = lks_array_new (sizeof (guint32));

  for (guint row = (guint) (MAX (self->scroll - self->tracks_height, 0) / row_height);
       row < self->rows->len && lks_timeline_view_get_row_top (self, row) < get_bottom (self);
       row += lanes ? stride : 1)
    {
      double top = lks_timeline_view_get_row_top (self, row);
      guint32 rank = *LKS_AT (self->rows, guint32, row);

      if (top + row_height * stride < LKS_TIMELINE_HEADER_HEIGHT)
        continue;

      if (lanes)
        {
          guint chosen = choose_row (self, row, stride);

          if (row_height < MIN_DETAILED_ROW_HEIGHT)
            g_array_append_val (thin_rows, chosen);
          else
            LKS_FOR_EACH_SIDE (side)
              lks_timeline_view_paint_lane (painter, self, chosen, side);
          continue;
        }

      if (row % 2 == 1 && row_height >= 8)
        lks_painter_fill (painter, lks_palette_shade (painter->palette, 0.035), 0, round (top),
                          self->width, round (row_height));

      if (row_height >= MIN_NAMED_ROW_HEIGHT)
        paint_rank_name (painter, self, row, top + row_height / 2);
      else if (row % naming_stride == 0)
        lks_painter_take_text (
            painter, painter->palette->text, 12, top + MAX (row_height / 2, 7),
            (LksTextStyle){ .size = 11 },
            g_strdup_printf (_ ("Rank %d"),
                             LKS_AT (self->report->diff->ranks, LksRankPair, rank)->number));

      if (row_height < MIN_NAMED_ROW_HEIGHT && self->report->is_late[LKS_CANDIDATE][rank])
        lks_painter_swatch (painter, LKS_SWATCH_ARROW, painter->palette->slower,
                            LKS_TIMELINE_GUTTER - 28, top, 24, row_height);
    }
  if (thin_rows->len > 0)
    lks_timeline_view_paint_thin_lanes (painter, self, thin_rows);
  if (self->tracks_height > 0)
    (lanes ? lks_timeline_view_paint_tracks : lks_timeline_view_paint_track_names) (painter, self);
}

static void
paint_measure (LksPainter *painter, const LksTimelineView *self)
{
  double left = CLAMP (round (lks_timeline_view_to_x (
                           self, (double) MIN (self->measured.start, self->measured.end))),
                       0, self->width);
  double right = CLAMP (round (lks_timeline_view_to_x (
                            self, (double) MAX (self->measured.start, self->measured.end))),
                        0, self->width);
  double middle = CLAMP ((left + right) / 2, LKS_TIMELINE_GUTTER + 42, self->width - 42);

  lks_painter_set_color (painter, painter->palette->text, 0.1);
  cairo_rectangle (painter->cr, left, RULER_TOP, right - left, get_bottom (self) - RULER_TOP);
  cairo_fill (painter->cr);
  lks_painter_fill (painter, painter->palette->text, left, RULER_TOP, 1,
                    get_bottom (self) - RULER_TOP);
  lks_painter_fill (painter, painter->palette->text, right, RULER_TOP, 1,
                    get_bottom (self) - RULER_TOP);
  lks_painter_fill (painter, painter->palette->text, round (middle) - 40, RULER_TOP + 1, 80, 18);
  lks_painter_take_text (
      painter, painter->palette->background, middle, RULER_TOP + 10,
      (LksTextStyle){ .anchor = 0.5, .is_bold = TRUE },
      lks_format_quantity (fabs ((double) self->measured.end - (double) self->measured.start),
                           LKS_UNIT_TIME));
}

static void
paint_mark (LksPainter *painter, const LksTimelineView *self, gint64 time)
{
  if (time != LKS_UNKNOWN)
    lks_painter_fill (painter, painter->palette->text,
                      CLAMP (round (lks_timeline_view_to_x (self, (double) time)), -1, self->width),
                      0, 1, self->height);
}

/* Returns the new number of entries. */
static gsize
add_classes (const LksPalette *palette,
             const LksTimelineView *self,
             LksLegendEntry *entries,
             gsize n)
{
  guint classes = 0;

  LKS_FOR_EACH (LksOpenRank, open, self->open)
    LKS_FOR_EACH (LksFamily, family, open->tracks->families)
      classes |= 1U << family->class;
  for (LksClass class = 0; class < LKS_N_CLASSES; class ++)
    if (classes & 1U << class)
      entries[n++] = (LksLegendEntry){
        g_dpgettext2 (NULL, "class",
                      class == LKS_CLASS_OTHER ? "other work" : lks_class_to_string (class)),
        palette->kinds[class], LKS_SWATCH_PALE
      };
  return n;
}

static gboolean
has_status (const LksTimelineView *self, LksStatus status)
{
  for (guint i = 0; i < lks_timeline_view_count_open (self); i++)
    {
      const LksTracks *tracks = lks_timeline_view_get_open (self, i)->tracks;

      LKS_FOR_EACH (guint32, family, tracks->changes)
        if (lks_tracks_get_family (tracks, *family)->status == status)
          return TRUE;
    }
  return FALSE;
}

static void
paint_legend (LksPainter *painter, const LksTimelineView *self)
{
  const LksPalette *palette = painter->palette;
  const LksCommDiff *diff = self->report->diff;
  LksColor grey = palette->statuses[LKS_STATUS_SAME];
  gboolean is_open = self->tracks_height > 0;
  LksLegendEntry entries[LKS_N_KINDS + LKS_N_CLASSES + 12] = {
    { _ ("Waiting"), grey, LKS_SWATCH_HATCHED },
    { _ ("Transit"), grey, LKS_SWATCH_SOLID },
    { _ ("Idle or unknown"), grey, LKS_SWATCH_PALE },
    { _ ("Last to arrive"), palette->slower, LKS_SWATCH_ARROW },
  };
  gsize n = diff->collectives->len > 0 ? 4 : 0;

  if (self->colors_by_kind && is_open)
    n = add_classes (palette, self, entries, 0);

  for (LksKind kind = 0; self->colors_by_kind && !is_open && kind < LKS_N_KINDS; kind++)
    if (diff->kinds & 1U << kind)
      entries[n++] =
          (LksLegendEntry){ lks_kind_to_string (kind), palette->kinds[kind], LKS_SWATCH_SOLID };

  if (!self->colors_by_kind && lks_timeline_view_has_both_sides (self))
    {
      entries[n++] = (LksLegendEntry){ _ ("Longer"), palette->slower, LKS_SWATCH_SOLID };
      entries[n++] = (LksLegendEntry){ _ ("Shorter"), palette->faster, LKS_SWATCH_SOLID };
      for (LksStatus status = LKS_STATUS_ADDED; status <= LKS_STATUS_CHANGED; status++)
        if (diff->counts[status] > 0 || has_status (self, status))
          entries[n++] =
              (LksLegendEntry){ status == LKS_STATUS_CHANGED && !has_status (self, status)
                                    ? _ ("Resized")
                                    : lks_status_get_label (status),
                                palette->statuses[status], LKS_SWATCH_SOLID };
    }

  LKS_FOR_EACH (LksStepMark, mark, self->report->timeline->marks)
    if (mark->follows_gap)
      {
        entries[n++] = (LksLegendEntry){ _ ("Gap between captures"), grey, LKS_SWATCH_DASHED };
        break;
      }

  lks_painter_legend (painter, entries, n);
}

void
lks_timeline_view_paint (LksPainter *painter, gconstpointer view)
{
  const LksTimelineView *self = view;
  double body = lks_timeline_view_get_body_height (self),
         total = self->rows->len * lks_timeline_view_get_row_height (self) + self->tracks_height;

  paint_overview (painter, self);
  paint_ruler (painter, self);

  lks_painter_clip (painter, 0, LKS_TIMELINE_HEADER_HEIGHT, self->width, body);
  paint_rows (painter, self, FALSE);
  cairo_restore (painter->cr);

  paint_steps (painter, self);
  lks_painter_fill (painter, lks_palette_shade (painter->palette, 0.2), 0,
                    LKS_TIMELINE_HEADER_HEIGHT - 1, self->width, 1);

  lks_painter_clip (painter, LKS_TIMELINE_GUTTER, LKS_TIMELINE_HEADER_HEIGHT, self->width, body);
  paint_rows (painter, self, TRUE);
  paint_mark (painter, self, self->report->timeline->anchor);
  if (self->moment != NULL)
    paint_mark (painter, self, *self->moment);
  cairo_restore (painter->cr);

  if (self->measured.start != LKS_UNKNOWN)
    paint_measure (painter, self);
  if (total > body + 1)
    lks_painter_fill (painter, lks_palette_shade (painter->palette, 0.4), self->width - 6,
                      LKS_TIMELINE_HEADER_HEIGHT +
                          self->scroll / (total - body) * (body - MAX (body * body / total, 24)),
                      4, MAX (body * body / total, 24));

  paint_legend (painter, self);
}
