/* The kernels of two runs, added up by group and paired. Immutable.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/time/lks-time-diff.h"

/* By operator or shapes, counts and durations are of the operator's calls. */
typedef struct
{
  guint count; /* these two are over the chosen ranks and steps, warm-up included */
  gint64 total;
  double step_count; /* these two are of the mean step of the mean rank */
  double step_time;
  double flops; /* in that step, and the part of its time that they are known for */
  double flops_time;
  const LksEventType *type; /* the one with the most time */
  const LksEventType *op;   /* the operator that launched it, or NULL */
  GArray *durations;        /* of gint64, ascending; NULL unless timed */
} LksKernelSide;

typedef struct
{
  const char *name;
  const char *shapes; /* or NULL */
  LksStatus status;
  gboolean is_change;
  LksKernelSide sides[LKS_N_SIDES];
} LksKernelGroup;

typedef struct
{
  const LksCommDiff *diff;
  LksGrouping grouping;
  gboolean has_work;
  GPtrArray *groups; /* of LksKernelGroup, largest change first */

  double paired_share; /* of the time on both sides */
  guint n_changes;
} LksKernelDiff;

LksKernelDiff *lks_kernel_diff_new (const LksCommDiff *diff,
                                    const LksTimeDiff *time,
                                    LksGrouping grouping,
                                    GCancellable *cancellable);
LksKernelDiff *lks_kernel_diff_ref (LksKernelDiff *self);
void lks_kernel_diff_unref (LksKernelDiff *self);
double lks_kernel_side_get_gflops (const LksKernelSide *self);
gint64 lks_kernel_side_get_median (const LksKernelSide *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksKernelDiff, lks_kernel_diff_unref)
