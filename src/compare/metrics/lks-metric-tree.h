/* The values of metrics as rows of the configuration tree.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/metrics/lks-metric-diff.h"

/* What a row measures. */
struct _LksConfigMeasure
{
  double values[LKS_N_SIDES];  /* NAN where there is none */
  double shares[LKS_N_SIDES];  /* of the peak, or NAN */
  double whole;                /* if it is a share itself, or else 0 */
  const char *unit;            /* or NULL */
  const LksValuePair *pair;    /* for a metric */
  const LksLaunchPair *kernel; /* for a kernel, whose values are its mean durations */
};

LksConfigNode *lks_metric_tree_new (const LksMetricDiff *diff);
const LksConfigNode *lks_metric_tree_find (const LksConfigNode *node, const LksValuePair *like);
