/* The Timeline page on the made-up example: its ranks, and its ties to the other pages.
 *
 * SPDX-License-Identifier: MIT
 */

#include "ui/lks-page.h"
#include "ui/lks-ui-test.h"
#include "ui/timeline/lks-timeline-canvas.h"

#define LATE_RANK 5

static LksWindow *
open_example (const char *page)
{
  return lks_ui_test_open_pair (TEST_PROGRAMS "/example/example-before",
                                TEST_PROGRAMS "/example/example-after", page);
}

static const char *
get_details (LksWindow *window)
{
  return lks_details_get_text (lks_ui_test_find (window, "LksDetails"));
}

static const LksTimelineView *
get_view (LksWindow *window)
{
  return lks_timeline_canvas_get_view (lks_ui_test_find (window, "timeline"));
}

static const LksEvent *
get_selected (const LksTimelineView *view)
{
  return lks_tracks_get_event (lks_timeline_view_get_tracks (view, view->spot), view->spot);
}

static void
show_in (LksWindow *window, const char *page)
{
  g_assert_true (gtk_widget_activate_action (lks_ui_test_find (window, "LksDetails"),
                                             "page.show-in", "s", page));
}

static void
test_several_ranks (void)
{
  LksWindow *window = open_example ("timeline");
  LksTimelineCanvas *canvas = lks_ui_test_find (window, "timeline");
  const LksTimelineView *view = get_view (window);
  LksPage *page = lks_ui_test_find (window, "LksCommPage");
  g_autoptr (GBytes) svg = NULL;
  const LksQueryReport *report;
  GArray *lanes;
  double start, span, top, height;
  LksSpot spot;

  lks_test_await (view->open->len == 1 && view->span < (double) view->report->timeline->length);
  g_assert_true (lks_timeline_canvas_step (canvas, 1));
  lanes = lks_timeline_view_find_open (view, LATE_RANK)->tracks->lanes;
  report = view->report;
  spot = view->spot;
  start = view->start;
  span = view->span;

  lks_timeline_canvas_toggle_rank (canvas, 0);
  lks_test_await (view->open->len == 2);
  g_assert_true (get_view (window)->report == report);
  g_assert_true (lks_timeline_view_find_open (view, LATE_RANK)->tracks->lanes == lanes);
  g_assert_cmpmem (&view->spot, sizeof spot, &spot, sizeof spot);
  g_assert_cmpfloat (view->start, ==, start);
  g_assert_cmpfloat (view->span, ==, span);

  svg = LKS_PAGE_GET_CLASS (page)->export(page, "svg", NULL);
  g_assert_nonnull (
      g_strstr_len (g_bytes_get_data (svg, NULL), (gssize) g_bytes_get_size (svg), "<image"));

  /* Each open rank lies between its own row and the next, and the keys cross from one to another.
   */
  for (guint i = 0; i < view->open->len; i++)
    {
      const LksOpenRank *open = lks_timeline_view_get_open (view, i);

      lks_timeline_view_place_spot (view, (LksSpot){ LKS_SPOT_BAR, open->tracks->rank, 0, 0, 0 },
                                    &top, &height);
      g_assert_cmpfloat (top, >, lks_timeline_view_get_row_top (view, open->row));
      g_assert_cmpfloat (top, <, lks_timeline_view_get_row_top (view, open->row + 1));
    }
  g_assert_cmpuint (
      lks_timeline_view_step_spot (view, (LksSpot){ LKS_SPOT_BAR, LATE_RANK, 0, 0, 0 }, 0, -1).rank,
      ==, 0);

  lks_timeline_canvas_toggle_rank (canvas, LATE_RANK);
  lks_test_await (view->open->len == 1);
  g_assert_cmpint (view->spot.kind, ==, LKS_SPOT_NONE);
  g_assert_cmpfloat (view->span, ==, span);
  lks_ui_test_close_window (window);
}

static void
test_selection_holds (void)
{
  LksWindow *window = open_example ("kernels");
  LksSelection *selection = lks_comparison_get_selection (lks_window_get_comparison (window));
  const LksTimelineView *view;
  const char *kernel, *title;

  lks_test_await (strstr (get_details (window), "Select a row") == NULL);
  title = lks_test_keep (g_strndup (get_details (window), strcspn (get_details (window), "\n")));
  show_in (window, "timeline");
  kernel = lks_test_keep (g_strdup (lks_selection_get_work (selection).name));
  view = get_view (window);
  lks_test_await (view->spot.kind == LKS_SPOT_BAR);
  g_assert_cmpstr (get_selected (view)->type->name, ==, kernel);

  show_in (window, "calls");
  lks_test_await (lks_ui_test_find (window, "LksFlameCanvas") != NULL &&
                  g_str_has_prefix (get_details (window), title));

  /* No button is needed: a page follows as it comes into view. */
  lks_window_show_page (window, "timeline");
  lks_timeline_canvas_set_search (lks_ui_test_find (window, "timeline"), "FusedAdamW");
  g_assert_true (lks_timeline_canvas_step (lks_ui_test_find (window, "timeline"), 1));
  g_assert_cmpstr (get_selected (view)->type->name, !=, kernel);
  title = lks_test_keep (g_strndup (get_details (window), strcspn (get_details (window), "\n")));
  lks_window_show_page (window, "kernels");
  lks_test_await (g_str_has_prefix (get_details (window), title));
  lks_ui_test_close_window (window);
}

static void
test_moment_of_memory (void)
{
  LksWindow *window = open_example ("memory");
  LksSelection *selection = lks_comparison_get_selection (lks_window_get_comparison (window));
  GtkWidget *curve = lks_ui_test_find (window, "LksMemoryCanvas");
  const LksTimelineView *view;
  const LksTracks *tracks;
  LksMoment moment;

  lks_ui_test_await_frame (curve);
  lks_ui_test_point_at (curve, gtk_widget_get_width (curve) / 2.0, 60, "click 1");
  lks_test_await (lks_selection_get_moment (selection) != NULL);
  moment = *lks_selection_get_moment (selection);
  g_signal_emit_by_name (lks_ui_test_find (window, "to_timeline"), "clicked");

  view = get_view (window);
  lks_test_await (view->moment != NULL);
  tracks = lks_timeline_view_find_open (view, (guint32) moment.rank)->tracks;
  g_assert_cmpint (lks_tracks_to_clock (tracks, moment.side, *view->moment), ==, moment.time);
  g_assert_cmpfloat ((double) *view->moment, >=, view->start);
  g_assert_cmpfloat ((double) *view->moment, <=, view->start + view->span);
  lks_ui_test_close_window (window);
}

int
main (int argc, char **argv)
{
  lks_ui_test_init (&argc, &argv);
  g_test_add_func ("/timeline-page/several-ranks", test_several_ranks);
  g_test_add_func ("/timeline-page/selection-holds", test_selection_holds);
  g_test_add_func ("/timeline-page/moment-of-memory", test_moment_of_memory);
  return g_test_run ();
}
