/* SPDX-License-Identifier: MIT */

#include "ui/communication/lks-timeline-canvas.h"

#include "base/lks-number.h"
#include "base/lks-text.h"
#include "export/lks-phrases.h"
#include "export/lks-track-phrases.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

struct _LksTimelineCanvas
{
  LksCanvas parent_instance;

  LksQueryReport *report;
  LksSelection *selection;
  LksTimelineView view;
  gboolean sorts_by_change;
  gboolean is_untouched; /* the view has not been placed in these steps yet */
  LksFinding *finding;   /* to be shown when its rank has opened */
  GtkWidget *menu;
};

enum
{
  PROP_COLORS_BY_KIND = 1,
  PROP_DIMS_UNCHANGED,
  PROP_COMPACT,
  PROP_SORTS_BY_CHANGE,
  PROP_OPENS_RANK,
  N_PROPS
};

static guint selected_signal;

G_DEFINE_FINAL_TYPE (LksTimelineCanvas, lks_timeline_canvas, LKS_TYPE_CANVAS)

/* Brings the view up to date with the widget's size and the selection. */
const LksTimelineView *
lks_timeline_canvas_get_view (LksTimelineCanvas *self)
{
  if (self->report == NULL)
    return NULL;

  self->view.width = MAX (gtk_widget_get_width (GTK_WIDGET (self)), 2 * LKS_TIMELINE_GUTTER);
  self->view.height =
      MAX (gtk_widget_get_height (GTK_WIDGET (self)), 2 * LKS_TIMELINE_HEADER_HEIGHT);
  self->view.selected = lks_selection_get_pair (self->selection);
  lks_timeline_view_pan (&self->view, 0, 0);
  return &self->view;
}

static LksTimelineView *
get_view (LksCanvas *canvas)
{
  return (LksTimelineView *) lks_timeline_canvas_get_view (LKS_TIMELINE_CANVAS (canvas));
}

static void
paint (LksCanvas *canvas, LksPainter *painter)
{
  if (get_view (canvas) != NULL)
    lks_timeline_view_paint (painter, get_view (canvas));
}

static void
zoom (LksCanvas *canvas, double factor, double x, double y)
{
  if (get_view (canvas) != NULL)
    lks_timeline_view_zoom (get_view (canvas), factor, x);
}

static void
pan (LksCanvas *canvas, double dx, double dy)
{
  if (get_view (canvas) != NULL)
    lks_timeline_view_pan (get_view (canvas), dx, dy);
}

static void
fit (LksCanvas *canvas)
{
  if (get_view (canvas) != NULL)
    lks_timeline_view_fit (get_view (canvas));
}

static void
open_rank (LksTimelineCanvas *self, int number)
{
  g_autoptr (LksQuery) query = lks_query_copy (lks_selection_get_query (self->selection));

  query->expanded_rank = number;
  lks_selection_set_query (self->selection, query);
}

/* Opens one pair of ranks into its streams and threads, or closes it again. */
void
lks_timeline_canvas_toggle_rank (LksTimelineCanvas *self, guint32 rank)
{
  const LksTracks *tracks = lks_timeline_view_get_tracks (&self->view);

  if (rank < self->report->diff->ranks->len && lks_timeline_can_open (self->report->diff, rank))
    open_rank (self, tracks != NULL && tracks->rank == rank
                         ? LKS_OPEN_NO_RANK
                         : LKS_AT (self->report->diff->ranks, LksRankPair, rank)->number);
}

