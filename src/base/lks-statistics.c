/* SPDX-License-Identifier: MIT */

#include "base/lks-statistics.h"

#include "base/lks-number.h"

/* Past this many pairs, the normal approximation is as good. */
#define MAX_EXACT_PAIRS 900

static const struct
{
  double tail;
  double normal_quantile;
} risks[] = { { 0.025, 1.96 }, { 0.005, 2.5758 } };

static int
compare_values (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static GArray *
sort_copy (GArray *sample)
{
  GArray *copy = g_array_copy (sample);

  g_array_sort (copy, compare_values);
  return copy;
}

/* Samples are of gint64. */
gint64
lks_sample_get_median (GArray *sample)
{
  g_autoptr (GArray) copy = g_array_copy (sample);

  return lks_median ((gint64 *) (void *) copy->data, copy->len);
}

double
lks_sample_get_mean (GArray *sample)
{
  double sum = 0;

  LKS_FOR_EACH (gint64, value, sample)
    sum += (double) *value;
  return sample->len > 0 ? sum / sample->len : NAN;
}

/* How many values of Mann and Whitney's U, from 0 up, are together too rare to be chance. */
static guint64
count_rare_values (guint64 n, guint64 m, LksRisk risk)
{
  double ways[MAX_EXACT_PAIRS + 1] = { 1 }, total = 1, tail = 0;
  guint64 count = 0;

  if (n * m > MAX_EXACT_PAIRS)
    return (guint64) MAX (
        (double) (n * m) / 2 -
            risks[risk].normal_quantile * sqrt ((double) (n * m) * (double) (n + m + 1) / 12) + 0.5,
        0);

  /* The ways to reach each U are the coefficients of a Gaussian binomial. */
  for (guint64 i = 1; i <= n; i++)
    {
      for (guint64 u = n * m; u >= m + i; u--)
        ways[u] -= ways[u - m - i];
      for (guint64 u = i; u <= n * m; u++)
        ways[u] += ways[u - i];
      total *= (double) (m + i) / (double) i;
    }
  while ((tail += ways[count]) <= total * risks[risk].tail)
    count++;
  return count;
}

/* The @k-th smallest, from 1, of all differences after minus before, without listing them. */
static gint64
find_difference (GArray *before, GArray *after, guint64 k)
{
  const gint64 *a = LKS_AT (before, gint64, 0), *b = LKS_AT (after, gint64, 0);
  gint64 low = b[0] - a[before->len - 1], high = b[after->len - 1] - a[0];

  while (low < high)
    {
      gint64 middle = low + (gint64) (((guint64) high - (guint64) low) / 2);
      guint64 count = 0;

      for (guint i = 0, j = 0; i < before->len; i++)
        {
          while (j < after->len && b[j] - a[i] <= middle)
            j++;
          count += j;
        }
      if (count >= k)
        high = middle;
      else
        low = middle + 1;
    }
  return low;
}

/* Hodges and Lehmann's interval for the shift. FALSE if the samples are too small to give one. */
gboolean
lks_estimate_shift (GArray *before, GArray *after, LksRisk risk, gint64 *low, gint64 *high)
{
  g_autoptr (GArray) a = sort_copy (before);
  g_autoptr (GArray) b = sort_copy (after);
  guint64 k = MIN (a->len, b->len) >= 3
                  ? count_rare_values (MIN (a->len, b->len), MAX (a->len, b->len), risk)
                  : 0;

  if (k == 0)
    return FALSE;
  *low = find_difference (a, b, k);
  *high = find_difference (a, b, (guint64) a->len * b->len + 1 - k);
  return TRUE;
}
