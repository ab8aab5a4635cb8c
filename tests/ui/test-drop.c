/* Real drags from another process.
 *
 * SPDX-License-Identifier: MIT
 */

#include "ui/lks-ui-test.h"

#define LEFT_HALF 300
#define RIGHT_HALF 900

static void
drag (const char *offer, int to_x, const char *path, const char *other_path)
{
  g_autoptr (GSubprocess) source = g_subprocess_new (
      G_SUBPROCESS_FLAGS_NONE, NULL, g_test_get_filename (G_TEST_BUILT, "drag-source", NULL), offer,
      path, other_path, NULL);

  lks_ui_test_xdotool (
      "search --sync --onlyvisible --name DragSource windowmove 1400 100 windowraise sleep 0.7");
  lks_ui_test_xdotool ("mousemove 1470 170 sleep 0.3 mousedown 1 sleep 0.3");
  for (int x = 1450; x > 1300; x -= 35)
    lks_ui_test_xdotool ("mousemove %d 180 sleep 0.1", x);
  lks_ui_test_xdotool ("mousemove %d 300 sleep 0.3 mousemove %d 300 sleep 0.4 mouseup 1 sleep 1",
                       to_x + 10, to_x);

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

  drag (offer, RIGHT_HALF, lks_test_make_profile ("après run", "--ranks 2 --run 1"),
        lks_test_make_profile ("früher 100%", "--ranks 2"));
  assert_loaded (window, "früher 100% → après run – Lockstep");
  lks_ui_test_close_window (window);
}

static void
test_one_on_each_side (void)
{
  LksWindow *window = lks_ui_test_open_window ();

  drag ("files", RIGHT_HALF, lks_test_make_profile ("right", "--ranks 2"), NULL);
  g_assert_null (lks_comparison_get_profile (lks_window_get_comparison (window), LKS_BASELINE));
  drag ("files", LEFT_HALF, lks_test_make_profile ("left", "--ranks 2 --run 1"), NULL);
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
