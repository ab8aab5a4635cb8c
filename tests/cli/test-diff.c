/* SPDX-License-Identifier: MIT */

#include "support/lks-test.h"

#define EXAMPLE_BEFORE TEST_ASCEND_PAIR "/example-before"
#define EXAMPLE_AFTER TEST_ASCEND_PAIR "/example-after"

static void
test_example_has_all_three_kinds (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (EXAMPLE_BEFORE, EXAMPLE_AFTER);
  LksOutcome text = lks_test_run_cli ("diff", EXAMPLE_BEFORE, EXAMPLE_AFTER, NULL);

  lks_assert_at (report, "format", "1");
  lks_assert_at (report, "problems", "[]");
  lks_assert_at (report, "candidate/ranks", "[0, 1, 2, 3, 4, 5, 6, 7]");
  lks_assert_at (report, "communication/operators", "{paired: 288, added: 0, removed: 0}");
  lks_assert_at (report, "communication/groups/0/baseline/slow_ranks", "[]");
  lks_assert_at (report, "communication/groups/0/candidate/slow_ranks", "[5]");
  lks_assert_at (report, "graphs/1/nodes", "{added: 2, removed: 6, changed: 2, same: 26}");
  lks_assert_contains (
      lks_test_text_at (report, "config/changes"),
      "{kind: field, status: changed, nuance: null, path: [200, 201, Read Bandwidth, avg], baseline: AVG((64 * L2_READS) / $denom), candidate: AVG((128 * L2_READS) / $denom)}");

  lks_assert_contains (text.out, "the others wait for rank 5");
  lks_assert_contains (text.out, "+ FusedBiasGelu");
  g_assert_null (strchr (text.out, '\033'));
  g_assert_cmpstr (text.err, ==, "");
}

/* Its traces, graphs and settings tell of one fusion and one late rank. */
static void
test_installed_example (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (TEST_PROGRAMS "/example/example-before",
                                                   TEST_PROGRAMS "/example/example-after");

  lks_assert_at (report, "problems", "[]");
  lks_assert_at (report, "summary/verdict", "slower");
  lks_assert_at (report, "summary/findings/0/rank", "5");
  lks_assert_at (report, "communication/operators", "{paired: 480, added: 0, removed: 0}");
  lks_assert_at (report, "graphs/1/nodes/added", "4");
  lks_assert_contains (lks_test_text_at (report, "kernels"), "FusedBiasGelu");
  lks_assert_contains (lks_test_text_at (report, "config/changes"), "ENABLE_BIAS_GELU_FUSION");
}

static void
test_run_against_itself (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (EXAMPLE_AFTER, EXAMPLE_AFTER);

  lks_assert_at (report, "graphs/1/changes", "[]");
  lks_assert_at (report, "config/changes", "[]");
  lks_assert_at (report, "communication/ranks/3/baseline",
                 lks_test_text_at (report, "communication/ranks/3/candidate"));
}

static void
test_sections_without_input_are_left_out (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (lks_test_write ("a.dot", "digraph { a }"),
                                                   lks_test_write ("b.gv", "digraph { a }"));

  lks_assert_at (report, "graphs/0/nodes/same", "1");
  lks_assert_at (report, "communication", NULL);
  lks_assert_at (report, "config", NULL);
}

static void
test_show (void)
{
  g_autoptr (LksTree) report =
      lks_test_parse_json (lks_test_run_cli ("show", EXAMPLE_AFTER, "--format=json", NULL).out);

  lks_assert_at (report, "candidate", "null");
  lks_assert_at (report, "communication/operators", "{paired: 0, added: 0, removed: 0}");
  lks_assert_at (report, "communication/groups/0/baseline/slow_ranks", "[5]");
  lks_assert_at (report, "config/changes", "[]");
}

static void
assert_trouble (LksOutcome outcome, const char *message)
{
  g_assert_cmpint (outcome.status, ==, 2);
  g_assert_cmpstr (outcome.out, ==, "");
  lks_assert_contains (outcome.err, message);
}

static void
test_trouble (void)
{
  const char *empty = lks_test_keep (g_path_get_dirname (lks_test_path ("hollow/none")));

  assert_trouble (lks_test_run_cli ("diff", EXAMPLE_BEFORE, lks_test_path ("nowhere"), NULL),
                  "nowhere”: No such file");
  assert_trouble (lks_test_run_cli ("diff", empty, EXAMPLE_BEFORE, NULL), "hollow” is empty");
  assert_trouble (lks_test_run_cli ("diff", EXAMPLE_BEFORE, NULL), "Too few arguments");
  assert_trouble (lks_test_run_cli ("diff", EXAMPLE_BEFORE, EXAMPLE_AFTER, "--format", "xml", NULL),
                  "“xml” is not one of");
  assert_trouble (lks_test_run_cli ("diff", EXAMPLE_BEFORE, EXAMPLE_AFTER, "--step", "99", NULL),
                  "There is no step 99");
  assert_trouble (
      lks_test_run_cli ("diff", EXAMPLE_BEFORE, EXAMPLE_AFTER, "-o", EXAMPLE_AFTER "/report", NULL),
      "Will not write");
  assert_trouble (lks_test_run_cli ("diff", EXAMPLE_BEFORE, EXAMPLE_AFTER, "-o", "/dev/full", NULL),
                  "No space left");
  assert_trouble (lks_test_run_cli ("frobnicate", NULL), "no command “frobnicate”");
}

static void
test_broken_file_is_a_problem (void)
{
  const char *run = lks_test_make_profile ("run", "--ranks 2 --nodes 20");
  g_autoptr (LksTree) report = NULL;

  lks_test_write ("run/worker1_ascend_pt/ASCEND_PROFILER_OUTPUT/communication.json",
                  "{'step10': {\n'collective': ?");
  report = lks_test_diff_json (run, run);

  lks_assert_at (
      report, "problems/0",
      "{severity: error, side: baseline, file: worker1_ascend_pt/ASCEND_PROFILER_OUTPUT/communication.json, line: 2, message: Expected a value (byte 27)}");
  lks_assert_at (report, "communication/ranks/0/baseline/operators", "18");
  lks_assert_at (report, "graphs/0/changes", "[]");
  lks_assert_contains (lks_test_run_cli ("diff", run, run, NULL).err,
                       "communication.json:2: error: ");
}

static void
test_output_file_and_inert_text (void)
{
  const char *before = lks_test_write ("a.dot", "digraph { a }"),
             *after = lks_test_write ("b.dot", "digraph { a -> b; b [label='\033]0;x\007'] }");
  LksOutcome outcome =
      lks_test_run_cli ("diff", before, after, "-o", lks_test_path ("report"), NULL);

  g_assert_cmpstr (outcome.out, ==, "");
  lks_assert_contains (lks_test_read (lks_test_path ("report")), "+ \\x1b]0;x\\x07\n");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/diff/example-has-all-three-kinds", test_example_has_all_three_kinds);
  g_test_add_func ("/diff/installed-example", test_installed_example);
  g_test_add_func ("/diff/run-against-itself", test_run_against_itself);
  g_test_add_func ("/diff/sections-without-input-are-left-out",
                   test_sections_without_input_are_left_out);
  g_test_add_func ("/diff/show", test_show);
  g_test_add_func ("/diff/trouble", test_trouble);
  g_test_add_func ("/diff/broken-file-is-a-problem", test_broken_file_is_a_problem);
  g_test_add_func ("/diff/output-file-and-inert-text", test_output_file_and_inert_text);

  return g_test_run ();
}
