/* The stages of lks_assemble(), in the order they run.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-assemble.h"

/* One step of one of a rank's captures. */
typedef struct
{
  guint32 capture;
  guint32 local_step;
  guint32 step; /* of the run */
  int number;
  gint64 start;
  gint64 marked_start;
} LksStepStretch;

void lks_assemble_events (LksRank *rank, GPtrArray *captures, GArray *stretches);
int lks_assemble_guess_stated_rank (const LksFragment *fragment, const LksCapture *capture);

void lks_assemble_replays (GPtrArray *fragments);
void lks_assemble_repeats (LksRun *run, GPtrArray *fragments);
void lks_assemble_rank_numbers (LksRun *run, GPtrArray *fragments);
void lks_assemble_shift_memory (LksMemory *self, gint64 time);
void lks_assemble_memory (LksRun *run, GPtrArray *fragments);
void lks_assemble_ranks (LksRun *run, GPtrArray *fragments);
void lks_assemble_links (LksRun *run, GPtrArray *fragments);
void lks_assemble_collectives (LksRun *run);
void lks_assemble_clocks (LksRun *run);
void lks_assemble_waits (LksRun *run);
