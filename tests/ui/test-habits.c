/* Settings, the offer to reload, styles, small screens and keys.
 *
 * SPDX-License-Identifier: MIT
 */

#include "document/lks-table-model.h"
#include "ui/lks-style.h"
#include "ui/lks-ui-test.h"
#include "ui/settings/lks-settings.h"
#include "ui/tables/lks-table-view.h"
#include "ui/timeline/lks-timeline-canvas.h"
#include "ui/window/lks-page-stack.h"
#include "ui/window/lks-reload-bar.h"

#include <math.h>

#define SMALL_WIDTH 1024
#define SMALL_HEIGHT 600

static const LksQuery *
get_query (LksWindow *window)
{
  return lks_selection_get_query (
      lks_comparison_get_selection (lks_window_get_comparison (window)));
}

static void
test_window_state (void)
{
  LksWindow *window = lks_ui_test_open_window ();
  int width, height;

  gtk_window_set_default_size (GTK_WINDOW (window), 900, 640);
  lks_test_await (gtk_widget_get_width (GTK_WIDGET (window)) <= 900);
  lks_ui_test_close_window (window);

  /* Only a window manager can maximise, so this window is not shown. */
  g_settings_set_boolean (lks_settings_get (), "window-maximized", TRUE);
  window = lks_window_new (NULL);
  gtk_window_get_default_size (GTK_WINDOW (window), &width, &height);
  g_assert_cmpint (width, ==, 900);
  g_assert_cmpint (height, ==, 640);
  g_assert_true (gtk_window_is_maximized (GTK_WINDOW (window)));
  lks_ui_test_close_window (window);

  g_settings_reset (lks_settings_get (), "window-size");
  g_settings_reset (lks_settings_get (), "window-maximized");
}

static gsize
count_recent (void)
{
  g_autoptr (GVariant) recent = g_settings_get_value (lks_settings_get (), "recent-comparisons");

  return g_variant_n_children (recent);
}

static void
test_recent (void)
{
  const char *odd = lks_test_write ("<b>caf\xe9.log", "a\n"),
             *plain = lks_test_write ("b.log", "b\n");
  LksWindow *window = lks_ui_test_open_pair (odd, lks_test_path ("nowhere"), NULL);
  LksComparison *comparison = lks_window_get_comparison (window);
  GtkWidget *row;

  g_assert_cmpuint (count_recent (), ==, 0);
  lks_comparison_open (comparison, LKS_CANDIDATE, plain);
  lks_comparison_wait (comparison);
  lks_comparison_swap (comparison);
  lks_comparison_wait (comparison);
  g_assert_cmpuint (count_recent (), ==, 1);
  lks_ui_test_close_window (window);

  window = lks_ui_test_open_window ();
  comparison = lks_window_get_comparison (window);
  row = lks_ui_test_find (lks_ui_test_find (window, "LksRecentList"), "GtkListBoxRow");
  gtk_widget_activate (row);
  lks_comparison_wait (comparison);
  g_assert_cmpstr (lks_profile_get_path (lks_comparison_get_profile (comparison, LKS_CANDIDATE)),
                   ==, odd);

  for (int i = 0; i < 8; i++)
    {
      lks_comparison_open (comparison, LKS_BASELINE,
                           lks_test_write (lks_test_keep (g_strdup_printf ("%d.log", i)), "c\n"));
      lks_comparison_wait (comparison);
    }
  g_assert_cmpuint (count_recent (), ==, 6);
  lks_ui_test_close_window (window);

  window = lks_ui_test_open_window ();
  row = lks_ui_test_find (lks_ui_test_find (window, "LksRecentList"), "GtkListBoxRow");
  g_signal_emit_by_name (lks_ui_test_find (row, "GtkButton"), "clicked");
  g_assert_cmpuint (count_recent (), ==, 5);
  lks_ui_test_close_window (window);
}

static void
add_rule (gpointer preferences, const char *list, const char *rule)
{
  GtkEditable *entry = lks_ui_test_find (lks_ui_test_find (preferences, list), "entry");

  gtk_editable_set_text (entry, rule);
  g_signal_emit_by_name (entry, "activate");
}

