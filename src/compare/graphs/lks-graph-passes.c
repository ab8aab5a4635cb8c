/* SPDX-License-Identifier: MIT */

#include "compare/graphs/lks-graph-passes.h"

#include "base/lks-parallel.h"
#include "compare/lks-pairing.h"

typedef struct
{
  GPtrArray *pairs;
  GCancellable *cancellable;
} Batch;

/* @graph is @side of @diff. With no @diff, everything is the same. */
void
lks_graph_marks_init (LksGraphMarks *self,
                      const LksGraph *graph,
                      const LksGraphDiff *diff,
                      LksSide side)
{
  self->nodes = g_new0 (guint8, graph->nodes->len + 1);
  self->edges = g_new0 (guint8, graph->edges->len + 1);
  if (diff == NULL)
    return;

  LKS_FOR_EACH (LksMergedNode, node, diff->nodes)
    if (node->sides[side] != NULL)
      self->nodes[node->sides[side] - LKS_AT (graph->nodes, LksNode, 0)] = node->status;
  LKS_FOR_EACH (LksMergedEdge, edge, diff->edges)
    if (edge->status == lks_status_of_lone (side))
      self->edges[edge->edge - LKS_AT (graph->edges, LksEdge, 0)] = edge->status;
}

void
lks_graph_marks_clear (LksGraphMarks *self)
{
  g_free (self->nodes);
  g_free (self->edges);
}

static LksStatus
combine (LksStatus arriving, LksStatus leaving)
{
  if (leaving != LKS_STATUS_REMOVED)
    return arriving;
  return arriving == LKS_STATUS_ADDED ? LKS_STATUS_TRANSIENT : LKS_STATUS_REMOVED;
}

static LksGraphDiff *
mark_pass (const LksGraph *graph, LksGraphDiff *before, const LksGraphDiff *after)
{
  LksGraphDiff *marked = lks_graph_diff_new_unchanged (graph, LKS_CANDIDATE);
  g_auto (LksGraphMarks) arriving = { 0 };
  g_auto (LksGraphMarks) leaving = { 0 };

  lks_graph_marks_init (&arriving, graph, before, LKS_CANDIDATE);
  lks_graph_marks_init (&leaving, graph, after, LKS_BASELINE);

  /* The candidate's nodes come first in any merged graph, so the indexes agree. */
  for (guint i = 0; i < marked->nodes->len; i++)
    {
      LksMergedNode *node = LKS_AT (marked->nodes, LksMergedNode, i);
      guint32 cluster = node->cluster;

      if (before != NULL)
        *node = *LKS_AT (before->nodes, LksMergedNode, i);
      node->cluster = cluster;
      node->status = combine (arriving.nodes[i], leaving.nodes[i]);
    }

  LKS_FOR_EACH (LksMergedEdge, edge, marked->edges)
    {
      gsize index = edge->edge - LKS_AT (graph->edges, LksEdge, 0);

      edge->status = combine (arriving.edges[index], leaving.edges[index]);
    }

  marked->is_pass = TRUE;
  marked->step = before != NULL ? lks_graph_diff_ref (before) : NULL;
  lks_graph_diff_recount (marked);
  return marked;
}

static void
compare_with_previous (guint index, gpointer data)
{
  Batch *batch = data;
  LksGraphPair *pair = batch->pairs->pdata[index];

  if (pair->graphs[LKS_BASELINE] != NULL)
    pair->step = lks_graph_diff_new (pair->graphs[LKS_BASELINE], pair->graphs[LKS_CANDIDATE],
                                     batch->cancellable);
}

static void
mark_between (guint index, gpointer data)
{
  Batch *batch = data;
  LksGraphPair *pair = batch->pairs->pdata[index];
  const LksGraphPair *next = index + 1 < batch->pairs->len ? batch->pairs->pdata[index + 1] : NULL;

  pair->diff =
      mark_pass (pair->graphs[LKS_CANDIDATE], pair->step, next != NULL ? next->step : NULL);
}

/* Returns an LksGraphPair for each graph of @run, with the pass before it as the baseline. */
GPtrArray *
lks_graph_passes_new (const LksRun *run, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) sets =
      lks_pair_sets (run->graphs, NULL, (LksSetNameFunc) lks_graph_get_sequence);
  Batch batch = { g_ptr_array_new_with_free_func ((GDestroyNotify) lks_graph_pair_free),
                  cancellable };

  LKS_FOR_EACH_POINTER (LksSetPair, set, sets)
    {
      const LksGraph *previous = NULL;

      LKS_FOR_EACH_POINTER (LksGraph, graph, set->items[LKS_BASELINE])
        {
          LksGraphPair *pair = lks_graph_pair_new (NULL, graph);

          pair->graphs[LKS_BASELINE] = previous;
          pair->starts_sequence = previous == NULL;
          g_ptr_array_add (batch.pairs, pair);
          previous = graph;
        }
    }

  lks_parallel_for (batch.pairs->len, compare_with_previous, &batch, cancellable);
  lks_parallel_for (batch.pairs->len, mark_between, &batch, cancellable);
  return batch.pairs;
}
