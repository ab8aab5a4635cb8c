/* Launches that return only when their work is done, though their names do not say so: copies of
 * pageable memory, and every kernel's under CUDA_LAUNCH_BLOCKING.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/lks-meanings.h"
#include "model/lks-run.h"

/* How a rank launches its kernels. These are bits, so that several ranks can be told together. */
typedef enum
{
  LKS_LAUNCHING_UNKNOWN = 0,
  LKS_LAUNCHING_QUEUES = 1 << 0,
  LKS_LAUNCHING_BLOCKS = 1 << 1,
} LksLaunching;

typedef struct
{
  guint32 launch; /* among the host's events */
  LksSpan wait;
} LksBlockingLaunch;

LksLaunching lks_find_launching (const LksRank *rank, LksMeanings *meanings);
GArray *
lks_list_blocking_launches (const LksRank *rank, LksLaunching launching, LksMeanings *meanings);
