/* SPDX-License-Identifier: MIT */

#include "ui/lks-ui-test.h"

#include "ui/lks-style.h"

#include <stdlib.h>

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

/* With no window manager it lies at the top left, 1280 by 720. */
LksWindow *
lks_ui_test_open_window (void)
{
  LksWindow *window = lks_window_new (NULL);

  gtk_window_present (GTK_WINDOW (window));
  lks_test_await (gtk_widget_get_width (GTK_WIDGET (window)) > 0);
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

/* The main loop runs meanwhile. */
void
lks_ui_test_xdotool (const char *format, ...)
{
  g_autofree char *words = NULL;
  g_auto (GStrv) argv = NULL;
  g_autoptr (GSubprocess) process = NULL;
  va_list arguments;

  va_start (arguments, format);
  words = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  argv = g_strsplit (lks_test_keep (g_strconcat ("xdotool ", words, NULL)), " ", -1);
  process = g_subprocess_newv ((const char *const *) argv, G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL);

  lks_test_await (g_subprocess_get_identifier (process) == NULL);
  g_assert_true (g_subprocess_get_successful (process));
}

void
lks_ui_test_show_tab (LksWindow *window, int index)
{
  GtkWidget *tab = gtk_widget_get_first_child (lks_ui_test_find (window, "tabs"));

  while (index-- > 0)
    tab = gtk_widget_get_next_sibling (tab);
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (tab), TRUE);
}
