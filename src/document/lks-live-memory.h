/* What is live at one moment on one device, worked out on another thread. Shared by reference.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/memory/lks-memory-diff.h"

typedef struct
{
  LksMemoryDiff *diff;
  const LksMemoryPair *pair;
  gint64 times[LKS_N_SIDES]; /* unknown where a side's recording does not reach */
  LksOwnerGrouping grouping;
  LksOwner *root;
} LksLiveMemory;

void lks_live_memory_find_async (const LksLiveMemory *question,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
LksLiveMemory *lks_live_memory_find_finish (GAsyncResult *result);
LksLiveMemory *lks_live_memory_ref (LksLiveMemory *self);
void lks_live_memory_unref (LksLiveMemory *self);
GListModel *
lks_live_memory_list_owners (LksLiveMemory *self, const LksOwner *parent, gboolean changes_only);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksLiveMemory, lks_live_memory_unref)
