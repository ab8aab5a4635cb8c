/* Real dumps of torch.compile, XLA, GCC and LLVM, each with one known edit.
 *
 * SPDX-License-Identifier: MIT
 */

#include "support/lks-test.h"

typedef struct
{
  const char *baseline;
  const char *candidate;
  const char *answer; /* a part of the report, or NULL if nothing differs */
} Case;

#define SILU                                                                                       \
  "4 added, 1 removed, 8 edges differ\n      + neg = aten.neg.default(view_25) f32[2, 16, 64]"

static const Case cases[] = {
  { "torch/debug_base", "torch/debug_again", NULL },
  { "torch/trace_base", "torch/trace_again", NULL },
  { "xla/text_base", "xla/text_again", NULL },
  { "gcc/tree_base", "gcc/tree_again", NULL },
  { "gcc/rtl_base", "gcc/rtl_again", NULL },
  { "torch/debug_base", "torch/debug_silu", "fx_graph_readable: " SILU "  (from m.py:11)" },
  { "torch/trace_base", "torch/trace_silu", "aot_inference_graph: " SILU },
  { "torch/debug_base", "torch/debug_graph_break",
    "graphs 1 → 6, graph breaks 0 → 1, recompilations 0 → 3.\n  New graph break at m.py:9: Failed" },
  { "torch/trace_base", "torch/trace_graph_break",
    "operator `print`\n  2 new recompilations at m.py:9: s.i == 0\n" },
  { "xla/text_base", "xla/text_silu",
    "jit_loss\n    before_optimizations: 23 added, 2 removed, 1 changed" },
  { "xla/dot_base", "xla/dot_silu", "before_optimizations: 20 added, 3 removed, 2 changed" },
  { "xla/passes_base", "xla/passes_swapped",
    "before_optimizations: 1 changed, 4 edges differ  ← first pass that differs" },
  { "gcc/tree_base", "gcc/tree_early_return", "252t optimized: 3 added, 4 changed" },
  { "gcc/rtl_base", "gcc/rtl_early_return", "3 added, 5 changed" },
  { "missed/ll_operand2/A", "missed/ll_operand2/B", "− %7 = sdiv i32 %5, %6\n" },
  { "missed/callee/A", "missed/callee/B", "1 changed\n    ~ <bb 2>: kernel_2 ();" },
};

static const char *
find (const char *name)
{
  return lks_test_sample (lks_test_keep (g_build_filename ("compilers", name, NULL)));
}

static void
test_case (gconstpointer data)
{
  const Case *self = data;
  LksOutcome outcome;

  if (lks_test_skips_for_lack_of_samples ())
    return;

  outcome = lks_test_run_cli ("diff", "--fail-on=graphs,config,divergence", find (self->baseline),
                              find (self->candidate), NULL);
  g_assert_cmpint (outcome.status, ==, self->answer != NULL);
  lks_assert_contains (outcome.out, self->answer != NULL ? self->answer : "No differences");
  g_assert_null (strstr (outcome.err, "configuration differs"));

  /* GCC's last dump has no graph beside it there. */
  if (strstr (self->baseline, "callee") == NULL)
    g_assert_null (strstr (outcome.out, "Divergence"));
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (lks_test_keep (g_strconcat ("/samples/", cases[i].candidate, NULL)),
                          &cases[i], test_case);
  return g_test_run ();
}