static guint
count_diverged (LksWindow *window)
{
  lks_comparison_wait (lks_window_get_comparison (window));
  return lks_comparison_get_divergence (lks_window_get_comparison (window))->n_diverged;
}

static void
test_preferences (void)
{
  const char *a = lks_test_write ("a.jsonl", "{\"t\": 1, \"note\": \"took 5 ms\"}");
  const char *b = lks_test_write ("b.jsonl", "{\"t\": 2, \"note\": \"took 7 ms\"}");
  LksWindow *example = lks_ui_test_open_for_page ("summary"),
            *logs = lks_ui_test_open_pair (a, b, NULL), *later;
  g_autoptr (LksQuery) query = lks_query_copy (get_query (logs));
  GtkWindow *preferences;

  g_assert_cmpfloat (query->noise, ==, LKS_DEFAULT_NOISE);
  lks_rules_add (&query->rules.fields, "own");
  lks_selection_set_query (lks_comparison_get_selection (lks_window_get_comparison (logs)), query);

  lks_ui_test_press (logs, "ctrl+comma");
  lks_test_await ((preferences = lks_ui_test_find_window ("LksRuleList")) != NULL);
  gtk_spin_button_set_value (lks_ui_test_find (preferences, "noise"), 60);
  lks_comparison_wait (lks_window_get_comparison (example));
  g_assert_cmpint (
      lks_comparison_get_results (lks_window_get_comparison (example))->report->time->pace, ==,
      LKS_PACE_SAME);

  add_rule (preferences, "fields", " t ");
  add_rule (preferences, "patterns", "took [0-9");
  g_assert_nonnull (lks_ui_test_find (preferences, "error"));
  g_assert_cmpuint (count_diverged (logs), ==, 1);
  add_rule (preferences, "patterns", "took [0-9]+");
  g_assert_null (lks_ui_test_find (preferences, "error"));
  g_assert_cmpuint (count_diverged (logs), ==, 0);

  later = lks_ui_test_open_pair (a, b, NULL);
  g_assert_cmpuint (count_diverged (later), ==, 0);
  lks_ui_test_close_window (later);

  gtk_widget_activate_action (lks_ui_test_find (preferences, "fields"), "rules.remove", "s", "t");
  g_assert_cmpuint (count_diverged (logs), ==, 1);
  g_assert_cmpstrv (get_query (logs)->rules.fields, ((const char *[]){ "own", NULL }));

  g_settings_set_strv (lks_settings_get (), "masked-patterns", (const char *[]){ "(", NULL });
  g_assert_null (get_query (logs)->rules.patterns);

  gtk_window_destroy (preferences);
  lks_ui_test_close_window (logs);
  lks_ui_test_close_window (example);
  g_settings_reset (lks_settings_get (), "masked-patterns");
  g_settings_reset (lks_settings_get (), "noise-percent");
}

static LksWatch *
get_watch (LksWindow *window, LksSide side)
{
  return lks_reload_bar_get_watch (lks_ui_test_find (window, "reload_bar"), side);
}

static void
await_watches (LksWindow *window)
{
  LKS_FOR_EACH_SIDE (side)
    lks_test_await (lks_watch_count_monitors (get_watch (window, side)) > 0);
}

/* Files are dated by a coarse clock, so the first write can seem older than the watch. */
static void
write_until_seen (LksWatch *watch, const char *name, const char *text)
{
  lks_test_await (lks_watch_get_changed (watch) || lks_test_write (name, text) == NULL);
}

