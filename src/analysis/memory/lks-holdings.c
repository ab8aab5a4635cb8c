/* SPDX-License-Identifier: MIT */

#include "analysis/memory/lks-holdings.h"

/* Of LksHolding. They add up to the level at @time. NULL if the recording cannot tell. */
GArray *
lks_memory_list_holdings (const LksMemory *memory, gint64 time)
{
  g_autoptr (GHashTable) positions = g_hash_table_new (NULL, NULL);
  const LksLevel *level = lks_memory_find_level (memory, time);
  gint64 rest = level->allocated;
  GArray *holdings;

  if (memory->flags & LKS_MEMORY_LACKS_OWNERS)
    return NULL;

  holdings = lks_array_new (sizeof (LksHolding));
  LKS_FOR_EACH (LksBlock, block, memory->blocks)
    if (lks_block_is_live (block, level->time))
      {
        guint position = GPOINTER_TO_UINT (g_hash_table_lookup (positions, block->stack));
        LksHolding *holding =
            position > 0 ? LKS_AT (holdings, LksHolding, position - 1) : lks_array_grow (holdings);

        if (position == 0)
          g_hash_table_insert (positions, (gpointer) block->stack,
                               GUINT_TO_POINTER (holdings->len));
        *holding =
            (LksHolding){ block->stack, holding->bytes + block->size, holding->n_blocks + 1 };
        rest -= block->size;
      }
  if (rest > 0)
    *(LksHolding *) lks_array_grow (holdings) =
        (LksHolding){ lks_frame_get_stand_in (LKS_FRAME_BEFORE), rest, 0 };
  return holdings;
}

/* The user's innermost function, unless a module or the backward pass stands between it and the
 * operator. Those allocate for the whole model, so the operator then says more. */
const LksFrame *
lks_frame_find_owner (const LksFrame *stack)
{
  gboolean is_direct = TRUE;

  for (const LksFrame *frame = stack; frame != NULL; frame = frame->caller)
    {
      if ((frame->role == LKS_FRAME_FUNCTION && is_direct) || frame->role == LKS_FRAME_NO_PYTHON)
        return frame;
      is_direct &= frame->role != LKS_FRAME_MODULE && frame->role != LKS_FRAME_BACKWARD;
    }
  return stack;
}

/* "model.py:39:forward" for a function, and otherwise its name. */
char *
lks_frame_format (const LksFrame *frame)
{
  return frame->file != NULL ? g_strdup_printf ("%s:%u:%s", frame->file, frame->line, frame->name)
                             : g_strdup (frame->name);
}
