/* SPDX-License-Identifier: MIT */

#include "formats/memory/lks-memory-reading.h"

#include <glib/gi18n.h>

#define MAX_DEVICE_NUMBER 255

/* The file's account of the device @kind:@number, or of the host if @kind is NULL. */
LksMemory *
lks_reading_ensure_memory (LksReading *self, const char *kind, gint64 number, LksMemoryForm form)
{
  char device[32] = LKS_DEVICE_HOST;
  LksMemory *added;

  if (kind != NULL)
    g_snprintf (device, sizeof device, "%s:%d", kind, (int) CLAMP (number, 0, MAX_DEVICE_NUMBER));
  LKS_FOR_EACH_POINTER (LksMemory, memory, self->fragment->memory)
    if (strcmp (memory->device, device) == 0)
      return memory;

  added = lks_memory_new (lks_strings_add (self->strings, self->fragment->file),
                          lks_strings_add (self->strings, device), form);
  g_ptr_array_add (self->fragment->memory, added);
  return added;
}

/* Its texts and its caller are interned already. */
const LksFrame *
lks_reading_intern_frame (LksReading *self, LksFrame frame)
{
  return lks_strings_add_record (self->strings, &frame, sizeof frame);
}

gboolean
lks_reading_check_memory_events (LksReading *self, guint64 n_events)
{
  if (n_events > LKS_MAX_MEMORY_EVENTS)
    lks_reading_fail (self, 0, _ ("Over the limit on memory events in one file (16,000,000)"));
  return n_events <= LKS_MAX_MEMORY_EVENTS;
}

/* Addresses are aligned, so their low bits say little. */
static guint
hash_address (gconstpointer address)
{
  return (guint) lks_hash_mix (0, GPOINTER_TO_SIZE (address));
}

LksLiveBlocks
lks_live_blocks_begin (LksMemory *memory)
{
  return (LksLiveBlocks){ memory, g_hash_table_new (hash_address, NULL) };
}

void
lks_live_blocks_clear (LksLiveBlocks *self)
{
  g_clear_pointer (&self->indexes, g_hash_table_unref);
}

void
lks_live_blocks_add (LksLiveBlocks *self, gint64 address, LksBlock block)
{
  g_array_append_val (self->memory->blocks, block);
  g_hash_table_insert (self->indexes, GSIZE_TO_POINTER (address),
                       GUINT_TO_POINTER (self->memory->blocks->len));
}

/* NULL if the block there is older than the recording. Valid until one is added. */
LksBlock *
lks_live_blocks_take (LksLiveBlocks *self, gint64 address)
{
  gpointer position;

  return g_hash_table_steal_extended (self->indexes, GSIZE_TO_POINTER (address), NULL, &position)
             ? LKS_AT (self->memory->blocks, LksBlock, GPOINTER_TO_UINT (position) - 1)
             : NULL;
}
