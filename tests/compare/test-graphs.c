/* SPDX-License-Identifier: MIT */

#include "compare/graphs/lks-graph-passes.h"
#include "export/lks-phrases.h"
#include "support/lks-mutate.h"
#include "support/lks-test.h"

static const char *
describe (const char *before, const char *after)
{
  g_autoptr (LksComparison) comparison =
      lks_test_compare (lks_test_write ("a.dot", before), lks_test_write ("b.dot", after));

  return lks_test_keep (lks_phrase_graph_counts (
      ((LksGraphPair *) lks_comparison_get_diff (comparison)->graphs->pdata[0])->diff));
}

/* In each pair, everything that differs is noise until "@" becomes something else. */
static const char *const dialects[][3] = {
  { "rocRoller",
    "digraph { 'coord1'[label='Tile{@}(2/LDS)(1)'] 'cntrl1'[label='Assign DataFlowTag(1)(1)'] 'coord1' -> 'to_cntrl_1_1' 'cntrl1' -> 'to_coord_1_1' 'to_coord_1_1'[label='1->1: DEST'] }",
    "digraph { 'cntrl4'[label='Assign DataFlowTag(7)(4)',color=red] 'coord7'[label='Tile{@}(2/LDS)(7)'] 'to_coord_4_7'[label='4->7: DEST'] }" },
  { "CUDA or HIP",
    "digraph { graph_1_node_0 [shape=record label='{KERNEL|{ID|0 (topoId: 1)|k\\<\\<\\<@,256\\>\\>\\>}|{0x000055666BFFBDD0}}'] graph_1_node_0 -> graph_1_node_1 [headlabel=0] graph_1_node_1 [label='1\\nrelu'] }",
    "digraph { graph_7_node_5 [shape=record label='{KERNEL|{ID|5 (topoId: 0)|k\\<\\<\\<@,256\\>\\>\\>}|{0x0000123466BFFBD0}}'] graph_7_node_5 -> graph_7_node_2 [headlabel=3] graph_7_node_2 [label='2\\nrelu'] }" },
  { "XLA", "digraph { 616459296 [label=<<b>dot.2</b><br/>f16[@,512]> tooltip='a.py:1'] }",
    "digraph { 914728240 [label=<<b>dot.17</b><br/>f16[@,512]> tooltip='b.py:9'] }" },
  { "torch.fx",
    "digraph { mul [shape=record label='{name=%mul|op_code=call_function\\n|target=mul\\n|num_users=1\\n|shape=(@,)\\n}'] }",
    "digraph { mul_1 [shape=record label='{name=%mul_1|op_code=call_function\\n|target=mul\\n|num_users=2\\n|shape=(@,)\\n}'] }" },
  { "MLIR",
    "digraph { subgraph cluster_1 { v2 [label=' '] label='func : ()' v3 [label='addf : (f@)'] } }",
    "digraph { subgraph cluster_8 { v9 [label=' '] label='func : ()' v12 [label='addf : (f@)'] } }" },
  { "LLVM", "digraph { Node0xa1 [shape=record label='{3:\\l %4 = add %0, @, !tbaa !5\\l}'] }",
    "digraph { Node0xb7 [shape=record label='{13:   \\l %14 = add %0,\\l... @, !tbaa !9\\l}'] }" },
  { "GCC",
    "digraph { fn_0_basic_block_2 [shape=record label='{COUNT:5\\<bb\\ 2\\>:\\l|j_30\\ =\\ @;\\ [11.00%]\\l}'] }",
    "digraph { fn_3_basic_block_9 [shape=record label='{COUNT:77\\<bb\\ 9\\>:\\l|j_4\\ =\\ @;\\ [INV]\\l}'] }" },
  { "ggml", "digraph { '0x7f10' [shape=record label='node_4 (f32)|4 [@, 16] | <x>X*Y'] }",
    "digraph { '0x55aa' [shape=record label='node_9 (f32)|9 [@, 16] | <x>X*Y'] }" },
  { "DOT", "graph { n1 -- n2; n1 [label='at 0x7f13086d21d0, @'] }",
    "graph { n8 -- n5; n5 [label='at 0x55666bffbdd0,  @'] }" },
};

