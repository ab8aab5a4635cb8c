/* Decides which graph of one run to compare with which of the other, and compares them.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/graphs/lks-graph-diff.h"
#include "model/lks-run.h"

typedef struct
{
  char *name;
  const LksGraph *graphs[LKS_N_SIDES];
  LksGraphDiff *diff;
  gboolean is_first_difference; /* in a sequence of several passes */
} LksGraphPair;

GPtrArray *lks_graph_pairs_new (const LksRun *const runs[LKS_N_SIDES], GCancellable *cancellable);
