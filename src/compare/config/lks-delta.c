/* SPDX-License-Identifier: MIT */

#include "compare/config/lks-delta.h"

#include "compare/config/lks-panel-diff.h"
#include "compare/config/lks-tree-patch.h"

#include <glib/gi18n.h>

enum
{
  ADDITION,
  DELETION,
  MODIFICATION,
  N_SECTIONS,
};

static const char *const section_names[] = { LKS_DELTA_ADDITION, LKS_DELTA_DELETION,
                                             LKS_DELTA_MODIFICATION };

typedef struct
{
  LksTree *sections[N_SECTIONS];
  const LksTree *panel_id;
} Writer;

static LksTree *
new_null (void)
{
  return lks_tree_new_scalar (lks_slice (""), LKS_TREE_PLAIN);
}

static LksTree *
new_map_of (const char *key, LksTree *value)
{
  LksTree *map = lks_tree_new (LKS_TREE_MAP);

  lks_tree_set (map, key, value);
  return map;
}

/* Takes @value, which gets the key of @member, quoted as that is. */
static void
set_like (LksTree *map, const LksTree *member, LksTree *value)
{
  value->key_style = member->key_style;
  lks_tree_set (map, member->key, value);
}

static void
add_entry (Writer *self, int section, const char *key, LksTree *payload)
{
  LksTree *id = self->panel_id != NULL ? lks_tree_copy (self->panel_id) : new_null ();

  lks_tree_set (
      lks_tree_append (self->sections[section], new_map_of (LKS_PANEL_ROOT, new_map_of ("id", id))),
      key, payload);
}

static void
add_whole_table (Writer *self, int section, LksTree *table)
{
  LksTree *tables = lks_tree_new (LKS_TREE_LIST);

  lks_tree_append (tables, new_map_of (LKS_PANEL_METRIC_TABLE, table));
  add_entry (self, section, LKS_DELTA_TABLES, tables);
}

/* These return what is to be written for a member that changed, or NULL. */
typedef LksTree *(*ChangeFunc) (const LksTree *before, const LksTree *after);

static LksTree *
find_changed_fields (const LksTree *before, const LksTree *after)
{
  g_autoptr (LksTree) fields = lks_tree_new (LKS_TREE_MAP);

  LKS_FOR_EACH_POINTER (LksTree, field, lks_tree_get_children (after, LKS_TREE_MAP))
    {
      const LksTree *old = lks_tree_get (before, field->key);

      if (old == NULL || !lks_tree_equal (old, field))
        set_like (fields, field, lks_tree_copy (field));
    }
  return fields->children->len > 0 ? g_steal_pointer (&fields) : NULL;
}

static LksTree *
find_changed_description (const LksTree *before, const LksTree *after)
{
  return lks_descriptions_equal (before, after) ? NULL : lks_tree_copy (after);
}

static void
sort_members (const LksTree *before,
              const LksTree *after,
              ChangeFunc find_change,
              LksTree *maps[N_SECTIONS])
{
  for (int section = 0; section < N_SECTIONS; section++)
    maps[section] = lks_tree_new (LKS_TREE_MAP);

  LKS_FOR_EACH_POINTER (LksTree, member, lks_tree_get_children (before, LKS_TREE_MAP))
    if (lks_tree_get (after, member->key) == NULL)
      set_like (maps[DELETION], member, new_null ());

  LKS_FOR_EACH_POINTER (LksTree, member, lks_tree_get_children (after, LKS_TREE_MAP))
    {
      const LksTree *old = lks_tree_get (before, member->key);
      LksTree *change = old != NULL ? find_change (old, member) : lks_tree_copy (member);

      if (change != NULL)
        set_like (maps[old != NULL ? MODIFICATION : ADDITION], member, change);
    }
}

static void
add_metrics (Writer *self, const LksTree *before, const LksTree *after)
{
  LksTree *maps[N_SECTIONS];

  sort_members (lks_tree_get (before, LKS_PANEL_METRICS), lks_tree_get (after, LKS_PANEL_METRICS),
                find_changed_fields, maps);
  for (int section = 0; section < N_SECTIONS; section++)
    {
      g_autoptr (LksTree) map = maps[section];
      LksTree *table, *list;

      if (map->children->len == 0)
        continue;

      table = new_map_of ("id", lks_tree_copy (lks_tree_get (after, "id")));
      list = lks_tree_set (table, LKS_DELTA_METRICS, lks_tree_new (LKS_TREE_LIST));
      LKS_FOR_EACH_POINTER (LksTree, metric, map->children)
        lks_tree_append (list, new_map_of (metric->key, lks_tree_copy (metric)));
      add_entry (self, section, LKS_PANEL_METRIC_TABLE, table);
    }
}

typedef struct
{
  GPtrArray *ids;    /* in order of first appearance */
  GHashTable *by_id; /* the last table with each */
} Tables;

static void
tables_clear (Tables *self)
{
  g_hash_table_unref (self->by_id);
  g_ptr_array_unref (self->ids);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tables, tables_clear)

