/* The step's graph, on made-up traces and on the samples.
 *
 * SPDX-License-Identifier: MIT
 */

#include "support/lks-test.h"

/* Each letter of @layers is a layer: "w" a wide one, "s" one that also sorts, "." a plain one. */
static const char *
write_trace (const char *name, const char *layers, int pace)
{
  static const char *const operators[] = { "mm", "relu", "sort" };
  g_autoptr (GString) text = g_string_new ("{\"schemaVersion\":1,\"traceEvents\":[");
  int length = 100 * pace * (int) strlen (layers), id = 0;

  for (int step = 0; step < 6; step++)
    {
      g_string_append_printf (
          text,
          "%s{\"ph\":\"X\",\"cat\":\"user_annotation\",\"name\":\"ProfilerStep#%d\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":%d}",
          step > 0 ? "," : "", step, 1000 + step * length, length);
      for (int i = 0; layers[i] != '\0'; i++)
        {
          int start = 1001 + step * length + 100 * pace * i;

          g_string_append_printf (
              text,
              ",{\"ph\":\"X\",\"cat\":\"python_function\",\"name\":\"nn.Module: Layer_%d\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":90}",
              i, start);
          for (int k = 0; k < (layers[i] == 's' ? 3 : 2); k++, id++)
            g_string_append_printf (
                text,
                ",{\"ph\":\"X\",\"cat\":\"cpu_op\",\"name\":\"aten::%s\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":9,\"args\":{\"Input Dims\":[[%d]]}}"
                ",{\"ph\":\"X\",\"cat\":\"cuda_runtime\",\"name\":\"cudaLaunchKernel\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":2,\"args\":{\"correlation\":%d}}"
                ",{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"%s_kernel\",\"pid\":0,\"tid\":7,\"ts\":%d,\"dur\":%d,\"args\":{\"correlation\":%d,\"stream\":7,\"device\":0}}",
                operators[k], start + 1 + 25 * k, layers[i] == 'w' && k == 0 ? 64 : 8,
                start + 2 + 25 * k, id + 1, operators[k], start + 5 + 25 * k, 5 * pace, id + 1);
        }
    }
  return lks_test_write (name, g_string_append (text, "]}")->str);
}

static const char *
count_nodes (const LksTree *json)
{
  return lks_test_keep (g_strdup_printf ("+%s -%s ~%s =%s",
                                         lks_test_text_at (json, "step_graph/nodes/added"),
                                         lks_test_text_at (json, "step_graph/nodes/removed"),
                                         lks_test_text_at (json, "step_graph/nodes/changed"),
                                         lks_test_text_at (json, "step_graph/nodes/same")));
}

static void
test_folding (void)
{
  static const struct
  {
    const char *layers;
    const char *counts;
    const char *place;
    int pace;
    int status;
  } cases[] = {
    { "......", "+0 -0 ~0 =2", NULL, 3, 0 },
    { "..w...", "+0 -0 ~1 =5", "Layer_2", 1, 1 },
    { "...s..", "+1 -0 ~0 =6", "Layer_3", 1, 1 },
    { "........", "+2 -0 ~0 =2", "Layer_6", 1, 1 },
  };

  const char *baseline = write_trace ("a.pt.trace.json", "......", 1);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const char *candidate = write_trace ("b.pt.trace.json", cases[i].layers, cases[i].pace);
      g_autoptr (LksTree) json = lks_test_diff_json (baseline, candidate);

      g_assert_cmpstr (count_nodes (json), ==, cases[i].counts);
      if (cases[i].place != NULL)
        lks_assert_at (json, "step_graph/changes/0/candidate/place", cases[i].place);
      g_assert_cmpint (
          lks_test_run_cli ("diff", baseline, candidate, "--fail-on", "step-graph", NULL).status,
          ==, cases[i].status);
    }
}

static void
test_no_step (void)
{
  const char *graph = lks_test_write ("a.dot", "digraph { a -> b }");
  LksOutcome outcome = lks_test_run_cli ("diff", graph, graph, "--fail-on", "step-graph", NULL);

  g_assert_cmpint (outcome.status, ==, 2);
  lks_assert_contains (outcome.err, "cannot be compared");
}

static void
test_samples (void)
{
  static const char *const pairs[][2] = {
    { "pairs/aa_mlp_eager/baseline", "pairs/aa_mlp_eager/candidate" },
    { "pairs/aa_mlp_graph/baseline", "pairs/aa_mlp_graph/candidate" },
    { "planted/base/run1", "planted/base/run3" },
  };

  if (lks_test_skips_for_lack_of_samples ())
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autoptr (LksTree) json =
          lks_test_diff_json (lks_test_sample (pairs[i][0]), lks_test_sample (pairs[i][1]));

      lks_assert_contains (count_nodes (json), "+0 -0 ~0 =");
    }
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/step-graph/folding", test_folding);
  g_test_add_func ("/step-graph/no-step", test_no_step);
  g_test_add_func ("/step-graph/samples", test_samples);
  return g_test_run ();
}
