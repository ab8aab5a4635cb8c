/* Draws the streams and threads of the open ranks, a column of pixels at a time, so that the cost
 * does not follow the number of events.
 *
 * SPDX-License-Identifier: MIT
 */

#include "render/lks-timeline-view.h"

#include "base/lks-symbol.h"
#include "render/lks-bar-names.h"

#include <glib/gi18n.h>
#include <math.h>

/* Where events are narrower than this, a column's height shows how busy its time was. */
#define MIN_BAR_WIDTH 2
#define MIN_PARTED_WIDTH 4
#define MIN_LABELLED_WIDTH 30
#define MIN_LABELLED_HEIGHT 12

/* How far, in pixels, work may be drawn from where it is. */
#define MAX_BLUR 0.25

typedef struct
{
  LksPainter *painter;
  const LksTimelineView *view;
  int width, height;
  double column_time;
  guint32 *pixels; /* for what is too narrow to be worth a fill */

  const LksTracks *tracks;             /* these are of the rank being drawn */
  LksSpan *columns[LKS_N_SIDES];       /* what each shows of the side's own clock */
  const LksEvent *chosen[LKS_N_SIDES]; /* the selection and its partner */
  guint8 *matches;                     /* of each variant with the search: 0 until it is known */

  const LksTrackLane *lane; /* these are of the row being drawn */
  GArray *row;
  int top, row_height;
} Drawing;

static LksSpan *
list_columns (const Drawing *drawing, GArray *stretches)
{
  LksSpan *columns = g_new0 (LksSpan, drawing->width);

  for (int x = 0; stretches->len > 0 && x < drawing->width; x++)
    {
      gint64 from = (gint64) (drawing->view->start + x * drawing->column_time),
             to = MAX ((gint64) (drawing->view->start + (x + 1) * drawing->column_time), from + 1);
      const LksStretch *first =
          LKS_AT (stretches, LksStretch, lks_stretches_find (stretches, from));
      const LksStretch *last =
          LKS_AT (stretches, LksStretch, lks_stretches_find (stretches, to - 1));

      last -= last > first && to - last->shift <= last->span.start;
      columns[x] = (LksSpan){ MAX (from - first->shift, first->span.start),
                              MIN (to - last->shift, last->span.end) };
    }
  return columns;
}

/* Whether one is the other, or is called by it. */
static gboolean
are_nested (const LksEvent *a, const LksEvent *b)
{
  return a == b ||
         (!lks_role_is_device (a->type->role) && !lks_role_is_device (b->type->role) &&
          a->track == b->track && a->span.start < b->span.end && b->span.start < a->span.end);
}

static gboolean
is_dimmed (const Drawing *drawing, const LksTrackBar *bar, const LksFamily *family)
{
  const LksTimelineView *view = drawing->view;
  LksSide side = drawing->lane->side;

  if (view->search != NULL)
    {
      if (drawing->matches[bar->variant] == 0)
        drawing->matches[bar->variant] =
            1 +
            lks_text_matches (lks_tracks_get_variant (drawing->tracks, bar->variant)->type->name,
                              view->search);
      return drawing->matches[bar->variant] == 1;
    }
  if (view->spot.kind == LKS_SPOT_BAR && view->spot.rank == drawing->tracks->rank)
    {
      const LksEvent *event = LKS_AT (
          lks_track_side_get_events (&drawing->tracks->sides[side], drawing->lane->track.is_device),
          LksEvent, bar->event);

      return drawing->chosen[side] == NULL ||
             (!are_nested (event, drawing->chosen[side]) &&
              !lks_tracks_are_linked (drawing->tracks, side, event, drawing->chosen[side]));
    }
  return view->dims_unchanged && family->status == LKS_STATUS_SAME && family->trend == 0;
}

/* @strength is that of a bar that is not dimmed. */
static LksColor
choose_color (const Drawing *drawing, const LksTrackBar *bar, double strength)
{
  const LksPalette *palette = drawing->painter->palette;
  const LksFamily *family = lks_tracks_get_family_of (drawing->tracks, bar);
  LksColor color = palette->statuses[family->status];

  if (drawing->view->colors_by_kind)
    color = palette->kinds[family->class];
  else if (family->trend != 0 && drawing->lane->side == LKS_CANDIDATE)
    color = family->trend > 0 ? palette->slower : palette->faster;
  return lks_palette_tint (palette, color,
                           is_dimmed (drawing, bar, family) ? 0.4 * strength : strength);
}

