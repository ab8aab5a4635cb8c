/* Launches whose work the profiler did not record.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-run.h"

typedef struct
{
  guint32 call; /* among the rank's host events */
  gboolean is_of_graph;
} LksLostLaunch;

GArray *lks_rank_list_lost_launches (const LksRank *rank);
