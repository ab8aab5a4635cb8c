/* How often torch.compile compiled, broke and recompiled on each side, and what is new. Immutable.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-status.h"
#include "model/lks-run.h"

/* Graph breaks or recompilations with one reason at one line. Borrows from a run. */
typedef struct
{
  const LksCompileEvent *event;
  LksStatus status;
  guint counts[LKS_N_SIDES];
} LksCompileCause;

typedef struct
{
  /* A graph break counts once for each place, however many compilations ran into it. */
  guint counts[LKS_N_SIDES][LKS_N_COMPILE_KINDS];
  LksCompileBasis bases[LKS_N_SIDES][LKS_N_COMPILE_KINDS];
  GArray *causes; /* graph breaks first, and the candidate's first among each kind */
} LksCompilations;

LksCompilations *lks_compilations_new (LksRun *const runs[LKS_N_SIDES]);
void lks_compilations_free (LksCompilations *self);
gboolean lks_compilations_can_compare (const LksCompilations *self, LksCompileKind kind);
gboolean lks_compilations_differ (const LksCompilations *self);
