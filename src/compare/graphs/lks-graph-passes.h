/* One run's graphs, each marked against the pass before it and the pass after it.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/graphs/lks-graph-pairs.h"

/* What a comparison says about one of its graphs, as an LksStatus for each element. */
typedef struct
{
  guint8 *nodes;
  guint8 *edges;
} LksGraphMarks;

void lks_graph_marks_init (LksGraphMarks *self,
                           const LksGraph *graph,
                           const LksGraphDiff *diff,
                           LksSide side);
void lks_graph_marks_clear (LksGraphMarks *self);

GPtrArray *lks_graph_passes_new (const LksRun *run, GCancellable *cancellable);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LksGraphMarks, lks_graph_marks_clear)
