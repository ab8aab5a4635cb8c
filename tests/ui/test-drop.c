/* Real drags from another process.
 *
 * SPDX-License-Identifier: MIT
 */

#include "ui/lks-ui-test.h"

/* A drag begins, and is noticed, only while the pointer moves. */
static gboolean
is_dragged_over (LksWindow *window, LksSide side)
{
  int width = gtk_widget_get_width (GTK_WIDGET (window));

  lks_ui_test_point_at (window, width * (side == LKS_BASELINE ? 0.25 : 0.75),
                        gtk_widget_get_height (GTK_WIDGET (window)) / 2.0,
                        "mousemove_relative 5 5");
  return lks_ui_test_find (window, "drop_hint") != NULL;
}

static void
drag (LksWindow *window, LksSide side, const char *offer, const char *path, const char *other_path)
{
  g_autoptr (GSubprocess) source = g_subprocess_new (
      G_SUBPROCESS_FLAGS_NONE, NULL, g_test_get_filename (G_TEST_BUILT, "drag-source", NULL), offer,
      path, other_path, NULL);

  /* To the right of our window. A search fails, too, if some window goes while it looks. */
  lks_test_await (
      lks_ui_test_try_xdotool ("search --onlyvisible --name DragSource windowmove 85% 0 "
                               "windowraise mousemove --window %1 50 50 mousedown 1"));
  lks_test_await (is_dragged_over (window, side));
  lks_ui_test_await_frame (window);
  lks_ui_test_xdotool ("mouseup 1");
  lks_test_await (lks_comparison_get_profile (lks_window_get_comparison (window), side) != NULL);

  g_subprocess_force_exit (source);
  g_subprocess_wait (source, NULL, NULL);
}

static void
assert_loaded (LksWindow *window, const char *title)
{
  LksComparison *comparison = lks_window_get_comparison (window);

  LKS_FOR_EACH_SIDE (side)
    g_assert_nonnull (lks_comparison_get_profile (comparison, side));
  lks_comparison_wait (comparison);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, title);
  g_assert_cmpuint (lks_comparison_get_report (comparison)->diff->n_paired, ==, 36);
}

static void
test_two_together (gconstpointer offer)
{
  LksWindow *window = lks_ui_test_open_window ();

  drag (window, LKS_CANDIDATE, offer, lks_test_make_profile ("après run", "--ranks 2 --run 1"),
        lks_test_make_profile ("früher 100%", "--ranks 2"));
  assert_loaded (window, "früher 100% → après run – Lockstep");
  lks_ui_test_close_window (window);
}

static void
test_one_on_each_side (void)
{
  LksWindow *window = lks_ui_test_open_window ();

  drag (window, LKS_CANDIDATE, "files", lks_test_make_profile ("right", "--ranks 2"), NULL);
  g_assert_null (lks_comparison_get_profile (lks_window_get_comparison (window), LKS_BASELINE));
  drag (window, LKS_BASELINE, "files", lks_test_make_profile ("left", "--ranks 2 --run 1"), NULL);
  assert_loaded (window, "left → right – Lockstep");
  lks_ui_test_close_window (window);
}

int
main (int argc, char **argv)
{
  lks_ui_test_init (&argc, &argv);
  g_test_add_data_func ("/drop/two-together/file-list", "files", test_two_together);
  g_test_add_data_func ("/drop/two-together/uri-list", "uris", test_two_together);
  g_test_add_data_func ("/drop/two-together/refused-by-portal", "portal", test_two_together);
  g_test_add_func ("/drop/one-on-each-side", test_one_on_each_side);
  return g_test_run ();
}
