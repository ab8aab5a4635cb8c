/* The metrics of one kernel, or of all dispatches, on both sides. It borrows from the workloads.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/metrics/lks-metrics.h"
#include "compare/lks-status.h"

/* One cell of one metric. A side that lacks either has NULL. */
typedef struct
{
  const LksMetric *metrics[LKS_N_SIDES];
  const LksMetricCell *cells[LKS_N_SIDES];
  guint position; /* among the pairs of its metric, which follow each other */
  guint n_fields;
  gboolean is_headline; /* it stands for its metric, or nothing does */
} LksValuePair;

/* A side that never launched it has NULL. */
typedef struct
{
  const LksWorkloadKernel *sides[LKS_N_SIDES];
} LksLaunchPair;

typedef struct
{
  LksLaunchPair kernel; /* both NULL for all dispatches */
  LksMetrics *metrics[LKS_N_SIDES];
  GArray *values; /* of LksValuePair, by table and metric */
} LksMetricSheet;

typedef struct
{
  const char *name;
  gboolean is_metric;
  double means[LKS_N_SIDES];
} LksCounterMeans;

LksMetricSheet *lks_metric_sheet_new (LksWorkload *const workloads[LKS_N_SIDES],
                                      LksLaunchPair kernel,
                                      LksMetricScope scope,
                                      GCancellable *cancellable);
void lks_metric_sheet_free (LksMetricSheet *self);
GArray *lks_pair_counters (LksWorkload *const workloads[LKS_N_SIDES], LksLaunchPair kernel);

const char *lks_launch_pair_get_name (const LksLaunchPair *self);
gboolean lks_launch_pair_is_renamed (const LksLaunchPair *self);
gboolean lks_launch_pair_differs_in_size (const LksLaunchPair *self);
double lks_launch_pair_get_mean_duration (const LksLaunchPair *self, LksSide side);

const LksMetric *lks_value_pair_get_metric (const LksValuePair *self);
const LksMetricCell *lks_value_pair_get_cell (const LksValuePair *self);
void lks_value_pair_get_values (const LksValuePair *self, double values[LKS_N_SIDES]);
gboolean lks_value_pair_differs_in_formula (const LksValuePair *self);

LksStatus lks_values_get_status (const double values[LKS_N_SIDES], double whole, double threshold);
gboolean lks_values_differ (const double values[LKS_N_SIDES], double whole, double threshold);
double lks_values_get_distance (const double values[LKS_N_SIDES], double whole);