static void
announce_selection (LksTimelineCanvas *self)
{
  guint32 pair = lks_selection_get_pair (self->selection);
  g_autofree char *text = NULL;

  if (self->view.spot.kind != LKS_SPOT_NONE)
    text = lks_phrase_spot (lks_timeline_view_get_tracks (&self->view), self->view.spot);
  else if (pair != LKS_NONE)
    text = lks_phrase_collective (self->report->diff, pair);

  lks_canvas_announce (LKS_CANVAS (self), text);
  g_signal_emit (self, selected_signal, 0);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
select_spot (LksTimelineCanvas *self, LksSpot spot)
{
  lks_timeline_view_set_spot (&self->view, spot);
  announce_selection (self);
}

static void
deselect_spot (LksTimelineCanvas *self)
{
  select_spot (self, LKS_NO_SPOT);
}

static void
go_to_spot (LksTimelineCanvas *self, LksSpot spot)
{
  if (spot.kind == LKS_SPOT_NONE)
    return;

  select_spot (self, spot);
  lks_timeline_view_reveal_spot (&self->view, spot);
}

static void
show_menu (LksTimelineCanvas *self, double x, double y)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  if (self->view.spot.kind == LKS_SPOT_BAR)
    g_menu_append (menu, _ ("Use as _Step"), "page.use-as-step");
  if (self->view.partner.kind == LKS_SPOT_BAR)
    g_menu_append (menu, _ ("_Align the Runs Here"), "page.align-on-selected");
  else if (self->view.spot.kind == LKS_SPOT_NONE)
    g_menu_append (menu, _ ("_Align on This Collective"), "page.align-on-selected");
  g_menu_append (menu, _ ("Open or Close This Ran_k"), "page.toggle-kernels");
  g_menu_append (menu, _ ("_Copy Details"), "win.copy");
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (self->menu), G_MENU_MODEL (menu));
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

static void
click_name (LksTimelineCanvas *self, double y)
{
  LksSpot row = lks_timeline_view_pick_row (&self->view, y);

  if (row.kind == LKS_SPOT_NONE)
    lks_timeline_canvas_toggle_rank (self, lks_timeline_view_get_rank_at (&self->view, y));
  else if (lks_timeline_view_can_unfold (&self->view, row.lane))
    self->view.shows_depth = !self->view.shows_depth;
}

static void
click (LksCanvas *canvas, double x, double y, guint button)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (canvas);
  LksTimelineView *view = get_view (canvas);
  guint32 pair;
  LksSide side;

  if (view == NULL)
    return;
  if (y < LKS_TIMELINE_OVERVIEW_HEIGHT)
    {
      lks_timeline_view_follow_overview (view, x);
      return;
    }

  if (x < LKS_TIMELINE_GUTTER)
    {
      click_name (self, y);
      return;
    }
  pair = lks_timeline_view_pick (view, x, y, &side);
  view->measured = LKS_SPAN_UNKNOWN;
  lks_selection_set_pair (self->selection, pair);
  view->selected = pair;
  select_spot (self, lks_timeline_view_pick_spot (view, x, y));

  if (button == GDK_BUTTON_SECONDARY && (pair != LKS_NONE || view->spot.kind != LKS_SPOT_NONE))
    show_menu (self, x, y);
}

static gboolean
drag (LksCanvas *canvas, const LksDrag *drag)
{
  LksTimelineView *view = get_view (canvas);

  if (view == NULL)
    return TRUE;

  if (drag->start_y < LKS_TIMELINE_OVERVIEW_HEIGHT)
    lks_timeline_view_follow_overview (view, drag->x);
  else if (drag->start_y < LKS_TIMELINE_HEADER_HEIGHT || drag->with_shift)
    view->measured = (LksSpan){
      (gint64) lks_timeline_view_to_time (view, MAX (drag->start_x, LKS_TIMELINE_GUTTER)),
      (gint64) lks_timeline_view_to_time (view, CLAMP (drag->x, LKS_TIMELINE_GUTTER, view->width))
    };
  else
    return FALSE;
  g_signal_emit (canvas, selected_signal, 0);
  return TRUE;
}

static const LksBar *
find_latest_bar (LksTimelineCanvas *self, guint32 pair)
{
  return lks_timeline_find_bar (
      self->report->timeline, pair,
      lks_latest_side (lks_comm_diff_get_pair (self->report->diff, pair)->sides));
}

