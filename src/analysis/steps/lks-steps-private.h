/* The stages of lks_steps_new().
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/steps/lks-steps.h"

/* What the ranks did in one step, added up. */
typedef struct
{
  double n_pieces;
  gboolean runs_optimizer;
  gboolean has_lost_work;
  double recording; /* the time in which it records graphs, on some rank */
} LksStepContents;

void lks_steps_measure (LksSteps *self, LksStepContents *contents, GCancellable *cancellable);
void lks_steps_find_kinds (LksSteps *self, const LksStepContents *contents);
void lks_steps_find_warmup (LksSteps *self, int n_given);
