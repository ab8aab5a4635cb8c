/* SPDX-License-Identifier: MIT */

#include "compare/graphs/lks-graph-diff.h"

#include "base/lks-text.h"
#include "compare/graphs/lks-renaming.h"
#include "model/lks-graph-trace.h"

/* Per node: the sides on which it has an invisible edge that the other side lacks. */
typedef struct
{
  guint8 order;
  guint8 reference;
  guint8 operand; /* a visible one, from a node that both sides have */
} Unmatched;

/* No run owns the graphs that are made from traces, so their comparison does. */
typedef struct
{
  LksGraphDiff diff;
  LksGraphTrace *owned[LKS_N_SIDES];
} Box;

#define BOTH_SIDES (1 << LKS_BASELINE | 1 << LKS_CANDIDATE)

typedef struct
{
  LksGraphDiff *diff;
  const LksMatching *matching;
  guint32 *merged; /* by vertex: the index of its merged node or cluster */
} Merge;

static guint32
get_merged_cluster (const Merge *merge, LksSide side, guint32 cluster)
{
  return cluster != LKS_NONE ? merge->merged[merge->matching->first[side] +
                                             merge->diff->graphs[side]->nodes->len + cluster]
                             : LKS_NONE;
}

static LksStatus
judge_vertex (const LksMatching *matching, guint32 v)
{
  guint32 partner = matching->partners[v];

  if (partner == LKS_NONE)
    return lks_status_of_lone (lks_matching_get_side (matching, v));
  return matching->signatures[v] == matching->signatures[partner] ? LKS_STATUS_SAME
                                                                  : LKS_STATUS_CHANGED;
}

static void
merge_clusters (Merge *merge, LksSide side)
{
  const LksGraph *graph = merge->diff->graphs[side];
  GArray *clusters = merge->diff->clusters;
  guint32 v = merge->matching->first[side] + graph->nodes->len;

  LKS_FOR_EACH (LksCluster, cluster, graph->clusters)
    {
      guint32 partner = merge->matching->partners[v];

      if (partner != LKS_NONE && merge->merged[partner] != LKS_NONE)
        merge->merged[v] = merge->merged[partner];
      else
        {
          merge->merged[v] = clusters->len;
          *(LksMergedCluster *) lks_array_grow (clusters) =
              (LksMergedCluster){ .parent = get_merged_cluster (merge, side, cluster->parent),
                                  .status = judge_vertex (merge->matching, v) };
        }
      LKS_AT (clusters, LksMergedCluster, merge->merged[v++])->sides[side] = cluster;
    }
}

static gboolean
is_on_both_sides (const LksGraphDiff *diff, guint32 cluster)
{
  return cluster == LKS_NONE ||
         (LKS_AT (diff->clusters, LksMergedCluster, cluster)->sides[LKS_BASELINE] != NULL &&
          LKS_AT (diff->clusters, LksMergedCluster, cluster)->sides[LKS_CANDIDATE] != NULL);
}

static void
merge_nodes (Merge *merge, LksSide side)
{
  LksGraphDiff *diff = merge->diff;
  guint32 v = merge->matching->first[side];

  LKS_FOR_EACH (LksNode, node, diff->graphs[side]->nodes)
    {
      guint32 partner = merge->matching->partners[v];
      guint32 cluster = get_merged_cluster (merge, side, node->cluster);
      LksMergedNode *merged;

      if (partner != LKS_NONE && merge->merged[partner] != LKS_NONE)
        merge->merged[v] = merge->merged[partner];
      else
        {
          merge->merged[v] = diff->nodes->len;
          *(LksMergedNode *) lks_array_grow (diff->nodes) =
              (LksMergedNode){ .cluster = cluster,
                               .status = judge_vertex (merge->matching, v),
                               .reason = merge->matching->reasons[v] };
        }

      merged = LKS_AT (diff->nodes, LksMergedNode, merge->merged[v++]);
      merged->sides[side] = node;
      if (merged->status == LKS_STATUS_CHANGED && side == LKS_BASELINE)
        merged->changes |= strcmp (node->signature, merged->sides[LKS_CANDIDATE]->signature) != 0
                               ? LKS_NODE_LABEL_CHANGED
                               : LKS_NODE_INPUT_MOVED;

      /* A cluster that comes or goes around a node does not move it. */
      if (merged->cluster != cluster && is_on_both_sides (diff, merged->cluster) &&
          is_on_both_sides (diff, cluster))
        merged->changes |= LKS_NODE_CLUSTER_CHANGED;
    }
}

