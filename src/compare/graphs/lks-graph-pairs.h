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
  LksGraphDiff
      *step; /* where diff shows one pass: what that pass changed, if it is not the first */
  gboolean is_first_difference; /* in a sequence of several passes */
  gboolean starts_sequence;
} LksGraphPair;

LksGraphPair *lks_graph_pair_new (const LksGraph *baseline, const LksGraph *candidate);
const LksGraph *lks_graph_pair_get_latest (const LksGraphPair *self);
void lks_graph_pair_free (LksGraphPair *self);
GPtrArray *lks_graph_pairs_new (const LksRun *const runs[LKS_N_SIDES], GCancellable *cancellable);
