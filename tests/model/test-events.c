/* SPDX-License-Identifier: MIT */

#include "base/lks-frequencies.h"
#include "base/lks-number.h"
#include "model/lks-event-links.h"
#include "support/lks-test.h"

static int
compare_calls (gconstpointer a, gconstpointer b)
{
  const LksEvent *x = a, *y = b;

  return x->span.start != y->span.start ? LKS_COMPARE (x->span.start, y->span.start)
                                        : LKS_COMPARE (y->span.end, x->span.end);
}

/* From noise to a few runs that are nearly in order, with many ties. */
static void
test_sort (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  LksEventType type = lks_event_type_blank ("call", LKS_ROLE_OPERATOR);

  for (int round = 0; round < 300; round++)
    {
      g_autoptr (GArray) events = lks_array_new (sizeof (LksEvent));
      g_autoptr (GArray) expected = NULL;
      int run_length = g_rand_int_range (random, 1, 200);

      for (int i = 0; i < 3 * round; i++)
        {
          gint64 start = i % run_length + g_rand_int_range (random, 0, 1 + round % 40);

          *(LksEvent *) lks_array_grow (events) =
              (LksEvent){ &type, { start, start + g_rand_int_range (random, 0, 3) }, .tag = i };
        }
      expected = g_array_copy (events);
      g_array_sort (expected, compare_calls);
      lks_sort_calls (events);
      for (guint i = 0; i < events->len; i++)
        g_assert_cmpuint (LKS_AT (events, LksEvent, i)->tag, ==,
                          LKS_AT (expected, LksEvent, i)->tag);
    }
}

static void
test_pooled_durations (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);
  g_autoptr (GArray) all = lks_array_new (sizeof (gint64));
  g_autoptr (GArray) pooled = NULL;

  for (int rank = 0; rank < 101; rank++)
    {
      GArray *own = lks_array_new (sizeof (gint64));

      for (int i = 0; i < 51; i++)
        *(gint64 *) lks_array_grow (own) = g_rand_int_range (random, 0, 300);
      g_array_append_vals (all, own->data, own->len);
      lks_frequencies_pool (&pooled, lks_frequencies_new_take (own));
      g_assert_cmpuint (pooled->len, <=, 1024);
    }
  lks_frequencies_settle (pooled);
  g_assert_cmpint (lks_frequencies_get_median (pooled), ==,
                   lks_median (LKS_AT (all, gint64, 0), all->len));
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/events/sort", test_sort);
  g_test_add_func ("/events/pooled-durations", test_pooled_durations);
  return g_test_run ();
}
