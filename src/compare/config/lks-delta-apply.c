/* Applies a delta of either generation, and then what Lockstep added to it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/config/lks-delta.h"
#include "compare/config/lks-tree-patch.h"

#include <glib/gi18n.h>

typedef enum
{
  DELETE,
  MODIFY,
  ADD,
} Action;

static const char *const section_names[] = { LKS_DELTA_DELETION, LKS_DELTA_MODIFICATION,
                                             LKS_DELTA_ADDITION };

typedef struct
{
  Action action;
  const char *panel_id;
  LksTree *body;
  GError **error;
} Entry;

static gboolean
refuse (const Entry *self, const LksTree *where, const char *name, const char *cause)
{
  /* Translators: a line, a section of the delta, a panel's id, a name, and what is wrong. */
  g_set_error (self->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("Line %u: %s in panel %s: “%s” %s"), where->line, section_names[self->action],
               self->panel_id, name != NULL ? name : "", cause);
  return FALSE;
}

static gboolean
check_presence (const Entry *self, const LksTree *where, const char *name, gboolean is_present)
{
  return is_present == (self->action != ADD) ||
         refuse (self, where, name,
                 is_present ? _ ("is in the base already") : _ ("is not in the base"));
}

/* Whatever else is under @key, such as null, counts as empty. */
static LksTree *
ensure (LksTree *map, const char *key, LksTreeKind kind)
{
  LksTree *member = lks_tree_get (map, key);
  LksTreeStyle key_style = member != NULL ? member->key_style : LKS_TREE_PLAIN;

  if (member == NULL || member->kind != kind)
    member = lks_tree_set (map, key, lks_tree_new (kind));
  member->key_style = key_style;
  member->style = LKS_TREE_PLAIN;
  return member;
}

static gboolean
apply_members (const Entry *self, const LksTree *changes, LksTree *map, gboolean by_field)
{
  if (changes->kind != LKS_TREE_MAP)
    return refuse (self, changes, changes->key != NULL ? changes->key : changes->text,
                   _ ("is not a map"));

  LKS_FOR_EACH_POINTER (LksTree, change, changes->children)
    {
      if (!check_presence (self, change, change->key, lks_tree_get (map, change->key) != NULL))
        return FALSE;

      if (self->action == DELETE)
        lks_tree_remove (map, change->key);
      else if (self->action == ADD || !by_field)
        lks_tree_set (map, change->key, lks_tree_copy (change));
      else if (change->kind != LKS_TREE_MAP)
        return refuse (self, change, change->key, _ ("is not a map"));
      else
        LKS_FOR_EACH_POINTER (LksTree, field, change->children)
          lks_tree_set (ensure (map, change->key, LKS_TREE_MAP), field->key, lks_tree_copy (field));
    }
  return TRUE;
}

/* Returns the item of “data source” with the last table of that id. */
static LksTree *
find_item (const Entry *self, const char *id)
{
  LksTree *found = NULL;

  LKS_FOR_EACH_POINTER (
      LksTree, item,
      lks_tree_get_children (lks_tree_get (self->body, LKS_PANEL_TABLES), LKS_TREE_LIST))
    {
      g_autofree char *other = lks_panel_format_id (lks_tree_get (item, LKS_PANEL_METRIC_TABLE));

      if (g_strcmp0 (other, id) == 0)
        found = item;
    }
  return found;
}

static gboolean
apply_table (const Entry *self, const LksTree *holder)
{
  const LksTree *change = lks_tree_get (holder, LKS_PANEL_METRIC_TABLE);
  const LksTree *metrics = lks_tree_get (change, LKS_DELTA_METRICS);
  g_autofree char *id = lks_panel_format_id (change);
  LksTree *item = id != NULL ? find_item (self, id) : NULL;

  if (id == NULL)
    return refuse (self, holder, LKS_PANEL_METRIC_TABLE, _ ("has no id"));
  if (metrics == NULL ? self->action == MODIFY : metrics->kind != LKS_TREE_LIST)
    return refuse (self, change, id, _ ("has no list of metrics"));

  if (metrics == NULL)
    {
      LksTree *items = ensure (self->body, LKS_PANEL_TABLES, LKS_TREE_LIST);

      if (!check_presence (self, change, id, item != NULL))
        return FALSE;
      if (self->action == ADD)
        lks_tree_set (lks_tree_append (items, lks_tree_new (LKS_TREE_MAP)), LKS_PANEL_METRIC_TABLE,
                      lks_tree_copy (change));
      for (; item != NULL; item = find_item (self, id))
        g_ptr_array_remove (items->children, item);
      return TRUE;
    }

  if (item == NULL)
    return refuse (self, change, id, _ ("is not in the base"));
  LKS_FOR_EACH_POINTER (LksTree, metric, metrics->children)
    if (!apply_members (
            self, metric,
            ensure (lks_tree_get (item, LKS_PANEL_METRIC_TABLE), LKS_PANEL_METRICS, LKS_TREE_MAP),
            TRUE))
      return FALSE;
  return TRUE;
}

