/* Where the time of one rank went, in all, over the chosen steps. These are the figures of
 * Holistic Trace Analysis: a capture runs from its first work to its last.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/ledger/lks-arrivals.h"
#include "analysis/steps/lks-steps.h"

typedef struct
{
  gint64 parts[LKS_N_TIMES];
  gint64 communication; /* hidden or not */
  gint64 span;          /* what the parts add up to; unknown if nothing was recorded */
} LksShares;

typedef struct
{
  LksShares shares; /* from the first work to the last, in each capture */

  gboolean has_work; /* without kernels, what is not communication is not known to be idle */
} LksRankTime;

LksRankTime lks_rank_add_up (const LksSteps *steps,
                             const LksMember *last_arrivals,
                             guint32 index,
                             const LksRank *rank);

static inline gint64
lks_shares_get_exposed (const LksShares *self)
{
  return self->parts[LKS_TIME_TRANSFER] + self->parts[LKS_TIME_UNSPLIT] +
         self->parts[LKS_TIME_WAITING];
}