static int
compare_edges (gconstpointer a, gconstpointer b)
{
  const LksMergedEdge *x = a, *y = b;

  if (x->tail != y->tail)
    return LKS_COMPARE (x->tail, y->tail);
  if (x->head != y->head)
    return LKS_COMPARE (x->head, y->head);
  return x->edge->role != y->edge->role ? LKS_COMPARE (x->edge->role, y->edge->role)
                                        : LKS_COMPARE (x->edge->signature, y->edge->signature);
}

static GArray *
list_edges (const Merge *merge, LksSide side)
{
  const LksGraph *graph = merge->diff->graphs[side];
  const guint32 *merged = merge->merged + merge->matching->first[side];
  GArray *edges = g_array_sized_new (FALSE, FALSE, sizeof (LksMergedEdge), graph->edges->len);

  LKS_FOR_EACH (LksEdge, edge, graph->edges)
    {
      guint32 tail = merged[edge->tail], head = merged[edge->head];
      gboolean flip = !graph->is_directed && tail > head;
      LksMergedEdge item = { edge, flip ? head : tail, flip ? tail : head,
                             lks_status_of_lone (side) };

      g_array_append_val (edges, item);
    }
  g_array_sort (edges, compare_edges);
  return edges;
}

static void
merge_edges (Merge *merge)
{
  g_autoptr (GArray) before = list_edges (merge, LKS_BASELINE);
  g_autoptr (GArray) after = list_edges (merge, LKS_CANDIDATE);

  for (guint i = 0, k = 0; i < before->len || k < after->len;)
    {
      int order = i == before->len  ? 1
                  : k == after->len ? -1
                                    : compare_edges (LKS_AT (before, LksMergedEdge, i),
                                                     LKS_AT (after, LksMergedEdge, k));
      LksMergedEdge edge =
          order < 0 ? *LKS_AT (before, LksMergedEdge, i) : *LKS_AT (after, LksMergedEdge, k);

      if (order == 0)
        edge.status = LKS_STATUS_SAME;
      i += order <= 0;
      k += order >= 0;
      g_array_append_val (merge->diff->edges, edge);
    }
}

/* The owner of an order is the box that has both of its ends on one side. */
static void
blame_order (const Merge *merge, const LksMergedEdge *order, LksSide side, Unmatched *unmatched)
{
  const LksMatching *matching = merge->matching;
  guint32 first = matching->first[side];

  LKS_FOR_EACH_ARC (arc, matching, first + order->edge->tail)
    LKS_FOR_EACH_ARC (other, matching, first + order->edge->head)
      if (arc->to == other->to && arc->label == other->label && arc->weight == LKS_ARC_WEIGHT)
        unmatched[merge->merged[arc->to]].order |= 1 << side;
}

