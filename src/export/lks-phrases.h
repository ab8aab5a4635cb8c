/* Results in words, the same in the window and in reports. All are translated plain text.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/graphs/lks-graph-diff.h"
#include "compare/lks-query-report.h"
#include "document/lks-results.h"

char *lks_phrase_run (const LksRun *run);
char *lks_phrase_kernel_counts (const LksKernelDiff *kernels);
char *lks_phrase_counts (const guint counts[LKS_N_STATUSES]);
char *lks_phrase_collective_counts (const LksCommDiff *diff);
GPtrArray *lks_phrase_communication (const LksQueryReport *report);
char *lks_phrase_rank (const LksQueryReport *report, guint32 rank);
char *lks_phrase_collective (const LksCommDiff *diff, guint32 index);
char *lks_phrase_collective_place (const LksCommDiff *diff, const LksCollectivePair *pair);
const char *lks_phrase_match (const LksCommDiff *diff, const LksCollectivePair *pair);
char *lks_phrase_graph_counts (const LksGraphDiff *diff);