static void
fill_columns (const Drawing *drawing, int left, int right, int height, LksColor color)
{
  int bottom = drawing->top + drawing->row_height - LKS_TIMELINE_HEADER_HEIGHT;

  for (int y = MAX (bottom - height, 0); y < MIN (bottom, drawing->height); y++)
    for (int x = left; x < right; x++)
      drawing->pixels[(gsize) y * drawing->width + x] = 0xff000000 | color;
}

/* A function is known by its name more than by its file. */
static void
paint_label (const Drawing *drawing, const LksTrackBar *bar, int left, int right)
{
  const LksEventType *type = lks_tracks_get_variant (drawing->tracks, bar->variant)->type;
  const char *after_file = type->role == LKS_ROLE_FUNCTION || type->role == LKS_ROLE_MODULE
                               ? strstr (type->name, ": ")
                               : NULL;
  g_autofree char *name = after_file != NULL                ? g_strdup (after_file + 2)
                          : lks_role_is_device (type->role) ? lks_symbol_get_gist (type->name)
                                                            : g_strdup (type->name);

  lks_paint_bar_name (
      drawing->painter, LKS_TIMELINE_GUTTER + left + 3, drawing->top + drawing->row_height / 2.0,
      (LksTextStyle){ .size = 10, .max_width = right - left - 6 },
      lks_status_get_symbol (lks_tracks_get_family_of (drawing->tracks, bar)->status), name,
      type->role);
}

static void
paint_bar (const Drawing *drawing, guint index, int left, int right)
{
  LksPainter *painter = drawing->painter;
  const LksTrackBar *bar = LKS_AT (drawing->row, LksTrackBar, index);
  LksColor color = choose_color (drawing, bar, 0.6);

  if (right - left < MIN_LABELLED_WIDTH)
    {
      fill_columns (drawing, left, right - (right - left >= MIN_PARTED_WIDTH), drawing->row_height,
                    color);
      return;
    }
  lks_painter_fill (painter, color, LKS_TIMELINE_GUTTER + left, drawing->top, right - left - 1,
                    drawing->row_height);
  if (drawing->row_height >= MIN_LABELLED_HEIGHT)
    paint_label (drawing, bar, left, right);
}

/* How long the row has been busy by @time. @index is that of the first bar to end after it. */
static gint64
measure_busy (GArray *row, guint index, gint64 time)
{
  return (index > 0 ? LKS_AT (row, LksTrackBar, index - 1)->busy : 0) +
         (index < row->len ? MAX (time - lks_track_row_get_start (row, index), 0) : 0);
}

static gboolean
is_wide (const Drawing *drawing, guint index)
{
  return (double) (LKS_AT (drawing->row, LksTrackBar, index)->end -
                   lks_track_row_get_start (drawing->row, index)) >=
         MIN_BAR_WIDTH * drawing->column_time;
}

/* Takes the colour of the bar in the middle of its busy time, which is likely one that fills much
 * of it. The column holds a part of the bars from @first up to @end, and perhaps of that one. */
static void
paint_column (const Drawing *drawing, int x, LksSpan column, guint first, guint end)
{
  gint64 before = measure_busy (drawing->row, first, column.start),
         busy = measure_busy (drawing->row, end, column.end) - before;
  double share = MIN ((double) busy / drawing->column_time, 1);

  for (end = MIN (end, drawing->row->len - 1); first < end;)
    {
      guint middle = first + (end - first) / 2;

      if (LKS_AT (drawing->row, LksTrackBar, middle)->busy < before + busy / 2)
        first = middle + 1;
      else
        end = middle;
    }
  if (!is_wide (drawing, first))
    fill_columns (drawing, x, x + 1, MAX ((int) round (share * drawing->row_height), 1),
                  choose_color (drawing, LKS_AT (drawing->row, LksTrackBar, first), 0.85));
}

static gboolean
covers (const Drawing *drawing, guint index, LksSpan column)
{
  gint64 middle = column.start + (column.end - column.start) / 2;

  return index < drawing->row->len && column.start < column.end &&
         lks_track_row_get_start (drawing->row, index) <= middle &&
         middle < LKS_AT (drawing->row, LksTrackBar, index)->end;
}

