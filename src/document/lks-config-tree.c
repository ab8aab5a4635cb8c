/* SPDX-License-Identifier: MIT */

#include "document/lks-config-tree.h"

#include "base/lks-text.h"

struct _LksConfigTree
{
  GHashTable *children; /* by node: those that are shown, if there are any */
  GPtrArray *stops;
  gpointer owner;
  GDestroyNotify release_owner;
};

static gboolean
matches (const LksConfigNode *node, const char *search)
{
  return lks_text_matches (node->title, search) ||
         lks_text_matches (node->texts[LKS_BASELINE], search) ||
         lks_text_matches (node->texts[LKS_CANDIDATE], search);
}

/* A row is shown for its own sake or for that of a row below it. */
static gboolean
sift (LksConfigTree *self,
      const LksConfigNode *node,
      const LksConfigFilter *filter,
      gboolean is_under_match)
{
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  gboolean is_match = filter->search != NULL && matches (node, filter->search);
  gboolean passes = (filter->statuses & 1U << node->status) && node->kind != LKS_CONFIG_BRANCH &&
                    (filter->search == NULL || is_match || is_under_match) &&
                    (filter->shows_volatile || node->nuance != LKS_NUANCE_VOLATILE);
  guint position = self->stops->len;

  if (filter->search != NULL ? is_match : node->is_change)
    g_ptr_array_add (self->stops, (gpointer) node);

  LKS_FOR_EACH_POINTER (LksConfigNode, child, node->children)
    if (sift (self, child, filter, is_match || is_under_match))
      g_ptr_array_add (shown, child);

  if (!passes && shown->len == 0)
    {
      g_ptr_array_set_size (self->stops, (int) position);
      return FALSE;
    }
  if (shown->len > 0)
    g_hash_table_insert (self->children, (gpointer) node, g_steal_pointer (&shown));
  return TRUE;
}

/* Takes @owner, which keeps @root alive. */
LksConfigTree *
lks_config_tree_new (const LksConfigNode *root,
                     const LksConfigFilter *filter,
                     gpointer owner,
                     GDestroyNotify release_owner)
{
  LksConfigTree *self = g_rc_box_new (LksConfigTree);

  *self =
      (LksConfigTree){ g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref),
                       g_ptr_array_new (), owner, release_owner };
  sift (self, root, filter, FALSE);
  return self;
}

LksConfigTree *
lks_config_tree_ref (LksConfigTree *self)
{
  return g_rc_box_acquire (self);
}

static void
tree_clear (gpointer data)
{
  LksConfigTree *self = data;

  g_hash_table_unref (self->children);
  g_ptr_array_unref (self->stops);
  self->release_owner (self->owner);
}

void
lks_config_tree_unref (LksConfigTree *self)
{
  g_rc_box_release_full (self, tree_clear);
}

/* Returns LksItems that point at nodes and are owned by the tree, or NULL if there are none. */
GListModel *
lks_config_tree_list_children (LksConfigTree *self, const LksConfigNode *node)
{
  GPtrArray *children = g_hash_table_lookup (self->children, node);
  LksList *list = children != NULL ? lks_list_new () : NULL;

  if (list != NULL)
    lks_list_set_pointers (list, children, lks_config_tree_ref (self),
                           (GDestroyNotify) lks_config_tree_unref);
  return (GListModel *) list;
}

/* What "next" goes through: the changes that are shown or, while searching, the matches. */
const GPtrArray *
lks_config_tree_get_stops (LksConfigTree *self)
{
  return self->stops;
}
