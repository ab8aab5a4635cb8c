/* Hardware metrics in words, the same in the window and in reports. All are translated plain text.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/metrics/lks-metric-diff.h"

char *lks_format_metric (double value);
char *lks_format_metric_exactly (double value);
char *lks_format_metric_change (const double values[LKS_N_SIDES], double whole);
const char *lks_format_metric_unit (const char *unit, double whole);
char *lks_phrase_gap (const LksMetricCell *cell);
char *lks_phrase_launch_name (const LksLaunchPair *kernel);
char *lks_phrase_launch_sizes (const LksLaunchPair *kernel);
char *lks_phrase_moves (const LksKernelMoves *moves);
char *lks_phrase_kernel_moves (const LksKernelMoves *moves);
char *lks_phrase_metric_source (const LksMetricDiff *diff, LksSide side);
char *lks_phrase_missing_panels (const LksMetricDiff *diff);
