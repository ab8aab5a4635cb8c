/* The stages of lks_assemble(), in the order they run.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-assemble.h"

void lks_assemble_rank_numbers (LksRun *run, GPtrArray *fragments);
void lks_assemble_memory (LksRun *run, GPtrArray *fragments);
void lks_assemble_ranks (LksRun *run, GPtrArray *fragments);
void lks_assemble_links (LksRun *run, GPtrArray *fragments);
void lks_assemble_collectives (LksRun *run);
void lks_assemble_clocks (LksRun *run);
void lks_assemble_waits (LksRun *run);
