/* Widgets that go away while GTK still has business with them. Run with MALLOC_PERTURB_ set, so
 * that a use after free fails without a sanitizer too.
 *
 * SPDX-License-Identifier: MIT
 */

#include "ui/lks-ui-test.h"

static LksWindow *
open_logs (const char *baseline, const char *candidate)
{
  LksWindow *window = lks_ui_test_open_pair (lks_test_write ("a.log", baseline),
                                             lks_test_write ("b.log", candidate), NULL);

  lks_test_await (lks_ui_test_find (window, "LksDetails") != NULL);
  return window;
}

static GtkWidget *
find_selectable (GtkWidget *widget)
{
  GtkWidget *found =
      GTK_IS_LABEL (widget) && gtk_label_get_selectable (GTK_LABEL (widget)) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); found == NULL && child != NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_selectable (child);
  return found;
}

static void
test_focused_details (void)
{
  static const char *const keys[] = { "F8", "F6" };
  LksWindow *window = open_logs ("one\nsame\ntwo\n", "first\nsame\nsecond\n");

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      gpointer label;
      GtkWidget *focus;

      lks_ui_test_settle (window);
      label = find_selectable (lks_ui_test_find (window, "LksDetails"));
      lks_ui_test_click (label);
      lks_test_await (gtk_window_get_focus (GTK_WINDOW (window)) == label);
      g_object_add_weak_pointer (label, &label);
      lks_ui_test_xdotool ("key %s", keys[i]);
      lks_test_await (g_atomic_pointer_get (&label) == NULL);
      lks_ui_test_settle (window);
      focus = gtk_window_get_focus (GTK_WINDOW (window));
      g_assert_nonnull (focus);
      g_assert_true (gtk_widget_get_mapped (focus));
    }
  lks_ui_test_close_window (window);
}

static gboolean
shows_notice (LksWindow *window, const char *text)
{
  GtkLabel *label = lks_ui_test_find (window, "notice_text");

  return label != NULL && strcmp (gtk_label_get_text (label), text) == 0;
}

static void
test_notices (void)
{
  LksWindow *window = open_logs ("same\n", "same\n");

  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", TRUE, NULL);
  lks_ui_test_press (window, "F8 F8 F8");
  lks_test_await (shows_notice (window, "No changes on this page"));

  /* None waits behind the one that is shown. */
  lks_ui_test_xdotool ("key Escape");
  lks_test_await (lks_ui_test_find (window, "notice_text") == NULL);

  lks_ui_test_xdotool ("key F8 F8 F8 Escape Escape F8 Escape F8 ctrl+c");
  lks_test_await (shows_notice (window, "Copied the details"));
  lks_ui_test_close_window (window);
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
}

/* A tooltip is looked for half a second after the pointer last moved. */
static void
test_closing_under_a_menu (void)
{
  LksWindow *window = lks_ui_test_open_window ();
  GtkWidget *item;

  lks_ui_test_press (window, "F10");
  lks_test_await ((item = lks_ui_test_find (window, "GtkModelButton")) != NULL);
  lks_ui_test_await_frame (item);
  lks_ui_test_point_at (item, 20, 10, "mousemove_relative 1 0");
  lks_ui_test_await_frame (item);
  lks_ui_test_close_window (window);
  lks_ui_test_spin (700);
}

int
main (int argc, char **argv)
{
  lks_ui_test_init (&argc, &argv);
  g_test_add_func ("/lifetimes/closing-under-a-menu", test_closing_under_a_menu);
  g_test_add_func ("/lifetimes/focused-details", test_focused_details);
  g_test_add_func ("/lifetimes/notices", test_notices);
  return g_test_run ();
}
