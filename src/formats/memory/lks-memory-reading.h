/* What the readers of memory share.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"

#define LKS_MAX_DEVICES 256

/* The blocks of one LksMemory that are live, by address, while its events are replayed. */
typedef struct
{
  LksMemory *memory;
  GHashTable *indexes;
} LksLiveBlocks;

LksMemory *
lks_reading_add_memory (LksReading *self, const char *kind, int number, LksMemoryForm form);
const LksFrame *lks_reading_intern_frame (LksReading *self, LksFrame frame);
gboolean lks_reading_check_memory_events (LksReading *self, guint64 n_events);
void lks_reading_report_damaged_memory (LksReading *self, guint n_events);

LksLiveBlocks lks_live_blocks_begin (LksMemory *memory);
void lks_live_blocks_clear (LksLiveBlocks *self);
void lks_live_blocks_add (LksLiveBlocks *self, gint64 address, LksBlock block);
LksBlock *lks_live_blocks_take (LksLiveBlocks *self, gint64 address);

static inline gboolean
lks_is_block_size (gint64 size)
{
  return size >= 0 && size <= LKS_MAX_BLOCK_SIZE;
}

/* LKS_UNKNOWN if no device could have that much. */
static inline gint64
lks_check_memory_size (gint64 size)
{
  return size >= 0 && size <= LKS_MAX_MEMORY_SIZE ? size : LKS_UNKNOWN;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LksLiveBlocks, lks_live_blocks_clear)
