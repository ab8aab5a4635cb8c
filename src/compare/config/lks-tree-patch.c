/* SPDX-License-Identifier: MIT */

#include "compare/config/lks-tree-patch.h"

#include "base/lks-number.h"
#include "compare/config/lks-keyed-pairs.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

static LksTree *
ensure (LksTree *patch, const char *key, LksTreeKind kind)
{
  LksTree *member = lks_tree_get (patch, key);

  return member != NULL ? member : lks_tree_set (patch, key, lks_tree_new (kind));
}

static LksTree *
new_replacement (const LksTree *value)
{
  LksTree *patch = lks_tree_new (LKS_TREE_MAP);

  lks_tree_set (patch, "value", lks_tree_copy (value));
  return patch;
}

static LksTree *
name_member (const LksTree *member)
{
  return lks_tree_new_scalar (lks_slice (member->key), LKS_TREE_SINGLE_QUOTED);
}

/* Without an order, new members go last. */
static void
patch_map (LksTree *patch, const LksTree *before, const LksTree *after)
{
  gboolean is_in_order = TRUE;
  guint n_kept = 0;

  LKS_FOR_EACH_POINTER (LksTree, member, before->children)
    if (lks_tree_get (after, member->key) == NULL)
      lks_tree_append (ensure (patch, "remove", LKS_TREE_LIST), name_member (member));
    else if (strcmp (((LksTree *) after->children->pdata[n_kept++])->key, member->key) != 0)
      is_in_order = FALSE;

  LKS_FOR_EACH_POINTER (LksTree, member, after->children)
    {
      const LksTree *old = lks_tree_get (before, member->key);
      LksTree *edit = old != NULL ? lks_tree_patch_new (old, member) : lks_tree_copy (member);

      if (edit != NULL)
        lks_tree_set (ensure (patch, old != NULL ? "edit" : "add", LKS_TREE_MAP), member->key, edit)
            ->key_style = member->key_style;
      if (!is_in_order)
        lks_tree_append (ensure (patch, "order", LKS_TREE_LIST), name_member (member));
    }
}

/* An item of a panel's “data source” is known by the kind and id of its table. */
static char *
get_item_key (const LksTree *item)
{
  const LksTree *first = item->children->len > 0 ? item->children->pdata[0] : item;

  return g_strconcat (item->kind == LKS_TREE_MAP && first != item ? first->key : "", "/",
                      lks_tree_get_text (first, "id"), NULL);
}

static void
patch_list (LksTree *patch, const LksTree *before, const LksTree *after)
{
  g_autoptr (GArray) pairs = lks_pair_by_key (before->children, after->children, get_item_key);
  LksTree *items = ensure (patch, "items", LKS_TREE_LIST);

  LKS_FOR_EACH (LksKeyedPair, pair, pairs)
    if (lks_keyed_pair_is_whole (pair))
      {
        g_autofree char *position = g_strdup_printf ("%u", pair->positions[LKS_BASELINE]);
        LksTree *edit = lks_tree_patch_new (pair->sides[LKS_BASELINE], pair->sides[LKS_CANDIDATE]);

        lks_tree_set (lks_tree_append (items, edit != NULL ? edit : lks_tree_new (LKS_TREE_MAP)),
                      "item", lks_tree_new_scalar (lks_slice (position), LKS_TREE_PLAIN));
      }
    else if (pair->sides[LKS_CANDIDATE] != NULL)
      lks_tree_append (items, new_replacement (pair->sides[LKS_CANDIDATE]));
}

/* Returns NULL if the trees are equal. */
LksTree *
lks_tree_patch_new (const LksTree *before, const LksTree *after)
{
  LksTree *patch;

  if (lks_tree_equal (before, after))
    return NULL;
  if (before->kind != after->kind || after->kind == LKS_TREE_SCALAR)
    return new_replacement (after);

  patch = lks_tree_new (LKS_TREE_MAP);
  (after->kind == LKS_TREE_MAP ? patch_map : patch_list) (patch, before, after);
  return patch;
}

static LksTree *
refuse (const char *place, const char *name, GError **error)
{
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("The edit of “%s” in %s does not fit the base"), name != NULL ? name : "", place);
  return NULL;
}

