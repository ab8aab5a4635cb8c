/* Numbers the leaves of a ledger, and adds up times by leaf.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/ledger/lks-ledger-private.h"

/* What identifies a leaf ends with its kind. */
#define KEY_SIZE (offsetof (LksLeaf, kind) + 1)

static guint
hash_leaf (gconstpointer data)
{
  const LksLeaf *leaf = data;

  return (guint) lks_hash_mix ((guintptr) leaf->work + 31 * (guintptr) leaf->op,
                               ((guint64) leaf->call << 32) + 64 * (guint64) leaf->late_rank +
                                   8 * (guint64) leaf->part + leaf->gap);
}

static gboolean
leaves_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, KEY_SIZE) == 0;
}

LksLeaves
lks_leaves_new (void)
{
  return (LksLeaves){ lks_array_new (sizeof (LksLeaf)),
                      g_hash_table_new_full (hash_leaf, leaves_equal, g_free, NULL) };
}

void
lks_leaves_clear (LksLeaves *self)
{
  g_clear_pointer (&self->list, g_array_unref);
  g_clear_pointer (&self->indexes, g_hash_table_unref);
}

/* LKS_NONE if there is none like it. */
guint32
lks_leaves_find (const LksLeaves *self, const LksLeaf *leaf)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->indexes, leaf)) - 1;
}

guint32
lks_leaves_ensure (LksLeaves *self, LksLeaf leaf)
{
  guint32 index = lks_leaves_find (self, &leaf);

  if (index != LKS_NONE)
    return index;
  leaf.time = leaf.busy = leaf.count = leaf.n_calls = 0;
  g_array_append_val (self->list, leaf);
  g_hash_table_insert (self->indexes, g_memdup2 (&leaf, KEY_SIZE),
                       GUINT_TO_POINTER (self->list->len));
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
