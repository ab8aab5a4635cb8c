/* SPDX-License-Identifier: MIT */

#include "compare/calls/lks-call-tree.h"
#include "export/tables/lks-kernel-table.h"
#include "formats/lks-arithmetic.h"
#include "support/lks-test.h"

static void
add_event (GString *json, const char *category, const char *name, int start, int length, int tag)
{
  g_string_append_printf (
      json,
      "{'ph':'X','cat':'%s','name':'%s','pid':1,'tid':%d,'ts':%d,'dur':%d,'args':{'correlation':%d%s}},",
      category, name, strcmp (category, "kernel") == 0 ? 7 : 1, start, length, tag,
      strcmp (name, "aten::mm") == 0 ? ",'Input Dims':[[100,200],[200,50]]" : "");
}

/* Made up: each step runs three blocks, and each block one product through two library frames. */
static LksRun *
make_run (const char *name, int kernel_us)
{
  g_autoptr (GString) json = g_string_new ("[");

  for (int step = 0; step < 4; step++)
    {
      g_autofree char *mark = g_strdup_printf ("ProfilerStep#%d", step);

      add_event (json, "user_annotation", mark, step * 1000, 1000, 0);
      add_event (json, "python_function", "train.py(7): train", step * 1000 + 1, 990, 0);
      add_event (json, "user_annotation", "forward (all)", step * 1000 + 2, 950, 0);
      for (int i = 0; i < 3; i++)
        {
          g_autofree char *block = g_strdup_printf ("nn.Module: Block_%d", i);
          int start = step * 1000 + 10 + i * 300, tag = 1 + step * 3 + i;

          add_event (json, "python_function", block, start, 50, 0);
          add_event (json, "python_function", "einops/einops.py(3): einsum", start + 1, 32, 0);
          add_event (json, "cpu_op", "aten::mm", start + 2, 30, 0);
          add_event (json, "cuda_runtime", "cudaLaunchKernel", start + 3, 5, tag);
          add_event (json, "kernel", "sgemm", start + 10, kernel_us, tag);
          add_event (json, "user_annotation", lks_test_keep (g_strdup_printf ("layers.%d.log", i)),
                     start + 60, 20, 0);
        }
    }
  json->str[json->len - 1] = ']';
  return lks_test_load (lks_test_write (name, g_strdelimit (json->str, "'", '"')));
}

static LksQueryReport *
make_report (LksGrouping grouping)
{
  g_autoptr (LksRun) before = make_run ("a.json", 100);
  g_autoptr (LksRun) after = make_run ("b.json", 200);
  g_autoptr (LksQuery) query = lks_query_new ();

  query->grouping = grouping;
  return lks_test_report (before, after, query);
}

static const LksCallNode *
find (const LksCallNode *node, const char *name)
{
  const LksCallNode *found = strcmp (node->name, name) == 0 ? node : NULL;

  for (guint i = 0; found == NULL && i < node->children->len; i++)
    found = find (node->children->pdata[i], name);
  return found;
}

static void
test_top_down (void)
{
  g_autoptr (LksQueryReport) report = make_report (LKS_GROUP_BY_NAME);
  g_autoptr (LksCallTree) tree = lks_call_tree_new (report, (LksCallOptions){ 0 });
  g_autoptr (LksCallTree) full =
      lks_call_tree_new (report, (LksCallOptions){ .shows_libraries = TRUE });
  const LksCallNode *layers = find (tree->root, "Block × 3"), *kernel = find (layers, "sgemm");
  g_autofree char *location = lks_call_tree_find_location (tree, kernel);
  g_autofree char *marker = lks_call_tree_make_marker (tree, find (tree->root, "forward (all)"));

  g_assert_cmpuint (layers->children->len, ==, 3);
  g_assert_nonnull (find (tree->root, "layers.#.log × 3"));
  g_assert_cmpfloat_with_epsilon (lks_call_node_get_change (layers, LKS_CALL_DEVICE_TIME), 3e5, 1);
  g_assert_cmpstr (kernel->parent->name, ==, "aten::mm");
  g_assert_true (kernel->parent->parent->parent == layers);
  g_assert_cmpstr (find (full->root, "aten::mm")->parent->name, ==, "einops/einops.py(3): einsum");
  g_assert_cmpstr (location, ==, "train.py(7)");
  g_assert_cmpstr (marker, ==, "^(forward \\(all\\))$");
  g_assert_null (lks_call_tree_make_marker (tree, layers));
}

static void
test_bottom_up (void)
{
  g_autoptr (LksQueryReport) report = make_report (LKS_GROUP_BY_NAME);
  g_autoptr (LksCallTree) tree = lks_call_tree_new (
      report, (LksCallOptions){ .is_bottom_up = TRUE, .measure = LKS_CALL_DEVICE_TIME });
  const LksCallNode *first = tree->root->children->pdata[0];

  g_assert_cmpstr (first->name, ==, "aten::mm");
  g_assert_cmpfloat_with_epsilon (first->figures[LKS_CALL_COUNT][LKS_CANDIDATE], 3, 1e-6);
  g_assert_cmpstr (find (first, "forward (all)")->parent->name, ==, "Block");
  LKS_FOR_EACH_SIDE (side)
    {
      double sum = 0;

      LKS_FOR_EACH_POINTER (LksCallNode, node, tree->root->children)
        sum += node->figures[LKS_CALL_STEP_TIME][side];
      g_assert_cmpfloat_with_epsilon (sum, report->time->means[side], 1000);
    }
}

