/* SPDX-License-Identifier: MIT */

#include "document/lks-metric-results.h"

/* Blocks. @earlier is of the same runs, or NULL. @diff stays NULL if neither run has counters. */
gboolean
lks_metric_results_make (LksRun *const runs[LKS_N_SIDES],
                         const LksMetricQuery *query,
                         LksMetricDiff *earlier,
                         LksMetricDiff **diff,
                         GCancellable *cancellable,
                         GError **error)
{
  LksWorkload *workloads[LKS_N_SIDES] = { NULL };
  gboolean is_wanted;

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
      workloads[side] = lks_workload_new (runs[side], runs[LKS_OTHER_SIDE (side)], query->panels,
                                          query->remembered_panels, cancellable);

  /* A kernel that was asked for and is not there is an error, with or without counters. */
  is_wanted = workloads[0] != NULL || workloads[1] != NULL || query->kernel != NULL;
  if (is_wanted)
    *diff = lks_metric_diff_new (runs, workloads, query, earlier, cancellable, error);
  LKS_FOR_EACH_SIDE (side)
    g_clear_pointer (&workloads[side], lks_workload_unref);
  return !is_wanted || *diff != NULL;
}
