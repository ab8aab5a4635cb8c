/* What the tests of the window share.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "support/lks-test.h"
#include "ui/window/lks-window.h"

#define LKS_TEST_PATIENCE_US (20 * (gint64) G_USEC_PER_SEC)

/* Runs the main loop until @condition holds. */
#define lks_test_await(condition)                                                                  \
  for (gint64 deadline = g_get_monotonic_time () + LKS_TEST_PATIENCE_US; !(condition);             \
       lks_ui_test_spin (5))                                                                       \
  g_assert_cmpint (g_get_monotonic_time (), <, deadline)

void lks_ui_test_init (int *argc, char ***argv);
void lks_ui_test_spin (guint milliseconds);
LksWindow *lks_ui_test_open_window (void);
void lks_ui_test_close_window (LksWindow *window);
gpointer lks_ui_test_find (gpointer root, const char *id);
void lks_ui_test_xdotool (const char *format, ...) G_GNUC_PRINTF (1, 2);
void lks_ui_test_show_tab (LksWindow *window, int index);
