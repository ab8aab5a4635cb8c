/* A profiler counts steps from its own start, so ranks that began to record at different times have
 * different numbers for one step. Collectives that end together show it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

/* Of a capture's collectives; more would say nothing new. */
#define MAX_SAMPLES 256

typedef struct
{
  gint64 end;
  gint64 size;
  gint64 step_number;
} Ending;

/* The collectives of a group on the first rank that was seen in it. */
typedef struct
{
  int rank;
  GArray *endings;
} Reference;

static int
compare_endings (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const Ending *) a)->end, ((const Ending *) b)->end);
}

static gboolean
get_ending (const LksCapture *capture, const LksCollective *op, Ending *ending)
{
  *ending = (Ending){ lks_collective_get_end (op), op->size,
                      *LKS_AT (capture->step_numbers, int, op->step) };
  return (op->flags & LKS_COLLECTIVE_SPINS) && lks_collective_synchronizes (op) &&
         ending->end != LKS_UNKNOWN && ending->step_number != LKS_NO_STEP;
}

/* The nearest to @time; NULL if @time is outside them all. */
static const Ending *
find_nearest (GArray *endings, gint64 time)
{
  const Ending *all = LKS_AT (endings, Ending, 0);
  guint low = 0, high = endings->len - 1;

  if (time < all[low].end - LKS_TOGETHER_NS || time > all[high].end + LKS_TOGETHER_NS)
    return NULL;
  while (high - low > 1)
    {
      guint middle = low + (high - low) / 2;

      *(all[middle].end <= time ? &low : &high) = middle;
    }
  return &all[time - all[low].end <= all[high].end - time ? low : high];
}

/* What has to be added to the capture's step numbers. */
static gint64
find_lag (const LksCapture *capture, const Reference *references)
{
  GArray *collectives = capture->rank.collectives;
  g_autoptr (GArray) lags = lks_array_new (sizeof (gint64));
  guint n_tried = 0, n_agreeing = 0;
  gint64 lag;

  for (guint i = 0; i < collectives->len; i += collectives->len / MAX_SAMPLES + 1)
    {
      const LksCollective *op = LKS_AT (collectives, LksCollective, i);
      const Reference *reference = &references[op->group];
      const Ending *nearest;
      Ending own;

      if (reference->endings == NULL || reference->rank == capture->rank.number ||
          !get_ending (capture, op, &own) ||
          (nearest = find_nearest (reference->endings, own.end)) == NULL)
        continue;
      n_tried++;
      if (ABS (nearest->end - own.end) <= LKS_TOGETHER_NS && nearest->size == own.size)
        *(gint64 *) lks_array_grow (lags) = nearest->step_number - own.step_number;
    }
  if (lags->len < LKS_MIN_TOGETHER)
    return 0;
  lag = lks_median (LKS_AT (lags, gint64, 0), lags->len);
  LKS_FOR_EACH (gint64, other, lags)
    n_agreeing += *other == lag;
  return n_agreeing >= LKS_MIN_TOGETHER_SHARE * n_tried ? lag : 0;
}

static void
offer_references (const LksCapture *capture, Reference *references, gint64 lag)
{
  g_autoptr (GHashTable) grown = g_hash_table_new (NULL, NULL);
  GHashTableIter iter;
  gpointer endings;
  Ending ending;

  LKS_FOR_EACH (LksCollective, op, capture->rank.collectives)
    {
      Reference *reference = &references[op->group];

      if ((reference->endings != NULL && reference->rank != capture->rank.number) ||
          !get_ending (capture, op, &ending))
        continue;
      ending.step_number += lag;
      if (reference->endings == NULL)
        *reference = (Reference){ capture->rank.number, lks_array_new (sizeof (Ending)) };
      g_hash_table_add (grown, g_array_append_val (reference->endings, ending));
    }
  for (g_hash_table_iter_init (&iter, grown); g_hash_table_iter_next (&iter, &endings, NULL);)
    lks_array_sort (endings, compare_endings);
}

/* No number may fall below 0, so if one would, all rise. */
static void
renumber (GPtrArray *captures, const gint64 *lags)
{
  gint64 lowest = 0;

  for (guint i = 0; i < captures->len; i++)
    LKS_FOR_EACH (int, number, ((LksCapture *) captures->pdata[i])->step_numbers)
      lowest = *number != LKS_NO_STEP ? MIN (lowest, *number + lags[i]) : lowest;
  for (guint i = 0; i < captures->len; i++)
    LKS_FOR_EACH (int, number, ((LksCapture *) captures->pdata[i])->step_numbers)
      if (*number != LKS_NO_STEP)
        *number = (int) MIN (*number + lags[i] - lowest, G_MAXINT);
}

/* Collectives refer to the run's groups. */
void
lks_assemble_step_numbers (const LksRun *run, GPtrArray *fragments)
{
  g_autofree Reference *references = g_new0 (Reference, run->groups->len + 1);
  g_autoptr (GPtrArray) captures = g_ptr_array_new ();
  g_autoptr (GArray) lags = lks_array_new (sizeof (gint64));
  guint n_moved = 0;

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
      {
        gint64 lag = find_lag (capture, references);

        offer_references (capture, references, lag);
        g_ptr_array_add (captures, capture);
        g_array_append_val (lags, lag);
        n_moved += lag != 0;
      }
  for (guint i = 0; i < run->groups->len; i++)
    g_clear_pointer (&references[i].endings, g_array_unref);
  if (n_moved == 0)
    return;
  renumber (captures, LKS_AT (lags, gint64, 0));
  lks_problems_add (
      run->problems, LKS_SEVERITY_WARNING, NULL, 0,
      _ ("The ranks began to record at different steps, so their steps were matched by time and numbered anew"));
}
