/* The kernels of two runs, added up by group and paired. Immutable.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-comm-diff.h"

typedef struct
{
  guint count;
  gint64 total;
  gint64 own;                /* without what is nested in it */
  const LksKernelType *type; /* the one with the most time */
  GArray *durations;         /* of gint64, ascending; NULL unless asked for and timed */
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
  LksGrouping grouping;
  gboolean is_of_host;
  gboolean keeps_durations;
  guint32 rank; /* of the pairs; LKS_NONE for the selected ones */
} LksKernelOptions;

typedef struct
{
  const LksCommDiff *diff;
  LksKernelOptions options;
  GPtrArray *groups; /* of LksKernelGroup, largest change first */
  GHashTable *groups_by_type;
  double paired_share; /* of the time on both sides */
  guint n_changes;
} LksKernelDiff;

/* The mean of a counter for each launch, or NAN. */
typedef struct
{
  const char *name;
  double values[LKS_N_SIDES];
} LksCounterPair;

LksKernelDiff *lks_kernel_diff_new (const LksCommDiff *diff, LksKernelOptions options);
void lks_kernel_diff_free (LksKernelDiff *self);
GArray *
lks_kernel_diff_sum_steps (const LksKernelDiff *self, const LksKernelGroup *group, LksSide side);
GArray *lks_kernel_diff_pair_counters (const LksKernelDiff *self, const LksKernelGroup *group);
gint64 lks_kernel_side_get_median (const LksKernelSide *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksKernelDiff, lks_kernel_diff_free)