static LksTree *
reorder (const LksTree *map, const GPtrArray *order, const char *place, GError **error)
{
  g_autoptr (LksTree) result = lks_tree_new (LKS_TREE_MAP);

  LKS_FOR_EACH_POINTER (LksTree, name, order)
    {
      const LksTree *member = name->text != NULL ? lks_tree_get (map, name->text) : NULL;

      if (member == NULL)
        return refuse (place, name->text, error);
      lks_tree_set (result, member->key, lks_tree_copy (member));
    }

  LKS_FOR_EACH_POINTER (LksTree, member, map->children)
    if (lks_tree_get (result, member->key) == NULL)
      return refuse (place, member->key, error);
  return g_steal_pointer (&result);
}

static LksTree *
apply_to_map (const LksTree *patch, const LksTree *before, const char *place, GError **error)
{
  g_autoptr (LksTree) result = lks_tree_copy (before);
  const GPtrArray *order = lks_tree_get_children (lks_tree_get (patch, "order"), LKS_TREE_LIST);

  LKS_FOR_EACH_POINTER (LksTree, name,
                        lks_tree_get_children (lks_tree_get (patch, "remove"), LKS_TREE_LIST))
    if (name->text == NULL || !lks_tree_remove (result, name->text))
      return refuse (place, name->text, error);

  LKS_FOR_EACH_POINTER (LksTree, edit,
                        lks_tree_get_children (lks_tree_get (patch, "edit"), LKS_TREE_MAP))
    {
      g_autofree char *inner = g_strconcat (place, " › ", edit->key, NULL);
      const LksTree *old = lks_tree_get (result, edit->key);
      LksTree *value = old != NULL ? lks_tree_patch_apply (edit, old, inner, error)
                                   : refuse (place, edit->key, error);

      if (value == NULL)
        return NULL;
      value->key_style = edit->key_style;
      lks_tree_set (result, edit->key, value);
    }

  LKS_FOR_EACH_POINTER (LksTree, member,
                        lks_tree_get_children (lks_tree_get (patch, "add"), LKS_TREE_MAP))
    if (lks_tree_get (result, member->key) != NULL)
      return refuse (place, member->key, error);
    else
      lks_tree_set (result, member->key, lks_tree_copy (member));

  result->style = LKS_TREE_PLAIN;
  return order->len > 0 ? reorder (result, order, place, error) : g_steal_pointer (&result);
}

static LksTree *
apply_to_list (const GPtrArray *items, const LksTree *before, const char *place, GError **error)
{
  g_autoptr (LksTree) result = lks_tree_new (LKS_TREE_LIST);

  LKS_FOR_EACH_POINTER (LksTree, item, items)
    {
      gint64 position = lks_tree_get_integer (item, "item");
      const LksTree *old = position >= 0 && position < before->children->len
                               ? before->children->pdata[position]
                               : NULL;
      LksTree *value = old != NULL || lks_tree_get (item, "value") != NULL
                           ? lks_tree_patch_apply (item, old, place, error)
                           : refuse (place, lks_tree_get_text (item, "item"), error);

      if (value == NULL)
        return NULL;
      lks_tree_append (result, value);
    }
  return g_steal_pointer (&result);
}

/* Returns the edited copy of @before. @place names it in messages. */
LksTree *
lks_tree_patch_apply (const LksTree *patch,
                      const LksTree *before,
                      const char *place,
                      GError **error)
{
  const LksTree *value = lks_tree_get (patch, "value"), *items = lks_tree_get (patch, "items");

  if (value != NULL)
    return lks_tree_copy (value);
  if (patch->kind != LKS_TREE_MAP)
    return refuse (place, patch->key, error);
  if (patch->children->len == (lks_tree_get (patch, "item") != NULL ? 1 : 0))
    return lks_tree_copy (before);
  if (before->kind != (items != NULL ? LKS_TREE_LIST : LKS_TREE_MAP))
    return refuse (place, before->key, error);
  return items != NULL
             ? apply_to_list (lks_tree_get_children (items, LKS_TREE_LIST), before, place, error)
             : apply_to_map (patch, before, place, error);
}
