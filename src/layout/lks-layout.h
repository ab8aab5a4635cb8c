/* Folds a merged graph and has the helper lay it out.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "layout/lks-scene.h"

#define LKS_LAYOUT_TIMEOUT_MS 10000

LksScene *lks_layout (LksDiff *owner,
                      LksGraphDiff *diff,
                      const LksFoldOptions *options,
                      guint timeout_ms,
                      GCancellable *cancellable,
                      GError **error);
void lks_layout_async (LksDiff *owner,
                       LksGraphDiff *diff,
                       const LksFoldOptions *options,
                       GCancellable *cancellable,
                       GAsyncReadyCallback callback,
                       gpointer user_data);
LksScene *lks_layout_finish (GAsyncResult *result, GError **error);
