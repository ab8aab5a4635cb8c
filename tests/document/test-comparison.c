/* SPDX-License-Identifier: MIT */

#include "formats/lks-load.h"
#include "support/lks-test.h"

static void
count (guint *counter)
{
  ++*counter;
}

static void
test_swap_and_replace_do_not_reload (void)
{
  g_autoptr (LksComparison) comparison = lks_test_compare (
      lks_test_write ("a.dot", "digraph { a }"), lks_test_write ("b.dot", "digraph { a -> b }"));
  g_autoptr (LksRun) kept = lks_run_ref (lks_comparison_get_diff (comparison)->runs[LKS_CANDIDATE]);
  const LksGraphPair *pair;
  guint n_changes = 0;

  g_signal_connect_swapped (comparison, "changed", G_CALLBACK (count), &n_changes);
  lks_comparison_swap (comparison);
  g_assert_true (lks_comparison_get_busy (comparison));
  lks_comparison_wait (comparison);

  pair = g_ptr_array_index (lks_comparison_get_diff (comparison)->graphs, 0);
  g_assert_true (lks_comparison_get_diff (comparison)->runs[LKS_BASELINE] == kept);
  g_assert_cmpuint (pair->diff->node_counts[LKS_STATUS_REMOVED], ==, 1);
  g_assert_cmpstr (pair->name, ==, "b.dot → a.dot");

  lks_comparison_open (comparison, LKS_CANDIDATE, lks_test_write ("c.dot", "digraph { c }"));
  lks_comparison_wait (comparison);
  g_assert_true (lks_comparison_get_diff (comparison)->runs[LKS_BASELINE] == kept);
  g_assert_cmpuint (n_changes, ==, 2);
}

static void
test_row_outlives_its_comparison (void)
{
  LksComparison *comparison = lks_test_compare (lks_test_write ("a.dot", "digraph { a }"),
                                                lks_test_write ("b.dot", "digraph { a }\n->"));
  g_autoptr (LksItem) item = g_list_model_get_item (lks_comparison_get_problems (comparison), 0);

  g_assert_finalize_object (comparison);
  lks_assert_contains (((LksSidedProblem *) lks_item_get_pointer (item))->problem->file, "b.dot");
}

static void
test_earlier_capture_is_the_baseline (void)
{
  g_autoptr (LksComparison) comparison = lks_comparison_new ();

  lks_comparison_open_unordered (comparison, lks_test_make_profile ("a-later", "--ranks 2 --run 1"),
                                 lks_test_make_profile ("b-earlier", "--ranks 2"));
  lks_comparison_wait (comparison);
  g_assert_cmpstr (lks_profile_get_name (lks_comparison_get_profile (comparison, LKS_BASELINE)), ==,
                   "b-earlier");
}

static void
test_query_keeps_the_diff (void)
{
  const char *path = lks_test_make_profile ("run", "--ranks 2 --steps 3 --operators 4");
  g_autoptr (LksComparison) comparison = lks_test_compare (path, path);
  g_autoptr (LksQuery) query = lks_query_new ();
  const LksDiff *diff = lks_comparison_get_diff (comparison);

  query->steps[LKS_CANDIDATE] = (LksStepRange){ 11, 11 };
  lks_selection_set_query (lks_comparison_get_selection (comparison), query);
  lks_comparison_wait (comparison);
  g_assert_cmpuint (lks_comparison_get_report (comparison)->diff->n_paired, ==, 8);
  g_assert_true (lks_comparison_get_diff (comparison) == diff);

  query->rank = 9;
  lks_selection_set_query (lks_comparison_get_selection (comparison), query);
  lks_comparison_wait (comparison);
  g_assert_error (lks_comparison_get_query_error (comparison), G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
  g_assert_cmpuint (lks_comparison_get_report (comparison)->diff->n_paired, ==, 8);
}

static void
test_failed_side_leaves_the_other (void)
{
  g_autoptr (LksComparison) comparison = lks_comparison_new ();

  lks_comparison_open (comparison, LKS_BASELINE, lks_test_path ("absent"));
  lks_comparison_open (comparison, LKS_CANDIDATE, lks_test_write ("b.dot", "digraph { a -> b }"));
  lks_comparison_wait (comparison);

  g_assert_cmpint (lks_profile_get_state (lks_comparison_get_profile (comparison, LKS_BASELINE)),
                   ==, LKS_PROFILE_FAILED);
  g_assert_cmpuint (lks_comparison_get_diff (comparison)->graphs->len, ==, 1);
  g_assert_cmpuint (lks_diff_count_changed_graphs (lks_comparison_get_diff (comparison)), ==, 0);
}

static void
test_cancel (void)
{
  const char *path = lks_test_make_profile ("run", "--ranks 2");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  LksComparison *abandoned = lks_comparison_new ();

  lks_comparison_open (abandoned, LKS_BASELINE, path);
  g_assert_finalize_object (abandoned);

  g_cancellable_cancel (cancellable);
  g_assert_null (lks_load (path, NULL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/comparison/swap-and-replace-do-not-reload",
                   test_swap_and_replace_do_not_reload);
  g_test_add_func ("/comparison/row-outlives-it", test_row_outlives_its_comparison);
  g_test_add_func ("/comparison/earlier-capture-is-the-baseline",
                   test_earlier_capture_is_the_baseline);
  g_test_add_func ("/comparison/query-keeps-the-diff", test_query_keeps_the_diff);
  g_test_add_func ("/comparison/failed-side-leaves-the-other", test_failed_side_leaves_the_other);
  g_test_add_func ("/comparison/cancel", test_cancel);

  return g_test_run ();
}
