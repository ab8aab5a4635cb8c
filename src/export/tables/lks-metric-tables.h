/* Metrics and counters as flat tables. Each borrows its diff, which may be NULL.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-table.h"
#include "compare/metrics/lks-metric-diff.h"

LksTable *lks_metrics_table_new (const LksMetricDiff *diff);
LksTable *lks_counters_table_new (const LksMetricDiff *diff);
char *lks_metric_cell_format_gap (const LksMetricCell *cell);
