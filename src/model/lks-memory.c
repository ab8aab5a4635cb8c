/* SPDX-License-Identifier: MIT */

#include "model/lks-memory.h"

/* Far more than any driver has. */
#define MAX_POOLS 256

/* A run that catches the error may meet it without end. */
#define MAX_SHORTAGES 1000

/* Both texts are interned. */
LksMemory *
lks_memory_new (const char *file, const char *device, LksMemoryForm form)
{
  LksMemory *self = g_new (LksMemory, 1);

  *self = (LksMemory){ .file = file,
                       .rank = -1,
                       .device = device,
                       .form = form,
                       .levels = lks_array_new (sizeof (LksLevel)),
                       .blocks = lks_array_new (sizeof (LksBlock)),
                       .step_ends = lks_array_new (sizeof (gint64)),
                       .shortages = lks_array_new (sizeof (LksShortage)),
                       .pools = lks_array_new (sizeof (LksPool)) };
  return self;
}

void
lks_memory_free (LksMemory *self)
{
  g_array_unref (self->levels);
  g_array_unref (self->blocks);
  g_array_unref (self->step_ends);
  g_array_unref (self->shortages);
  g_array_unref (self->pools);
  g_free (self);
}

/* Returns the time that the level got, which is after that of every level before it. */
gint64
lks_memory_add_level (LksMemory *self, gint64 time, gint64 allocated, gint64 reserved)
{
  LksLevel level = { CLAMP (time, 0, G_MAXINT64 / 2), allocated, reserved };

  if (self->levels->len > 0)
    level.time = MAX (level.time, lks_memory_get_span (self).end + 1);
  g_array_append_val (self->levels, level);
  return level.time;
}

void
lks_memory_add_shortage (LksMemory *self, LksShortage shortage)
{
  if (self->shortages->len < MAX_SHORTAGES)
    g_array_append_val (self->shortages, shortage);
}

/* Keeps the highest figures of each pool. */
void
lks_memory_note_pool (LksMemory *self, LksPool pool)
{
  LKS_FOR_EACH (LksPool, known, self->pools)
    if (known->name == pool.name && known->is_module == pool.is_module)
      {
        known->peak_allocated = MAX (known->peak_allocated, pool.peak_allocated);
        known->peak_reserved = MAX (known->peak_reserved, pool.peak_reserved);
        return;
      }
  if (pool.peak_reserved > 0 && self->pools->len < MAX_POOLS)
    g_array_append_val (self->pools, pool);
}

/* Those at @time count too. */
guint32
lks_memory_count_levels_until (const LksMemory *self, gint64 time)
{
  guint32 low = 0, high = self->levels->len;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (LKS_AT (self->levels, LksLevel, middle)->time <= time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* The level that holds at @time, or the first if that is earlier than all. */
const LksLevel *
lks_memory_find_level (const LksMemory *self, gint64 time)
{
  guint32 count = lks_memory_count_levels_until (self, time);

  return LKS_AT (self->levels, LksLevel, count > 0 ? count - 1 : 0);
}

/* The first of the highest levels from @first up to @end. */
const LksLevel *
lks_memory_find_peak (const LksMemory *self, guint32 first, guint32 end)
{
  const LksLevel *levels = LKS_AT (self->levels, LksLevel, 0), *peak = &levels[first];

  for (guint32 i = first + 1; i < end; i++)
    peak = levels[i].allocated > peak->allocated ? &levels[i] : peak;
  return peak;
}

/* Of those that are live at @time. */
gint64
lks_memory_sum_blocks (const LksMemory *self, gint64 time)
{
  gint64 sum = 0;

  LKS_FOR_EACH (LksBlock, block, self->blocks)
    sum += lks_block_is_live (block, time) ? block->size : 0;
  return sum;
}

/* From the first level to the last, of which there has to be one. */
LksSpan
lks_memory_get_span (const LksMemory *self)
{
  return (LksSpan){ LKS_AT (self->levels, LksLevel, 0)->time,
                    LKS_AT (self->levels, LksLevel, self->levels->len - 1)->time };
}

/* The one frame of a role that stands for what is not known. Its name is the same in any language,
 * for scripts. */
const LksFrame *
lks_frame_get_stand_in (LksFrameRole role)
{
  static const LksFrame stand_ins[] = {
    { .name = "(no Python frame)", .role = LKS_FRAME_NO_PYTHON },
    { .name = "(no operator)", .role = LKS_FRAME_NO_OPERATOR },
    { .name = "(before recording)", .role = LKS_FRAME_BEFORE },
  };

  return &stand_ins[role - LKS_FRAME_NO_PYTHON];
}
