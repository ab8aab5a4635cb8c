/* A small JSON or YAML document in memory. Scalars keep their spelling, and maps their order.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef enum
{
  LKS_TREE_SCALAR,
  LKS_TREE_LIST,
  LKS_TREE_MAP,
} LksTreeKind;

typedef enum
{
  LKS_TREE_PLAIN, /* a bare scalar, or a block collection */
  LKS_TREE_SINGLE_QUOTED,
  LKS_TREE_DOUBLE_QUOTED,
  LKS_TREE_LITERAL,
  LKS_TREE_FOLDED,
  LKS_TREE_FLOW,
} LksTreeStyle;

typedef struct _LksTree LksTree;

struct _LksTree
{
  LksTreeKind kind;
  LksTreeStyle style;
  guint line;
  char *text; /* of a scalar */
  char *key;  /* of a member of a map */
  LksTreeStyle key_style;
  GPtrArray *children; /* of LksTree; empty for a scalar */
  GHashTable *index;   /* of a large map */
};

LksTree *lks_tree_new (LksTreeKind kind);
LksTree *lks_tree_new_scalar (LksSlice text, LksTreeStyle style);
LksTree *lks_tree_share (const LksTree *self);
LksTree *lks_tree_copy (const LksTree *self);
void lks_tree_free (LksTree *self);
LksTree *lks_tree_append (LksTree *list, LksTree *item);
LksTree *lks_tree_set (LksTree *map, const char *key, LksTree *value);
gboolean lks_tree_remove (LksTree *map, const char *key);
LksTree *lks_tree_get (const LksTree *map, const char *key);
const char *lks_tree_get_text (const LksTree *map, const char *key);
gint64 lks_tree_get_integer (const LksTree *map, const char *key);
const GPtrArray *lks_tree_get_children (const LksTree *self, LksTreeKind kind);
gboolean lks_tree_is_null (const LksTree *self);
gboolean lks_tree_equal (const LksTree *a, const LksTree *b);
char *lks_tree_to_text (const LksTree *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksTree, lks_tree_free)
