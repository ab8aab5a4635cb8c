/* SPDX-License-Identifier: MIT */

#include "render/lks-flame-view.h"
#include "ui/graphs/lks-graph-canvas.h"
#include "ui/lks-ui-test.h"
#include "ui/tables/lks-table-view.h"
#include "ui/timeline/lks-timeline-canvas.h"
#include "ui/widgets/lks-details.h"
#include "ui/widgets/lks-row-feed.h"

static const char *
get_details (LksWindow *window)
{
  return lks_details_get_text (lks_ui_test_find (window, "LksDetails"));
}

static void
activate (gpointer widget, const char *action)
{
  g_assert_true (gtk_widget_activate_action (widget, action, NULL));
}

static void
point_at (gpointer canvas, double x, double y, const char *then)
{
  lks_ui_test_await_frame (canvas);
  lks_ui_test_point_at (canvas, x, y, then);
}

static gboolean
is_built (LksWindow *window, const char *page)
{
  GtkStack *stack = GTK_STACK (adw_bin_get_child (lks_ui_test_find (window, "pages")));

  return gtk_stack_get_child_by_name (stack, page) != NULL;
}

static void
test_pages_wait_for_data (void)
{
  LksWindow *window = lks_ui_test_open_pair (lks_test_write ("a.log", "one\n"),
                                             lks_test_write ("b.log", "two\n"), "kernels");

  for (int i = 0; i < LKS_N_PAGES; i++)
    g_assert_cmpint (is_built (window, lks_page_kinds[i].name), ==,
                     strcmp (lks_page_kinds[i].name, "divergence") == 0);

  lks_comparison_open (lks_window_get_comparison (window), LKS_CANDIDATE,
                       TEST_ASCEND_PAIR "/example-after");
  lks_ui_test_settle (window);
  g_assert_nonnull (lks_ui_test_find (window, "LksKernelPage"));
  g_assert_true (is_built (window, "config"));
  g_assert_false (is_built (window, "memory"));
  lks_ui_test_close_window (window);
}

static void
test_failed_side_is_named (void)
{
  LksWindow *window = lks_ui_test_open_window ();

  lks_comparison_open (lks_window_get_comparison (window), LKS_BASELINE,
                       lks_test_path ("<b>nowhere"));
  lks_comparison_wait (lks_window_get_comparison (window));
  lks_assert_contains (gtk_label_get_text (lks_ui_test_find (window, "message")),
                       "<b>nowhere”: No such file");

  lks_comparison_open (lks_window_get_comparison (window), LKS_CANDIDATE,
                       lks_test_write ("run/g.dot", "digraph { a } junk"));
  lks_test_await (lks_ui_test_find (window, "LksGraphPage") != NULL &&
                  lks_ui_test_find (window, "banner_text") != NULL);
  lks_assert_contains (gtk_label_get_text (lks_ui_test_find (window, "banner_text")), "nowhere");
  g_assert_cmpstr (gtk_label_get_text (lks_ui_test_find (window, "count")), ==, "1");
  lks_ui_test_close_window (window);
}

static void
test_timeline (void)
{
  LksWindow *window = lks_ui_test_open_for_page ("communication");
  LksTimelineCanvas *canvas = lks_ui_test_find (window, "timeline");
  const LksTimelineView *view = lks_timeline_canvas_get_view (canvas);
  double span = view->span, x = LKS_TIMELINE_GUTTER + 30, top, height, time;

  lks_assert_contains (get_details (window), "the others wait for rank 5");

  lks_timeline_view_place_lane (view, 1, LKS_CANDIDATE, &top, &height);
  point_at (canvas, x, top + height / 2, "click 1");
  lks_test_await (strstr (get_details (window), "Rank 1, step 10, group dp 0-7") != NULL);
  g_assert_cmpuint (view->hovered, !=, LKS_NONE);

  /* The time under the pointer stays there. */
  time = lks_timeline_view_to_time (view, x);
  point_at (canvas, x, top, "keydown ctrl click 4 click 4 keyup ctrl");
  lks_test_await (view->span < span);
  g_assert_cmpfloat_with_epsilon (lks_timeline_view_to_x (view, time), x, 1);

  time = view->start;
  x = gtk_widget_get_width (GTK_WIDGET (canvas)) / 2.0;
  point_at (canvas, x, top, "mousedown 1");
  point_at (canvas, x - 50, top, "mousemove_relative -- -50 0");
  point_at (canvas, x - 100, top, "mouseup 1");
  lks_test_await (view->start > time);

  activate (canvas, "page.align-on-selected");
  lks_comparison_wait (lks_window_get_comparison (window));
  g_assert_cmpint (view->report->timeline->anchor, >, 0);
  lks_ui_test_close_window (window);
}

