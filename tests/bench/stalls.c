/* Prints the longest stall of the main loop while the window loads, aligns, sorts and searches, and
 * how long a load takes to cancel. Run it under build-aux/headless. A stall is counted in the main
 * thread's processor time, so that other work on the machine does not add to it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/lks-load.h"
#include "ui/lks-style.h"
#include "ui/lks-ui-test.h"
#include "ui/tables/lks-table-view.h"

#include <time.h>

#define QUIET_MS 600

static gint64 longest_stall;
static gint64 woken;

static gint64
get_thread_time (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

/* The loop is busy from the end of one poll to the start of the next. */
static int
poll_and_measure (GPollFD *fds, guint n_fds, int timeout)
{
  int result;

  longest_stall = woken > 0 ? MAX (longest_stall, get_thread_time () - woken) : 0;
  result = g_poll (fds, n_fds, timeout);
  woken = get_thread_time ();
  return result;
}

/* Until the process has done next to nothing for a while. */
static void
await_quiet (void)
{
  gint64 before;

  do
    {
      before = clock ();
      lks_ui_test_spin (QUIET_MS);
    }
  while (clock () - before > CLOCKS_PER_SEC / 200);
}

static void
report (const char *task)
{
  await_quiet ();
  g_print ("Longest stall while %s: %.0f ms\n", task, (double) longest_stall / 1000);
  longest_stall = 0;
}

static void
change_alignment (LksComparison *comparison, LksAlignment alignment)
{
  g_autoptr (LksQuery) query = lks_query_new ();

  query->alignment = alignment;
  lks_selection_set_query (lks_comparison_get_selection (comparison), query);
  lks_comparison_wait (comparison);
}

static void
mark_sorted (GObject *table)
{
  g_object_set_data (table, "sorted", table);
}

static void
sort_collectives (LksWindow *window)
{
  g_autoptr (GtkColumnViewColumn) column = NULL;
  g_autofree char *task = NULL;
  GtkColumnView *view;
  GtkWidget *table;
  GListModel *rows;

  lks_ui_test_show_tab (window, 2);
  lks_test_await ((view = lks_ui_test_find (window, "view")) != NULL);
  rows = G_LIST_MODEL (gtk_column_view_get_model (view));
  lks_test_await (g_list_model_get_n_items (rows) > 0);
  report ("showing the table of operators");
  table = gtk_widget_get_ancestor (GTK_WIDGET (view), LKS_TYPE_TABLE_VIEW);
  g_signal_connect (table, "loaded", G_CALLBACK (mark_sorted), NULL);
  column = g_list_model_get_item (gtk_column_view_get_columns (view), 5);
  gtk_column_view_sort_by_column (view, column, GTK_SORT_DESCENDING);
  lks_test_await (g_object_get_data (G_OBJECT (table), "sorted") != NULL);
  task = g_strdup_printf ("sorting %u rows", g_list_model_get_n_items (rows));
  report (task);
}

static void
use_tables (LksWindow *window)
{
  LksComparison *comparison = lks_window_get_comparison (window);

  lks_window_show_page (window, "communication");
  report ("showing the timeline");
  change_alignment (comparison, LKS_ALIGN_RAW);
  report ("changing the alignment");
  sort_collectives (window);
  change_alignment (comparison, LKS_ALIGN_STEP_START);
  report ("changing the alignment under the table");
  lks_ui_test_show_tab (window, 1);
  report ("going to another table");
}

/* Each letter is searched for before the next comes, and then all are taken back. */
static void
search_settings (LksWindow *window)
{
  static const char text[] = "etric 1234";

  lks_window_show_page (window, "config");
  gtk_widget_activate_action (GTK_WIDGET (window), "win.search", NULL);
  report ("showing the settings");
  for (int i = 1, length = strlen (text); i <= 2 * length; i++)
    {
      g_autofree char *typed = g_strndup (text, length - ABS (length - i));

      gtk_editable_set_text (lks_ui_test_find (window, "search_entry"), typed);
      await_quiet ();
    }
  report ("typing in the search");
}

static gpointer
cancel_soon (gpointer cancellable)
{
  g_usleep (G_USEC_PER_SEC / 2);
  g_cancellable_cancel (cancellable);
  return NULL;
}

static void
time_cancelling (const char *path)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  gint64 cancelled = g_get_monotonic_time () + G_USEC_PER_SEC / 2;
  GThread *thread = g_thread_new (NULL, cancel_soon, cancellable);
  g_autoptr (LksRun) run = lks_load (path, NULL, cancellable, NULL);

  if (run == NULL)
    g_print ("Cancelling a load: %.0f ms\n", (double) (g_get_monotonic_time () - cancelled) / 1000);
  g_thread_join (thread);
}

int
main (int argc, char **argv)
{
  LksComparison *comparison;
  LksWindow *window;

  if (argc != 3)
    {
      g_printerr ("Usage: stalls BASELINE CANDIDATE\n");
      return 2;
    }
  adw_init ();
  lks_style_install ();

  /* A cursor that blinks keeps the process from ever being quiet. */
  g_object_set (gtk_settings_get_default (), "gtk-cursor-blink", FALSE, NULL);
  window = lks_ui_test_open_window ();
  comparison = lks_window_get_comparison (window);
  lks_ui_test_spin (500);
  g_main_context_set_poll_func (NULL, poll_and_measure);
  LKS_FOR_EACH_SIDE (side)
    lks_comparison_open (comparison, side, argv[1 + side]);
  lks_comparison_wait (comparison);
  report (lks_comparison_get_report (comparison) != NULL ? "loading ranks" : "loading settings");
  if (lks_comparison_get_report (comparison) == NULL)
    search_settings (window);
  else
    {
      use_tables (window);
      time_cancelling (argv[1]);
    }
  return 0;
}