static const char *
fill_in (const char *text, char digit)
{
  return lks_test_keep (g_strdelimit (g_strdup (text), "@", digit));
}

static void
test_dialects (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (dialects); i++)
    {
      g_autoptr (LksRun) run =
          lks_test_load (lks_test_write ("one.dot", fill_in (dialects[i][1], '4')));

      g_assert_cmpstr (((LksGraph *) run->graphs->pdata[0])->dialect, ==, dialects[i][0]);
      g_assert_cmpstr (describe (fill_in (dialects[i][1], '4'), fill_in (dialects[i][2], '4')), ==,
                       "No differences");
      g_assert_cmpstr (describe (fill_in (dialects[i][1], '4'), fill_in (dialects[i][2], '8')), ==,
                       "1 changed");
    }
}

#define OPERANDS                                                                                   \
  "digraph { coord1 [label='A(1)'] coord2 [label='B(2)'] coord3 [label='Flatten(3)'] coord1 -> coord3 coord2 -> coord3 "

static void
test_structure (void)
{
  g_assert_cmpstr (describe ("digraph { a -> b; a -> c; d }", "digraph { a -> b; d -> c }"), ==,
                   "2 edges differ");
  g_assert_cmpstr (describe ("digraph { a -> c [label=0] b -> c [label=1] }",
                             "digraph { a -> c [label=1] b -> c [label=0] }"),
                   ==, "4 edges differ");
  g_assert_cmpstr (describe (OPERANDS "coord1 -> coord2 [style=invis] }",
                             OPERANDS "coord2 -> coord1 [style=invis] }"),
                   ==, "1 changed");
  g_assert_cmpstr (describe (OPERANDS "cntrl1 [label='Assign DataFlowTag(1)(1)'] }",
                             OPERANDS "cntrl1 [label='Assign DataFlowTag(2)(1)'] }"),
                   ==, "1 changed");
  g_assert_cmpstr (describe ("digraph { a; b; a -> b [style=invis] }", "digraph { a; b }"), ==,
                   "No differences");
  g_assert_cmpstr (describe ("digraph { a -> b }", "digraph { subgraph cluster_loop { a -> b } }"),
                   ==, "1 cluster differs");
  g_assert_cmpstr (
      describe ("digraph { subgraph cluster_1 { label=x a b } subgraph cluster_2 { label=y c } }",
                "digraph { subgraph cluster_1 { label=x a } subgraph cluster_2 { label=y b c } }"),
      ==, "1 changed");

  /* Ids are evidence, but the labels and arrows say that these two traded theirs. */
  g_assert_cmpstr (describe ("digraph { 1 [label=x] 2 [label=y] 1 -> 2 }",
                             "digraph { 1 [label=y] 2 [label=x] 2 -> 1 }"),
                   ==, "No differences");
}

/* Few labels and sparse edges, so that there is much symmetry. */
static const char *
make_random_graph (GRand *random)
{
  GString *dot = g_string_new ("digraph {\n");
  int n_nodes = g_rand_int_range (random, 1, 60), n_labels = g_rand_int_range (random, 1, 4);
  gboolean is_cycles = g_rand_int_range (random, 0, 4) == 0;

  for (int i = 0; i < n_nodes; i++)
    g_string_append_printf (dot, "'coord%d'[label='%c(%d)'];\n", i,
                            'A' + g_rand_int_range (random, 0, n_labels), i);

  for (int i = 0, first = 0; i < n_nodes; i++)
    {
      gboolean closes = i == n_nodes - 1 || g_rand_int_range (random, 0, 4) == 0;

      if (is_cycles)
        g_string_append_printf (dot, "'coord%d' -> 'coord%d'\n", i, closes ? first : i + 1);
      else
        g_string_append_printf (dot, "'coord%d' -> 'coord%d'\n",
                                g_rand_int_range (random, 0, n_nodes),
                                g_rand_int_range (random, 0, n_nodes));
      first = closes ? i + 1 : first;
    }
  return lks_test_keep (
      g_strdelimit (g_string_free (g_string_append (dot, "}\n"), FALSE), "'", '"'));
}

