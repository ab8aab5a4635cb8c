/* The steps that an account of memory covers.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-run.h"

typedef struct
{
  LksSpan span;
  int number;
} LksMemoryStep;

GArray *lks_memory_list_steps (const LksMemory *memory, const LksRun *run);