static void
paint_row (const Drawing *drawing)
{
  const LksSpan *columns = drawing->columns[drawing->lane->side];
  GArray *row = drawing->row;
  guint first = 0;

  for (int x = 0; x < drawing->width; x++)
    {
      LksSpan column = columns[x];
      guint middle, end;
      int left = x;

      if (column.start >= column.end)
        continue;
      first = lks_track_row_find (row, first, column.start);
      if (first == row->len)
        return;
      if (lks_track_row_get_start (row, first) >= column.end)
        continue;

      end = lks_track_row_find (row, first, column.end);
      middle = covers (drawing, first, column) ? first : end;
      if (covers (drawing, middle, column) && is_wide (drawing, middle))
        {
          while (x + 1 < drawing->width && covers (drawing, middle, columns[x + 1]))
            x++;
          paint_bar (drawing, middle, left, x + 1);
        }
      else
        {
          paint_column (drawing, x, column, first, end);
          first = MAX (end, first + 1) - 1;
        }
    }
}

static void
paint_outline (LksPainter *painter, const LksTimelineView *self, LksSpot spot, double line_width)
{
  LksSpan span;
  double top, height, left, right;

  if (spot.kind == LKS_SPOT_NONE)
    return;
  span = lks_timeline_view_place_spot (self, spot, &top, &height);
  left = CLAMP (round (lks_timeline_view_to_x (self, (double) span.start)), 0, self->width + 4);
  right =
      CLAMP (round (lks_timeline_view_to_x (self, (double) span.end)), left + 1, self->width + 8);
  lks_painter_set_color (painter, painter->palette->text, 1);
  cairo_set_line_width (painter->cr, line_width);
  cairo_set_dash (painter->cr, (const double[]){ 3, 2 }, spot.kind == LKS_SPOT_GAP ? 2 : 0, 0);
  cairo_rectangle (painter->cr, left - line_width / 2, top - line_width / 2,
                   right - left + line_width - 1, height + line_width - 1);
  cairo_stroke (painter->cr);
  cairo_set_dash (painter->cr, NULL, 0, 0);
}

static gboolean
is_in_view (const LksTimelineView *self, double top, double height)
{
  return top + height > LKS_TIMELINE_HEADER_HEIGHT && top < self->height - LKS_LEGEND_HEIGHT;
}

static void
paint_lanes (Drawing *drawing, double top)
{
  const LksTimelineView *view = drawing->view;

  for (guint32 i = 0; i < drawing->tracks->lanes->len;
       top += lks_timeline_view_get_lane_pitch (view, drawing->tracks, i++))
    {
      const LksTrackLane *lane = drawing->lane = lks_tracks_get_lane (drawing->tracks, i);

      for (guint depth = 0; depth < lane->rows->len; depth++)
        {
          drawing->row = lks_track_lane_get_coarse (lane, depth, MAX_BLUR * drawing->column_time);
          drawing->top = (int) (top + lks_timeline_view_get_depth_top (view, lane, depth));
          drawing->row_height =
              (int) (top + lks_timeline_view_get_depth_top (view, lane, depth + 1)) - drawing->top;
          drawing->row_height -= drawing->row_height > 2;
          if (drawing->row_height > 0 && is_in_view (view, drawing->top, drawing->row_height))
            paint_row (drawing);
        }
    }
}

static void
paint_rank (Drawing drawing, const LksOpenRank *open)
{
  const LksTimelineView *view = drawing.view;
  const LksTracks *tracks = drawing.tracks = open->tracks;
  const LksSpot marked[] = { view->spot, view->partner };
  double top = lks_timeline_view_get_lane_top (view, open, 0);

  if (!is_in_view (view, top, open->height))
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (marked); i++)
    if (marked[i].kind == LKS_SPOT_BAR && marked[i].rank == tracks->rank)
      drawing.chosen[lks_tracks_get_lane (tracks, marked[i].lane)->side] =
          lks_tracks_get_event (tracks, marked[i]);
  drawing.matches = view->search != NULL ? g_new0 (guint8, tracks->variants->len) : NULL;
  LKS_FOR_EACH_SIDE (side)
    drawing.columns[side] = list_columns (&drawing, tracks->sides[side].stretches);

  paint_lanes (&drawing, top);
  lks_timeline_view_paint_ribbons (drawing.painter, view, open);

  LKS_FOR_EACH_SIDE (side)
    g_free (drawing.columns[side]);
  g_free (drawing.matches);
}

