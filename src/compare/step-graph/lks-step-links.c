/* SPDX-License-Identifier: MIT */

#include "compare/step-graph/lks-step-links.h"

enum
{
  FITS_NAME = 1 << 0,
  FITS_CALL = 1 << 1,
};

/* The first of the repeats that a merged node stands for. It borrows its name from @diff. */
LksWork
lks_step_graph_name_node (const LksGraphDiff *diff, guint32 node)
{
  const LksMergedNode *merged = LKS_AT (diff->nodes, LksMergedNode, node);
  const LksGraph *graph = diff->graphs[merged->sides[LKS_CANDIDATE] != NULL];
  const LksNodeMember *member = LKS_AT (lks_graph_get_trace (graph)->members, LksNodeMember,
                                        lks_step_graph_get_latest_work (diff, merged)->member);

  return (LksWork){ member->call, member->kernel };
}

/* @work may be a module around the member, or an operator inside it. */
static int
measure_fit (const LksNodeMember *member, LksWork work, const LksCallPairs *calls)
{
  gboolean is_in_call = work.call != LKS_NONE && work.call != LKS_ROOT_CALL &&
                        lks_call_pairs_is_within (calls, member->call, work.call);
  gboolean holds_call = work.call != LKS_NONE &&
                        lks_call_pair_get_latest (lks_call_pairs_get (calls, member->call))->role ==
                            LKS_ROLE_OPERATOR &&
                        lks_call_pairs_is_within (calls, work.call, member->call);

  return (is_in_call || holds_call ? FITS_CALL : 0) |
         (work.name != NULL && g_strcmp0 (member->kernel, work.name) == 0 ? FITS_NAME : 0);
}

/* For each of its nodes, that of the member that fits best. */
static int *
list_fits (const LksGraph *graph, LksWork work, const LksCallPairs *calls)
{
  int *fits = g_new0 (int, graph->nodes->len + 1);

  LKS_FOR_EACH (LksNodeMember, member, lks_graph_get_trace (graph)->members)
    {
      int fit = measure_fit (member, work, calls);

      fits[member->node] = MAX (fits[member->node], fit);
    }
  return fits;
}

/* The merged node that fits best, and of those the costliest; or LKS_NONE. @diff is of @time. */
guint32
lks_step_graph_find_node (const LksGraphDiff *diff, LksWork work, const LksTimeDiff *time)
{
  guint32 best = LKS_NONE;
  int best_fit = 0;
  double best_time = 0;

  work = lks_work_locate (work, time);
  LKS_FOR_EACH_SIDE (side)
    {
      const LksGraph *graph = diff->graphs[side];
      g_autofree int *fits = graph != NULL ? list_fits (graph, work, time->calls) : NULL;

      for (guint32 i = 0; graph != NULL && i < diff->nodes->len; i++)
        {
          const LksNode *node = LKS_AT (diff->nodes, LksMergedNode, i)->sides[side];
          int fit = node != NULL ? fits[node - LKS_AT (graph->nodes, LksNode, 0)] : 0;

          if (fit > best_fit ||
              (fit > 0 && fit == best_fit && lks_graph_get_work (graph, node)->time > best_time))
            {
              best = i;
              best_fit = fit;
              best_time = lks_graph_get_work (graph, node)->time;
            }
        }
    }
  return best;
}
