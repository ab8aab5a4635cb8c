/* SPDX-License-Identifier: MIT */

#include "base/lks-frequencies.h"

static int
compare_values (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

/* Frees @values, which are gint64s. The result is settled. */
GArray *
lks_frequencies_new_take (GArray *values)
{
  GArray *self = g_array_new (FALSE, FALSE, sizeof (LksFrequency));

  lks_array_sort (values, compare_values);
  for (guint first = 0, end = 1; first < values->len; first = end++)
    {
      while (end < values->len && *LKS_AT (values, gint64, end) == *LKS_AT (values, gint64, first))
        end++;
      g_array_append_vals (self, &(LksFrequency){ *LKS_AT (values, gint64, first), end - first },
                           1);
    }
  g_array_unref (values);
  return self;
}

/* Takes @other. @self may start as NULL, and has to be settled in the end. Meanwhile that is done
 * whenever it would otherwise pass a power of two. */
void
lks_frequencies_pool (GArray **self, GArray *other)
{
  if (*self == NULL)
    {
      *self = other;
      return;
    }
  if (g_bit_storage ((*self)->len + other->len) > g_bit_storage ((*self)->len))
    lks_frequencies_settle (*self);
  g_array_append_vals (*self, other->data, other->len);
  g_array_unref (other);
}

void
lks_frequencies_settle (GArray *self)
{
  LksFrequency *items = LKS_AT (self, LksFrequency, 0);
  guint n_kept = 0;

  lks_array_sort (self, compare_values);
  for (guint i = 0; i < self->len; i++)
    if (n_kept > 0 && items[n_kept - 1].value == items[i].value)
      items[n_kept - 1].count += items[i].count;
    else
      items[n_kept++] = items[i];
  g_array_set_size (self, n_kept);
}

static gint64
find_nth (GArray *self, guint64 n)
{
  const LksFrequency *item = LKS_AT (self, LksFrequency, 0);

  for (; n >= item->count; item++)
    n -= item->count;
  return item->value;
}

/* @self is settled, and not empty. */
gint64
lks_frequencies_get_median (GArray *self)
{
  guint64 n = 0;
  gint64 low;

  LKS_FOR_EACH (LksFrequency, item, self)
    n += item->count;
  low = find_nth (self, (n - 1) / 2);
  return low + (find_nth (self, n / 2) - low) / 2;
}
