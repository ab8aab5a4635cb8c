/* What the tests of the window share.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "support/lks-test.h"
#include "ui/lks-page-kinds.h"
#include "ui/window/lks-window.h"

/* How long a condition may take to come true. */
extern gint64 lks_ui_test_patience_us;

/* Runs the main loop until @condition holds. */
#define lks_test_await(condition)                                                                  \
  for (gint64 deadline = g_get_monotonic_time () + lks_ui_test_patience_us; !(condition);          \
       lks_ui_test_spin (5))                                                                       \
  g_assert_cmpint (g_get_monotonic_time (), <, deadline)

void lks_ui_test_init (int *argc, char ***argv);
void lks_ui_test_spin (guint milliseconds);
void lks_ui_test_await_frame (gpointer widget);
void lks_ui_test_settle (LksWindow *window);

LksWindow *lks_ui_test_open_window (void);
LksWindow *lks_ui_test_open_pair (const char *baseline, const char *candidate, const char *page);
LksWindow *lks_ui_test_open_for_page (const char *page);
void lks_ui_test_close_window (LksWindow *window);

gpointer lks_ui_test_find (gpointer root, const char *id);
gpointer lks_ui_test_find_window (const char *id);
GtkWidget *lks_ui_test_find_row (gpointer list_or_column_view);
void lks_ui_test_show_tab (LksWindow *window, int index);

gboolean lks_ui_test_try_xdotool (const char *words);
void lks_ui_test_xdotool (const char *format, ...) G_GNUC_PRINTF (1, 2);
void lks_ui_test_point_at (gpointer widget, double x, double y, const char *then);
void lks_ui_test_click (gpointer widget);
void lks_ui_test_press (gpointer window, const char *keys);
