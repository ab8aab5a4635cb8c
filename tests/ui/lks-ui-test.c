/* SPDX-License-Identifier: MIT */

#include "ui/lks-ui-test.h"

#include "ui/lks-style.h"

#include <stdlib.h>

gint64 lks_ui_test_patience_us = 90 * G_TIME_SPAN_SECOND;

/* build-aux/headless gives each test program a display of its own, where it has the tools to. */
void
lks_ui_test_init (int *argc, char ***argv)
{
  if (g_getenv ("LOCKSTEP_PRIVATE_DISPLAY") == NULL)
    {
      g_print ("1..0 # SKIP Needs Xvfb, xdotool and dbus-run-session\n");
      exit (EXIT_SUCCESS);
    }

  g_setenv ("LOCKSTEP_LAYOUT_HELPER", TEST_PROGRAMS "/lockstep-layout", TRUE);
  adw_init ();
  lks_style_install ();
  gtk_icon_theme_add_resource_path (gtk_icon_theme_get_for_display (gdk_display_get_default ()),
                                    "/io/github/lockstep/Lockstep/icons");
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
  lks_test_init (argc, argv);
}

static void
set_flag (gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

void
lks_ui_test_spin (guint milliseconds)
{
  gboolean is_over = FALSE;

  g_timeout_add_once (milliseconds, set_flag, &is_over);
  while (!is_over)
    g_main_context_iteration (NULL, TRUE);
}

/* Until all input so far has been handled, and what it changed has been laid out and drawn. */
void
lks_ui_test_await_frame (gpointer widget)
{
  g_autoptr (GdkFrameClock) clock = g_object_ref (gtk_widget_get_frame_clock (widget));
  gpointer surface = gtk_native_get_surface (gtk_widget_get_native (widget));
  gboolean is_drawn = FALSE;
  gulong handler;

  g_object_add_weak_pointer (surface, &surface);
  gdk_display_sync (gdk_display_get_default ());
  g_main_context_iteration (NULL, FALSE);
  handler = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (set_flag), &is_drawn);
  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);

  /* The input may close the window. */
  lks_test_await (is_drawn || surface == NULL || gdk_surface_is_destroyed (surface) ||
                  !gdk_surface_get_mapped (surface));
  g_signal_handler_disconnect (clock, handler);
  if (surface != NULL)
    g_object_remove_weak_pointer (surface, &surface);
}

/* Until the comparison has its results, every page is built and the window is drawn. */
void
lks_ui_test_settle (LksWindow *window)
{
  gboolean is_idle = FALSE;

  lks_comparison_wait (lks_window_get_comparison (window));
  g_source_set_priority (
      g_main_context_find_source_by_id (NULL, g_idle_add_once (set_flag, &is_idle)),
      G_PRIORITY_LOW);
  while (!is_idle)
    g_main_context_iteration (NULL, TRUE);
  lks_ui_test_await_frame (window);
}

/* With no window manager it lies at the top left, 1280 by 720. */
LksWindow *
lks_ui_test_open_window (void)
{
  LksWindow *window = lks_window_new (NULL);

  gtk_window_present (GTK_WINDOW (window));
  lks_test_await (gtk_widget_get_width (GTK_WIDGET (window)) > 0);
  return window;
}

/* @page may be NULL. */
LksWindow *
lks_ui_test_open_pair (const char *baseline, const char *candidate, const char *page)
{
  LksWindow *window = lks_ui_test_open_window ();

  if (page != NULL)
    lks_window_show_page (window, page);
  lks_comparison_open (lks_window_get_comparison (window), LKS_BASELINE, baseline);
  lks_comparison_open (lks_window_get_comparison (window), LKS_CANDIDATE, candidate);
  lks_ui_test_settle (window);
  return window;
}

/* On a made-up pair that fills @page. Only Ascend's files have links, and only PyTorch's have
 * calls and memory. */
LksWindow *
lks_ui_test_open_for_page (const char *page)
{
  LksWindow *window = strcmp (page, "calls") == 0 || strcmp (page, "memory") == 0
                          ? lks_ui_test_open_pair (TEST_PROGRAMS "/example/example-before",
                                                   TEST_PROGRAMS "/example/example-after", page)
                          : lks_ui_test_open_pair (TEST_ASCEND_PAIR "/example-before",
                                                   TEST_ASCEND_PAIR "/example-after", page);

  g_assert_nonnull (
      lks_ui_test_find (window, g_type_name (lks_page_kind_find (page)->get_type ())));
  return window;
}