static void
test_open_rank (void)
{
  LksWindow *window = lks_ui_test_open_for_page ("timeline");
  LksComparison *comparison = lks_window_get_comparison (window);
  LksSelection *selection = lks_comparison_get_selection (comparison);
  LksTimelineCanvas *canvas = lks_ui_test_find (window, "timeline");
  const LksTimelineView *view = lks_timeline_canvas_get_view (canvas);
  g_autoptr (LksQuery) query = NULL;
  LksSpot spot;
  double span;

  lks_test_await (view->open->len == 1);
  lks_timeline_canvas_set_search (canvas, "MatMul");
  activate (window, "win.next");
  spot = view->spot;
  span = view->span;
  g_assert_cmpint (spot.kind, ==, LKS_SPOT_BAR);
  lks_assert_contains (get_details (window), "Time per Step");

  query = lks_query_copy (lks_selection_get_query (selection));
  query->alignment = LKS_ALIGN_FIT;
  lks_selection_set_query (selection, query);
  lks_test_await (view->report->query->alignment == LKS_ALIGN_FIT);
  g_assert_cmpfloat (view->span, ==, span);
  g_assert_cmpmem (&view->spot, sizeof spot, &spot, sizeof spot);

  activate (canvas, "page.use-as-step");
  lks_comparison_wait (comparison);
  g_assert_cmpint (view->report->time->steps[LKS_CANDIDATE]->cut->source, ==, LKS_STEPS_BY_MARKER);
  lks_ui_test_close_window (window);
}

/* What is written on screen at the start of the top row. */
static const char *
get_first_cell (GtkColumnView *view)
{
  GtkWidget *widget = lks_ui_test_find_row (view);

  while (widget != NULL && !GTK_IS_LABEL (widget))
    widget = gtk_widget_get_first_child (widget);
  return widget != NULL ? gtk_label_get_text (GTK_LABEL (widget)) : "";
}

static void
test_tables (void)
{
  static const guint n_rows[] = { 0, 8, 288, 20, 4, 8, 4, 4 };
  LksWindow *window = lks_ui_test_open_for_page ("communication");
  g_autoptr (GtkColumnViewColumn) elapsed = NULL;
  GtkColumnView *view;
  GListModel *rows;

  lks_ui_test_show_tab (window, 1);
  lks_test_await ((view = lks_ui_test_find (window, "view")) != NULL);
  rows = G_LIST_MODEL (gtk_column_view_get_model (view));
  for (int tab = G_N_ELEMENTS (n_rows) - 1; tab > 0; tab--)
    {
      lks_ui_test_show_tab (window, tab);
      lks_test_await (lks_table_view_get_table (lks_ui_test_find (window, "LksTableView")) !=
                          NULL &&
                      g_list_model_get_n_items (rows) == n_rows[tab]);
      lks_ui_test_await_frame (window);
      g_assert_cmpuint (g_list_model_get_n_items (rows), ==, n_rows[tab]);
    }

  /* The late rank's time in communication grew least. */
  elapsed = g_list_model_get_item (gtk_column_view_get_columns (view), 1);
  gtk_column_view_sort_by_column (view, elapsed, GTK_SORT_ASCENDING);
  lks_test_await (strcmp (get_first_cell (view), "5") == 0);
  gtk_column_view_sort_by_column (view, elapsed, GTK_SORT_DESCENDING);
  lks_test_await (strcmp (get_first_cell (view), "0") == 0);

  /* The same rows are written anew, in the order that was chosen. */
  activate (window, "win.swap");
  lks_test_await (strcmp (get_first_cell (view), "5") == 0);
  activate (window, "win.swap");
  lks_test_await (strcmp (get_first_cell (view), "0") == 0);

  lks_ui_test_show_tab (window, 6);
  lks_test_await (lks_ui_test_find_row (view) != NULL);
  lks_ui_test_click (lks_ui_test_find_row (view));
  lks_test_await (lks_ui_test_find (window, "timeline") != NULL);
  lks_assert_contains (get_details (window), "Rank 5, step");
  lks_ui_test_close_window (window);
}

