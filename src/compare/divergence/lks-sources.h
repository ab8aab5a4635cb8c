/* The kinds of source. Each function appends LksSources.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-comm-diff.h"
#include "compare/divergence/lks-stream-diff.h"

void lks_sources_add_files (GPtrArray *sources,
                            LksRun *const runs[LKS_N_SIDES],
                            const LksRules *rules,
                            GCancellable *cancellable);
void lks_sources_add_dumps (GPtrArray *sources,
                            LksRun *const runs[LKS_N_SIDES],
                            const LksRules *rules,
                            GCancellable *cancellable);
void lks_sources_add_hangs (GPtrArray *sources, LksRun *run, LksSide side);
void lks_sources_add_collectives (GPtrArray *sources,
                                  const LksCommDiff *diff,
                                  GCancellable *cancellable);
void lks_sources_add_disagreements (GPtrArray *sources, const LksCommDiff *diff, LksSide side);

/* With a source for each of very many ranks, each keeps fewer differences. */
static inline guint
lks_share_differences (guint n_sources)
{
  return CLAMP (16 * LKS_MAX_DIFFERENCES / MAX (n_sources, 1), 2, LKS_MAX_DIFFERENCES);
}