/* Also checks that nothing keeps the document alive. */
void
lks_ui_test_close_window (LksWindow *window)
{
  gpointer comparison = lks_window_get_comparison (window);

  g_object_add_weak_pointer (comparison, &comparison);
  gtk_window_destroy (GTK_WINDOW (window));
  lks_test_await (g_atomic_pointer_get (&comparison) == NULL);
}

/* The first widget on screen with this id in its template, or this name of type. */
gpointer
lks_ui_test_find (gpointer root, const char *id)
{
  gpointer found = NULL;

  if (!gtk_widget_get_mapped (root))
    return NULL;
  if (g_strcmp0 (gtk_buildable_get_buildable_id (root), id) == 0 ||
      strcmp (G_OBJECT_TYPE_NAME (root), id) == 0)
    return root;

  for (GtkWidget *child = gtk_widget_get_first_child (root); found == NULL && child != NULL;
       child = gtk_widget_get_next_sibling (child))
    found = lks_ui_test_find (child, id);
  return found;
}

/* The window on screen that holds such a widget, or NULL. */
gpointer
lks_ui_test_find_window (const char *id)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *window = windows; window != NULL; window = window->next)
    if (lks_ui_test_find (window->data, id) != NULL)
      return window->data;
  return NULL;
}

/* The first row on screen, or NULL. */
GtkWidget *
lks_ui_test_find_row (gpointer list_or_column_view)
{
  GtkWidget *list = list_or_column_view, *row;

  if (GTK_IS_COLUMN_VIEW (list))
    for (list = gtk_widget_get_first_child (list); !GTK_IS_LIST_VIEW (list);)
      list = gtk_widget_get_next_sibling (list);
  for (row = gtk_widget_get_first_child (list); row != NULL && !gtk_widget_get_mapped (row);)
    row = gtk_widget_get_next_sibling (row);
  return row;
}

/* Returns whether it succeeded. The main loop runs meanwhile. */
gboolean
lks_ui_test_try_xdotool (const char *words)
{
  g_auto (GStrv) argv = NULL;
  g_autoptr (GSubprocess) process = NULL;

  argv = g_strsplit (lks_test_keep (g_strconcat ("xdotool ", words, NULL)), " ", -1);

  /* With these flags GLib does not fork, which is slow under a sanitizer. */
  process =
      g_subprocess_newv ((const char *const *) argv,
                         G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_INHERIT_FDS, NULL);

  lks_test_await (g_subprocess_get_identifier (process) == NULL);
  return g_subprocess_get_successful (process);
}

void
lks_ui_test_xdotool (const char *format, ...)
{
  g_autofree char *words = NULL;
  va_list arguments;

  va_start (arguments, format);
  words = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_assert_true (lks_ui_test_try_xdotool (words));
}

/* Moves the pointer to a place in @widget, and goes on with the xdotool commands in @then. */
void
lks_ui_test_point_at (gpointer widget, double x, double y, const char *then)
{
  GtkNative *native = gtk_widget_get_native (widget);
  graphene_point_t point;
  double left, top;

  g_assert_true (
      gtk_widget_compute_point (widget, GTK_WIDGET (native), &GRAPHENE_POINT_INIT (x, y), &point));
  gtk_native_get_surface_transform (native, &left, &top);
  for (GdkSurface *surface = gtk_native_get_surface (native); GDK_IS_POPUP (surface);
       surface = gdk_popup_get_parent (GDK_POPUP (surface)))
    {
      left += gdk_popup_get_position_x (GDK_POPUP (surface));
      top += gdk_popup_get_position_y (GDK_POPUP (surface));
    }
  lks_ui_test_xdotool ("mousemove %d %d %s", (int) MAX (point.x + left, 0),
                       (int) MAX (point.y + top, 0), then);
}

void
lks_ui_test_click (gpointer widget)
{
  lks_ui_test_await_frame (widget);
  lks_ui_test_point_at (widget, gtk_widget_get_width (widget) / 2.0,
                        gtk_widget_get_height (widget) / 2.0, "click 1");
}

/* With no window manager, keys go to the window under the pointer. */
void
lks_ui_test_press (gpointer window, const char *keys)
{
  lks_ui_test_point_at (window, 1, 1, lks_test_keep (g_strconcat ("key ", keys, NULL)));
}

void
lks_ui_test_show_tab (LksWindow *window, int index)
{
  GtkWidget *tab = gtk_widget_get_first_child (lks_ui_test_find (window, "tabs"));

  while (index-- > 0)
    tab = gtk_widget_get_next_sibling (tab);
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (tab), TRUE);
}
