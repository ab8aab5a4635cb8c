/* The part of a merged graph that is shown. Layout of thousands of nodes takes minutes and helps
 * nobody, so a large graph is cut down to its changes and a ring around them.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/graphs/lks-graph-diff.h"

/* Up to this many nodes, a graph is shown whole. */
#define LKS_FOLD_THRESHOLD 300

typedef struct
{
  guint context; /* steps from a change */
  gboolean shows_mappings;
  gboolean is_forced; /* fold a small graph too */
  GArray *opened;     /* of guint32: merged nodes to show in any case; may be NULL */
} LksFoldOptions;

/* A merged node, or a stub for the hidden ones nearest to a shown one. */
typedef struct
{
  guint32 node; /* LKS_NONE for a stub */
  guint32 cluster;
  GArray *hidden; /* of guint32, nearest first; NULL unless a stub */
  guint n_hidden_changes;
} LksShownNode;

typedef struct
{
  guint32 tail; /* both index the shown nodes */
  guint32 head;
  const LksMergedEdge *edge; /* NULL if it leads to a stub */
} LksShownEdge;

typedef struct
{
  LksGraphDiff *diff;
  GArray *nodes;  /* of LksShownNode */
  GArray *edges;  /* of LksShownEdge */
  guint32 *shown; /* for each merged node, its index among the shown or LKS_NONE */
  guint n_hidden;
} LksGraphFold;

LksGraphFold *lks_graph_fold_new (LksGraphDiff *diff, const LksFoldOptions *options);
void lks_graph_fold_free (LksGraphFold *self);
const LksMergedNode *lks_graph_fold_get_node (const LksGraphFold *self, guint32 shown);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksGraphFold, lks_graph_fold_free)
