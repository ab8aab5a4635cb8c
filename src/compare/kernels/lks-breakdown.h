/* Where the time of each rank and step went. Immutable.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-comm-diff.h"

/* Each moment counts once, as the first of these that is going on. */
typedef enum
{
  LKS_TIME_COMPUTE,
  LKS_TIME_TRANSFER,
  LKS_TIME_UNSPLIT, /* communication of which it is not known how much was waiting */
  LKS_TIME_WAITING,
  LKS_TIME_COPIES,
  LKS_TIME_IDLE,
  LKS_N_TIMES,
} LksTime;

typedef struct
{
  gint64 parts[LKS_N_TIMES];
  gint64 communication; /* hidden or not */
  gint64 span;          /* what the parts add up to; unknown if nothing was recorded */
} LksShares;

typedef struct
{
  LksShares shares; /* from the first work to the last, in each capture */
  gint64 margin;    /* of its steps, before the first work and after the last */
  guint n_steps;
  gboolean has_work; /* without kernels, what is not communication is not known to be idle */
} LksRankTime;

typedef struct
{
  guint n_ranks;
  LksRankTime *ranks[LKS_N_SIDES]; /* for each pair of ranks */
  LksShares *steps[LKS_N_SIDES];   /* for each pair of steps: the mean rank */
  gint64 *step_times[LKS_N_SIDES]; /* likewise: the longest rank, or unknown */
  gboolean has_work[LKS_N_SIDES];
} LksBreakdown;

LksBreakdown *lks_breakdown_new (const LksCommDiff *diff);
void lks_breakdown_free (LksBreakdown *self);
void lks_breakdown_get_step (const LksBreakdown *self,
                             guint32 rank,
                             LksSide side,
                             double parts[LKS_N_TIMES]);
GArray *lks_breakdown_sample (const LksBreakdown *self,
                              LksSide side,
                              const gint64 *values,
                              gsize stride,
                              guint n_steps);
const char *lks_breakdown_get_label (const LksBreakdown *self, LksTime part);

static inline gint64
lks_shares_get_exposed (const LksShares *self)
{
  return self->parts[LKS_TIME_TRANSFER] + self->parts[LKS_TIME_UNSPLIT] +
         self->parts[LKS_TIME_WAITING];
}
