/* Which report the timeline shows, and which of its ranks are open. Only a timeline that is in view
 * opens any.
 *
 * SPDX-License-Identifier: MIT
 */

#include "document/lks-open-ranks.h"
#include "ui/timeline/lks-timeline-private.h"

static int
get_number (LksTimelineCanvas *self, guint32 rank)
{
  return LKS_AT (self->report->diff->ranks, LksRankPair, rank)->number;
}

/* Its place among the wanted ranks, or LKS_NONE. */
static guint
find_wanted (LksTimelineCanvas *self, guint32 rank)
{
  for (guint i = 0; i < self->wanted->len; i++)
    if (*LKS_AT (self->wanted, int, i) == get_number (self, rank))
      return i;
  return LKS_NONE;
}

/* It opens with the next call of lks_timeline_canvas_open_ranks(). */
void
lks_timeline_canvas_want_rank (LksTimelineCanvas *self, guint32 rank)
{
  if (rank != LKS_NONE && find_wanted (self, rank) == LKS_NONE)
    *(int *) lks_array_grow (self->wanted) = get_number (self, rank);
}

/* Returns the pairs of ranks that are wanted and can be shown. */
static GArray *
list_wanted (LksTimelineCanvas *self)
{
  GArray *ranks = lks_array_new (sizeof (guint32));

  LKS_FOR_EACH (guint32, rank, self->view.rows)
    if (lks_timeline_holds_work (self->latest->timeline) && find_wanted (self, *rank) != LKS_NONE &&
        lks_timeline_can_open (self->report->diff, *rank))
      g_array_append_val (ranks, *rank);
  return ranks;
}

void
lks_timeline_canvas_list_rows (LksTimelineCanvas *self)
{
  g_clear_pointer (&self->view.rows, g_array_unref);
  if (self->report != NULL)
    self->view.rows = lks_timeline_list_rows (self->report, self->sorts_by_change);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Takes @tracks, which are of the latest report. */
static void
show_tracks (LksTimelineCanvas *self, GPtrArray *tracks)
{
  LksTimelineView *view = &self->view;
  LksQueryReport *old = self->report;

  view->report = self->report = lks_query_report_ref (self->latest);
  g_clear_pointer (&old, lks_query_report_unref);
  g_ptr_array_unref (self->tracks);
  self->tracks = tracks;
  g_array_set_size (view->open, 0);
  LKS_FOR_EACH_POINTER (LksTracks, each, tracks)
    ((LksOpenRank *) lks_array_grow (view->open))->tracks = each;

  view->hovered = LKS_NONE;
  view->hovered_spot = LKS_NO_SPOT;
  if (lks_timeline_view_find_open (view, view->spot.rank) == NULL)
    view->spot = view->partner = LKS_NO_SPOT;
}

/* What stays in its place on the screen when the ruler changes: the selection, or else a step. */
static double
find_pivot (LksTimelineCanvas *self, gboolean is_selection, guint mark)
{
  GArray *marks = self->report->timeline->marks;
  LksSpan place = lks_timeline_canvas_place_selection (self);

  if (is_selection && place.start != LKS_UNKNOWN)
    return (double) place.start;
  return mark < marks->len ? (double) LKS_AT (marks, LksStepMark, mark)->start : 0;
}

/* Another view of the same numbers keeps the zoom, the place and the selection. */
static void
follow_view (LksTimelineCanvas *self, GPtrArray *tracks)
{
  LksTimelineView *view = &self->view;
  const LksTimeline *old = self->report->timeline;
  gboolean was_whole = view->span >= (double) old->length;
  gboolean is_selection = lks_timeline_canvas_get_selected_x (LKS_CANVAS (self)) >= 0;
  guint mark = 0;
  double offset;

  if (old->length != self->latest->timeline->length ||
      self->report->query->alignment != self->latest->query->alignment)
    {
      view->measured = LKS_SPAN_UNKNOWN;
      view->moment = NULL;
    }
  while (mark + 1 < old->marks->len &&
         (double) LKS_AT (old->marks, LksStepMark, mark + 1)->start <= view->start + view->span / 2)
    mark++;
  offset = view->start - find_pivot (self, is_selection, mark);
  show_tracks (self, tracks);
  offset += find_pivot (self, is_selection, mark);
  view->start = offset;
  if (was_whole)
    lks_timeline_view_fit (view);
}

static void
stop_opening (LksTimelineCanvas *self)
{
  g_cancellable_cancel (self->opening);
  g_clear_object (&self->opening);
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
}

static void
finish_opening (LksTimelineCanvas *self, GPtrArray *tracks)
{
  stop_opening (self);
  if (self->report != self->latest)
    follow_view (self, tracks);
  else
    show_tracks (self, tracks);
  lks_timeline_canvas_announce (self);
  lks_timeline_canvas_pursue_goal (self);
}

static void
on_opened (GObject *source, GAsyncResult *result, gpointer data)
{
  GPtrArray *tracks = lks_open_ranks_finish (result);

  /* If it was cancelled, the widget may be gone. */
  if (tracks != NULL)
    finish_opening (data, tracks);
}

static gboolean
are_open (LksTimelineCanvas *self, GArray *ranks)
{
  LKS_FOR_EACH (guint32, rank, ranks)
    if (lks_timeline_view_find_open (&self->view, *rank) == NULL)
      return FALSE;
  return self->report == self->latest && ranks->len == self->tracks->len;
}

/* Brings the view up to date with the latest report and the wanted ranks, and goes to its goal. */
void
lks_timeline_canvas_open_ranks (LksTimelineCanvas *self)
{
  g_autoptr (GArray) ranks = NULL;

  stop_opening (self);
  if (self->latest == NULL)
    return;
  ranks = list_wanted (self);
  if (self->may_choose && lks_timeline_holds_work (self->latest->timeline))
    {
      self->may_choose = FALSE;
      if (ranks->len == 0)
        lks_timeline_canvas_want_rank (self, lks_timeline_choose_rank (self->latest->timeline));
      g_array_unref (ranks);
      ranks = list_wanted (self);
    }

  if (are_open (self, ranks))
    lks_timeline_canvas_pursue_goal (self);
  else if (ranks->len == 0)
    finish_opening (self, g_ptr_array_new ());
  else if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    {
      self->opening = g_cancellable_new ();
      gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "progress");
      lks_open_ranks_async (self->latest, ranks, self->tracks, self->opening, on_opened, self);
    }
}

