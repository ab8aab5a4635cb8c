/* Leaves a run with one account of memory for each rank and device.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

#include "base/lks-number.h"
#include "base/lks-text.h"

#include <glib/gi18n.h>

/* Tables give megabytes, which a spreadsheet may have rounded. */
#define LEVEL_TOLERANCE 1048576

/* For a repeat whose clock is moved. */
void
lks_assemble_shift_memory (LksMemory *self, gint64 time)
{
  LKS_FOR_EACH (LksLevel, level, self->levels)
    level->time += time;
  LKS_FOR_EACH (LksBlock, block, self->blocks)
    {
      block->life.start += block->life.start != LKS_UNKNOWN ? time : 0;
      block->life.end += block->life.end != LKS_NEVER ? time : 0;
    }
  LKS_FOR_EACH (LksShortage, shortage, self->shortages)
    shortage->time += time;
  LKS_FOR_EACH (gint64, end, self->step_ends)
    *end += time;
}

static int
get_only_rank (const LksFragment *fragment)
{
  return fragment->captures->len == 1 ? ((LksCapture *) fragment->captures->pdata[0])->rank.number
                                      : LKS_NO_RANK;
}

/* A file that states no rank has that of the files in its rank's folder. */
static void
follow_folders (GPtrArray *fragments)
{
  g_autoptr (GHashTable) ranks = g_hash_table_new (g_str_hash, g_str_equal);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    if (fragment->rank_folder != NULL && get_only_rank (fragment) != LKS_NO_RANK)
      g_hash_table_insert (ranks, fragment->rank_folder,
                           GINT_TO_POINTER (get_only_rank (fragment) + 1));
  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    LKS_FOR_EACH_POINTER (LksMemory, memory, fragment->memory)
      if (memory->rank == LKS_NO_RANK && fragment->rank_folder != NULL)
        memory->rank = GPOINTER_TO_INT (g_hash_table_lookup (ranks, fragment->rank_folder)) - 1;
}

/* That of the first rank known to use the device, or else the lowest. */
static int
guess_rank (const LksMemory *memory, GHashTable *users, GPtrArray *fragments)
{
  int lowest = G_MAXINT;

  if (g_hash_table_contains (users, memory->device))
    return GPOINTER_TO_INT (g_hash_table_lookup (users, memory->device));
  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
      lowest = MIN (lowest, capture->rank.number);
  return lowest != G_MAXINT ? lowest : 0;
}

static int
compare_places (const LksMemory *a, const LksMemory *b)
{
  if (a->rank != b->rank)
    return LKS_COMPARE (a->rank, b->rank);
  if (lks_memory_is_of_host (a) != lks_memory_is_of_host (b))
    return lks_memory_is_of_host (a) ? 1 : -1;
  return lks_text_compare_naturally (a->device, b->device);
}

static int
compare_memories (gconstpointer a, gconstpointer b)
{
  return compare_places (*(LksMemory *const *) a, *(LksMemory *const *) b);
}

static gint64
get_peak (const LksMemory *memory)
{
  return lks_memory_find_peak (memory, 0, memory->levels->len)->allocated;
}

/* Of several captures of a run, the one that came closest to running out matters. */
static gboolean
is_better (const LksMemory *memory, const LksMemory *rival)
{
  if ((memory->shortages->len > 0) != (rival->shortages->len > 0))
    return memory->shortages->len > 0;
  if ((memory->flags & LKS_MEMORY_IS_STILL) != (rival->flags & LKS_MEMORY_IS_STILL))
    return (rival->flags & LKS_MEMORY_IS_STILL) != 0;
  return memory->form != rival->form ? memory->form > rival->form
                                     : get_peak (memory) > get_peak (rival);
}

static gboolean
are_neighbours (const LksMemory *a, const LksMemory *b)
{
  const char *slash = strrchr (a->file, '/');
  gsize length = slash != NULL ? (gsize) (slash + 1 - a->file) : 0;

  return strncmp (a->file, b->file, length) == 0 && strchr (b->file + length, '/') == NULL;
}