static void
test_speeds (void)
{
  g_autoptr (LksQueryReport) report = make_report (LKS_GROUP_BY_CLASS);
  g_autoptr (LksTable) shown = lks_shown_kernel_table_new (report);
  const char *columns = "name baseline_gflops candidate_gflops";

  g_assert_cmpstr (shown->fields[3].id, ==, "step");
  g_assert_cmpstr (lks_test_columns (lks_kernel_table_new_for_export (shown), columns), ==,
                   "matmul 20.0000 10.0000|");
  g_assert_cmpstr (lks_test_columns (lks_shown_kernel_table_new (report), columns), ==,
                   "matmul 20.0000 10.0000|");
}

static void
test_backward_is_in_its_module (void)
{
  g_autofree char *trace = g_strdelimit (
      g_strdup (
          "[{'ph':'X','cat':'user_annotation','name':'ProfilerStep#1','tid':1,'ts':0,'dur':100},"
          "{'ph':'X','cat':'python_function','name':'nn.Module: Linear_0','tid':1,'ts':10,'dur':20},"
          "{'ph':'X','cat':'cpu_op','name':'aten::linear','tid':1,'ts':12,'dur':10,'args':{'Sequence number':5}},"
          "{'ph':'X','cat':'cpu_op','name':'aten::sum','tid':1,'ts':40,'dur':3},"
          "{'ph':'X','cat':'cpu_op','name':'autograd::engine::evaluate_function: AddmmBackward0',"
          "'tid':1,'ts':60,'dur':8,'args':{'Sequence number':5}}]"),
      "'", '"');
  g_autoptr (LksRun) run = lks_test_load (lks_test_write ("backward.json", trace));
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (LksQueryReport) report = NULL;

  query->grouping = LKS_GROUP_BY_MODULE;
  report = lks_test_report (run, run, query);
  g_assert_cmpstr (lks_test_columns (lks_kernel_table_new (report), "name baseline_total_ns"), ==,
                   "Linear_0 18000|(no module) 3000|");
}

static void
test_arithmetic (void)
{
  static const struct
  {
    const char *name, *shapes, *next;
    double count;
  } cases[] = {
    { "aten::addmm", "[[5],[2,3],[3,5],[],[]]", NULL, 60 },
    { "aten::bmm", "[[7,2,3],[7,3,5]]", NULL, 420 },
    { "aten::mm", "[[2,3],[4,5]]", NULL, 0 },
    { "aten::mm", "[[2,3", NULL, 0 },
    { "MatMulV2", "2,3;5,3", NULL, 60 },
    { "MatMulV2", "2,3;2,3", NULL, 0 },
    { "aten::convolution", "[[1,3,8,8],[5,3,2,2]]", "[[1,5,4,4]]", 1920 },
    { "aten::convolution", "[[1,3,8,8],[5,3,2,2]]", "[[1,3,8,8]]", 0 },
    { "aten::convolution_backward", "[[1,5,4,4],[1,6,8,8],[5,6,2,2]]", NULL, 7680 },
    { "aten::_scaled_dot_product_flash_attention", "[[1,2,3,4],[1,2,5,4],[1,2,5,4]]", NULL, 480 },
    { "aten::_scaled_dot_product_attention_math", "[[1,2,3,4],[1,2,5,4],[1,2,5,4]]", NULL, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpfloat (
        lks_arithmetic_count (lks_arithmetic_find (cases[i].name), cases[i].shapes, cases[i].next),
        ==, cases[i].count);
}

static void
test_lost_return_ends_with_its_caller (void)
{
  g_autoptr (GString) json = g_string_new ("[");
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (LksRun) run = NULL;
  g_autoptr (LksQueryReport) report = NULL;
  g_autoptr (LksCallTree) tree = NULL;

  add_event (json, "user_annotation", "ProfilerStep#1", 0, 1000, 0);
  add_event (json, "python_function", "train.py(7): train", 1, 990, 0);
  add_event (json, "python_function", "train.py(20): log_norms", 10, 100, 0);
  add_event (json, "python_function", "<built-in method apply of FunctionMeta>", 20, 5000, 0);
  add_event (json, "cpu_op", "aten::norm", 30, 50, 0);
  add_event (json, "cpu_op", "aten::mm", 200, 500, 0);
  json->str[json->len - 1] = ']';
  run = lks_test_load (lks_test_write ("lost.json", g_strdelimit (json->str, "'", '"')));
  report = lks_test_report (run, run, query);
  tree = lks_call_tree_new (report, (LksCallOptions){ 0 });
  g_assert_cmpstr (find (tree->root, "aten::norm")->parent->name, ==, "train.py(20): log_norms");
  g_assert_cmpstr (find (tree->root, "aten::mm")->parent->name, ==, "train.py(7): train");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/calls/top-down", test_top_down);
  g_test_add_func ("/calls/bottom-up", test_bottom_up);
  g_test_add_func ("/calls/speeds", test_speeds);
  g_test_add_func ("/calls/backward-is-in-its-module", test_backward_is_in_its_module);
  g_test_add_func ("/calls/arithmetic", test_arithmetic);
  g_test_add_func ("/calls/lost-return-ends-with-its-caller",
                   test_lost_return_ends_with_its_caller);
  return g_test_run ();
}