/* An invisible edge is no element of its own: when one is exchanged for another, a node changed. */
static void
blame_nodes (Merge *merge)
{
  LksGraphDiff *diff = merge->diff;
  g_autofree Unmatched *unmatched = g_new0 (Unmatched, diff->nodes->len + 1);

  LKS_FOR_EACH (LksMergedEdge, edge, diff->edges)
    {
      LksSide side = edge->status == LKS_STATUS_REMOVED ? LKS_BASELINE : LKS_CANDIDATE;

      if (edge->status == LKS_STATUS_SAME)
        continue;

      if (edge->edge->role == LKS_EDGE_REFERENCE)
        unmatched[edge->tail].reference |= 1 << side;
      else if (edge->edge->role == LKS_EDGE_ORDER)
        blame_order (merge, edge, side, unmatched);
      else if (lks_edge_is_visible (edge->edge))
        {
          LKS_AT (diff->nodes, LksMergedNode, edge->tail)->changes |= LKS_NODE_REWIRED;
          LKS_AT (diff->nodes, LksMergedNode, edge->head)->changes |= LKS_NODE_REWIRED;
          if (diff->graphs[side]->edges_are_operands &&
              LKS_AT (diff->nodes, LksMergedNode, edge->tail)->sides[LKS_OTHER_SIDE (side)] != NULL)
            unmatched[edge->head].operand |= 1 << side;
        }
    }

  for (guint i = 0; i < diff->nodes->len; i++)
    {
      LksMergedNode *node = LKS_AT (diff->nodes, LksMergedNode, i);

      if (unmatched[i].reference == BOTH_SIDES)
        node->changes |= LKS_NODE_REFERENCE_CHANGED;
      if (unmatched[i].operand == BOTH_SIDES ||
          (node->status == LKS_STATUS_SAME && !lks_renaming_explains (diff, node)))
        node->changes |= LKS_NODE_OPERAND_CHANGED;
      if (unmatched[i].order == BOTH_SIDES && !(node->changes & LKS_NODE_REWIRED))
        node->changes |= LKS_NODE_OPERANDS_REORDERED;
      if (node->status == LKS_STATUS_SAME && (node->changes & ~LKS_NODE_REWIRED) != 0)
        node->status = LKS_STATUS_CHANGED;
    }
}

void
lks_graph_diff_recount (LksGraphDiff *self)
{
  for (int i = 0; i < LKS_N_STATUSES; i++)
    self->node_counts[i] = self->edge_counts[i] = self->cluster_counts[i] = 0;

  LKS_FOR_EACH (LksMergedNode, node, self->nodes)
    self->node_counts[node->status]++;
  LKS_FOR_EACH (LksMergedEdge, edge, self->edges)
    self->edge_counts[edge->status] += lks_edge_is_visible (edge->edge);
  LKS_FOR_EACH (LksMergedCluster, cluster, self->clusters)
    self->cluster_counts[cluster->status]++;
}

static LksGraphDiff *
merge_graphs (const LksMatching *matching)
{
  LksGraphDiff *self = &g_atomic_rc_box_new0 (Box)->diff;
  g_autofree guint32 *merged = lks_indexes_new (lks_matching_get_size (matching));
  Merge merge = { self, matching, merged };

  memcpy (self->graphs, matching->graphs, sizeof self->graphs);
  self->nodes = lks_array_new (sizeof (LksMergedNode));
  self->edges = lks_array_new (sizeof (LksMergedEdge));
  self->clusters = lks_array_new (sizeof (LksMergedCluster));

  merge_clusters (&merge, LKS_CANDIDATE);
  merge_clusters (&merge, LKS_BASELINE);
  merge_nodes (&merge, LKS_CANDIDATE);
  merge_nodes (&merge, LKS_BASELINE);
  merge_edges (&merge);
  self->renaming = lks_renaming_find (self);
  blame_nodes (&merge);

  lks_graph_diff_recount (self);
  return self;
}

/* A side that is NULL counts as an empty graph. */
LksGraphDiff *
lks_graph_diff_new (const LksGraph *baseline, const LksGraph *candidate, GCancellable *cancellable)
{
  g_autoptr (LksGraph) empty = lks_graph_new ();
  g_autoptr (LksMatching) matching =
      lks_matching_new (baseline != NULL ? baseline : empty, candidate != NULL ? candidate : empty);
  LksGraphDiff *self;

  if (baseline != NULL && candidate != NULL)
    lks_matching_solve (matching, cancellable);

  self = merge_graphs (matching);
  self->graphs[LKS_BASELINE] = baseline;
  self->graphs[LKS_CANDIDATE] = candidate;
  ((Box *) self)->owned[LKS_BASELINE] = lks_graph_get_trace (baseline);
  ((Box *) self)->owned[LKS_CANDIDATE] =
      candidate != baseline ? lks_graph_get_trace (candidate) : NULL;
  return self;
}

