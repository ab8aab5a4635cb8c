/* Everything that is known about two runs for one query. Immutable, so any thread may hold and read
 * it.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/metrics/lks-metric-diff.h"
#include "compare/summary/lks-summary.h"

typedef struct
{
  const LksProblem *problem;
  int side; /* an LksSide, or -1 if it arises from comparing the two */
} LksSidedProblem;

typedef struct
{
  LksDiff *diff;
  LksMetricDiff *metrics; /* NULL if neither run has counters */

  /* These are NULL if the query could not be answered. */
  LksQueryReport *report;
  LksDivergence *divergence;
  LksSummary *summary;

  GPtrArray *problems; /* of LksSidedProblem, errors first */
} LksResults;

LksResults *lks_results_new (LksRun *const runs[LKS_N_SIDES],
                             const LksQuery *query,
                             const LksResults *earlier,
                             gboolean defers_files,
                             GCancellable *cancellable,
                             GError **query_error);
LksResults *lks_results_ref (LksResults *self);
void lks_results_unref (LksResults *self);
gboolean lks_results_are_of (const LksResults *self, LksRun *const runs[LKS_N_SIDES]);
const LksRun *lks_results_get_run (const LksResults *self, LksSide side);
LksQueryReport *lks_results_get_ranks (const LksResults *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksResults, lks_results_unref)