/* The bar of @rank that starts nearest to @from: before it, after it, or with 0 on either side. */
static guint32
find_neighbour (LksTimelineCanvas *self, guint32 rank, const LksBar *from, int direction)
{
  guint32 best = LKS_NONE;
  double least = INFINITY;

  LKS_FOR_EACH_SIDE (side)
    LKS_FOR_EACH (LksBar, bar, lks_timeline_get_lane (self->report->timeline, rank, side)->bars)
      {
        double distance = (double) bar->start - (double) from->start;
        int order = distance != 0 ? LKS_COMPARE (distance, 0) : LKS_COMPARE (bar->pair, from->pair);

        if (lks_latest_side (lks_comm_diff_get_pair (self->report->diff, bar->pair)->sides) ==
                side &&
            (direction == 0 || order == direction) && fabs (distance) < least)
          {
            least = fabs (distance);
            best = bar->pair;
          }
      }
  return best;
}

static void
move_selection (LksCanvas *canvas, int dx, int dy)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (canvas);
  LksTimelineView *view = get_view (canvas);
  const LksBar *from;
  guint row = 0;
  guint32 pair;

  if (view == NULL || view->rows->len == 0)
    return;
  if (dx == 0 && dy == 0)
    {
      view->measured = LKS_SPAN_UNKNOWN;
      if (view->spot.kind == LKS_SPOT_NONE)
        lks_selection_set_pair (self->selection, LKS_NONE);
      deselect_spot (self);
      return;
    }
  if (view->spot.kind != LKS_SPOT_NONE)
    {
      go_to_spot (self, lks_timeline_view_step_spot (view, view->spot, dx, dy));
      return;
    }

  from = view->selected != LKS_NONE ? find_latest_bar (self, view->selected) : NULL;
  while (from != NULL && row + 1 < view->rows->len &&
         *LKS_AT (view->rows, guint32, row) !=
             lks_comm_diff_get_pair (self->report->diff, view->selected)->rank)
    row++;

  if (from != NULL)
    pair = find_neighbour (
        self, *LKS_AT (view->rows, guint32, lks_step_around (row, dy, view->rows->len)), from, dx);
  else
    pair = find_neighbour (self, *LKS_AT (view->rows, guint32, 0),
                           &(LksBar){ .start = (gint64) view->start }, 0);

  if (pair != LKS_NONE)
    lks_timeline_canvas_reveal (self, pair);
  else if (from == NULL && view->tracks_height > 0)
    go_to_spot (self, lks_tracks_find_nearest (lks_timeline_view_get_tracks (view), 0, 0,
                                               (gint64) view->start));
}

/* Where the selection lies on the ruler, or unknown. */
static LksSpan
place_selection (LksTimelineCanvas *self)
{
  const LksTimelineView *view = lks_timeline_canvas_get_view (self);
  const LksBar *bar =
      view != NULL && view->selected != LKS_NONE ? find_latest_bar (self, view->selected) : NULL;
  double top, height;

  if (view != NULL && view->spot.kind != LKS_SPOT_NONE)
    return lks_timeline_view_place_spot (view, view->spot, &top, &height);
  return bar != NULL ? (LksSpan){ bar->start, bar->end } : LKS_SPAN_UNKNOWN;
}

static double
get_selected_x (LksCanvas *canvas)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (canvas);
  LksSpan place = place_selection (self);
  double x =
      place.start != LKS_UNKNOWN ? lks_timeline_view_to_x (&self->view, (double) place.start) : -1;

  return x >= LKS_TIMELINE_GUTTER && x < self->view.width ? x : -1;
}

static gboolean
on_menu_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (widget);
  double x = MAX (get_selected_x (LKS_CANVAS (self)), LKS_TIMELINE_GUTTER);

  if (place_selection (self).start == LKS_UNKNOWN)
    return FALSE;

  show_menu (self, x, LKS_TIMELINE_HEADER_HEIGHT);
  return TRUE;
}

/* Starts at the selected collective, or else at the left edge; in the candidate, if it has a lane.
 */
