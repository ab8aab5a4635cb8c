/* Finds each side's panels, and compares the metrics.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-comm-diff.h"
#include "compare/metrics/lks-metric-diff.h"

gboolean lks_metric_results_make (LksRun *const runs[LKS_N_SIDES],
                                  const LksCommDiff *pairs,
                                  const LksMetricQuery *query,
                                  LksMetricDiff *earlier,
                                  LksMetricDiff **diff,
                                  GCancellable *cancellable,
                                  GError **error);