/* For looking at a graph that there is nothing to compare with. */
LksGraphDiff *
lks_graph_diff_new_unchanged (const LksGraph *graph, LksSide side)
{
  LksGraphDiff *self = lks_graph_diff_new (graph, graph, NULL);

  self->graphs[LKS_OTHER_SIDE (side)] = NULL;
  LKS_FOR_EACH (LksMergedNode, node, self->nodes)
    {
      node->sides[LKS_OTHER_SIDE (side)] = NULL;
      node->reason = LKS_PAIRED_NOT;
    }
  return self;
}

LksGraphDiff *
lks_graph_diff_ref (LksGraphDiff *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
diff_clear (gpointer data)
{
  LksGraphDiff *self = data;

  g_clear_pointer (&self->step, lks_graph_diff_unref);
  g_free (self->renaming);
  LKS_FOR_EACH_SIDE (side)
    if (((Box *) self)->owned[side] != NULL)
      lks_graph_free (&((Box *) self)->owned[side]->graph);
  g_array_unref (self->nodes);
  g_array_unref (self->edges);
  g_array_unref (self->clusters);
}

void
lks_graph_diff_unref (LksGraphDiff *self)
{
  g_atomic_rc_box_release_full (self, diff_clear);
}

guint
lks_graph_diff_count_changed_nodes (const LksGraphDiff *self)
{
  return self->nodes->len - self->node_counts[LKS_STATUS_SAME];
}

gboolean
lks_graph_diff_is_empty (const LksGraphDiff *self)
{
  return lks_graph_diff_count_changed_nodes (self) == 0 &&
         self->cluster_counts[LKS_STATUS_SAME] == self->clusters->len &&
         self->edge_counts[LKS_STATUS_ADDED] + self->edge_counts[LKS_STATUS_REMOVED] == 0;
}

/* Its text on one line, without the preamble. */
char *
lks_merged_node_summarize (const LksMergedNode *node, guint max_characters)
{
  const LksNode *latest = lks_merged_node_get_latest (node);

  return lks_text_shorten (latest->text + latest->preamble, max_characters);
}

gboolean
lks_merged_node_matches (const LksMergedNode *node, const char *query)
{
  LKS_FOR_EACH_SIDE (side)
    if (node->sides[side] != NULL && (lks_text_matches (node->sides[side]->text, query) ||
                                      lks_text_matches (node->sides[side]->id, query)))
      return TRUE;
  return FALSE;
}

/* Returns, as guint32s, the nodes that match @search. Without one: those that changed, and then
 * those that are the same but have an edge between them that is not. */
GArray *
lks_graph_diff_list_nodes (const LksGraphDiff *self, const char *search)
{
  GArray *listed = lks_array_new (sizeof (guint32));
  g_autofree gboolean *is_listed = g_new0 (gboolean, self->nodes->len + 1);

  for (guint32 i = 0; i < self->nodes->len; i++)
    {
      const LksMergedNode *node = LKS_AT (self->nodes, LksMergedNode, i);

      if (search != NULL ? lks_merged_node_matches (node, search) : node->status != LKS_STATUS_SAME)
        g_array_append_val (listed, i);
    }

  LKS_FOR_EACH (LksMergedEdge, edge, self->edges)
    if (search == NULL && edge->status != LKS_STATUS_SAME && lks_edge_is_visible (edge->edge) &&
        !is_listed[edge->head] &&
        LKS_AT (self->nodes, LksMergedNode, edge->tail)->status == LKS_STATUS_SAME &&
        LKS_AT (self->nodes, LksMergedNode, edge->head)->status == LKS_STATUS_SAME)
      {
        is_listed[edge->head] = TRUE;
        g_array_append_val (listed, edge->head);
      }
  return listed;
}
