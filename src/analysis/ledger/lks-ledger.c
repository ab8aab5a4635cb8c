/* SPDX-License-Identifier: MIT */

#include "analysis/ledger/lks-ledger-private.h"

/* What identifies a leaf ends with its kind. */
#define KEY_SIZE (offsetof (LksLeaf, kind) + 1)

/* The times of one step, by leaf. */
typedef struct
{
  GArray *times;   /* of double */
  GArray *touched; /* of guint32 */
} Tally;

static guint
hash_leaf (gconstpointer leaf)
{
  return (guint) lks_hash_slice ((LksSlice){ leaf, KEY_SIZE });
}

static gboolean
leaves_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, KEY_SIZE) == 0;
}

guint32
lks_bookkeeper_ensure_leaf (LksBookkeeper *self, LksLeaf leaf)
{
  guint32 index = GPOINTER_TO_UINT (g_hash_table_lookup (self->leaves, &leaf)) - 1;

  if (index != LKS_NONE)
    return index;
  leaf.time = leaf.busy = leaf.count = leaf.n_calls = 0;
  g_array_append_val (self->ledger->leaves, leaf);
  g_hash_table_insert (self->leaves, g_memdup2 (&leaf, KEY_SIZE),
                       GUINT_TO_POINTER (self->ledger->leaves->len));
  return self->ledger->leaves->len - 1;
}

/* The last segment that starts by @time, or else the first. */
guint
lks_segments_find (GArray *segments, gint64 time)
{
  guint low = 0, high = segments->len;

  while (high - low > 1)
    {
      guint middle = low + (high - low) / 2;

      if (LKS_AT (segments, LksSegment, middle)->start <= time)
        low = middle;
      else
        high = middle;
    }
  return low;
}

static void
add_time (Tally *tally, guint32 leaf, double time)
{
  if (leaf >= tally->times->len)
    g_array_set_size (tally->times, leaf + 1);
  if (*LKS_AT (tally->times, double, leaf) == 0)
    g_array_append_val (tally->touched, leaf);
  *LKS_AT (tally->times, double, leaf) += time;
}

static void
add_up_step (LksLedger *self, LksBlames *blames, Tally *tally, guint32 rank, guint32 step)
{
  LksSpan period = lks_steps_get_rank_step (self->steps, rank, step)->period;
  GArray *segments = self->segments->pdata[rank];

  for (guint i = lks_segments_find (segments, period.start);
       i + 1 < segments->len && LKS_AT (segments, LksSegment, i)->start < period.end; i++)
    {
      const LksSegment *segment = LKS_AT (segments, LksSegment, i);
      double time =
          (double) (MIN (segment[1].start, period.end) - MAX (segment->start, period.start));
      guint n_blames = 0;
      const LksWaitShare *parts = segment->meeting != LKS_NONE
                                      ? lks_blames_get (blames, segment->meeting, &n_blames)
                                      : NULL;

      if (segment->leaf == LKS_NONE || time <= 0)
        continue;
      if (n_blames == 0)
        add_time (tally, segment->leaf, time);
      for (guint k = 0; k < n_blames; k++)
        add_time (tally, parts[k].leaf, time * parts[k].share);
    }
  LKS_FOR_EACH (guint32, leaf, tally->touched)
    {
      double *time = LKS_AT (tally->times, double, *leaf);
      LksEntry entry = { *leaf, step, rank,
                         (float) (*time / (double) lks_span_get_length (period)) };

      lks_ledger_get_leaf (self, *leaf)->time +=
          *time * lks_steps_get (self->steps, step)->weight / self->steps->n_counted;
      g_array_append_val (self->entries, entry);
      *time = 0;
    }
  g_array_set_size (tally->touched, 0);
}

static void
add_up (LksBookkeeper *keeper)
{
  const LksSteps *steps = keeper->ledger->steps;
  g_autoptr (LksBlames) blames = lks_blames_new (keeper);
  g_autoptr (GArray) times = lks_array_new (sizeof (double));
  g_autoptr (GArray) touched = lks_array_new (sizeof (guint32));

  for (guint32 rank = 0; rank < steps->run->ranks->len; rank++)
    for (guint32 step = 0; steps->counts[rank] && step < steps->times->len &&
                           !g_cancellable_is_cancelled (keeper->cancellable);
         step++)
      if (lks_span_get_length (lks_steps_get_rank_step (steps, rank, step)->period) > 0)
        add_up_step (keeper->ledger, blames, &(Tally){ times, touched }, rank, step);
}

/* Borrows @steps, whose weights must not change afterwards. NULL if cancelled. */
LksLedger *
lks_ledger_new (const LksSteps *steps, gboolean omits_frames, GCancellable *cancellable)
{
  LksLedger *self = g_new (LksLedger, 1);
  g_autoptr (LksMeanings) meanings = lks_meanings_new ();
  g_autoptr (GHashTable) leaves = g_hash_table_new_full (hash_leaf, leaves_equal, g_free, NULL);
  LksBookkeeper keeper = { self, meanings, leaves, cancellable };

  *self = (LksLedger){ steps,
                       lks_calls_new (steps, omits_frames, meanings, cancellable),
                       lks_array_new (sizeof (LksLeaf)),
                       g_array_new (FALSE, FALSE, sizeof (LksEntry)),
                       g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref),
                       lks_find_last_arrivals (steps->run) };
  for (guint32 i = 0; i < steps->run->ranks->len && !g_cancellable_is_cancelled (cancellable); i++)
    g_ptr_array_add (self->segments, lks_bookkeeper_sweep (&keeper, i));
  add_up (&keeper);
  if (g_cancellable_is_cancelled (cancellable))
    g_clear_pointer (&self, lks_ledger_free);
  return self;
}

void
lks_ledger_free (LksLedger *self)
{
  g_free (self->last_arrivals);
  g_ptr_array_unref (self->segments);
  g_array_unref (self->entries);
  g_array_unref (self->leaves);
  lks_calls_free (self->calls);
  g_free (self);
}

/* On its own rank. */
double
lks_ledger_get_entry_time (const LksLedger *self, const LksEntry *entry)
{
  return (double) entry->share *
         (double) lks_span_get_length (
             lks_steps_get_rank_step (self->steps, entry->rank, entry->step)->period);
}
