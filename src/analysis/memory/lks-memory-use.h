/* What one run's memory on one device comes to: its peaks, and whether it grows.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/memory/lks-envelope.h"
#include "analysis/memory/lks-memory-steps.h"

typedef struct
{
  const LksMemory *memory; /* borrowed */
  LksEnvelope *envelope;
  GArray *steps; /* of LksMemoryStep, within the scope */
  LksSpan scope;

  LksLevel peak;        /* the first of the highest */
  gint64 peak_reserved; /* which may be at another moment, or unknown */

  /* By how much the lowest level of a step is above that of the step before. */
  gint64 growth;           /* in the typical step; unknown with fewer than three */
  gboolean grows_steadily; /* in nearly all of them */
  LksSpan growth_span;     /* two such lowest moments, with no warm-up between them */
  guint n_growth_steps;    /* how far apart those are */
} LksMemoryUse;

LksMemoryUse *lks_memory_use_new (const LksMemory *memory, const LksRun *run, LksSpan scope);
void lks_memory_use_free (LksMemoryUse *self);
gboolean lks_memory_use_is_relative (const LksMemoryUse *self);
