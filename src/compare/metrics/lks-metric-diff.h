/* How the hardware metrics of two runs differ, for one query. Immutable, and shared by reference.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/config/lks-config-node.h"
#include "compare/metrics/lks-metric-sheet.h"

#define LKS_MAX_MOVES 3

/* The few metrics that say most about why one kernel changed. */
typedef struct
{
  LksMetricSheet *sheet;
  const LksValuePair *moves[LKS_MAX_MOVES]; /* furthest first */
  guint n_moves;
  GArray *counters; /* of LksCounterMeans, largest change first; NULL if the sheet has values */
} LksKernelMoves;

typedef struct
{
  LksRun *runs[LKS_N_SIDES];
  LksWorkload *workloads[LKS_N_SIDES]; /* one may be NULL */
  LksMetricQuery query;
  LksNormalization normalization; /* as asked, unless a side's values are stored */
  gboolean can_normalize;
  GArray *kernels; /* of LksLaunchPair, largest change in time first */

  /* Of LksMetricSheet: for the chosen kernel, for all dispatches, or else for each kernel. */
  GPtrArray *sheets;
  GArray *moves; /* of LksKernelMoves, in the order of the kernels */
  GHashTable *moves_by_kernel;
  LksConfigNode *root; /* the sheets, and after them the runs' configuration */
} LksMetricDiff;

LksMetricDiff *lks_metric_diff_new (LksRun *const runs[LKS_N_SIDES],
                                    LksWorkload *const workloads[LKS_N_SIDES],
                                    const LksMetricQuery *query,
                                    const LksMetricDiff *earlier,
                                    GCancellable *cancellable,
                                    GError **error);
LksMetricDiff *lks_metric_diff_ref (LksMetricDiff *self);
void lks_metric_diff_unref (LksMetricDiff *self);
const LksLaunchPair *lks_metric_diff_get_chosen (const LksMetricDiff *self);
const LksKernelMoves *lks_metric_diff_find_kernel (const LksMetricDiff *self, const char *kernel);
const LksKernelMoves *lks_metric_diff_find_moves (const LksMetricDiff *self, const char *kernel);
LksStatus lks_metric_diff_get_status (const LksMetricDiff *self, const LksValuePair *pair);
gboolean lks_metric_diff_lacks_panels (const LksMetricDiff *self, LksSide side);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksMetricDiff, lks_metric_diff_unref)
