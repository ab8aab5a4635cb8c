/* Whole reports on real profiles.
 *
 * SPDX-License-Identifier: MIT
 */

#include "support/lks-test.h"

static const struct
{
  const char *baseline;
  const char *candidate;
  const char *path;
  const char *expected;
} cases[] = {
  { "ascend/cnn-ddp-text-level1", "ascend/cnn-ddp-text-level2", "communication/operators",
    "{paired: 8, added: 0, removed: 0}" },
  { "ascend/cnn-ddp-text-level1", "ascend/cnn-ddp-text-level2",
    "communication/ranks/0/baseline/elapse_ns", "105991878" },
  { "ascend/cnn-ddp-text-level1", "ascend/cnn-ddp-text-level2",
    "communication/ranks/0/candidate/elapse_ns", "99973277" },
  { "pytorch/gloo_4rank/base", "pytorch/gloo_4rank/straggler", "communication/operators",
    "{paired: 120, added: 0, removed: 0}" },
  { "pytorch/gloo_4rank/base", "pytorch/gloo_4rank/straggler",
    "communication/groups/0/candidate/slow_ranks", "[2]" },
  { "pytorch/gloo_4rank/base", "pytorch/gloo_4rank/extra_op", "communication/operators",
    "{paired: 120, added: 32, removed: 0}" },
  { "pytorch/dlrm_8rank", "pytorch/dlrm_8rank", "baseline/ranks", "[0, 1, 2, 3, 4, 5, 6, 7]" },
  { "pytorch/amd_4rank_split", "pytorch/amd_4rank_merged", "communication/operators",
    "{paired: 84, added: 0, removed: 0}" },
  { "graphs/rocroller/vectoradd_1_LowerLinear.dot",
    "graphs/rocroller/vectoradd_2_LowerLinearLoop.dot", "graphs/0/nodes",
    "{added: 13, removed: 0, changed: 0, same: 53}" },
  { "graphs/rocroller/vectoradd_0_translate.dot", "graphs/rocroller/vectoradd_0_renumbered.dot",
    "graphs/0/changes", "[]" },
  { "graphs/llvm/baseline/5_O3.dot", "graphs/llvm/rerun/5_O3.dot", "graphs/0/changes", "[]" },
  { "graphs/ggml/baseline.dot", "graphs/ggml/rerun.dot", "graphs/0/changes", "[]" },
  { "graphs/ggml/baseline.dot", "graphs/ggml/candidate.dot", "graphs/0/nodes",
    "{added: 1, removed: 0, changed: 5, same: 604}" },
  { "graphs/torchfx/baseline.dot", "graphs/torchfx/candidate.dot", "graphs/0/nodes",
    "{added: 1, removed: 0, changed: 7, same: 99}" },
  { "graphs/rocroller/tmul_0_translate.dot", "graphs/rocroller/tmul_1_UpdateParameters.dot",
    "graphs/0/nodes", "{added: 0, removed: 0, changed: 3, same: 29}" },
  { "graphs/rocroller-2023/gemm_jan_1_lowered.dot", "graphs/rocroller-2023/gemm_feb_1_lowered.dot",
    "graphs/0/nodes", "{added: 0, removed: 11, changed: 3, same: 299}" },
  { "rocm/configs/2025-08-develop/gfx942", "rocm/configs/2025-08-develop/gfx950",
    "config/changes/0/path", "[200, 201, MFMA FLOPs (F8), peak]" },
};

static void
test_case (gconstpointer data)
{
  gsize index = GPOINTER_TO_SIZE (data);
  g_autoptr (LksTree) report = NULL;

  if (lks_test_skips_for_lack_of_samples ())
    return;

  report = lks_test_diff_json (lks_test_sample (cases[index].baseline),
                               lks_test_sample (cases[index].candidate));
  lks_assert_at (report, cases[index].path, cases[index].expected);
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (lks_test_keep (g_strdup_printf ("/samples/%s/%s/%zu", cases[i].candidate,
                                                          cases[i].path, i)),
                          GSIZE_TO_POINTER (i), test_case);
  return g_test_run ();
}
