/* SPDX-License-Identifier: MIT */

#include "config.h"

#include "ui/settings/lks-settings.h"

#include "base/lks-locate.h"

#define MAX_WINDOW_SIZE 16384

/* Takes NULL. GSettings aborts on a key that the schema of another version lacks. */
static GSettings *
open_from (GSettingsSchemaSource *source)
{
  static const char *const keys[] = {
    "window-size",   "window-maximized", "recent-comparisons",
    "noise-percent", "ignored-fields",   "masked-patterns",
    "panels-folder", "excluded-paths",   "communication-kernels"
  };
  g_autoptr (GSettingsSchema) schema =
      source != NULL ? g_settings_schema_source_lookup (source, APP_ID, TRUE) : NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (schema == NULL || !g_settings_schema_has_key (schema, keys[i]))
      return NULL;
  return g_settings_new_full (schema, NULL, NULL);
}

static GSettings *
open_in (const char *folder)
{
  GSettingsSchemaSource *source =
      g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL);
  GSettings *settings = open_from (source);

  g_clear_pointer (&source, g_settings_schema_source_unref);
  return settings;
}

/* The build tree comes first, and then the prefix, which need not be in XDG_DATA_DIRS. */
static GSettings *
open_settings (void)
{
  g_autofree char *built = lks_locate ("../resources", PKGDATADIR);
  g_autofree char *installed = g_canonicalize_filename ("../glib-2.0/schemas", PKGDATADIR);
  GSettings *settings = open_in (built);

  if (settings == NULL)
    settings = open_in (installed);
  return settings != NULL ? settings : open_from (g_settings_schema_source_get_default ());
}

/* NULL if the schema is missing. */
GSettings *
lks_settings_get (void)
{
  static GSettings *settings;
  static gboolean has_looked;

  if (!has_looked)
    settings = open_settings ();
  has_looked = TRUE;
  return settings;
}

static void
save_window (GtkWindow *window)
{
  int width, height;

  gtk_window_get_default_size (window, &width, &height);
  g_settings_set (lks_settings_get (), "window-size", "(ii)", width, height);
  g_settings_set_boolean (lks_settings_get (), "window-maximized",
                          gtk_window_is_maximized (window));
}

/* Gives @window the size of the one that was closed last. */
void
lks_settings_track_window (GtkWindow *window)
{
  int width, height;

  if (lks_settings_get () == NULL)
    return;

  g_settings_get (lks_settings_get (), "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (window, CLAMP (width, 1, MAX_WINDOW_SIZE),
                               CLAMP (height, 1, MAX_WINDOW_SIZE));
  if (g_settings_get_boolean (lks_settings_get (), "window-maximized"))
    gtk_window_maximize (window);

  /* Quitting destroys a window without asking it to close. */
  g_signal_connect (window, "unmap", G_CALLBACK (save_window), NULL);
}

static gboolean
holds (GStrv list, const char *item)
{
  return list != NULL && g_strv_contains ((const char *const *) list, item);
}

/* Other programs can store a pattern that is invalid. */
static void
add_items (GStrv *list, const char *key, gboolean are_patterns)
{
  g_auto (GStrv) items = g_settings_get_strv (lks_settings_get (), key);

  for (char **item = items; *item != NULL; item++)
    if (!holds (*list, *item) &&
        (!are_patterns ||
         lks_rules_check (&(LksRules){ .patterns = (char *[]){ *item, NULL } }, NULL)))
      lks_rules_add (list, *item);
}

/* Adds the preferred rules that @rules lacks. */
void
lks_settings_add_rules (LksRules *rules)
{
  if (lks_settings_get () == NULL)
    return;
  add_items (&rules->fields, "ignored-fields", FALSE);
  add_items (&rules->patterns, "masked-patterns", TRUE);
  add_items (&rules->excludes, "excluded-paths", FALSE);
  add_items (&rules->communication, "communication-kernels", TRUE);
}

static void
subtract (GStrv *list, GStrv unwanted)
{
  g_auto (GStrv) all = g_steal_pointer (list);

  for (char **item = all; item != NULL && *item != NULL; item++)
    if (!holds (unwanted, *item))
      lks_rules_add (list, *item);
}

static void
rules_free (gpointer rules)
{
  lks_rules_clear (rules);
  g_free (rules);
}

/* Rules that were made in the window stay; those that came from here are replaced. */
static void
apply (LksSelection *selection)
{
  g_autoptr (LksQuery) query = lks_query_copy (lks_selection_get_query (selection));
  LksRules *applied = g_object_get_data (G_OBJECT (selection), "preferred-rules");

  subtract (&query->rules.fields, applied->fields);
  subtract (&query->rules.patterns, applied->patterns);
  subtract (&query->rules.excludes, applied->excludes);
  subtract (&query->rules.communication, applied->communication);
  lks_rules_clear (applied);
  lks_settings_add_rules (applied);
  lks_settings_add_rules (&query->rules);
  query->noise = g_settings_get_double (lks_settings_get (), "noise-percent") / 100;
  g_free (query->metrics.remembered_panels);
  g_settings_get (lks_settings_get (), "panels-folder", "^ay", &query->metrics.remembered_panels);
  if (query->metrics.remembered_panels[0] == '\0')
    g_clear_pointer (&query->metrics.remembered_panels, g_free);
  lks_selection_set_query (selection, query);
}

void
lks_settings_remember_panels (const char *folder)
{
  if (lks_settings_get () != NULL)
    g_settings_set (lks_settings_get (), "panels-folder", "^ay", folder);
}

/* Keeps the query of @selection in step with the preferences. */
void
lks_settings_apply_to (LksSelection *selection)
{
  static const char *const signals[] = {
    "changed::noise-percent", "changed::ignored-fields", "changed::masked-patterns",
    "changed::panels-folder", "changed::excluded-paths", "changed::communication-kernels"
  };

  if (lks_settings_get () == NULL)
    return;

  g_object_set_data_full (G_OBJECT (selection), "preferred-rules", g_new0 (LksRules, 1),
                          rules_free);
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_connect_object (lks_settings_get (), signals[i], G_CALLBACK (apply), selection,
                             G_CONNECT_SWAPPED);
  apply (selection);
}