static void
test_reload (void)
{
  LksWindow *window;

  lks_test_write ("a/deep/run.log", "one\n");
  lks_test_write ("b/deep/run.log", "one\n");
  window = lks_ui_test_open_pair (lks_test_path ("a"), lks_test_path ("b"), NULL);
  await_watches (window);
  g_assert_null (lks_ui_test_find (window, "reload_text"));
  lks_test_write ("a/deep/.run.log.swp", "");
  write_until_seen (get_watch (window, LKS_CANDIDATE), "b/deep/new.log", "two\n");
  lks_ui_test_settle (window);
  g_assert_false (lks_watch_get_changed (get_watch (window, LKS_BASELINE)));
  lks_assert_contains (gtk_label_get_text (lks_ui_test_find (window, "reload_text")), "candidate");
  lks_comparison_swap (lks_window_get_comparison (window));
  lks_assert_contains (gtk_label_get_text (lks_ui_test_find (window, "reload_text")), "baseline");
  g_assert_cmpuint (count_diverged (window), ==, 0);

  lks_ui_test_press (window, "F5");
  lks_test_await (lks_ui_test_find (window, "reload_text") == NULL);
  g_assert_cmpuint (count_diverged (window), ==, 1);

  await_watches (window);
  write_until_seen (get_watch (window, LKS_CANDIDATE), "a/new.log", "one\n");
  lks_test_await (lks_ui_test_find (window, "dismiss") != NULL);
  g_signal_emit_by_name (lks_ui_test_find (window, "dismiss"), "clicked");
  lks_test_await (lks_ui_test_find (window, "reload_text") == NULL);
  lks_ui_test_close_window (window);
}

static void
test_watch (void)
{
  g_autoptr (LksWatch) of_file = lks_watch_new (lks_test_write ("single.log", "one\n"));
  g_autoptr (LksWatch) of_tree = NULL;

  for (int i = 0; i < 2 * LKS_WATCH_MAX_FOLDERS; i++)
    lks_test_write (lks_test_keep (g_strdup_printf ("tree/%d/run.log", i)), "");
  of_tree = lks_watch_new (lks_test_path ("tree"));
  lks_test_await (lks_watch_count_monitors (of_tree) > 0 && lks_watch_count_monitors (of_file) > 0);
  g_assert_cmpuint (lks_watch_count_monitors (of_tree), ==, LKS_WATCH_MAX_FOLDERS);

  g_assert_false (lks_watch_get_changed (of_file));
  write_until_seen (of_file, "single.log", "two\n");
  g_assert_false (lks_watch_get_changed (of_tree));
}

static double
get_luminance (LksColor color)
{
  static const double weights[] = { 0.0722, 0.7152, 0.2126 };
  double sum = 0;

  for (int i = 0; i < 3; i++)
    sum += weights[i] * pow (((color >> 8 * i & 0xff) / 255.0 + 0.055) / 1.055, 2.4);
  return sum;
}

static double
get_contrast (const LksPalette *palette, LksColor color)
{
  double ratio = (get_luminance (color) + 0.05) / (get_luminance (palette->background) + 0.05);

  return MAX (ratio, 1 / ratio);
}

static void
test_styles (void)
{
  for (gboolean is_dark = FALSE; is_dark <= TRUE; is_dark++)
    {
      const LksPalette *palette = lks_palette_get_high_contrast (is_dark);

      for (LksStatus status = LKS_STATUS_ADDED; status < LKS_N_STATUSES; status++)
        g_assert_cmpfloat (get_contrast (palette, palette->statuses[status]), >=, 7);
      g_assert_cmpfloat (get_contrast (palette, palette->slower), >=, 7);
      g_assert_cmpfloat (get_contrast (palette, palette->faster), >=, 7);
      g_assert_cmpfloat (get_contrast (palette, lks_palette_shade (palette, 0.55)), >=, 7);
    }

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      ADW_COLOR_SCHEME_FORCE_DARK);
  g_assert_true (lks_style_get_palette () == lks_palette_get (TRUE));
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (), ADW_COLOR_SCHEME_DEFAULT);
}

/* A bar that does not fit scrolls sideways, with no scroll bar to say so. */
static void
assert_bars_fit (GtkWidget *widget)
{
  GtkPolicyType policy = GTK_POLICY_AUTOMATIC;

  if (GTK_IS_SCROLLED_WINDOW (widget))
    gtk_scrolled_window_get_policy (GTK_SCROLLED_WINDOW (widget), &policy, NULL);
  if (policy == GTK_POLICY_EXTERNAL)
    {
      GtkAdjustment *range = gtk_scrolled_window_get_hadjustment (GTK_SCROLLED_WINDOW (widget));

      lks_test_await (gtk_adjustment_get_upper (range) <= gtk_adjustment_get_page_size (range));
    }

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_mapped (child))
      assert_bars_fit (child);
}