static gboolean
on_kernel_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (widget);
  LksSpan place = place_selection (self);
  const LksTracks *tracks;

  if (self->report == NULL || self->view.tracks_height == 0)
    return FALSE;

  tracks = lks_timeline_view_get_tracks (&self->view);
  go_to_spot (self,
              lks_tracks_find_nearest (
                  tracks,
                  tracks->lanes->len > 1 && lks_tracks_get_lane (tracks, 0)->side == LKS_BASELINE &&
                      lks_tracks_get_lane (tracks, 1)->side == LKS_CANDIDATE,
                  0, place.start != LKS_UNKNOWN ? place.start : (gint64) self->view.start));
  return TRUE;
}

static gboolean
on_gap_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (widget);
  LksSpot spot = self->view.spot;

  if (spot.kind != LKS_SPOT_BAR || spot.row > 0)
    return FALSE;

  spot.kind = LKS_SPOT_GAP;
  go_to_spot (self, spot);
  return TRUE;
}

/* Measures the selection, or stretches what is measured to take it in. */
static gboolean
on_measure_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (widget);
  LksSpan place = place_selection (self);
  LksSpan old = self->view.measured;
  g_autofree char *length = NULL;

  if (place.start == LKS_UNKNOWN)
    return FALSE;

  if (old.start == LKS_UNKNOWN)
    old = place;
  self->view.measured = (LksSpan){ MIN (MIN (old.start, old.end), place.start),
                                   MAX (MAX (old.start, old.end), place.end) };
  length = lks_format_quantity ((double) lks_span_get_length (self->view.measured), LKS_UNIT_TIME);
  lks_canvas_announce (LKS_CANVAS (self), length);
  g_signal_emit (self, selected_signal, 0);
  gtk_widget_queue_draw (widget);
  return TRUE;
}

static gboolean
hover (LksCanvas *canvas, double x, double y)
{
  LksTimelineView *view = get_view (canvas);
  guint32 before;
  LksSpot spot_before;
  LksSide side;

  if (view == NULL)
    return FALSE;

  before = view->hovered;
  spot_before = view->hovered_spot;
  view->hovered_spot = lks_timeline_view_pick_spot (view, x, y);
  view->hovered = lks_timeline_view_pick (view, x, y, &side);
  gtk_widget_set_cursor_from_name (
      GTK_WIDGET (canvas),
      y >= LKS_TIMELINE_OVERVIEW_HEIGHT && y < LKS_TIMELINE_HEADER_HEIGHT ? "col-resize" : NULL);
  return view->hovered != before ||
         memcmp (&spot_before, &view->hovered_spot, sizeof spot_before) != 0;
}

static char *
describe (LksCanvas *canvas, double x, double y)
{
  const LksTimelineView *view = get_view (canvas);
  LksSpot spot;
  guint32 pair, rank;
  LksSide side;

  if (view == NULL)
    return NULL;
  if (y >= LKS_TIMELINE_OVERVIEW_HEIGHT && y < LKS_TIMELINE_HEADER_HEIGHT)
    return g_strdup (_ ("Drag along the ruler to measure"));

  pair = lks_timeline_view_pick (view, x, y, &side);
  spot = lks_timeline_view_pick_spot (view, x, y);
  if (spot.kind != LKS_SPOT_NONE)
    return lks_phrase_spot (lks_timeline_view_get_tracks (view), spot);
  rank = lks_timeline_view_get_rank_at (view, y);
  if (pair != LKS_NONE)
    return lks_phrase_collective (view->report->diff, pair);
  return rank != LKS_NONE && x < LKS_TIMELINE_GUTTER ? lks_phrase_rank (view->report, rank) : NULL;
}

