/* What a graph that was made from a trace knows beside its drawing. Its texts are the graph's.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-graph.h"

typedef struct
{
  const char *name;
  const char *place;   /* the modules and ranges around it, joined by " > " */
  const char *inputs;  /* shapes and type, or NULL */
  const char *kernels; /* one on each line, or NULL */
  double time;         /* in one step, of all its repeats together */
  double heat;         /* its change of time as a share of the largest: from -1 to 1 */
  guint repeats;
  guint32 member; /* the first of them */
} LksNodeWork;

/* One of the repeats that a node stands for. */
typedef struct
{
  guint32 node;
  guint32 call;       /* among the pairs of calls */
  const char *kernel; /* as recorded; NULL if the call is the operator that the node shows */
} LksNodeMember;

typedef struct
{
  LksGraph graph;
  GArray *work;    /* of LksNodeWork, one for each node */
  GArray *members; /* of LksNodeMember, in the order of the step */
  int rank;
  int step;
  guint n_alike;    /* the steps that have this graph, and whose times it averages */
  guint n_examined; /* the steps that it was chosen from */
  gboolean is_of_kernels;
  gboolean shapes_vary; /* some do from step to step, and were not compared */
  gboolean is_cut;      /* the step goes on past the last node */
} LksGraphTrace;

LksGraph *lks_graph_new_of_trace (void);
LksGraphTrace *lks_graph_get_trace (const LksGraph *self);

/* NULL if @node is. */
static inline LksNodeWork *
lks_graph_get_work (const LksGraph *graph, const LksNode *node)
{
  return node != NULL ? LKS_AT (lks_graph_get_trace (graph)->work, LksNodeWork,
                                node - LKS_AT (graph->nodes, LksNode, 0))
                      : NULL;
}
