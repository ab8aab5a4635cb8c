/* Who holds the memory that is live at one moment.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-memory.h"

/* The live blocks of one call stack. */
typedef struct
{
  const LksFrame *stack;
  gint64 bytes;
  guint32 n_blocks; /* 0 for what is older than the recording, whose blocks are not known */
} LksHolding;

GArray *lks_memory_list_holdings (const LksMemory *memory, gint64 time);
const LksFrame *lks_frame_find_owner (const LksFrame *stack);
char *lks_frame_format (const LksFrame *frame);
