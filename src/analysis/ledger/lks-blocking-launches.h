/* Launches that return only when their work is done, though their names do not say so: copies of
 * pageable memory, and every kernel's under CUDA_LAUNCH_BLOCKING.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-run.h"

typedef struct
{
  guint32 launch; /* among the host's events */
  LksSpan wait;
  gboolean is_of_kernel;
} LksBlockingLaunch;

GArray *lks_list_blocking_launches (const LksRank *rank);