static void
assert_fits_small_screen (LksWindow *window)
{
  int width, height;

  lks_ui_test_settle (window);
  gtk_widget_measure (GTK_WIDGET (window), GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL,
                      NULL);
  g_assert_cmpint (width, <=, SMALL_WIDTH);
  gtk_widget_measure (GTK_WIDGET (window), GTK_ORIENTATION_VERTICAL, SMALL_WIDTH, &height, NULL,
                      NULL, NULL);
  g_assert_cmpint (height, <=, SMALL_HEIGHT);
  g_assert_cmpint (gtk_widget_get_width (GTK_WIDGET (window)), <=, SMALL_WIDTH);
  g_assert_cmpint (gtk_widget_get_height (GTK_WIDGET (window)), <=, SMALL_HEIGHT);
}

/* A selected row brings the details in below a chart and its table. */
static void
assert_tabs_fit (LksWindow *window)
{
  for (GtkWidget *tab = gtk_widget_get_first_child (lks_ui_test_find (window, "tabs")); tab != NULL;
       tab = gtk_widget_get_next_sibling (tab))
    {
      LksTableView *table;

      gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (tab), TRUE);
      table = lks_ui_test_find (window, "LksTableView");
      lks_test_await (table == NULL || lks_table_view_get_table (table) != NULL);
      gtk_widget_activate_action (GTK_WIDGET (window), "win.next", NULL);
      assert_fits_small_screen (window);
    }
}

/* Tab comes round soon, and stops once in each list. */
static void
assert_tab_order (LksWindow *window, GtkDirectionType direction)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  GtkWidget *first, *focus;

  gtk_window_set_focus (GTK_WINDOW (window), NULL);
  gtk_widget_child_focus (lks_ui_test_find (window, "sidebar"), GTK_DIR_TAB_FORWARD);
  first = gtk_window_get_focus (GTK_WINDOW (window));
  do
    {
      GtkWidget *list;

      g_signal_emit_by_name (window, "move-focus", direction);
      focus = gtk_window_get_focus (GTK_WINDOW (window));
      list = gtk_widget_get_ancestor (focus, GTK_TYPE_LIST_VIEW);
      g_assert_true (g_hash_table_add (seen, list != NULL ? list : focus));
    }
  while (focus != first);
  g_assert_cmpuint (g_hash_table_size (seen), >, 10);
}

/* It has its key, fits a small screen, and can be gone through with Tab. */
static void
test_page (gconstpointer data)
{
  const LksPageKind *kind = data;
  LksWindow *window;

  g_settings_set (lks_settings_get (), "window-size", "(ii)", SMALL_WIDTH, SMALL_HEIGHT);
  window = lks_ui_test_open_for_page (kind->name);
  lks_window_show_page (window, kind == lks_page_kinds ? "config" : "summary");
  lks_ui_test_press (window,
                     lks_test_keep (g_strdup_printf ("alt+%d", (int) (kind - lks_page_kinds) + 1)));
  lks_test_await (lks_page_stack_get_kind (lks_ui_test_find (window, "pages")) == kind);

  assert_fits_small_screen (window);
  assert_bars_fit (GTK_WIDGET (window));
  assert_tab_order (window, GTK_DIR_TAB_FORWARD);
  assert_tab_order (window, GTK_DIR_TAB_BACKWARD);
  if (lks_ui_test_find (window, "tabs") != NULL)
    assert_tabs_fit (window);
  lks_ui_test_close_window (window);
  g_settings_reset (lks_settings_get (), "window-size");
}

static gboolean
starts_with_kernel (GtkColumnView *view, const char *name)
{
  g_autoptr (LksItem) item =
      view != NULL ? g_list_model_get_item (G_LIST_MODEL (gtk_column_view_get_model (view)), 0)
                   : NULL;
  LksRow row;

  return item != NULL && lks_table_item_get_row (item, &row) != NULL &&
         g_str_equal (row.cells[0].texts[0], name);
}

