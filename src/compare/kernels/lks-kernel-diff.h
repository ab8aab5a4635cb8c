/* The kernels of two runs, added up by group and paired. Immutable.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/lks-kernel-sums.h"
#include "compare/time/lks-time-diff.h"

typedef struct
{
  const char *name;
  const char *shapes; /* or NULL */
  LksStatus status;
  gboolean is_change;
  LksKernelSum sides[LKS_N_SIDES];
} LksKernelGroup;

typedef struct
{
  const LksCommDiff *diff;
  LksGrouping grouping;
  gboolean has_work;
  GPtrArray *groups;        /* of LksKernelGroup, largest change first */
  GHashTable *module_names; /* of groups, by the baseline's name; NULL unless modules pair */

  double paired_share; /* of the time on both sides */
  guint n_changes;
} LksKernelDiff;

LksKernelDiff *lks_kernel_diff_new (const LksCommDiff *diff,
                                    const LksTimeDiff *time,
                                    LksGrouping grouping,
                                    GCancellable *cancellable);
LksKernelDiff *lks_kernel_diff_ref (LksKernelDiff *self);
void lks_kernel_diff_unref (LksKernelDiff *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksKernelDiff, lks_kernel_diff_unref)