static void
test_graphs (void)
{
  LksWindow *window = lks_ui_test_open_for_page ("graphs");
  LksGraphCanvas *canvas = lks_ui_test_find (window, "canvas");
  const LksGraphView *view;

  lks_test_await (lks_graph_canvas_get_view (canvas) != NULL);
  view = lks_graph_canvas_get_view (canvas);
  lks_assert_contains (get_details (window), "2 added, 6 removed, 2 changed");

  activate (window, "win.next");
  lks_assert_contains (get_details (window), "up, tile 128 x 128");
  lks_assert_contains (get_details (window), "up, tile 256 x 128");

  point_at (canvas, 3, 3, "click 1");
  lks_test_await (view->selected == LKS_NONE);
  point_at (canvas, view->width / 2, (view->height - LKS_LEGEND_HEIGHT) / 2, "click 1");
  lks_test_await (strstr (get_details (window), "up, tile 256 x 128") != NULL);

  activate (window, "win.swap");
  lks_test_await (strstr (get_details (window), "6 added, 2 removed, 2 changed") != NULL);

  /* The second choice is the baseline's own passes. */
  gtk_drop_down_set_selected (lks_ui_test_find (window, "mode"), 1);
  lks_test_await (lks_graph_canvas_get_view (canvas) != NULL && view->scene->fold->diff->is_pass);
  g_assert_cmpuint (view->scene->fold->diff->node_counts[LKS_STATUS_REMOVED], ==, 6);
  lks_ui_test_close_window (window);
}

/* The example has DOT graphs too, which are shown until the step's is asked for. */
static void
test_show_in_graphs (void)
{
  LksWindow *window = lks_ui_test_open_for_page ("kernels");
  LksGraphCanvas *canvas;

  activate (window, "win.next");
  gtk_widget_activate_action (lks_ui_test_find (window, "details"), "page.show-in", "s", "graphs");
  canvas = lks_ui_test_find (window, "canvas");
  lks_test_await (lks_graph_canvas_get_view (canvas) != NULL &&
                  lks_graph_canvas_get_view (canvas)->selected != LKS_NONE);
  lks_assert_contains (get_details (window), "Time per step");

  gtk_widget_activate_action (GTK_WIDGET (canvas), "page.show-in", "s", "kernels");
  g_assert_false (gtk_widget_get_mapped (GTK_WIDGET (canvas)));
  lks_ui_test_close_window (window);
}

static void
test_config (void)
{
  LksWindow *window = lks_ui_test_open_for_page ("config");
  GListModel *rows = G_LIST_MODEL (gtk_column_view_get_model (lks_ui_test_find (window, "view")));
  LksRowFeed *feed = LKS_ROW_FEED (gtk_single_selection_get_model (GTK_SINGLE_SELECTION (rows)));
  guint n_expanded = g_list_model_get_n_items (lks_row_feed_get_rows (feed));

  lks_test_await (g_list_model_get_n_items (rows) == n_expanded);
  activate (lks_ui_test_find (window, "view"), "page.collapse-all");
  g_assert_cmpuint (g_list_model_get_n_items (lks_row_feed_get_rows (feed)), <, n_expanded / 3);

  activate (window, "win.search");
  lks_test_await (lks_ui_test_find (window, "search_entry") != NULL);
  gtk_editable_set_text (lks_ui_test_find (window, "search_entry"), "max((128 * l2_writes");
  lks_test_await (g_list_model_get_n_items (rows) == 4);

  activate (window, "win.next");
  lks_assert_contains (get_details (window),
                       "0200_l2_cache.yaml:20\nMAX((64 * L2_WRITES) / $denom)");
  lks_assert_contains (get_details (window), "from the counter L2_WRITES");
  lks_ui_test_close_window (window);
}

static void
test_divergence (void)
{
  LksWindow *window = lks_ui_test_open_for_page ("divergence");
  LksComparison *comparison = lks_window_get_comparison (window);

  lks_assert_contains (get_details (window), "line 6\nDifference 1 of 5");
  activate (window, "win.next");
  lks_assert_contains (get_details (window), "line 8\nDifference 2 of 5");

  lks_comparison_open (comparison, LKS_BASELINE,
                       lks_test_write ("a.jsonl", "{\"t\": 1, \"host\": \"a\"}"));
  lks_comparison_open (comparison, LKS_CANDIDATE,
                       lks_test_write ("b.jsonl", "{\"t\": 2, \"host\": \"b\"}"));
  lks_test_await (strstr (get_details (window), "line 1, t\n") != NULL);
  lks_ui_test_click (lks_ui_test_find (window, "ignore"));
  lks_test_await (strstr (get_details (window), "line 1, host\nDifference 1 of 1") != NULL);
  g_assert_null (lks_ui_test_find (window, "reload_text"));

  lks_comparison_open (comparison, LKS_BASELINE, lks_test_make_profile ("usual", "--ranks 2"));
  lks_comparison_open (comparison, LKS_CANDIDATE,
                       lks_test_make_profile ("extra", "--ranks 2 --extra-op"));
  lks_ui_test_settle (window);
  lks_ui_test_click (lks_ui_test_find (window, "reveal"));
  lks_test_await (lks_ui_test_find (window, "timeline") != NULL);
  lks_assert_contains (get_details (window), "broadcast\nRank 0, step 10");
  lks_ui_test_close_window (window);
}