static void
list_rows (LksTimelineCanvas *self)
{
  g_clear_pointer (&self->view.rows, g_array_unref);
  if (self->report != NULL)
    self->view.rows = lks_timeline_list_rows (self->report, self->sorts_by_change);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
list_typical_steps (const LksTimeDiff *time, guint32 steps[LKS_N_SIDES])
{
  LKS_FOR_EACH_SIDE (side)
    steps[side] = time->steps[side] != NULL ? lks_steps_find_typical (time->steps[side]) : LKS_NONE;
}

/* Shows one of @steps with its partner, and the open rank with the one above it. */
static void
show_step (LksTimelineCanvas *self, const guint32 steps[LKS_N_SIDES])
{
  LksTimelineView *view = get_view (LKS_CANVAS (self));
  LksSide side = lks_latest_side (steps);

  lks_timeline_view_show_span (
      view, lks_tracks_place_step (lks_timeline_view_get_tracks (view), side, steps[side]));
  view->scroll = MAX ((double) view->open_row - 1, 0) * lks_timeline_view_get_row_height (view);
  self->is_untouched = FALSE;
}

static void
show_waiting_finding (LksTimelineCanvas *self)
{
  g_autofree LksFinding *finding = g_steal_pointer (&self->finding);
  const LksTracks *tracks = lks_timeline_view_get_tracks (&self->view);
  guint32 family = tracks != NULL ? lks_tracks_find_call (tracks, finding->function != LKS_NONE
                                                                      ? finding->function
                                                                      : finding->call)
                                  : LKS_NONE;
  guint32 steps[LKS_N_SIDES] = { finding->steps[LKS_BASELINE], finding->steps[LKS_CANDIDATE] };

  self->view.measured = LKS_SPAN_UNKNOWN;
  lks_selection_set_pair (self->selection, LKS_NONE);
  if (family == LKS_NONE && finding->pair != LKS_NONE)
    {
      lks_timeline_canvas_reveal (self, finding->pair);
      return;
    }
  if (tracks == NULL)
    return;

  if (steps[lks_latest_side (steps)] == LKS_NONE)
    list_typical_steps (tracks->time, steps);
  show_step (self, steps);
  select_spot (self,
               family != LKS_NONE ? lks_tracks_find_example (tracks, family, steps) : LKS_NO_SPOT);
  if (self->view.spot.kind != LKS_SPOT_NONE)
    {
      double start = self->view.start, span = self->view.span;
      LksSpan place = place_selection (self);

      /* Only the lanes scroll, if the call lies in the step: the step is what explains it. */
      lks_timeline_view_reveal_spot (&self->view, self->view.spot);
      if ((double) place.end > start && (double) place.start < start + span)
        {
          self->view.start = start;
          self->view.span = span;
        }
    }
}

/* Opens the finding's rank, at its call in a typical step. It must be one of the present report. */
void
lks_timeline_canvas_show_finding (LksTimelineCanvas *self, const LksFinding *finding)
{
  const LksTracks *tracks = lks_timeline_view_get_tracks (&self->view);
  int rank = lks_finding_get_rank (finding);

  /* Opening the rank replaces the findings. Only the indexes of this copy stay valid. */
  g_free (self->finding);
  self->finding = g_memdup2 (finding, sizeof *finding);
  if (rank >= 0 || tracks == NULL)
    open_rank (self, rank >= 0 ? rank : LKS_OPEN_ANY_RANK);
  if (lks_query_equal (self->report->query, lks_selection_get_query (self->selection)))
    show_waiting_finding (self);
}

void
lks_timeline_canvas_show_work (LksTimelineCanvas *self, LksWork work)
{
  const LksTimelineView *view = lks_timeline_canvas_get_view (self);
  const LksTracks *tracks = view != NULL ? lks_timeline_view_get_tracks (view) : NULL;
  guint32 steps[LKS_N_SIDES];

  if (tracks == NULL)
    return;
  list_typical_steps (tracks->time, steps);
  go_to_spot (self, lks_tracks_find_work (tracks, work, steps));
}

/* Selects an example of the next family of events that changed or, while searching, that matches.
 */
gboolean
lks_timeline_canvas_step (LksTimelineCanvas *self, int direction)
{
  const LksTimelineView *view = lks_timeline_canvas_get_view (self);
  const LksTracks *tracks = view != NULL ? lks_timeline_view_get_tracks (view) : NULL;
  g_autoptr (GArray) families = lks_array_new (sizeof (guint32));
  guint32 steps[LKS_N_SIDES], position = LKS_NONE;

  if (tracks == NULL)
    return FALSE;
  if (view->search == NULL)
    g_array_append_vals (families, tracks->changes->data, tracks->changes->len);
  for (guint32 i = 0; view->search != NULL && i < tracks->families->len; i++)
    if (lks_text_matches (lks_tracks_get_family (tracks, i)->type->name, view->search))
      g_array_append_val (families, i);
  for (guint i = 0; view->spot.kind == LKS_SPOT_BAR && i < families->len; i++)
    if (*LKS_AT (families, guint32, i) == lks_tracks_get_bar (tracks, view->spot)->family)
      position = i;

  list_typical_steps (tracks->time, steps);
  for (guint i = 0; i < families->len; i++)
    {
      LksSpot spot = lks_tracks_find_example (
          tracks,
          *LKS_AT (families, guint32,
                   position = lks_step_around (position, direction, families->len)),
          steps);

      if (spot.kind != LKS_SPOT_NONE)
        {
          lks_selection_set_pair (self->selection, LKS_NONE);
          go_to_spot (self, spot);
          return TRUE;
        }
    }
  return FALSE;
}

/* What stays in its place on the screen when the ruler changes: the selection, or else a step. */
static double
find_pivot (LksTimelineCanvas *self, gboolean is_selection, guint mark)
{
  GArray *marks = self->report->timeline->marks;

  if (is_selection && place_selection (self).start != LKS_UNKNOWN)
    return (double) place_selection (self).start;
  return mark < marks->len ? (double) LKS_AT (marks, LksStepMark, mark)->start : 0;
}

/* Another view of the same numbers keeps the zoom, the place and the selection. */
static void
follow_view (LksTimelineCanvas *self, LksQueryReport *report)
{
  LksTimelineView *view = &self->view;
  const LksTimeline *old = self->report->timeline;
  const LksTracks *before = lks_timeline_view_get_tracks (view), *after;
  gboolean was_whole = view->span >= (double) old->length, is_selection;
  guint mark = 0;
  double offset;

  view->report = report;
  after = lks_timeline_view_get_tracks (view);
  view->report = self->report;
  if (before == NULL || after == NULL || before->rank != after->rank)
    view->spot = view->partner = LKS_NO_SPOT;
  if (old->length != report->timeline->length)
    view->measured = LKS_SPAN_UNKNOWN;

  while (mark + 1 < old->marks->len &&
         (double) LKS_AT (old->marks, LksStepMark, mark + 1)->start <= view->start + view->span / 2)
    mark++;
  is_selection = get_selected_x (LKS_CANVAS (self)) >= 0;
  offset = view->start - find_pivot (self, is_selection, mark);
  view->report = self->report = report;
  offset += find_pivot (self, is_selection, mark);
  view->start = offset;
  if (was_whole)
    lks_timeline_view_fit (view);
}

/* @report may be NULL. @selection is always the same one. */
void
lks_timeline_canvas_set_report (LksTimelineCanvas *self,
                                LksQueryReport *report,
                                LksSelection *selection)
{
  g_autoptr (LksQueryReport) old = NULL;
  guint32 steps[LKS_N_SIDES];

  if (g_set_object (&self->selection, selection))
    g_signal_connect_object (selection, "notify::pair", G_CALLBACK (deselect_spot), self,
                             G_CONNECT_SWAPPED);
  if (self->report == report)
    return;

  old = self->report;
  self->view.hovered = LKS_NONE;
  self->view.hovered_spot = LKS_NO_SPOT;
  if (report != NULL && old != NULL && report->diff == old->diff)
    follow_view (self, lks_query_report_ref (report));
  else
    {
      self->view.report = self->report = report != NULL ? lks_query_report_ref (report) : NULL;
      self->view.spot = self->view.partner = LKS_NO_SPOT;
      self->view.measured = LKS_SPAN_UNKNOWN;
      g_clear_pointer (&self->finding, g_free);
      self->is_untouched = TRUE;
      list_rows (self);
      if (report == NULL)
        return;
      lks_timeline_view_fit (&self->view);
    }

  if (self->finding != NULL)
    show_waiting_finding (self);
  else if (self->is_untouched && self->view.opens_rank && report->timeline->tracks != NULL)
    {
      list_typical_steps (report->time, steps);
      show_step (self, steps);
    }
  announce_selection (self);
}

/* Borrows @search. */
void
lks_timeline_canvas_set_search (LksTimelineCanvas *self, const char *search)
{
  self->view.search = search;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Selects the pair and brings it into view. */
void
lks_timeline_canvas_reveal (LksTimelineCanvas *self, guint32 pair)
{
  lks_selection_set_pair (self->selection, pair);
  deselect_spot (self);
  lks_timeline_view_reveal (get_view (LKS_CANVAS (self)), pair);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean *
get_option (GObject *object, guint id)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (object);
  gboolean *options[N_PROPS] = { NULL,
                                 &self->view.colors_by_kind,
                                 &self->view.dims_unchanged,
                                 &self->view.is_compact,
                                 &self->sorts_by_change,
                                 &self->view.opens_rank };

  return options[id];
}

static void
lks_timeline_canvas_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, *get_option (object, id));
}

