/* The floating-point operations of each piece of a rank’s work.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/lks-meanings.h"

typedef struct
{
  double count;
  double time; /* how much of the work's time belongs to operators whose count is known */
} LksFlops;

LksFlops *lks_flops_list (const LksRank *rank, LksMeanings *meanings);
