/* A made-up training run's folder in the window: its series, the tolerance, and its other files.
 *
 * SPDX-License-Identifier: MIT
 */

#include "ui/lks-ui-test.h"
#include "ui/settings/lks-settings.h"

static LksWindow *
open_runs (void)
{
  LksWindow *window = lks_ui_test_open_window ();

  lks_test_write ("before/train.log",
                  "step 1 loss 3.0 lr 0.1\nstep 2 loss 2.0 lr 0.1\nstep 3 loss 1.0 lr 0.1\n");
  lks_test_write ("after/train.log",
                  "step 1 loss 3.0 lr 0.1\nstep 2 loss 2.0001 lr 0.1\nstep 3 loss 1.5 lr 0.1\n");
  lks_test_write ("after/notes.txt", "only here\n");
  lks_test_write ("after/model.pt", "weights");
  lks_comparison_open_unordered (lks_window_get_comparison (window), lks_test_path ("after"),
                                 lks_test_path ("before"));
  lks_comparison_wait (lks_window_get_comparison (window));
  lks_test_await (lks_ui_test_find (window, "series_plot") != NULL);
  return window;
}

static const char *
read_label (gpointer root, const char *id)
{
  return gtk_label_get_text (lks_ui_test_find (root, id));
}

static const LksDivergence *
await_divergence (LksWindow *window)
{
  lks_comparison_wait (lks_window_get_comparison (window));
  return lks_comparison_get_divergence (lks_window_get_comparison (window));
}

static void
enter (gpointer root, const char *id, const char *text)
{
  lks_test_await (lks_ui_test_find (root, id) != NULL);
  gtk_editable_set_text (lks_ui_test_find (root, id), text);
  g_signal_emit_by_name (lks_ui_test_find (root, id), "activate");
}

static void
test_series (void)
{
  LksWindow *window = open_runs ();
  GtkMenuButton *rules = lks_ui_test_find (lks_ui_test_find (window, "LksRulesButton"), "button");

  lks_assert_contains (read_label (window, "notice_text"), "The names say");
  g_assert_cmpstr (
      read_label (window, "series_story"), ==,
      "loss first differs at step 2 (2 → 2.0001), and parts for good at step 3 (1 → 1.5)");
  gtk_drop_down_set_selected (lks_ui_test_find (window, "series_choice"), 1);
  lks_assert_contains (read_label (window, "series_story"), "lr is the same");

  gtk_menu_button_popup (rules);
  enter (window, "tolerance", "1e-3");
  gtk_menu_button_popdown (rules);
  g_assert_cmpint (lks_source_get_first (await_divergence (window)->sources->pdata[0])->step, ==,
                   3);
  lks_assert_contains (read_label (window, "series_story"), "lr is the same");
  lks_ui_test_close_window (window);
}

static void
test_excluding (void)
{
  LksWindow *window = open_runs ();
  GtkWindow *dialog;

  g_assert_cmpuint (await_divergence (window)->sources->len, ==, 2);
  g_signal_emit_by_name (lks_ui_test_find (window, "not_compared"), "clicked");
  lks_test_await ((dialog = lks_ui_test_find_window ("LksFileList")) != NULL);
  g_assert_cmpstr (adw_window_title_get_subtitle (lks_ui_test_find (dialog, "heading")), ==,
                   "1 of 4 passed over");
  enter (dialog, "excludes", "*.txt, other");
  g_assert_cmpuint (await_divergence (window)->sources->len, ==, 1);
  g_assert_cmpstr (adw_window_title_get_subtitle (lks_ui_test_find (dialog, "heading")), ==,
                   "2 of 4 passed over");
  enter (dialog, "excludes", "");
  g_assert_cmpuint (await_divergence (window)->sources->len, ==, 2);
  gtk_window_destroy (dialog);

  g_settings_set_strv (lks_settings_get (), "excluded-paths",
                       (const char *const[]){ "notes.*", NULL });
  lks_test_await (await_divergence (window)->sources->len == 1);
  g_settings_reset (lks_settings_get (), "excluded-paths");
  lks_ui_test_close_window (window);
}

/* Only ranks that have collectives are a source. */
static void
test_naming_communication (void)
{
  static const char trace[] = "[{'ph':'X','cat':'kernel','name':'my_all_reduce','ts':1,'dur':5}]";
  LksWindow *window = lks_ui_test_open_pair (lks_test_write ("own-a.json", trace),
                                             lks_test_write ("own-b.json", trace), "summary");

  g_assert_cmpuint (await_divergence (window)->sources->len, ==, 0);
  g_settings_set_strv (lks_settings_get (), "communication-kernels",
                       (const char *const[]){ "^my_", NULL });
  lks_test_await (await_divergence (window)->sources->len == 1);
  g_settings_reset (lks_settings_get (), "communication-kernels");
  lks_test_await (await_divergence (window)->sources->len == 0);
  lks_ui_test_close_window (window);
}

static gboolean
shows_text (GtkWidget *widget, const char *text)
{
  gboolean shows =
      GTK_IS_LABEL (widget) && strcmp (gtk_label_get_text (GTK_LABEL (widget)), text) == 0;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); !shows && child != NULL;
       child = gtk_widget_get_next_sibling (child))
    shows = shows_text (child, text);
  return shows;
}

static void
test_difference_is_in_view (void)
{
  const char *lead = lks_test_keep (g_strnfill (300, '-'));
  LksWindow *window = lks_ui_test_open_pair (
      lks_test_write ("a.log", lks_test_keep (g_strconcat (lead, " device is an old one\n", NULL))),
      lks_test_write ("b.log", lks_test_keep (g_strconcat (lead, " device is an odd one\n", NULL))),
      NULL);

  g_assert_true (
      shows_text (lks_ui_test_find (window, "view"), "…----------------- device is an odd one"));
  lks_ui_test_close_window (window);
}

int
main (int argc, char **argv)
{
  lks_ui_test_init (&argc, &argv);
  g_test_add_func ("/training/series", test_series);
  g_test_add_func ("/training/excluding", test_excluding);
  g_test_add_func ("/training/naming-communication", test_naming_communication);
  g_test_add_func ("/training/difference-is-in-view", test_difference_is_in_view);
  return g_test_run ();
}