static void
test_renumbering_is_no_change (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);
  guint n_planted;

  for (guint32 seed = 0; seed < 300; seed++)
    {
      const char *dot = seed < 5 ? lks_test_keep (lks_test_make_unrolled_graph (1 + seed * 20))
                                 : make_random_graph (random);

      g_assert_cmpstr (describe (dot, lks_test_keep (lks_test_mutate (dot, (LksMutation){ 0 }, seed,
                                                                      &n_planted))),
                       ==, "No differences");
    }
}

static void
assert_finds_what_was_planted (const char *dot, LksMutation mutation, guint32 seed)
{
  guint n_planted;
  g_autofree char *mutated = lks_test_mutate (dot, mutation, seed, &n_planted);
  g_autoptr (LksComparison) comparison =
      lks_test_compare (lks_test_write ("a.dot", dot), lks_test_write ("b.dot", mutated));
  const LksGraphDiff *diff =
      ((LksGraphPair *) lks_comparison_get_diff (comparison)->graphs->pdata[0])->diff;

  g_test_message ("%u planted; %s (%u edges added)", n_planted,
                  lks_test_keep (lks_phrase_graph_counts (diff)),
                  diff->edge_counts[LKS_STATUS_ADDED]);
  g_assert_cmpfloat (lks_graph_diff_count_changed_nodes (diff), <=, 1.1 * n_planted);
  g_assert_cmpfloat (lks_graph_diff_count_changed_nodes (diff), >=, 0.9 * n_planted);
}

static void
test_planted_changes (void)
{
  g_autofree char *dot = lks_test_make_unrolled_graph (200);

  for (guint32 seed = 0; seed < 6; seed++)
    assert_finds_what_was_planted (dot, (LksMutation){ 0.02, 0.02, seed == 0 }, seed);
}

static void
test_planted_in_samples (void)
{
  static const char *const files[] = { "rocroller-synthetic/shape_1000.dot",
                                       "rocroller-synthetic/shape_5000.dot",
                                       "rocroller-synthetic/shape_20000.dot",
                                       "rocroller-2023/gemm_feb_2_lowered_lds.dot" };
  guint n_planted;

  if (lks_test_skips_for_lack_of_samples ())
    return;

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      const char *dot = lks_test_read (
          lks_test_sample (lks_test_keep (g_build_filename ("graphs", files[i], NULL))));

      g_assert_cmpstr (
          describe (dot, lks_test_keep (lks_test_mutate (dot, (LksMutation){ 0 }, 1, &n_planted))),
          ==, "No differences");
      for (guint32 seed = 1; seed < 4; seed++)
        assert_finds_what_was_planted (dot, (LksMutation){ 0.02, 0.02, FALSE }, seed);
    }
}

#define TRANSLATE(graph)                                                                           \
  "[rr/debug] CommandKernel::generateKernel: post translate: digraph {\n" graph "\n}\n\n"
#define PASS(name, graph)                                                                          \
  "[rr/debug] KernelGraph::transform: " name ", post: digraph {\n" graph "\n}\n\n"

static const char *
list_pairs (GPtrArray *pairs)
{
  GString *text = g_string_new (NULL);

  LKS_FOR_EACH_POINTER (LksGraphPair, pair, pairs)
    {
      const guint *counts = pair->diff->node_counts;

      g_string_append_printf (text, "%s%s +%u -%u ±%u|", pair->is_first_difference ? "*" : "",
                              pair->graphs[pair->graphs[LKS_CANDIDATE] != NULL]->pass,
                              counts[LKS_STATUS_ADDED], counts[LKS_STATUS_REMOVED],
                              counts[LKS_STATUS_TRANSIENT]);
    }
  return lks_test_keep (g_string_free (text, FALSE));
}