static Tables
index_tables (const LksTree *body)
{
  Tables tables = { g_ptr_array_new (),
                    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };

  LKS_FOR_EACH_POINTER (
      LksTree, item, lks_tree_get_children (lks_tree_get (body, LKS_PANEL_TABLES), LKS_TREE_LIST))
    {
      LksTree *table = lks_tree_get (item, LKS_PANEL_METRIC_TABLE);
      char *id = lks_panel_format_id (table);

      if (id != NULL && g_hash_table_insert (tables.by_id, id, table))
        g_ptr_array_add (tables.ids, id);
    }
  return tables;
}

static void
add_panel (Writer *self, const LksTree *before, const LksTree *after)
{
  g_auto (Tables) old_tables = index_tables (before);
  g_auto (Tables) new_tables = index_tables (after);
  LksTree *maps[N_SECTIONS];

  self->panel_id = lks_tree_get (before, "id");
  LKS_FOR_EACH_POINTER (char, id, old_tables.ids)
    {
      const LksTree *table = g_hash_table_lookup (old_tables.by_id, id);

      if (!g_hash_table_contains (new_tables.by_id, id))
        add_whole_table (self, DELETION,
                         new_map_of ("id", lks_tree_copy (lks_tree_get (table, "id"))));
    }

  LKS_FOR_EACH_POINTER (char, id, new_tables.ids)
    {
      const LksTree *old = g_hash_table_lookup (old_tables.by_id, id);
      const LksTree *table = g_hash_table_lookup (new_tables.by_id, id);

      if (old == NULL)
        add_whole_table (self, ADDITION, lks_tree_copy (table));
      else
        add_metrics (self, old, table);
    }

  sort_members (lks_tree_get (before, LKS_PANEL_DESCRIPTIONS),
                lks_tree_get (after, LKS_PANEL_DESCRIPTIONS), find_changed_description, maps);
  for (int section = 0; section < N_SECTIONS; section++)
    if (maps[section]->children->len > 0)
      add_entry (self, section, LKS_DELTA_DESCRIPTIONS, maps[section]);
    else
      lks_tree_free (maps[section]);
}

/* What generate_config_deltas.py would write. */
LksTree *
lks_delta_new (const LksTree *base, const LksTree *target)
{
  LksTree *delta = lks_tree_new (LKS_TREE_MAP);
  Writer writer;

  for (int section = 0; section < N_SECTIONS; section++)
    writer.sections[section] =
        lks_tree_set (delta, section_names[section], lks_tree_new (LKS_TREE_LIST));

  LKS_FOR_EACH_POINTER (LksTree, file, base->children)
    if (g_str_has_suffix (file->key, ".yaml") && lks_tree_get (target, file->key) != NULL &&
        !lks_tree_equal (file, lks_tree_get (target, file->key)))
      add_panel (&writer, lks_tree_get (file, LKS_PANEL_ROOT),
                 lks_tree_get (lks_tree_get (target, file->key), LKS_PANEL_ROOT));

  for (int section = 0; section < N_SECTIONS; section++)
    if (writer.sections[section]->children->len == 0)
      lks_tree_remove (delta, section_names[section]);
  return delta;
}

/* Returns the value for LKS_DELTA_REST: whatever still differs once @delta is applied. If nothing
 * does, it has no “files”. */
LksTree *
lks_delta_find_rest (const LksTree *delta,
                     const LksTree *base,
                     const LksTree *target,
                     GError **error)
{
  g_autoptr (LksTree) applied = lks_delta_apply (delta, base, error);
  LksTree *rest, *patch;

  if (applied == NULL)
    return NULL;

  rest =
      new_map_of ("version", lks_tree_new_scalar (lks_slice (LKS_DELTA_VERSION), LKS_TREE_PLAIN));
  patch = lks_tree_patch_new (applied, target);
  if (patch != NULL)
    lks_tree_remove (lks_tree_set (rest, "files", patch), "order");
  return rest;
}

static int
compare_files (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(LksPanel *const *) a)->file, (*(LksPanel *const *) b)->file);
}

/* The panels that lie directly in one folder of @run; “.” is its top. Not to be changed. */
LksTree *
lks_delta_list_folder (const LksRun *run, const char *path, GError **error)
{
  g_autoptr (LksTree) folder = lks_tree_new (LKS_TREE_MAP);
  g_autoptr (GPtrArray) panels = g_ptr_array_new ();

  LKS_FOR_EACH_POINTER (LksPanel, panel, run->panels)
    if (!run->is_single_file && g_str_equal (panel->folder, path))
      g_ptr_array_add (panels, panel);

  g_ptr_array_sort (panels, compare_files);
  LKS_FOR_EACH_POINTER (LksPanel, panel, panels)
    {
      g_autofree char *name = g_path_get_basename (panel->file);

      lks_tree_set (folder, name, lks_tree_share (panel->document))->key_style =
          LKS_TREE_SINGLE_QUOTED;
    }

  if (panels->len > 0)
    return g_steal_pointer (&folder);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("“%s” is not the folder of one architecture: no panel lies directly in it"),
               run->path);
  return NULL;
}
