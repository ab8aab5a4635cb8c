/* Which value of one graph is which value of the other, whatever they are called.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/graphs/lks-graph-diff.h"
#include "compare/lks-word-diff.h"

void lks_renaming_fingerprint (const LksGraph *graph, guint64 *fingerprints, guint64 *spellings);
guint32 *lks_renaming_find (const LksGraphDiff *diff);
gboolean lks_renaming_explains (const LksGraphDiff *diff, const LksMergedNode *node);
void
lks_renaming_mark_changes (const LksGraphDiff *diff, guint32 node, GArray *ranges[LKS_N_SIDES]);
