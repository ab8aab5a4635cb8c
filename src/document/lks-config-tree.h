/* The rows of the configuration tree that pass a filter, as list models.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/config/lks-config-node.h"
#include "document/lks-list.h"

typedef struct
{
  guint statuses; /* a bit for each LksStatus to show */
  gboolean shows_volatile;
  gboolean shows_renumbered; /* as a change; otherwise such a row is unchanged */
  gboolean sorts_by_change;
  const char *search; /* or NULL */
} LksConfigFilter;

typedef struct _LksConfigTree LksConfigTree;

LksConfigTree *lks_config_tree_new (const LksConfigNode *root,
                                    const LksConfigFilter *filter,
                                    gpointer owner,
                                    GDestroyNotify release_owner);
void lks_config_tree_new_async (const LksConfigNode *root,
                                const LksConfigFilter *filter,
                                gpointer owner,
                                GDestroyNotify release_owner,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data);
LksConfigTree *lks_config_tree_new_finish (GAsyncResult *result);
LksConfigTree *lks_config_tree_ref (LksConfigTree *self);
void lks_config_tree_unref (LksConfigTree *self);
GListModel *lks_config_tree_list_children (LksConfigTree *self, const LksConfigNode *node);
guint
lks_config_tree_count_below (LksConfigTree *self, const LksConfigNode *node, LksStatus status);
const GPtrArray *lks_config_tree_get_stops (LksConfigTree *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksConfigTree, lks_config_tree_unref)