/* Opens one pair of ranks into its streams and threads, or closes it again. */
void
lks_timeline_canvas_toggle_rank (LksTimelineCanvas *self, guint32 rank)
{
  if (rank >= self->report->diff->ranks->len || !lks_timeline_can_open (self->report->diff, rank))
    return;

  if (find_wanted (self, rank) != LKS_NONE)
    g_array_remove_index (self->wanted, find_wanted (self, rank));
  else
    lks_timeline_canvas_want_rank (self, rank);
  self->may_choose = FALSE;
  lks_timeline_canvas_open_ranks (self);
}

/* For other runs, whose ranks of the same numbers may mean nothing to the viewer. */
void
lks_timeline_canvas_forget_ranks (LksTimelineCanvas *self)
{
  g_array_set_size (self->wanted, 0);
}

void
lks_timeline_canvas_drop_report (LksTimelineCanvas *self)
{
  stop_opening (self);
  lks_timeline_canvas_set_goal (self, LKS_GOAL_NONE);
  g_array_set_size (self->view.open, 0);
  g_ptr_array_unref (self->tracks);
  self->tracks = g_ptr_array_new ();
  g_clear_pointer (&self->report, lks_query_report_unref);
  g_clear_pointer (&self->latest, lks_query_report_unref);
  self->view.report = NULL;
  self->view.hovered = LKS_NONE;
  self->view.spot = self->view.partner = self->view.hovered_spot = LKS_NO_SPOT;
  self->view.measured = LKS_SPAN_UNKNOWN;
  self->view.moment = NULL;
  lks_timeline_canvas_list_rows (self);
}

/* @report may be NULL. */
void
lks_timeline_canvas_set_report (LksTimelineCanvas *self, LksQueryReport *report)
{
  if (self->latest == report)
    return;
  if (report == NULL || self->report == NULL || report->diff != self->report->diff)
    lks_timeline_canvas_drop_report (self);
  if (report == NULL)
    return;

  g_clear_pointer (&self->latest, lks_query_report_unref);
  self->latest = lks_query_report_ref (report);
  if (self->report == NULL)
    {
      show_tracks (self, g_ptr_array_new ());
      lks_timeline_canvas_list_rows (self);
      lks_timeline_view_fit (&self->view);
      self->may_choose = self->opens_rank;
      if (self->opens_rank)
        lks_timeline_canvas_set_goal (self, LKS_GOAL_STEP);
      lks_timeline_canvas_announce (self);
    }
  lks_timeline_canvas_open_ranks (self);
}