static void
test_summary (void)
{
  LksWindow *window = lks_ui_test_open_for_page ("summary");
  LksComparison *comparison = lks_window_get_comparison (window);
  const LksTimelineView *view;
  double span;

  lks_assert_contains (gtk_label_get_text (lks_ui_test_find (window, "verdict")),
                       "Slower by 7.753");
  gtk_spin_button_set_value (lks_ui_test_find (window, "warmup"), 3);
  lks_comparison_wait (comparison);
  lks_assert_contains (gtk_label_get_text (lks_ui_test_find (window, "verdict")), "too few steps");

  gtk_widget_activate (
      GTK_WIDGET (gtk_list_box_get_row_at_index (lks_ui_test_find (window, "findings"), 1)));
  lks_test_await (lks_ui_test_find (window, "LksKernelPage") != NULL &&
                  g_str_has_prefix (get_details (window), "BiasAdd"));
  lks_window_show_page (window, "summary");
  gtk_widget_activate (
      GTK_WIDGET (gtk_list_box_get_row_at_index (lks_ui_test_find (window, "findings"), 0)));
  lks_test_await (lks_ui_test_find (window, "timeline") != NULL);
  lks_test_await (strstr (get_details (window), "Rank 5, step") != NULL);

  view = lks_timeline_canvas_get_view (lks_ui_test_find (window, "timeline"));
  g_assert_cmpuint (view->open->len, ==, 1);
  g_assert_nonnull (lks_timeline_view_find_open (view, 5));

  /* Closing the rank keeps the zoom and the selection. */
  span = view->span;
  activate (lks_ui_test_find (window, "timeline"), "page.toggle-kernels");
  g_assert_cmpuint (view->open->len, ==, 0);
  g_assert_cmpfloat (view->span, ==, span);
  g_assert_cmpfloat (span, <, (double) view->report->timeline->length);
  lks_assert_contains (get_details (window), "Rank 5, step");
  lks_ui_test_close_window (window);
}

static void
test_memory (void)
{
  LksWindow *window = lks_ui_test_open_window ();
  LksComparison *comparison = lks_window_get_comparison (window);
  GtkWidget *canvas;

  lks_comparison_open (comparison, LKS_BASELINE, lks_test_make_snapshot ("a.pickle", "--steps 1"));
  lks_comparison_open (comparison, LKS_CANDIDATE,
                       lks_test_make_snapshot ("b.pickle", "--steps 1 --size 20"));
  lks_comparison_wait (comparison);
  lks_test_await (lks_ui_test_find (window, "LksMemoryCanvas") != NULL &&
                  strstr (get_details (window), "146.8 MB\t188.7 MB") != NULL);
  lks_assert_contains (gtk_label_get_text (lks_ui_test_find (window, "findings")),
                       "grew by 41.94 MB");
  activate (window, "win.next");
  lks_assert_contains (get_details (window), "model.py:39:attend\n");

  /* At its end, a step has freed all that it allocated. */
  canvas = lks_ui_test_find (window, "LksMemoryCanvas");
  lks_test_await (gtk_widget_get_width (canvas) > 0);
  point_at (canvas, gtk_widget_get_width (canvas) - 25, gtk_widget_get_height (canvas) / 2.0,
            "click 1");
  lks_test_await (strstr (get_details (window), "Allocated\t104.9 MB\t104.9 MB") != NULL);
  gtk_drop_down_set_selected (lks_ui_test_find (window, "grouping"), LKS_OWNERS_BY_CALLS);
  g_signal_emit_by_name (lks_ui_test_find (window, "to_peaks"), "clicked");
  lks_test_await (strstr (get_details (window), "146.8 MB\t188.7 MB") != NULL);
  activate (window, "win.next");
  lks_assert_contains (get_details (window), "train.py:20:main\n");

  lks_comparison_swap (comparison);
  lks_test_await (strstr (get_details (window), "188.7 MB\t146.8 MB") != NULL);

  lks_comparison_open (comparison, LKS_BASELINE,
                       lks_test_make_snapshot ("c.pickle", "--steps 1 --oom 900000000"));
  lks_comparison_wait (comparison);
  lks_selection_reveal_memory (lks_comparison_get_selection (comparison), 0);
  lks_test_await (strstr (get_details (window), "Allocated\t104.9 MB\t") != NULL);
  lks_ui_test_close_window (window);
}

