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
  gboolean is_trailing; /* after the last recorded work */
} LksLostLaunch;

GArray *lks_rank_list_lost_launches (const LksRank *rank);
