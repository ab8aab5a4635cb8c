/* The values of one run's metrics, for one kernel or for all. They borrow from their workload.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/metrics/lks-formula.h"
#include "analysis/metrics/lks-workload.h"
#include "formats/metrics/lks-metric-names.h"

typedef struct
{
  const char *field; /* the title of its column */
  LksFieldRole role;
  double value;
  LksGap gap; /* why that is NAN */
  const char *culprit;
  const char *formula; /* NULL for a value that was stored */
  guint64 meaning;     /* the same for formulas that compute the same; 0 if there is none */
} LksMetricCell;

/* A counter or variable that a metric's formulas name, with its mean or else NAN. */
typedef struct
{
  const char *name;
  double value;
} LksMetricInput;

typedef struct
{
  LksMetricLabel label; /* without a field */
  gint64 table_id;      /* or LKS_UNKNOWN */
  LksImport import;
  double whole;      /* the value that means all, if it is a share; otherwise 0 */
  const char *level; /* the pass that its counters come from, or NULL */
  const char *file;  /* that defines it, or NULL */
  guint line;
  GArray *cells;  /* of LksMetricCell */
  GArray *inputs; /* of LksMetricInput, or NULL */
} LksMetric;

typedef struct
{
  GPtrArray *metrics; /* of LksMetric, in the order of the panels */
  LksStrings *strings;
} LksMetrics;

typedef struct
{
  const char *kernel; /* NULL for all dispatches */
  LksNormalization normalization;
  gboolean skips_minor;
} LksMetricScope;

LksMetrics *
lks_metrics_new (const LksWorkload *workload, LksMetricScope scope, GCancellable *cancellable);
void lks_metrics_free (LksMetrics *self);
const LksMetricCell *lks_metric_find_cell (const LksMetric *self, LksFieldRole role);
gboolean lks_metric_is_channel (const LksMetric *self);
double lks_metric_get_share_of_peak (const LksMetric *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksMetrics, lks_metrics_free)
