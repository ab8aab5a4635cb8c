/* Known edits to one job, as an H100 ran it. tests/fixtures/h100/README.txt lists them.
 *
 * SPDX-License-Identifier: MIT
 */

#include "support/lks-trace.h"

#define FIRST(key) "summary/findings/0/" key

typedef struct
{
  const char *baseline;
  const char *candidate;
  const char *verdict;
  const char *mechanism;
  const char *evidence;
} Edit;

static const Edit edits[] = {
  { "plain", "sync", "slower", "sync",
    "from 0 to 8 a step, which costs 449.0 µs. They are made by aten::item. Most of it comes from log_norms" },
  { "plain", "bfloat16", "faster", "precision", "aten::mm went from float32 to bfloat16" },
  { "plain", "pageable", "slower", "copy", "pinned memory became copies of pageable memory" },
  { "plain", "batch", "slower", "shapes", "2048×4096" },
  { "plain", "blocking", "slower", "sync", "CUDA_LAUNCH_BLOCKING=1" },
  { "plain", "pause", "slower", "host-code", "tokenize went from 0 to 8.1" },
  { "small", "small-graph", "faster", "graph-launch", "from 37 to 1 a step" },
};

static const char *
find (const char *name)
{
  return lks_test_print ("%s/tests/fixtures/h100/%s.json.xz", TEST_SOURCE_ROOT, name);
}

static void
test_edit (gconstpointer data)
{
  const Edit *edit = data;
  g_autoptr (LksTree) report = lks_test_diff_json (find (edit->baseline), find (edit->candidate));
  g_autoptr (LksTree) undone = lks_test_diff_json (find (edit->candidate), find (edit->baseline));

  lks_assert_at (report, "summary/verdict", edit->verdict);
  lks_assert_at (report, FIRST ("mechanisms/0"), edit->mechanism);
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")), edit->evidence);
  lks_assert_at (undone, FIRST ("mechanisms/0"), edit->mechanism);
}

static void
test_rerun (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (find ("plain"), find ("again"));

  lks_assert_at (report, "summary/verdict", "same");
  g_assert_null (lks_test_find (report, "summary/findings/0"));
}

static void
test_casts_come_with_the_type (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (find ("plain"), find ("bfloat16"));

  g_assert_null (lks_test_find (report, "summary/findings/1"));
}

static void
test_one_run (void)
{
  lks_assert_contains (lks_test_ask (lks_test_print ("show '%s'", find ("small"))), "Launch-bound");
  lks_assert_contains (lks_test_ask (lks_test_print ("show '%s'", find ("plain"))),
                       "Compute: matmul takes 3.709 ms");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (edits); i++)
    g_test_add_data_func (lks_test_print ("/recorded-edits/%s", edits[i].candidate), &edits[i],
                          test_edit);
  g_test_add_func ("/recorded-edits/rerun", test_rerun);
  g_test_add_func ("/recorded-edits/casts-come-with-the-type", test_casts_come_with_the_type);
  g_test_add_func ("/recorded-edits/one-run", test_one_run);
  return g_test_run ();
}
