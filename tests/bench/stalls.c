/* Prints the longest stall of the main loop while the window loads, aligns and sorts, and how long
 * a load takes to cancel. Run it under build-aux/headless.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/lks-load.h"
#include "ui/lks-ui-test.h"
#include "ui/tables/lks-table-view.h"

static gint64 longest_stall;
static gint64 woken;

/* The loop is busy from the end of one poll to the start of the next. */
static int
poll_and_measure (GPollFD *fds, guint n_fds, int timeout)
{
  int result;

  longest_stall = woken > 0 ? MAX (longest_stall, g_get_monotonic_time () - woken) : 0;
  result = g_poll (fds, n_fds, timeout);
  woken = g_get_monotonic_time ();
  return result;
}

static void
report (const char *task)
{
  lks_ui_test_spin (3000);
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
  window = lks_ui_test_open_window ();
  comparison = lks_window_get_comparison (window);
  lks_ui_test_spin (500);
  g_main_context_set_poll_func (NULL, poll_and_measure);
  LKS_FOR_EACH_SIDE (side)
    lks_comparison_open (comparison, side, argv[1 + side]);
  lks_comparison_wait (comparison);
  report ("loading");
  lks_window_show_page (window, "communication");
  report ("showing the timeline");
  change_alignment (comparison, LKS_ALIGN_RAW);
  report ("changing the alignment");
  sort_collectives (window);
  change_alignment (comparison, LKS_ALIGN_STEP_START);
  report ("changing the alignment under the table");
  lks_ui_test_show_tab (window, 1);
  report ("going to another table");
  time_cancelling (argv[1]);
  return 0;
}
