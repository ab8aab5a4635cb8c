/* Windows that are swapped, cancelled and closed in the middle of their work leave nothing behind.
 *
 * SPDX-License-Identifier: MIT
 */

#include "ui/lks-ui-test.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define N_WINDOWS 200

static int n_alive;

static void
on_finalized (gpointer data, GObject *object)
{
  g_atomic_int_add (&n_alive, -1);
}

static void
track (gpointer object)
{
  g_atomic_int_inc (&n_alive);
  g_object_weak_ref (object, on_finalized, NULL);
}

/* Running or not yet reaped. The layout helper is the only process that a window starts. */
static gboolean
has_children (void)
{
  siginfo_t info;

  return waitid (P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0 || errno != ECHILD;
}

static void
open_sides (LksComparison *comparison)
{
  lks_comparison_open (comparison, LKS_BASELINE, TEST_ASCEND_PAIR "/example-before");
  lks_comparison_open (comparison, LKS_CANDIDATE, TEST_ASCEND_PAIR "/example-after");
  LKS_FOR_EACH_SIDE (side)
    track (lks_comparison_get_profile (comparison, side));
}

static void
test_open_swap_cancel_close (void)
{
  const char *helper = lks_test_write ("slow-layout", "#!/bin/sh\nexec sleep 60\n");

  /* A layout that would outlast the test unless it is killed. */
  g_assert_no_errno (chmod (helper, 0700));
  g_setenv ("LOCKSTEP_LAYOUT_HELPER", helper, TRUE);

  for (int i = 0; i < N_WINDOWS; i++)
    {
      LksWindow *window = lks_window_new (NULL);
      LksComparison *comparison = lks_window_get_comparison (window);

      track (window);
      track (comparison);
      lks_window_show_page (window, "graphs");
      open_sides (comparison);

      /* Drawing is slow without a GPU, so only some are shown. They get as far as the layout. */
      if (i % 50 == 0)
        {
          gtk_window_present (GTK_WINDOW (window));
          lks_comparison_wait (comparison);
          lks_test_await (has_children ());
        }

      lks_ui_test_spin (g_test_rand_int_range (0, 3));
      lks_comparison_swap (comparison);
      lks_ui_test_spin (g_test_rand_int_range (0, 3));
      gtk_widget_activate_action (GTK_WIDGET (window), "win.cancel", NULL);
      if (i % 5 == 1)
        open_sides (comparison);
      lks_ui_test_spin (g_test_rand_int_range (0, 3));
      gtk_window_destroy (GTK_WINDOW (window));
    }

  lks_test_await (g_atomic_int_get (&n_alive) == 0);
  lks_test_await (!has_children ());
}

int
main (int argc, char **argv)
{
  lks_ui_test_init (&argc, &argv);
  g_test_add_func ("/churn/open-swap-cancel-close", test_open_swap_cancel_close);
  return g_test_run ();
}