void
lks_timeline_view_paint_tracks (LksPainter *painter, const LksTimelineView *self)
{
  Drawing drawing = { .painter = painter,
                      .view = self,
                      .width = MAX ((int) ceil (self->width) - LKS_TIMELINE_GUTTER, 1),
                      .height = (int) ceil (lks_timeline_view_get_body_height (self)),
                      .column_time = self->span / lks_timeline_view_get_plot_width (self) };
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, drawing.width, drawing.height);

  drawing.pixels = (guint32 *) (void *) cairo_image_surface_get_data (image);
  for (guint i = 0; drawing.pixels != NULL && i < lks_timeline_view_count_open (self); i++)
    paint_rank (drawing, lks_timeline_view_get_open (self, i));

  cairo_surface_mark_dirty (image);
  cairo_set_source_surface (painter->cr, image, LKS_TIMELINE_GUTTER, LKS_TIMELINE_HEADER_HEIGHT);
  cairo_pattern_set_filter (cairo_get_source (painter->cr), CAIRO_FILTER_NEAREST);
  cairo_paint (painter->cr);
  cairo_surface_destroy (image);

  paint_outline (painter, self, self->hovered_spot, 1);
  paint_outline (painter, self, self->partner, 1);
  paint_outline (painter, self, self->spot, 2);
}

static void
paint_lane_names (LksPainter *painter, const LksTimelineView *self, const LksOpenRank *open)
{
  const LksTracks *tracks = open->tracks;
  double top = lks_timeline_view_get_lane_top (self, open, 0);

  for (guint32 i = 0; i < tracks->lanes->len;
       top += lks_timeline_view_get_lane_pitch (self, tracks, i++))
    {
      const LksTrackLane *lane = lks_tracks_get_lane (tracks, i);
      double middle = top + lks_timeline_view_get_depth_top (self, lane, 1) / 2;

      if (!is_in_view (self, top - 4, lks_timeline_view_get_lane_pitch (self, tracks, i)))
        continue;
      if (i == 0 || lane[-1].place != lane->place)
        lks_painter_fill (painter, lks_palette_shade (painter->palette, 0.1), 20, top - 3,
                          self->width, 1);

      /* The name of a tall lane stays in view. */
      middle = MAX (middle,
                    MIN (LKS_TIMELINE_HEADER_HEIGHT + 8,
                         top + lks_timeline_view_get_depth_top (self, lane, lane->rows->len) - 8));
      lks_painter_take_text (painter, lks_palette_shade (painter->palette, 0.8), 20, middle,
                             (LksTextStyle){ .size = 10, .max_width = LKS_TIMELINE_GUTTER - 58 },
                             lks_track_format_name (&lane->track));
      lks_timeline_view_paint_side (painter, self, lane->side, middle);
      if (lks_timeline_view_can_unfold (self, lane) &&
          middle + 15 < top + lks_timeline_view_get_depth_top (self, lane, lane->rows->len))
        lks_painter_text (painter, lks_palette_shade (painter->palette, 0.6), 20, middle + 15,
                          (LksTextStyle){ .size = 10, .max_width = LKS_TIMELINE_GUTTER - 24 },
                          self->shows_depth ? _ ("▾ Fewer levels") : _ ("▸ All levels"));
    }
}

void
lks_timeline_view_paint_track_names (LksPainter *painter, const LksTimelineView *self)
{
  for (guint i = 0; i < lks_timeline_view_count_open (self); i++)
    {
      const LksOpenRank *open = lks_timeline_view_get_open (self, i);

      paint_lane_names (painter, self, open);
      if (open->row + 1 < self->rows->len)
        lks_painter_fill (painter, lks_palette_shade (painter->palette, 0.3), 0,
                          round (lks_timeline_view_get_row_top (self, open->row + 1)), self->width,
                          1);
    }
}

char *
lks_track_format_name (const LksTrack *track)
{
  g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, track->number);

  if (track->number < 0)
    return g_strdup (track->is_device ? _ ("Device") : _ ("Host"));
  return g_strdup_printf (track->is_device ? _ ("Stream %s") : _ ("Thread %s"), number);
}