static gboolean
apply_to_panel (const Entry *self, const LksTree *entry)
{
  const LksTree *descriptions = lks_tree_get (entry, LKS_DELTA_DESCRIPTIONS);

  LKS_FOR_EACH_POINTER (
      LksTree, holder,
      lks_tree_get_children (lks_tree_get (entry, LKS_DELTA_TABLES), LKS_TREE_LIST))
    if (!apply_table (self, holder))
      return FALSE;

  return (lks_tree_get (entry, LKS_PANEL_METRIC_TABLE) == NULL || apply_table (self, entry)) &&
         (descriptions == NULL ||
          apply_members (self, descriptions,
                         ensure (self->body, LKS_PANEL_DESCRIPTIONS, LKS_TREE_MAP), FALSE));
}

static gboolean
have_same_id (const LksTree *a, const LksTree *b)
{
  gint64 number = lks_tree_get_integer (a, "id");

  return number == lks_tree_get_integer (b, "id") &&
         (number != LKS_UNKNOWN ||
          g_strcmp0 (lks_tree_get_text (a, "id"), lks_tree_get_text (b, "id")) == 0);
}

/* Of several panels with one id, the entry is for the first that it fits. */
static gboolean
apply_entry (LksTree *folder, const LksTree *entry, Action action, GError **error)
{
  g_autofree char *id = lks_panel_format_id (lks_tree_get (entry, LKS_PANEL_ROOT));
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  Entry self = { action, id != NULL ? id : "", NULL, NULL };

  LKS_FOR_EACH_POINTER (LksTree, file, folder->children)
    if (have_same_id (lks_tree_get (entry, LKS_PANEL_ROOT), lks_tree_get (file, LKS_PANEL_ROOT)))
      g_ptr_array_add (files, file);

  for (guint i = 0; i + 1 < files->len; i++)
    {
      g_autoptr (LksTree) trial = lks_tree_copy (lks_tree_get (files->pdata[i], LKS_PANEL_ROOT));

      self.body = trial;
      if (apply_to_panel (&self, entry))
        {
          lks_tree_set (files->pdata[i], LKS_PANEL_ROOT, g_steal_pointer (&trial));
          return TRUE;
        }
    }

  self.error = error;
  self.body = files->len > 0 ? lks_tree_get (files->pdata[files->len - 1], LKS_PANEL_ROOT) : NULL;
  return self.body != NULL ? apply_to_panel (&self, entry)
                           : refuse (&self, entry, LKS_PANEL_ROOT, _ ("is not in the base"));
}

static gboolean
is_delta (const LksTree *delta)
{
  gboolean has_section = delta->children->len == 0 || lks_tree_get (delta, LKS_DELTA_REST) != NULL;

  for (Action action = DELETE; action <= ADD; action++)
    {
      const LksTree *section = lks_tree_get (delta, section_names[action]);

      if (section != NULL && section->kind != LKS_TREE_LIST && !lks_tree_is_null (section))
        return FALSE;
      has_section = has_section || section != NULL;
    }
  return delta->kind == LKS_TREE_MAP && has_section;
}

/* Returns the folder that results. */
LksTree *
lks_delta_apply (const LksTree *delta, const LksTree *base, GError **error)
{
  g_autoptr (LksTree) folder = lks_tree_copy (base);
  const LksTree *rest = lks_tree_get (delta, LKS_DELTA_REST);

  if (!is_delta (delta) ||
      (rest != NULL && g_strcmp0 (lks_tree_get_text (rest, "version"), LKS_DELTA_VERSION) != 0))
    {
      g_set_error_literal (
          error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
          is_delta (delta)
              ? _ ("The delta was written by a newer Lockstep")
              : _ ("Expected a delta, with lists named Addition, Deletion and Modification"));
      return NULL;
    }

  for (Action action = DELETE; action <= ADD; action++)
    LKS_FOR_EACH_POINTER (
        LksTree, entry,
        lks_tree_get_children (lks_tree_get (delta, section_names[action]), LKS_TREE_LIST))
      if (!apply_entry (folder, entry, action, error))
        return NULL;

  return lks_tree_get (rest, "files") != NULL
             ? lks_tree_patch_apply (lks_tree_get (rest, "files"), folder, "files", error)
             : g_steal_pointer (&folder);
}
