/* SPDX-License-Identifier: MIT */

#include "base/lks-align.h"
#include "support/lks-test.h"

#define MAX_LENGTH 40

static guint
longest_common_length (const guint64 *a, guint n, const guint64 *b, guint m)
{
  guint lengths[MAX_LENGTH + 1][MAX_LENGTH + 1] = { { 0 } };

  for (guint i = 1; i <= n; i++)
    for (guint k = 1; k <= m; k++)
      lengths[i][k] = a[i - 1] == b[k - 1] ? lengths[i - 1][k - 1] + 1
                                           : MAX (lengths[i - 1][k], lengths[i][k - 1]);
  return lengths[n][m];
}

static guint
count_valid_pairs (const guint64 *a, guint n, const guint64 *b, guint m)
{
  g_autofree guint32 *partners = lks_align (a, n, b, m);
  gint64 last = -1;
  guint count = 0;

  for (guint i = 0; i < n; i++)
    {
      if (partners[i] == LKS_NONE)
        continue;

      g_assert_cmpint (partners[i], >, last);
      g_assert_cmpuint (partners[i], <, m);
      g_assert_cmpuint (a[i], ==, b[partners[i]]);
      last = partners[i];
      count++;
    }
  return count;
}

static void
test_is_longest (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < 3000; round++)
    {
      guint n = g_rand_int_range (random, 0, MAX_LENGTH),
            m = g_rand_int_range (random, 0, MAX_LENGTH);
      guint64 a[MAX_LENGTH], b[MAX_LENGTH];

      for (guint i = 0; i < MAX_LENGTH; i++)
        {
          a[i] = g_rand_int_range (random, 0, 2 + round % 7);
          b[i] = g_rand_int_range (random, 0, 2 + round % 7);
        }
      g_assert_cmpuint (count_valid_pairs (a, n, b, m), ==, longest_common_length (a, n, b, m));
    }
}

static void
test_past_the_edit_limit (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  guint length = 20000;
  g_autofree guint64 *values = g_new (guint64, 2 * (gsize) length);

  for (guint i = 0; i < 2 * length; i++)
    values[i] = g_rand_int_range (random, 0, 4);

  /* Two random texts of four letters share about 65 % of their length. */
  g_assert_cmpuint (count_valid_pairs (values, length, values + length, length), >,
                    length * 6 / 10);
  g_assert_cmpuint (count_valid_pairs (values, 3, values + 3, 2 * length - 3), ==, 3);
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/align/is-longest", test_is_longest);
  g_test_add_func ("/align/past-the-edit-limit", test_past_the_edit_limit);
  return g_test_run ();
}
