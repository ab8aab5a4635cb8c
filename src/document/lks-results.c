/* SPDX-License-Identifier: MIT */

#include "document/lks-results.h"

#include "document/lks-metric-results.h"

static void
list_problems (LksResults *self, const GPtrArray *problems, int side, LksSeverity severity)
{
  LKS_FOR_EACH_POINTER (LksProblem, problem, problems)
    if (problem->severity == severity)
      g_ptr_array_add (self->problems,
                       g_memdup2 (&(LksSidedProblem){ problem, side }, sizeof (LksSidedProblem)));
}

static void
collect_problems (LksResults *self, LksSeverity severity)
{
  LKS_FOR_EACH_SIDE (side)
    if (self->diff->runs[side] != NULL)
      list_problems (self, self->diff->runs[side]->problems, (int) side, severity);
  LKS_FOR_EACH_SIDE (side)
    if (self->metrics != NULL && self->metrics->workloads[side] != NULL)
      list_problems (self, self->metrics->workloads[side]->problems, (int) side, severity);
  if (self->report == NULL)
    return;
  LKS_FOR_EACH_POINTER (LksSource, source, self->divergence->stored)
    LKS_FOR_EACH_SIDE (side)
      list_problems (self, source->problems[side], (int) side, severity);
  list_problems (self, self->report->diff->problems, -1, severity);
}

gboolean
lks_results_are_of (const LksResults *self, LksRun *const runs[LKS_N_SIDES])
{
  return self != NULL && self->diff->runs[LKS_BASELINE] == runs[LKS_BASELINE] &&
         self->diff->runs[LKS_CANDIDATE] == runs[LKS_CANDIDATE];
}

/* Blocks. What still holds of @earlier, which may be NULL, is not worked out again. With
 * @defers_files, logs and recordings are not read, which can take long. NULL only when cancelled.
 */
LksResults *
lks_results_new (LksRun *const runs[LKS_N_SIDES],
                 const LksQuery *query,
                 const LksResults *earlier,
                 gboolean defers_files,
                 GCancellable *cancellable,
                 GError **query_error)
{
  gboolean has_same_runs = lks_results_are_of (earlier, runs);
  const LksQuery *earlier_query =
      has_same_runs && earlier->report != NULL ? earlier->report->query : NULL;
  LksDiff *diff =
      has_same_runs ? lks_diff_ref (earlier->diff) : lks_diff_new (runs, cancellable, NULL);
  LksResults *self;

  if (diff == NULL)
    return NULL;
  self = g_atomic_rc_box_new0 (LksResults);
  self->diff = diff;
  self->report = earlier_query != NULL && lks_query_equal (earlier_query, query)
                     ? lks_query_report_ref (earlier->report)
                     : lks_query_report_new (runs, query, has_same_runs ? earlier->report : NULL,
                                             cancellable, query_error);
  if (self->report != NULL && !lks_metric_results_make (runs, self->report->diff, &query->metrics,
                                                        has_same_runs ? earlier->metrics : NULL,
                                                        &self->metrics, cancellable, query_error))
    g_clear_pointer (&self->report, lks_query_report_unref);
  if (self->report != NULL)
    {
      gboolean has_same_rules =
          earlier_query != NULL && lks_rules_equal (&earlier_query->rules, &query->rules);

      self->divergence = has_same_rules && earlier->report->diff == self->report->diff &&
                                 !earlier->divergence->lacks_files
                             ? lks_divergence_ref (earlier->divergence)
                             : lks_divergence_new (runs, self->report->diff,
                                                   has_same_rules ? earlier->divergence : NULL,
                                                   defers_files, cancellable);
      self->summary = lks_summary_new (diff, self->report, self->divergence);
    }
  self->problems = g_ptr_array_new_with_free_func (g_free);
  collect_problems (self, LKS_SEVERITY_ERROR);
  collect_problems (self, LKS_SEVERITY_WARNING);
  return self;
}

LksResults *
lks_results_ref (LksResults *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
results_clear (gpointer data)
{
  LksResults *self = data;

  g_ptr_array_unref (self->problems);
  g_clear_pointer (&self->summary, lks_summary_free);
  g_clear_pointer (&self->divergence, lks_divergence_unref);
  g_clear_pointer (&self->report, lks_query_report_unref);
  g_clear_pointer (&self->metrics, lks_metric_diff_unref);
  lks_diff_unref (self->diff);
}

void
lks_results_unref (LksResults *self)
{
  g_atomic_rc_box_release_full (self, results_clear);
}

/* The report, or NULL if neither side has any rank. */
LksQueryReport *
lks_results_get_ranks (const LksResults *self)
{
  return self->report != NULL && self->report->diff->ranks->len > 0 ? self->report : NULL;
}

/* A side's run, with the steps that were found in it; or NULL. */
const LksRun *
lks_results_get_run (const LksResults *self, LksSide side)
{
  return self->report != NULL && self->report->diff->runs[side] != NULL
             ? self->report->diff->runs[side]
             : self->diff->runs[side];
}
