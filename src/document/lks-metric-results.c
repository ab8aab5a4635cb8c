/* SPDX-License-Identifier: MIT */

#include "document/lks-metric-results.h"

/* Negative if all ranks count. */
static int
find_chosen_rank (const LksCommDiff *pairs, LksSide side)
{
  for (guint32 i = 0; i < pairs->ranks->len && pairs->query->rank >= 0; i++)
    {
      const LksRankPair *pair = LKS_AT (pairs->ranks, LksRankPair, i);

      if (pair->is_selected && pair->sides[side] != LKS_NONE)
        return lks_comm_diff_get_rank (pairs, i, side)->number;
    }
  return pairs->query->rank;
}

/* Steps that were cut at a marker have other numbers than the files give. */
static LksWorkloadScope
find_scope (const LksCommDiff *pairs, LksSide side)
{
  LksWorkloadScope scope = { find_chosen_rank (pairs, side), -1, -1 };

  if (pairs->query->step_marker != NULL ||
      (pairs->query->steps[side].first < 0 && pairs->query->steps[LKS_CANDIDATE].first < 0))
    return scope;
  for (guint32 i = 0; i < pairs->steps->len; i++)
    if (LKS_AT (pairs->steps, LksPair, i)->sides[side] != LKS_NONE)
      {
        int number = lks_comm_diff_get_step_number (pairs, i, side);

        scope.first_step = scope.first_step < 0 ? number : MIN (scope.first_step, number);
        scope.last_step = MAX (scope.last_step, number);
      }
  return scope;
}

static gboolean
has_same_scope (const LksMetricDiff *diff, const LksCommDiff *pairs)
{
  LKS_FOR_EACH_SIDE (side)
    {
      LksWorkloadScope scope = find_scope (pairs, side);

      if (diff->runs[side] != NULL && diff->runs[side]->counter_tables->len > 0 &&
          (diff->workloads[side] == NULL ||
           memcmp (&diff->workloads[side]->scope, &scope, sizeof scope) != 0))
        return FALSE;
    }
  return TRUE;
}

/* Blocks. @earlier is of the same runs, or NULL. @diff stays NULL if neither run has counters. */
gboolean
lks_metric_results_make (LksRun *const runs[LKS_N_SIDES],
                         const LksCommDiff *pairs,
                         const LksMetricQuery *query,
                         LksMetricDiff *earlier,
                         LksMetricDiff **diff,
                         GCancellable *cancellable,
                         GError **error)
{
  LksWorkload *workloads[LKS_N_SIDES] = { NULL };
  gboolean is_wanted;

  if (earlier != NULL && !has_same_scope (earlier, pairs))
    earlier = NULL;
  if (earlier != NULL && lks_metric_query_equal (&earlier->query, query))
    {
      *diff = lks_metric_diff_ref (earlier);
      return TRUE;
    }

  LKS_FOR_EACH_SIDE (side)
    if (earlier != NULL && earlier->workloads[side] != NULL &&
        lks_metric_query_has_same_panels (&earlier->query, query))
      workloads[side] = lks_workload_ref (earlier->workloads[side]);
    else if (runs[side] != NULL)
      workloads[side] =
          lks_workload_new (runs[side], find_scope (pairs, side), runs[LKS_OTHER_SIDE (side)],
                            query->panels, query->remembered_panels, cancellable);

  /* A kernel that was asked for and is not there is an error, with or without counters. */
  is_wanted = workloads[0] != NULL || workloads[1] != NULL || query->kernel != NULL;
  if (is_wanted)
    *diff = lks_metric_diff_new (runs, workloads, query, earlier, cancellable, error);
  LKS_FOR_EACH_SIDE (side)
    g_clear_pointer (&workloads[side], lks_workload_unref);
  return !is_wanted || *diff != NULL;
}