static void
test_calls (void)
{
  LksWindow *window = lks_ui_test_open_window ();
  LksComparison *comparison = lks_window_get_comparison (window);
  LksSelection *selection = lks_comparison_get_selection (comparison);
  g_autofree char *trace = g_strdelimit (
      g_strdup ("[{'ph':'X','cat':'user_annotation','name':'lap','tid':1,'ts':0,'dur':90},"
                "{'ph':'X','cat':'cpu_op','name':'aten::mm','tid':1,'ts':1,'dur':80},"
                "{'ph':'X','cat':'user_annotation','name':'lap','tid':1,'ts':100,'dur':90},"
                "{'ph':'X','cat':'cpu_op','name':'aten::mm','tid':1,'ts':101,'dur':80}]"),
      "'", '"');

  lks_window_show_page (window, "calls");
  lks_comparison_open (comparison, LKS_BASELINE, lks_test_write ("calls/a.json", trace));
  lks_comparison_open (comparison, LKS_CANDIDATE, lks_test_write ("calls/b.json", trace));
  lks_comparison_wait (comparison);
  lks_test_await (lks_ui_test_find (window, "LksFlameCanvas") != NULL &&
                  strstr (get_details (window), "with_stack") != NULL);

  lks_selection_set_work (selection, (LksWork){ 2, NULL });
  g_assert_true (g_str_has_prefix (get_details (window), "aten::mm"));
  g_assert_false (gtk_widget_get_sensitive (lks_ui_test_find (window, "use_as_step")));
  point_at (lks_ui_test_find (window, "LksFlameCanvas"), 30, 1.5 * LKS_FLAME_ROW_HEIGHT, "click 1");
  lks_test_await (lks_selection_get_work (selection).call == 1);
  g_signal_emit_by_name (lks_ui_test_find (window, "use_as_step"), "clicked");
  g_assert_cmpstr (lks_selection_get_query (selection)->step_marker, ==, "^(lap)$");
  lks_test_await (lks_ui_test_find (window, "reset_step") != NULL);
  lks_ui_test_close_window (window);
}

static void
test_flame_starts_at_fork (void)
{
  LksWindow *window = lks_ui_test_open_window ();
  LksComparison *comparison = lks_window_get_comparison (window);
  g_autoptr (GString) trace = g_string_new ("[");

  for (int i = 0; i < 40; i++)
    g_string_append_printf (
        trace, "{'ph':'X','cat':'user_annotation','name':'%c%c','tid':1,'ts':%d,'dur':%d},",
        'a' + i / 10, 'a' + i % 10, i, 90000 - 2 * i);
  g_string_append (trace,
                   "{'ph':'X','cat':'cpu_op','name':'aten::mm','tid':1,'ts':50,'dur':80000}]");
  lks_window_show_page (window, "calls");
  lks_comparison_open (comparison, LKS_BASELINE,
                       lks_test_write ("deep.json", g_strdelimit (trace->str, "'", '"')));
  lks_comparison_wait (comparison);
  lks_test_await (lks_ui_test_find (window, "LksFlameCanvas") != NULL &&
                  strstr (get_details (window), "with_stack") != NULL);

  /* Fewer than 20 rows fit, and the last are shown. */
  point_at (lks_ui_test_find (window, "LksFlameCanvas"), 30, 1.5 * LKS_FLAME_ROW_HEIGHT, "click 1");
  lks_test_await (lks_selection_get_work (lks_comparison_get_selection (comparison)).call !=
                  LKS_NONE);
  g_assert_cmpuint (lks_selection_get_work (lks_comparison_get_selection (comparison)).call, >, 20);
  lks_ui_test_close_window (window);
}

int
main (int argc, char **argv)
{
  lks_ui_test_init (&argc, &argv);
  g_test_add_func ("/window/failed-side-is-named", test_failed_side_is_named);
  g_test_add_func ("/window/pages-wait-for-data", test_pages_wait_for_data);
  g_test_add_func ("/window/timeline", test_timeline);
  g_test_add_func ("/window/open-rank", test_open_rank);
  g_test_add_func ("/window/tables", test_tables);
  g_test_add_func ("/window/calls", test_calls);
  g_test_add_func ("/window/flame-starts-at-fork", test_flame_starts_at_fork);
  g_test_add_func ("/window/memory", test_memory);
  g_test_add_func ("/window/graphs", test_graphs);
  g_test_add_func ("/window/show-in-graphs", test_show_in_graphs);
  g_test_add_func ("/window/config", test_config);

  g_test_add_func ("/window/divergence", test_divergence);
  g_test_add_func ("/window/summary", test_summary);
  return g_test_run ();
}
