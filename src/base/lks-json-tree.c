/* Reads a JSON value whole.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-json-private.h"

#include "base/lks-limits.h"

#include <glib/gi18n.h>

static LksTree *
read_tree (LksJson *self, guint *n_nodes)
{
  char c = lks_json_peek (self);
  guint line = lks_json_get_line (self);
  LksTree *tree;
  LksSlice key;

  if (++*n_nodes > LKS_LIMIT_TREE_NODES)
    lks_json_refuse (self, _ ("Over the limit on values in one document (1,000,000)"));

  if (c == '{' && lks_json_enter_object (self))
    {
      tree = lks_tree_new (LKS_TREE_MAP);
      while (lks_json_next_key (self, &key))
        {
          g_autofree char *name = g_utf8_make_valid (key.data, (gssize) key.length);

          lks_tree_set (tree, name, read_tree (self, n_nodes));
        }
    }
  else if (c == '[' && lks_json_enter_array (self))
    {
      tree = lks_tree_new (LKS_TREE_LIST);
      while (lks_json_next_item (self))
        lks_tree_append (tree, read_tree (self, n_nodes));
    }
  else
    tree = lks_tree_new_scalar (lks_json_read_text (self),
                                c == '"' ? LKS_TREE_DOUBLE_QUOTED : LKS_TREE_PLAIN);

  tree->line = line;
  return tree;
}

/* The next value as a whole; after an error, as much of it as was read. */
LksTree *
lks_json_read_tree (LksJson *self)
{
  guint n_nodes = 0;

  return read_tree (self, &n_nodes);
}
