/* Memory of real runs, against answers that were worked out apart from Lockstep.
 *
 * SPDX-License-Identifier: MIT
 */

#include "support/lks-test.h"

static void
check_owners (const LksTree *found, const LksTree *expected)
{
  const GPtrArray *owners = lks_tree_get_children (expected, LKS_TREE_LIST);

  g_assert_cmpint (owners->len > 0, ==, lks_tree_get_children (found, LKS_TREE_LIST)->len > 0);
  for (guint i = 0; i < owners->len; i++)
    {
      lks_assert_at (found->children->pdata[i], "name",
                     lks_test_text_at (owners->pdata[i], "owner"));
      lks_assert_at (found->children->pdata[i], "bytes",
                     lks_test_text_at (owners->pdata[i], "bytes"));
    }
}

static void
check_file (const LksTree *expected)
{
  static const char *const keys[] = { "peak_allocated_bytes", "peak_reserved_bytes",
                                      "peak_growth_bytes" };
  const char *path = lks_test_sample (expected->key);
  g_autoptr (LksTree) json = NULL;
  const LksTree *found;

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    path = lks_test_sample (lks_test_keep (g_build_filename ("pairs", expected->key, NULL)));
  g_test_message ("%s", expected->key);
  json = lks_test_parse_json (lks_test_run_cli ("show", path, "--format", "json", NULL).out);
  found = lks_test_find (json, "memory/0/baseline");
  if (lks_tree_get_integer (expected, "memory_events") == 0)
    {
      g_assert_null (lks_tree_get (json, "memory"));
      return;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    lks_assert_at (found, keys[i], lks_test_text_at (expected, keys[i]));
  check_owners (lks_tree_get (found, "owners"), lks_tree_get (expected, "owners"));
  check_owners (lks_tree_get (found, "estimated_owners"),
                lks_tree_get (expected, "owners_estimate_newest_first"));
}

static void
test_expected (void)
{
  g_autoptr (LksTree) expected = NULL;

  if (lks_test_skips_for_lack_of_samples ())
    return;
  expected = lks_test_parse_json (lks_test_read (lks_test_sample ("pairs/memory_expected.json")));
  LKS_FOR_EACH_POINTER (LksTree, file, lks_tree_get (expected, "files")->children)
    check_file (file);
}

static void
test_planted (void)
{
  g_autoptr (LksTree) leak = NULL;
  g_autoptr (LksTree) wide = NULL;

  if (lks_test_skips_for_lack_of_samples ())
    return;
  leak =
      lks_test_diff_json (lks_test_sample ("planted/base/run4"), lks_test_sample ("planted/leak"));
  lks_assert_at (leak, "memory/0/baseline/growth_bytes_per_step", "0");
  lks_assert_at (leak, "memory/0/candidate/growth_bytes_per_step", "1048576");
  lks_assert_at (leak, "memory/0/candidate/peak_allocated_bytes", "20488200");
  lks_assert_contains (lks_test_text_at (leak, "memory/0/findings/0/owner"), "remember");
  lks_assert_contains (lks_test_text_at (leak, "summary/findings"), "grows by 1.049 MB");

  wide = lks_test_diff_json (lks_test_sample ("planted/base/run4"),
                             lks_test_sample ("planted/wide_layer"));
  lks_assert_at (wide, "memory/0/baseline/peak_allocated_bytes", "13148168");
  lks_assert_at (wide, "memory/0/candidate/peak_allocated_bytes", "22850056");
  lks_assert_contains (lks_test_text_at (wide, "memory/0/findings/0/text"), "FeedForward_2");
}

static void
test_repeats_agree (void)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_run_unref);
  g_autoptr (LksQuery) query = lks_query_new ();

  if (lks_test_skips_for_lack_of_samples ())
    return;
  for (int i = 1; i <= 6; i++)
    g_ptr_array_add (runs, lks_test_load (lks_test_sample (
                               lks_test_keep (g_strdup_printf ("planted/base/run%d", i)))));
  for (guint i = 0; i < runs->len; i++)
    for (guint j = 0; j < i; j++)
      {
        LksRun *const sides[] = { runs->pdata[i], runs->pdata[j] };
        LksCommDiff *ranks = lks_comm_diff_new (sides, query, NULL, NULL);
        g_autoptr (LksMemoryDiff) memory = lks_memory_diff_new (sides, ranks, NULL);

        g_assert_cmpuint (memory->pairs->len, ==, 2);
        g_assert_cmpuint (memory->findings->len, ==, 0);
        lks_comm_diff_free (ranks);
      }
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/sample-memory/expected", test_expected);
  g_test_add_func ("/sample-memory/planted", test_planted);
  g_test_add_func ("/sample-memory/repeats-agree", test_repeats_agree);
  return g_test_run ();
}