static void
complete (LksMemory *memory, LksMemory *other)
{
  if (memory->form == LKS_MEMORY_FROM_TOTALS && memory->blocks->len == 0)
    g_array_append_vals (memory->blocks, other->blocks->data, other->blocks->len);
  LKS_FOR_EACH (LksPool, pool, other->pools)
    lks_memory_note_pool (memory, *pool);
}

/* Tables that were cut short, or are of different captures, would pass off what they lack as older
 * than the recording. But that can only become less. */
static gboolean
blocks_fit_levels (const LksMemory *memory)
{
  const LksLevel *first = LKS_AT (memory->levels, LksLevel, 0),
                 *peak = lks_memory_find_peak (memory, 0, memory->levels->len);
  gint64 rest = peak->allocated - lks_memory_sum_blocks (memory, peak->time);
  gboolean overlaps = FALSE;

  LKS_FOR_EACH (LksBlock, block, memory->blocks)
    overlaps |= lks_span_overlaps ((LksSpan){ block->life.start, block->life.start },
                                   lks_memory_get_span (memory));
  return overlaps && rest >= -LEVEL_TOLERANCE && rest <= first->allocated + LEVEL_TOLERANCE;
}

/* NULL if none of @rivals has levels. */
static LksMemory *
choose (LksRun *run, LksMemory **rivals, guint n_rivals)
{
  LksMemory *best = NULL;

  for (guint i = 0; i < n_rivals; i++)
    if (rivals[i]->levels->len > 0 && (best == NULL || is_better (rivals[i], best)))
      best = rivals[i];
  for (guint i = 0; best != NULL && i < n_rivals; i++)
    if (rivals[i] != best && rivals[i]->form == LKS_MEMORY_FROM_SNAPSHOT &&
        best->form == LKS_MEMORY_FROM_SNAPSHOT)
      lks_problems_add (run->problems, LKS_SEVERITY_WARNING, rivals[i]->file, 0,
                        _ ("Left out, since “%s” is also a snapshot of %s on rank %d"), best->file,
                        best->device, best->rank);
    else if (rivals[i] != best && are_neighbours (best, rivals[i]))
      complete (best, rivals[i]);

  if (best != NULL && best->form < LKS_MEMORY_FROM_TRACE && !blocks_fit_levels (best))
    {
      best->flags |= LKS_MEMORY_LACKS_OWNERS;
      g_array_set_size (best->blocks, 0);
    }
  return best;
}

void
lks_assemble_memory (LksRun *run, GPtrArray *fragments)
{
  g_autoptr (GHashTable) users = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) all = g_ptr_array_new ();

  follow_folders (fragments);
  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    {
      g_ptr_array_extend (all, fragment->memory, NULL, NULL);
      g_free (g_ptr_array_steal (fragment->memory, NULL));
    }
  LKS_FOR_EACH_POINTER (LksMemory, memory, all)
    if (memory->rank != LKS_NO_RANK && !g_hash_table_contains (users, memory->device))
      g_hash_table_insert (users, (gpointer) memory->device, GINT_TO_POINTER (memory->rank));
  LKS_FOR_EACH_POINTER (LksMemory, memory, all)
    if (memory->rank == LKS_NO_RANK)
      memory->rank = guess_rank (memory, users, fragments);
  g_ptr_array_sort (all, compare_memories);

  for (guint first = 0, end; first < all->len; first = end)
    {
      LksMemory *best;

      for (end = first + 1; end < all->len && !compare_places (all->pdata[first], all->pdata[end]);)
        end++;
      best = choose (run, (LksMemory **) all->pdata + first, end - first);
      for (guint i = first; i < end; i++)
        if (all->pdata[i] == best)
          g_ptr_array_add (run->memory, best);
        else
          lks_memory_free (all->pdata[i]);
    }
}