static void
lks_timeline_canvas_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  *get_option (object, id) = g_value_get_boolean (value);
  list_rows (LKS_TIMELINE_CANVAS (object));
}

static void
lks_timeline_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  gtk_popover_present (GTK_POPOVER (LKS_TIMELINE_CANVAS (widget)->menu));
}

static void
lks_timeline_canvas_dispose (GObject *object)
{
  LksTimelineCanvas *self = LKS_TIMELINE_CANVAS (object);

  g_clear_pointer (&self->menu, gtk_widget_unparent);
  g_clear_pointer (&self->finding, g_free);
  g_clear_pointer (&self->view.rows, g_array_unref);
  g_clear_pointer (&self->report, lks_query_report_unref);
  g_clear_object (&self->selection);

  G_OBJECT_CLASS (lks_timeline_canvas_parent_class)->dispose (object);
}

static void
lks_timeline_canvas_class_init (LksTimelineCanvasClass *klass)
{
  static const char *const options[N_PROPS] = { NULL,      "colors-by-kind",  "dims-unchanged",
                                                "compact", "sorts-by-change", "opens-rank" };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  LksCanvasClass *canvas_class = LKS_CANVAS_CLASS (klass);

  object_class->dispose = lks_timeline_canvas_dispose;
  object_class->get_property = lks_timeline_canvas_get_property;
  object_class->set_property = lks_timeline_canvas_set_property;
  GTK_WIDGET_CLASS (klass)->size_allocate = lks_timeline_canvas_size_allocate;

  canvas_class->paint = paint;
  canvas_class->zoom = zoom;
  canvas_class->pan = pan;
  canvas_class->fit = fit;
  canvas_class->click = click;
  canvas_class->drag = drag;
  canvas_class->move_selection = move_selection;
  canvas_class->get_selected_x = get_selected_x;
  canvas_class->hover = hover;
  canvas_class->describe = describe;

  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_Menu, 0, on_menu_key, NULL);
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_F10, GDK_SHIFT_MASK, on_menu_key,
                                NULL);
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_k, 0, on_kernel_key, NULL);
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_m, 0, on_measure_key, NULL);
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_g, 0, on_gap_key, NULL);

  /* The selected event, gap or range is another. */
  selected_signal = g_signal_new ("selected", LKS_TYPE_TIMELINE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);

  for (guint id = 1; id < N_PROPS; id++)
    g_object_class_install_property (
        object_class, id,
        g_param_spec_boolean (options[id], NULL, NULL, FALSE,
                              G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

static void
lks_timeline_canvas_init (LksTimelineCanvas *self)
{
  self->menu = gtk_popover_menu_new_from_model (NULL);
  gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
}
