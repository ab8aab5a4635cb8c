/* Results in words, the same in the window and in reports. All are translated plain text.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-comm-report.h"
#include "compare/graphs/lks-graph-diff.h"

char *lks_phrase_run (const LksRun *run);
char *lks_phrase_counts (const guint counts[LKS_N_STATUSES]);
char *lks_phrase_operator_counts (const LksCommDiff *diff);
GPtrArray *lks_phrase_communication (const LksCommReport *report);
char *lks_phrase_rank (const LksCommReport *report, guint32 rank);
char *lks_phrase_operator (const LksCommDiff *diff, guint32 index);
char *lks_phrase_operator_place (const LksCommDiff *diff, const LksOperatorPair *pair);
const char *lks_phrase_match (const LksCommDiff *diff, const LksOperatorPair *pair);
char *lks_phrase_graph_counts (const LksGraphDiff *diff);
