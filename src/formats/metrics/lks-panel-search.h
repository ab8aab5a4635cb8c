/* Finds the panels of an architecture. They come with the profiler, not with a workload.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-config.h"
#include "model/lks-run.h"

/* The places to look in besides the run and an installed ROCm. Each may be NULL. */
typedef struct
{
  const char *chosen;
  const LksRun *other_run;
  const char *configured; /* by the workload itself */
  const char *remembered;
} LksPanelPlaces;

typedef struct
{
  char *folder;
  GPtrArray *panels; /* of LksPanel, in order of id */
  LksRun *owner;     /* of the panels, or NULL if the set owns them */
} LksPanelSet;

LksPanelSet *lks_panel_set_find (const LksRun *run,
                                 const char *architecture,
                                 const LksPanelPlaces *places,
                                 GPtrArray *problems,
                                 GCancellable *cancellable);
void lks_panel_set_free (LksPanelSet *self);
