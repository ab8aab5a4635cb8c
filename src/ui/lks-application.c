/* SPDX-License-Identifier: MIT */

#include "config.h"

#include "ui/lks-application.h"

#include "ui/lks-page-kinds.h"
#include "ui/lks-style.h"
#include "ui/window/lks-window.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>

#define EXIT_USAGE 2

struct _LksApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (LksApplication, lks_application, ADW_TYPE_APPLICATION)

static const GOptionEntry options[] = {
  { "example", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Open the made-up example"), NULL },
  { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version"), NULL },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL,
    N_ ("[BASELINE [CANDIDATE]]") },
  G_OPTION_ENTRY_NULL,
};

static int
lks_application_handle_local_options (GApplication *application, GVariantDict *given)
{
  g_autofree const char **paths = NULL;
  const char *page = NULL;

  if (g_variant_dict_contains (given, "version"))
    {
      puts ("lockstep " PACKAGE_VERSION);
      return EXIT_SUCCESS;
    }

  if (g_variant_dict_lookup (given, "page", "&s", &page) && lks_page_kind_find (page) == NULL)
    {
      g_printerr ("%s\n", _ ("lockstep: there is no such page; see --help"));
      return EXIT_USAGE;
    }
  if (g_variant_dict_lookup (given, G_OPTION_REMAINING, "^a&ay", &paths) &&
      g_strv_length ((char **) paths) > LKS_N_SIDES)
    {
      g_printerr ("%s\n", _ ("lockstep: give a baseline and a candidate at most"));
      return EXIT_USAGE;
    }
  return -1;
}

static int
lks_application_command_line (GApplication *application, GApplicationCommandLine *command_line)
{
  GVariantDict *given = g_application_command_line_get_options_dict (command_line);
  LksWindow *window = lks_window_new (GTK_APPLICATION (application));
  g_autofree const char **paths = NULL;
  const char *page = NULL;

  g_variant_dict_lookup (given, G_OPTION_REMAINING, "^a&ay", &paths);
  for (LksSide side = LKS_BASELINE; paths != NULL && side < LKS_N_SIDES && paths[side] != NULL;
       side++)
    {
      g_autoptr (GFile) file =
          g_application_command_line_create_file_for_arg (command_line, paths[side]);

      lks_comparison_open (lks_window_get_comparison (window), side,
                           g_file_peek_path (file) != NULL ? g_file_peek_path (file) : paths[side]);
    }

  if (g_variant_dict_contains (given, "example"))
    lks_window_open_example (window);
  if (g_variant_dict_lookup (given, "page", "&s", &page))
    lks_window_show_page (window, page);

  gtk_window_present (GTK_WINDOW (window));
  return EXIT_SUCCESS;
}

static void
lks_application_activate (GApplication *application)
{
  gtk_window_present (GTK_WINDOW (lks_window_new (GTK_APPLICATION (application))));
}

static void
on_new_window (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_application_activate (application);
}

static void
on_quit (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  while (gtk_application_get_windows (application) != NULL)
    gtk_window_destroy (gtk_application_get_windows (application)->data);
}

static void
on_about (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  adw_show_about_window (gtk_application_get_active_window (application), "application-name",
                         _ ("Lockstep"), "application-icon", APP_ID, "version", PACKAGE_VERSION,
                         "comments", _ ("See what changed between two GPU or NPU profiles"),
                         "developer-name", _ ("The Lockstep authors"), "license-type",
                         GTK_LICENSE_MIT_X11, NULL);
}

static void
lks_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { .name = "new-window", .activate = on_new_window },
    { .name = "about", .activate = on_about },
    { .name = "quit", .activate = on_quit },
  };

  G_APPLICATION_CLASS (lks_application_parent_class)->startup (application);

  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  gtk_application_set_accels_for_action (GTK_APPLICATION (application), "app.new-window",
                                         (const char *[]){ "<Control>n", NULL });
  gtk_application_set_accels_for_action (GTK_APPLICATION (application), "app.quit",
                                         (const char *[]){ "<Control>q", NULL });
  gtk_window_set_default_icon_name (APP_ID);
  lks_style_install ();
}

static void
lks_application_class_init (LksApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->handle_local_options = lks_application_handle_local_options;
  application_class->command_line = lks_application_command_line;
  application_class->activate = lks_application_activate;
  application_class->startup = lks_application_startup;
}

static void
lks_application_init (LksApplication *self)
{
  g_autoptr (GString) pages = g_string_new (_ ("The page to show"));

  /* The shells' completion reads the choices from here. */
  for (int i = 0; i < LKS_N_PAGES; i++)
    g_string_append_printf (pages, "%s%s", i > 0 ? "|" : " [", lks_page_kinds[i].name);
  g_string_append_c (pages, ']');
  g_application_add_main_option (G_APPLICATION (self), "page", 0, 0, G_OPTION_ARG_STRING,
                                 pages->str, _ ("PAGE"));
  g_application_add_main_option_entries (G_APPLICATION (self), options);
}

LksApplication *
lks_application_new (void)
{
  return g_object_new (LKS_TYPE_APPLICATION, "application-id", APP_ID, "flags",
                       G_APPLICATION_HANDLES_COMMAND_LINE, NULL);
}
