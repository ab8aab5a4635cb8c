/* SPDX-License-Identifier: MIT */

#include "model/lks-config.h"

/* Takes @document. */
LksPanel *
lks_panel_new (const char *file, LksTree *document)
{
  LksPanel *self = g_new0 (LksPanel, 1);

  self->file = g_strdup (file);
  self->folder = g_path_get_dirname (file);
  self->document = document;
  self->body = lks_tree_get (document, LKS_PANEL_ROOT);
  return self;
}

void
lks_panel_free (LksPanel *self)
{
  lks_tree_free (self->document);
  g_free (self->folder);
  g_free (self->file);
  g_free (self);
}

/* Returns the tables, borrowed and in order. The key of each is its kind. */
GPtrArray *
lks_panel_list_tables (const LksPanel *self)
{
  GPtrArray *tables = g_ptr_array_new ();

  LKS_FOR_EACH_POINTER (
      LksTree, entry,
      lks_tree_get_children (lks_tree_get (self->body, LKS_PANEL_TABLES), LKS_TREE_LIST))
    LKS_FOR_EACH_POINTER (LksTree, table, lks_tree_get_children (entry, LKS_TREE_MAP))
      g_ptr_array_add (tables, table);
  return tables;
}

/* Takes @values. */
LksSettings *
lks_settings_new (const char *file, const char *source, LksTree *values)
{
  LksSettings *self = g_new0 (LksSettings, 1);

  self->file = g_strdup (file);
  self->source = g_strdup (source);
  self->rank = -1;
  self->values = values;
  return self;
}

void
lks_settings_free (LksSettings *self)
{
  lks_tree_free (self->values);
  g_free (self->source);
  g_free (self->file);
  g_free (self);
}

/* The id of a panel or table, the same however the number is spelt; NULL if it has none. */
char *
lks_panel_format_id (const LksTree *owner)
{
  gint64 number = lks_tree_get_integer (owner, "id");

  return number != LKS_UNKNOWN ? g_strdup_printf ("%" G_GINT64_FORMAT, number)
                               : g_strdup (lks_tree_get_text (owner, "id"));
}

/* The number by which users select a metric, such as 17.2.3. */
char *
lks_panel_format_row_id (const LksTree *table, guint32 row)
{
  gint64 id = lks_tree_get_integer (table, "id");

  return id >= 0 ? g_strdup_printf ("%" G_GINT64_FORMAT ".%" G_GINT64_FORMAT ".%u", id / 100,
                                    id % 100, row)
                 : g_strdup_printf ("%u", row);
}

/* NULL if there is none. */
const char *
lks_panel_find_description (const LksPanel *self, const char *metric)
{
  const LksTree *all = lks_tree_get (self->body, LKS_PANEL_DESCRIPTIONS);
  const char *plain = lks_tree_get_text (lks_tree_get (all, metric), "plain");

  return plain != NULL ? plain : lks_tree_get_text (all, metric);
}