static void
test_logs (void)
{
  g_autoptr (LksComparison) comparison = lks_test_compare (
      lks_test_write (
          "a.log",
          TRANSLATE ("a") "[rr/debug] expression: digraph {\nnode0\n}\n\n" PASS ("Simplify", "a")
              PASS ("Lower", "a -> b") PASS (
                  "Simplify",
                  "a") "[rr/debug] KernelGraph::generate(); DOT\ndigraph {\na\n}\n\n" TRANSLATE ("k")),
      lks_test_write ("b.log", TRANSLATE ("a") PASS ("Simplify", "a") PASS ("Fuse", "a")
                                   PASS ("Lower", "a -> b -> c") PASS ("Simplify", "a")
                                       PASS ("Broken", "a ->") TRANSLATE ("k")));
  const LksDiff *diff = lks_comparison_get_diff (comparison);
  g_autoptr (GPtrArray) passes = lks_graph_passes_new (diff->runs[LKS_BASELINE], NULL);

  g_assert_cmpstr (
      list_pairs (diff->graphs), ==,
      "translate +0 -0 ±0|Simplify +0 -0 ±0|*Fuse +1 -0 ±0|Lower +1 -0 ±0|Simplify +0 -0 ±0|generate +0 -1 ±0|translate +0 -0 ±0|");
  g_assert_cmpstr (
      list_pairs (passes), ==,
      "translate +0 -0 ±0|Simplify +0 -0 ±0|Lower +0 -0 ±1|Simplify +0 -0 ±0|generate +0 -0 ±0|translate +0 -0 ±0|");
  lks_assert_contains (lks_test_list_problems (diff->runs[LKS_CANDIDATE]),
                       "b.log:23: Not valid DOT");
}

static void
test_numbered_dumps_and_assembly (void)
{
  g_autoptr (LksComparison) comparison = NULL;

#define TITLED(pass, graph) "digraph { label='KernelGraph::transform " pass "' " graph " }"
#define ASSEMBLY(graph)                                                                                           \
  "s_endpgm\n.amdgpu_metadata\n---\namdhsa.kernels:\n  - .name: gemm\n    .kernel_graph_dot: 'digraph {\\n" graph \
  "\\n}'\n...\n.end_amdgpu_metadata\n"
  lks_test_write ("a/k_0000.dot", TITLED ("Lower", "a"));
  lks_test_write ("a/k_0001.dot", TITLED ("Unroll", "a -> b"));
  lks_test_write ("b/k_0000.dot", TITLED ("Lower", "a"));
  lks_test_write ("b/k_0001.dot", TITLED ("Fuse", "a"));
  lks_test_write ("b/k_0002.dot", TITLED ("Unroll", "a -> b"));
  lks_test_write ("a/x.s", ASSEMBLY ("a"));
  lks_test_write ("b/y.s", ASSEMBLY ("a -> b"));
  comparison = lks_test_compare (lks_test_path ("a"), lks_test_path ("b"));

  g_assert_cmpstr (list_pairs (lks_comparison_get_diff (comparison)->graphs), ==,
                   "Lower +0 -0 ±0|*Fuse +1 -0 ±0|Unroll +0 -0 ±0| +1 -0 ±0|");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/graphs/dialects", test_dialects);
  g_test_add_func ("/graphs/structure", test_structure);
  g_test_add_func ("/graphs/renumbering-is-no-change", test_renumbering_is_no_change);
  g_test_add_func ("/graphs/planted-changes", test_planted_changes);
  g_test_add_func ("/graphs/planted-in-samples", test_planted_in_samples);
  g_test_add_func ("/graphs/logs", test_logs);
  g_test_add_func ("/graphs/numbered-dumps-and-assembly", test_numbered_dumps_and_assembly);

  return g_test_run ();
}
