/* The stages of lks_summary_new() after the verdict.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/summary/lks-summary.h"

typedef struct
{
  LksSummary *summary;
  const LksQueryReport *report;
  const LksCommDiff *diff;
  double least; /* time in a step that is worth a finding */
} LksInquiry;

void lks_summary_add_caveats (LksSummary *self, const LksDiff *diff, const LksQueryReport *report);
void lks_inquire_stragglers (const LksInquiry *self);
void lks_inquire_work (const LksInquiry *self);
void lks_inquire_communication (const LksInquiry *self);

LksCause *
lks_summary_add_cause (LksSummary *self, LksCauseKind kind, double time, const char *format, ...)
    G_GNUC_PRINTF (4, 5);
double lks_inquiry_measure (const LksInquiry *self,
                            const gint64 *before,
                            const gint64 *after,
                            gsize stride);
const LksKernelGroup *lks_inquiry_find_growth (const LksInquiry *self,
                                               const LksKernelDiff *kernels,
                                               int direction,
                                               double *growth);
