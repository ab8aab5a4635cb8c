/* Numbers the leaves of a ledger, and adds up times by leaf.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/ledger/lks-ledger-private.h"

/* What identifies a leaf ends with its kind. */
#define KEY_SIZE (offsetof (LksLeaf, kind) + 1)

/* A power of two, as are all later numbers of slots. */
#define FIRST_N_SLOTS 256

/* Calls are numbered as they come, so slots in that order are in the processor's cache. Each call
 * has so many, and its further leaves go anywhere. */
#define N_NEAR_SLOTS 4

/* The slot that has a leaf like this, or else the free one where it belongs. Each gap between two
 * kernels asks several times, which makes a GHashTable the slowest part of the ledger. */
static guint32 *
find_slot (const LksLeaves *self, const LksLeaf *leaf)
{
  guint64 hash =
      lks_hash_mix (lks_hash_mix ((guintptr) leaf->work + 31 * (guintptr) leaf->op, leaf->call),
                    64 * (guint64) leaf->late_rank + 8 * (guint64) leaf->part + leaf->gap);

  for (guint64 i = 0;; i++)
    {
      guint64 index = i < N_NEAR_SLOTS
                          ? (guint64) leaf->call * N_NEAR_SLOTS + (hash + i) % N_NEAR_SLOTS
                          : hash + i * (hash >> 32 | 1);
      guint32 *slot = &self->slots[index & (self->n_slots - 1)];

      if (*slot == LKS_NONE || memcmp (LKS_AT (self->list, LksLeaf, *slot), leaf, KEY_SIZE) == 0)
        return slot;
    }
}

LksLeaves
lks_leaves_new (void)
{
  return (LksLeaves){ lks_array_new (sizeof (LksLeaf)), lks_indexes_new (FIRST_N_SLOTS),
                      FIRST_N_SLOTS };
}

void
lks_leaves_clear (LksLeaves *self)
{
  g_clear_pointer (&self->list, g_array_unref);
  g_clear_pointer (&self->slots, g_free);
}

/* LKS_NONE if there is none like it. */
guint32
lks_leaves_find (const LksLeaves *self, const LksLeaf *leaf)
{
  return *find_slot (self, leaf);
}

guint32
lks_leaves_ensure (LksLeaves *self, LksLeaf leaf)
{
  guint32 *slot = find_slot (self, &leaf);

  if (*slot != LKS_NONE)
    return *slot;
  leaf.time = leaf.busy = leaf.longest = leaf.unbroken = leaf.count = leaf.n_calls = 0;
  *slot = g_array_append_val (self->list, leaf)->len - 1;
  if (self->list->len > self->n_slots / 2)
    {
      g_free (self->slots);
      self->slots = lks_indexes_new (self->n_slots *= 4);
      for (guint32 i = 0; i < self->list->len; i++)
        *find_slot (self, LKS_AT (self->list, LksLeaf, i)) = i;
    }
  return self->list->len - 1;
}

LksTally
lks_tally_new (void)
{
  return (LksTally){ lks_array_new (sizeof (double)), lks_array_new (sizeof (guint32)) };
}

void
lks_tally_clear (LksTally *self)
{
  g_array_unref (self->times);
  g_array_unref (self->touched);
}

void
lks_tally_add (LksTally *self, guint32 leaf, double time)
{
  if (leaf >= self->times->len)
    g_array_set_size (self->times, leaf + 1);
  if (*LKS_AT (self->times, double, leaf) == 0)
    g_array_append_val (self->touched, leaf);
  *LKS_AT (self->times, double, leaf) += time;
}

/* Appends the positive sums to @portions, and starts over. */
void
lks_tally_take (LksTally *self, GArray *portions)
{
  LKS_FOR_EACH (guint32, leaf, self->touched)
    {
      LksPortion portion = { *leaf, LKS_NONE, *LKS_AT (self->times, double, *leaf) };

      if (portion.time > 0)
        g_array_append_val (portions, portion);
      *LKS_AT (self->times, double, *leaf) = 0;
    }
  g_array_set_size (self->touched, 0);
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

/* Appends to @portions one for each leaf in @span, and one for each wait at a meeting. */
void
lks_segments_add_up (GArray *segments, LksSpan span, LksTally *tally, GArray *portions)
{
  for (guint i = lks_segments_find (segments, span.start);
       i + 1 < segments->len && LKS_AT (segments, LksSegment, i)->start < span.end; i++)
    {
      const LksSegment *segment = LKS_AT (segments, LksSegment, i);
      LksPortion portion = { segment->leaf, segment->meeting,
                             (double) (MIN (segment[1].start, span.end) -
                                       MAX (segment->start, span.start)) };

      if (portion.leaf == LKS_NONE || portion.time <= 0)
        continue;
      if (portion.meeting != LKS_NONE)
        g_array_append_val (portions, portion);
      else
        lks_tally_add (tally, portion.leaf, portion.time);
    }
  lks_tally_take (tally, portions);
}
