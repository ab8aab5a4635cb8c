/* Which hardware metrics to work out, and how.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef enum
{
  LKS_PER_KERNEL,
  LKS_PER_WAVE,
  LKS_PER_CYCLE,
  LKS_PER_SECOND,
  LKS_N_NORMALIZATIONS
} LksNormalization;

/* Counters of one program differ by a few percent from one run to the next. */
#define LKS_DEFAULT_METRIC_THRESHOLD 0.05

/* Any text may be NULL. */
typedef struct
{
  char *panels;            /* comes before every other place */
  char *remembered_panels; /* comes after them */
  char *kernel;            /* a name, or a part of one */
  LksNormalization normalization;
  double threshold; /* a smaller relative change is none */
} LksMetricQuery;

void lks_metric_query_copy (LksMetricQuery *self, const LksMetricQuery *from);
void lks_metric_query_clear (LksMetricQuery *self);
gboolean lks_metric_query_equal (const LksMetricQuery *a, const LksMetricQuery *b);
gboolean lks_metric_query_has_same_panels (const LksMetricQuery *a, const LksMetricQuery *b);
const char *const *lks_normalization_list_names (void);
