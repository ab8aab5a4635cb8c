/* Everything that is shown about the ranks for one query. Immutable, and shared by reference.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-advice.h"
#include "compare/communication/lks-slow-ranks.h"
#include "compare/kernels/lks-kernel-diff.h"
#include "compare/memory/lks-memory-diff.h"
#include "compare/summary/lks-finding.h"
#include "compare/timeline/lks-timeline.h"

typedef struct _LksQueryReport LksQueryReport;

struct _LksQueryReport
{
  /* The view. */
  LksQuery *query;
  LksTimeline *timeline; /* unless the query omits it */
  LksKernelDiff *kernels;

  /* The rest follows from the scope alone, and is borrowed from this report unless it is NULL. */
  LksQueryReport *basis;
  LksCommDiff *diff; /* whose query may be of another view */
  LksTimeDiff *time;
  LksAccount *account;
  GArray *findings; /* of LksFinding */
  LksRest rest;
  LksAdvice *advice;
  LksMemoryDiff *memory;
  LksSlowRanks *slow_ranks[LKS_N_SIDES]; /* one for each pair of groups */
  double *communication[LKS_N_SIDES];    /* for each pair of ranks, in the mean step */
  gboolean *is_late[LKS_N_SIDES]; /* for each pair of ranks: as lks-late-ranks.c defines it */
  GArray *changes; /* of guint32: pairs of collectives that clearly differ, largest change first */
};

LksQueryReport *lks_query_report_new (LksRun *const runs[LKS_N_SIDES],
                                      const LksQuery *query,
                                      LksQueryReport *earlier,
                                      GCancellable *cancellable,
                                      GError **error);
const LksRankTime *
lks_query_report_get_totals (const LksQueryReport *self, guint32 pair, LksSide side);
double lks_query_report_get_rank_change (const LksQueryReport *self, guint32 pair);
LksQueryReport *lks_query_report_ref (LksQueryReport *self);
void lks_query_report_unref (LksQueryReport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksQueryReport, lks_query_report_unref)
