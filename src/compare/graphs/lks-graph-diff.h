/* Two graphs merged into one, each element with its status.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/graphs/lks-matching.h"
#include "compare/lks-status.h"

typedef enum
{
  LKS_NODE_LABEL_CHANGED = 1 << 0,
  LKS_NODE_OPERANDS_REORDERED = 1 << 1,
  LKS_NODE_REFERENCE_CHANGED = 1 << 2,
  LKS_NODE_CLUSTER_CHANGED = 1 << 3,
  LKS_NODE_REWIRED = 1 << 4, /* a visible edge differs; the node itself may be the same */
  LKS_NODE_OPERAND_CHANGED = 1 << 5,
  LKS_NODE_INPUT_MOVED = 1 << 6,
} LksNodeChanges;

typedef struct
{
  const LksNode *sides[LKS_N_SIDES];
  guint32 cluster;
  LksStatus status;
  LksNodeChanges changes;
  LksPairReason reason;
} LksMergedNode;

typedef struct
{
  const LksEdge *edge;
  guint32 tail;
  guint32 head;
  LksStatus status;
} LksMergedEdge;

typedef struct
{
  const LksCluster *sides[LKS_N_SIDES];
  guint32 parent;
  LksStatus status;
} LksMergedCluster;

/* Borrows from both graphs. */
typedef struct _LksGraphDiff LksGraphDiff;

struct _LksGraphDiff
{
  const LksGraph *graphs[LKS_N_SIDES];
  GArray *nodes;      /* of LksMergedNode: the candidate's in order, then the removed ones */
  GArray *edges;      /* of LksMergedEdge, the invisible ones included */
  GArray *clusters;   /* of LksMergedCluster, parents first */
  gboolean is_pass;   /* one graph, marked against the passes before and after it */
  LksGraphDiff *step; /* of such a pass: against the one before, if there is one */
  guint32 *renaming;  /* see lks_renaming_find() */
  guint node_counts[LKS_N_STATUSES];
  guint edge_counts[LKS_N_STATUSES]; /* of the visible ones */
  guint cluster_counts[LKS_N_STATUSES];
};

LksGraphDiff *
lks_graph_diff_new (const LksGraph *baseline, const LksGraph *candidate, GCancellable *cancellable);
LksGraphDiff *lks_graph_diff_new_unchanged (const LksGraph *graph, LksSide side);
LksGraphDiff *lks_graph_diff_ref (LksGraphDiff *self);
void lks_graph_diff_unref (LksGraphDiff *self);
void lks_graph_diff_recount (LksGraphDiff *self);
GArray *lks_graph_diff_list_nodes (const LksGraphDiff *self, const char *search);
guint lks_graph_diff_count_changed_nodes (const LksGraphDiff *self);
gboolean lks_graph_diff_is_empty (const LksGraphDiff *self);

char *lks_merged_node_summarize (const LksMergedNode *node, guint max_characters);
gboolean lks_merged_node_matches (const LksMergedNode *node, const char *query);

static inline const LksNode *
lks_merged_node_get_latest (const LksMergedNode *node)
{
  return node->sides[node->sides[LKS_CANDIDATE] != NULL];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksGraphDiff, lks_graph_diff_unref)
