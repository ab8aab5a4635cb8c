/* Walks two cursors in step, in constant memory, and finds where they part and rejoin.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-source.h"

#define LKS_MAX_DIFFERENCES 1000

void lks_source_compare (LksSource *self,
                         LksCursor *const cursors[LKS_N_SIDES],
                         const LksRules *rules,
                         guint max_differences,
                         GCancellable *cancellable);
