/* The kernels of one run, added up by group.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/lks-grouping.h"
#include "analysis/steps/lks-steps.h"
#include "base/lks-frequencies.h"

/* By operator or shapes, counts and durations are of the operator's calls. */
typedef struct
{
  const char *name;
  const char *shapes; /* or NULL */
  guint count;        /* these two are over the chosen ranks and steps, warm-up included */
  gint64 total;
  double step_count; /* these two are of the mean step of the mean rank */
  double step_time;
  double flops; /* in that step, and the part of its time that they are known for */
  double flops_time;
  const LksEventType *type; /* the one with the most time in that step, or else in all */
  const LksEventType *op;   /* the operator that launched it, or NULL */
  GArray *durations;        /* of LksFrequency; NULL unless timed */
} LksKernelSum;

GArray *
lks_kernel_sums_new (const LksSteps *steps, LksGrouping grouping, GCancellable *cancellable);
double lks_kernel_sum_get_gflops (const LksKernelSum *self);
gint64 lks_kernel_sum_get_median (const LksKernelSum *self);
