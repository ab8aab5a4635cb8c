/* Everything that is shown about communication for one query. Immutable, and shared by reference.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-advice.h"
#include "compare/communication/lks-slow-ranks.h"
#include "compare/communication/lks-timeline.h"

typedef struct
{
  LksCommDiff *diff;
  LksTimeline *timeline;
  LksAdvice *advice;
  LksSlowRanks *slow_ranks[LKS_N_SIDES]; /* one for each pair of groups */
  gboolean
      *is_late[LKS_N_SIDES]; /* for each pair of ranks: it is the last to arrive, time and again */
  GArray *changes; /* of guint32: pairs of operators that clearly differ, largest change first */
} LksCommReport;

LksCommReport *lks_comm_report_new (LksRun *const runs[LKS_N_SIDES],
                                    const LksQuery *query,
                                    GCancellable *cancellable,
                                    GError **error);
LksCommReport *lks_comm_report_ref (LksCommReport *self);
void lks_comm_report_unref (LksCommReport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksCommReport, lks_comm_report_unref)