static void
test_page_keys (void)
{
  LksWindow *window = lks_ui_test_open_for_page ("kernels");
  GtkListBox *findings;

  /* These runs have no record of memory. */
  lks_ui_test_press (window, "alt+6");
  lks_test_await (lks_ui_test_find (window, "LksNotice") != NULL);
  g_assert_nonnull (lks_ui_test_find (window, "LksKernelPage"));

  lks_ui_test_press (window, "alt+1");
  lks_test_await ((findings = lks_ui_test_find (window, "findings")) != NULL);
  lks_test_await (gtk_window_get_focus (GTK_WINDOW (window)) ==
                  GTK_WIDGET (gtk_list_box_get_row_at_index (findings, 0)));
  lks_ui_test_close_window (window);
}

static void
test_keys (void)
{
  LksWindow *window = lks_ui_test_open_for_page ("summary");
  LksComparison *comparison = lks_window_get_comparison (window);
  LksProfile *baseline = lks_comparison_get_profile (comparison, LKS_BASELINE);
  LksTimelineCanvas *timeline;
  GtkWindow *shortcuts;

  lks_ui_test_press (window, "alt+3 F8 m");
  lks_test_await ((timeline = lks_ui_test_find (window, "timeline")) != NULL);
  lks_test_await (lks_timeline_canvas_get_view (timeline)->measured.start != LKS_UNKNOWN);

  lks_ui_test_press (window, "shift+F10");
  lks_test_await (lks_ui_test_find (timeline, "GtkPopoverMenu") != NULL);
  gtk_popover_popdown (lks_ui_test_find (timeline, "GtkPopoverMenu"));

  gtk_widget_child_focus (lks_ui_test_find (window, "sidebar"), GTK_DIR_TAB_FORWARD);
  lks_ui_test_press (window, "ctrl+k");
  lks_test_await (lks_timeline_canvas_get_view (timeline)->open->len == 1);

  lks_ui_test_press (window, "Down");
  lks_test_await (lks_ui_test_find (window, "LksKernelPage") != NULL);

  lks_comparison_wait (comparison);
  lks_test_await (starts_with_kernel (lks_ui_test_find (window, "view"), "BiasAdd"));
  lks_ui_test_press (window, "alt+5 s r");
  lks_test_await (starts_with_kernel (lks_ui_test_find (window, "view"), "MatMul"));
  lks_ui_test_press (window, "r");
  lks_test_await (starts_with_kernel (lks_ui_test_find (window, "view"), "BiasAdd"));

  lks_ui_test_press (window, "alt+3 F6");
  lks_test_await (lks_comparison_get_profile (comparison, LKS_CANDIDATE) == baseline);

  lks_ui_test_press (window, "ctrl+question");
  lks_test_await ((shortcuts = lks_ui_test_find_window ("LksShortcuts")) != NULL);

  /* GTK's cache can hand out an icon that a thread frees, if its widget went while it loaded. */
  lks_ui_test_await_frame (shortcuts);
  gtk_window_destroy (shortcuts);
  lks_ui_test_close_window (window);
}

int
main (int argc, char **argv)
{
  lks_ui_test_init (&argc, &argv);
  g_test_add_func ("/habits/window-state", test_window_state);
  g_test_add_func ("/habits/recent", test_recent);
  g_test_add_func ("/habits/preferences", test_preferences);
  g_test_add_func ("/habits/reload", test_reload);
  g_test_add_func ("/habits/watch", test_watch);
  g_test_add_func ("/habits/styles", test_styles);
  g_test_add_func ("/habits/keys", test_keys);
  g_test_add_func ("/habits/page-keys", test_page_keys);
  for (int i = 0; i < LKS_N_PAGES; i++)
    g_test_add_data_func (
        lks_test_keep (g_strconcat ("/habits/page/", lks_page_kinds[i].name, NULL)),
        &lks_page_kinds[i], test_page);
  return g_test_run ();
}
