/* The step's graph, on made-up traces and on the samples.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/step-graph/lks-step-links.h"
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

/* Each word of @program is a call in each of six steps, such as "mm@7", which launches a kernel on
 * stream 7, or "9<7", which makes stream 9 wait for stream 7. A name that ends in "*" has other
 * shapes in each step, and one that ends in "!" lies in autograd's hook for gradients. */
static const char *
write_program (const char *name, const char *program, int size)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_auto (GStrv) words = g_strsplit (program, " ", -1);
  int time = 1000;

  for (int step = 0; step < 6; step++)
    {
      g_string_append_printf (
          text, "{'ph':'X','cat':'user_annotation','name':'ProfilerStep#%d','ts':%d,'dur':%u},",
          step, time, 20 * g_strv_length (words));
      for (char **word = words; *word != NULL; word++, time += 20)
        {
          int length = (int) strcspn (*word, "*!@<");

          if ((*word)[length] == '!')
            g_string_append_printf (
                text,
                "{'ph':'X','cat':'cpu_op','name':'autograd::engine::evaluate_function: torch::autograd::AccumulateGrad','ts':%d,'dur':12},",
                time + 1);
          g_string_append_printf (
              text,
              "{'ph':'X','cat':'cuda_runtime','name':'call','ts':%d,'dur':1,'args':{'correlation':%d}},",
              time + 5, time + 5);
          if ((*word)[length] == '<')
            g_string_append_printf (
                text,
                "{'ph':'X','cat':'cuda_runtime','name':'cudaEventRecord','ts':%d,'dur':1,'args':{'correlation':%d}},"
                "{'ph':'X','cat':'cuda_sync','name':'Stream Wait Event','ts':%d,'dur':1,'args':{'wait_on_stream':%s,'wait_on_cuda_event_record_corr_id':%d,'stream':%.*s,'correlation':%d}},",
                time + 2, time + 2, time + 6, *word + length + 1, time + 2, length, *word,
                time + 5);
          else
            g_string_append_printf (
                text,
                "{'ph':'X','cat':'cpu_op','name':'%.*s','ts':%d,'dur':9,'args':{'Input Dims':[[%d]]}},"
                "{'ph':'X','cat':'kernel','name':'%.*s','ts':%d,'dur':5,'args':{'correlation':%d,'stream':%s}},",
                length, *word, time + 2,
                (*word)[length] == '@' ? 8 : size + step * ((*word)[length] == '*'), length, *word,
                time + 8, time + 5, strchr (*word, '@') + 1);
        }
    }
  text->str[text->len - 1] = ']';
  return lks_test_write (name, g_strdelimit (text->str, "'", '"'));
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
test_noise (void)
{
  static const char *const cases[][3] = {
    { "a@7 b*@7", "a@7 b*@7", "+0 -0 ~0 =2" },
    { "triton_add_0@7 triton_mul_1@7", "a@7 triton_add_1@7 triton_mul_2@7", "+1 -0 ~0 =2" },
    { "conv1@7 a@7", "conv2@7 a@7", "+1 -1 ~0 =1" },
    { "aBackward@7 nccl_all_reduce!@9 bBackward@7 cBackward@7 nccl_all_reduce!@9",
      "aBackward@7 bBackward@7 nccl_all_reduce!@9 cBackward@7 nccl_all_reduce!@9", "+0 -0 ~0 =4" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (LksTree) json = lks_test_diff_json (write_program ("a.json", cases[i][0], 100),
                                                     write_program ("b.json", cases[i][1], 200));

      g_assert_cmpstr (count_nodes (json), ==, cases[i][2]);
      lks_assert_at (json, "step_graph/candidate/steps_alike", "6");
    }
}

/* Of the candidate, as "awaited>waiting". */
static const char *
list_waits (const char *baseline, const char *candidate)
{
  g_autoptr (LksComparison) comparison = lks_test_compare (baseline, candidate);
  g_autoptr (LksGraphPair) pair =
      lks_step_graph_new (lks_comparison_get_report (comparison)->time,
                          lks_comparison_get_report (comparison)->findings, FALSE, NULL);
  const LksGraph *graph = pair->graphs[LKS_CANDIDATE];
  GArray *work = lks_graph_get_trace (graph)->work;
  GString *text = g_string_new (NULL);

  LKS_FOR_EACH (LksEdge, edge, graph->edges)
    if (edge->role == LKS_EDGE_WAIT)
      g_string_append_printf (text, "%s>%s ", LKS_AT (work, LksNodeWork, edge->tail)->name,
                              LKS_AT (work, LksNodeWork, edge->head)->name);
  return lks_test_keep (g_string_free (text, FALSE));
}

static void
test_waits (void)
{
  const char *late = write_program ("late/t.json", "a@7 9<7 b@7 x@9 c@7 7<9 d@7", 1);
  const char *early = write_program ("early.json", "a@7 9<7 b@7 x@9 7<9 c@7 d@7", 1);
  const char *unrecorded = write_program ("none.json", "a@7 b@7 x@9 c@7 d@7", 1);
  const char *folded =
      write_program ("folded.json", "a@7 9<7 x@9 a@7 9<7 x@9 a@7 9<7 x@9 a@7 9<7 x@9 7<9 b@7", 1);
  g_autoptr (LksTree) moved = lks_test_diff_json (late, early);
  g_autoptr (LksTree) unknown = lks_test_diff_json (unrecorded, late);

  g_assert_cmpstr (list_waits (late, late), ==, "a>x x>d ");
  g_assert_cmpstr (list_waits (folded, folded), ==, "a>x x>b ");
  lks_assert_at (moved, "step_graph/edges", "{added: 1, removed: 1}");
  lks_assert_at (unknown, "step_graph/edges", "{added: 0, removed: 0}");

  lks_test_run_cli ("digest", lks_test_path ("late"), "-o", lks_test_path ("digests"), NULL);
  g_assert_cmpstr (list_waits (late, lks_test_path ("digests")), ==, "a>x x>d ");
}

static void
test_links (void)
{
  g_autoptr (LksComparison) comparison = lks_test_compare (
      write_trace ("a.pt.trace.json", "....", 1), write_trace ("b.pt.trace.json", "...s", 1));
  const LksTimeDiff *time = lks_comparison_get_report (comparison)->time;

  for (int of_kernels = FALSE; of_kernels <= TRUE; of_kernels++)
    {
      g_autoptr (LksGraphPair) pair = lks_step_graph_new (
          time, lks_comparison_get_report (comparison)->findings, of_kernels, NULL);
      const LksGraphDiff *diff = pair->diff;
      guint32 sort = lks_step_graph_find_start (diff), folded;

      g_assert_cmpstr (LKS_AT (pair->graphs[LKS_CANDIDATE]->clusters, LksCluster, 0)->text, ==,
                       "Layer_0…2 ×3");
      for (guint32 i = 0; i < diff->nodes->len; i++)
        g_assert_cmpuint (lks_step_graph_find_node (diff, lks_step_graph_name_node (diff, i), time),
                          ==, i);
      g_assert_cmpuint (lks_step_graph_find_node (diff, (LksWork){ LKS_NONE, "sort_kernel" }, time),
                        ==, sort);
      g_assert_cmpuint (lks_step_graph_find_node (diff, (LksWork){ LKS_NONE, "other" }, time), ==,
                        LKS_NONE);

      /* Layer_2 is folded into the first. */
      folded = lks_step_graph_find_node (diff, (LksWork){ LKS_NONE, "Layer_2" }, time);
      g_assert_cmpuint (folded, !=, LKS_NONE);
      g_assert_cmpuint (
          lks_step_graph_get_latest_work (diff, LKS_AT (diff->nodes, LksMergedNode, folded))
              ->repeats,
          ==, 3);
    }
}

static void
test_kernels (void)
{
  const char *baseline = write_trace ("a.pt.trace.json", "..", 1);
  const char *candidate = write_trace ("b.pt.trace.json", ".s", 1);
  g_autoptr (LksTree) json = lks_test_parse_json (
      lks_test_run_cli ("diff", baseline, candidate, "--format=json", "--step-graph=kernels", NULL)
          .out);

  lks_assert_at (json, "step_graph/changes/0/candidate/label", "sort_kernel");
}

static void
test_ascend_collectives (void)
{
  const char *run = lks_test_make_profile ("ascend", "--format ascend --ranks 2");
  g_autoptr (LksTree) json = lks_test_diff_json (write_program ("a.json", "a@7", 1), run);
  guint n_collectives = 0;

  LKS_FOR_EACH_POINTER (LksTree, change, lks_test_find (json, "step_graph/changes")->children)
    n_collectives +=
        g_strcmp0 (lks_test_text_at (change, "candidate/label"), "hcom_allReduce") == 0;
  g_assert_cmpuint (n_collectives, >, 0);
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

static void
test_planted (void)
{
  static const char *const cases[][3] = {
    { "planted/wide_layer", "+0 -0 ~15 ", "Block_2 > FeedForward_2" },
    { "planted/extra_sort/run1", "+4 -0 ~0 ", "Block_1 > FeedForward_1" },
  };

  if (lks_test_skips_for_lack_of_samples ())
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (LksTree) json =
          lks_test_diff_json (lks_test_sample ("planted/base/run4"), lks_test_sample (cases[i][0]));

      lks_assert_contains (count_nodes (json), cases[i][1]);
      LKS_FOR_EACH_POINTER (LksTree, change, lks_test_find (json, "step_graph/changes")->children)
        lks_assert_contains (lks_test_text_at (change, "candidate/place"), cases[i][2]);
    }
}

/* Each step there is another block, whose ranges have its number. */
static void
test_numbered_ranges (void)
{
  g_autoptr (LksTree) json = NULL;

  if (lks_test_skips_for_lack_of_samples ())
    return;
  json = lks_test_diff_json (lks_test_sample ("pytorch/nsys_2gpu/mfu_2gpu_before.sqlite"),
                             lks_test_sample ("pytorch/nsys_2gpu/mfu_2gpu_after.sqlite"));
  lks_assert_contains (count_nodes (json), "+0 -0 ~0 =");
  g_assert_cmpstr (lks_test_text_at (json, "step_graph/candidate/steps_alike"), ==,
                   lks_test_text_at (json, "step_graph/candidate/steps_examined"));
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/step-graph/folding", test_folding);
  g_test_add_func ("/step-graph/noise", test_noise);
  g_test_add_func ("/step-graph/waits", test_waits);
  g_test_add_func ("/step-graph/links", test_links);
  g_test_add_func ("/step-graph/kernels", test_kernels);
  g_test_add_func ("/step-graph/planted", test_planted);
  g_test_add_func ("/step-graph/numbered-ranges", test_numbered_ranges);
  g_test_add_func ("/step-graph/ascend-collectives", test_ascend_collectives);
  g_test_add_func ("/step-graph/no-step", test_no_step);
  g_test_add_func ("/step-graph/samples", test_samples);
  return g_test_run ();
}
