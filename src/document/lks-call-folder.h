/* Folds the calls of a report on another thread.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/calls/lks-call-tree.h"

void lks_fold_calls_async (LksQueryReport *report,
                           LksCallOptions options,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
LksCallTree *lks_fold_calls_finish (GAsyncResult *result);
GListModel *lks_call_tree_list_children (LksCallTree *tree, const LksCallNode *parent);
