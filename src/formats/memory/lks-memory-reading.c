/* SPDX-License-Identifier: MIT */

#include "formats/memory/lks-memory-reading.h"

#include <glib/gi18n.h>

/* An account of the device @kind:@number, or of the host if @kind is NULL. */
LksMemory *
lks_reading_add_memory (LksReading *self, const char *kind, int number, LksMemoryForm form)
{
  char *device =
      kind != NULL ? g_strdup_printf ("%s:%d", kind, number) : g_strdup (LKS_DEVICE_HOST);
  LksMemory *memory = lks_memory_new (lks_strings_add (self->strings, self->fragment->file),
                                      lks_strings_take (self->strings, device), form);

  g_ptr_array_add (self->fragment->memory, memory);
  return memory;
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

void
lks_reading_report_damaged_memory (LksReading *self, guint n_events)
{
  if (n_events > 0)
    lks_reading_fail (self, 0,
                      ngettext ("%u entry has no usable action or size, and was left out",
                                "%u entries have no usable action or size, and were left out",
                                n_events),
                      n_events);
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
