/* SPDX-License-Identifier: MIT */

#include "base/lks-number.h"
#include "support/lks-test.h"

static void
check (const char *baseline, const char *candidate, const char *verdict, const char *first_finding)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (lks_test_sample (baseline), lks_test_sample (candidate));
  const char *findings = lks_test_text_at (report, "summary/findings");

  lks_assert_at (report, "summary/verdict", verdict);
  if (first_finding == NULL)
    g_assert_null (strstr (findings, "straggler"));
  else if (!g_pattern_match_simple (first_finding,
                                    lks_test_text_at (report, "summary/findings/0/text")))
    g_assert_cmpstr (findings, ==, first_finding);
}

static void
test_verdicts (void)
{
  if (lks_test_skips_for_lack_of_samples ())
    return;
  check ("pytorch/gloo_4rank/base", "pytorch/gloo_4rank/base_repeat", "same", NULL);
  check ("pytorch/gloo_4rank/base_repeat", "pytorch/gloo_4rank/base", "same", NULL);
  check ("pytorch/gloo_4rank/base", "pytorch/gloo_4rank/straggler", "slower",
         "Rank 2 has become late*load_batch*");
  check ("pytorch/gloo_4rank/base", "pytorch/gloo_4rank/buckets", "slower",
         "Buckets: the same * go in 9 collectives a step instead of 3*");
  check ("pytorch/resnet50_2021/workers0", "pytorch/resnet50_2021/workers4", "faster",
         "Input: *from 57.?? ms to 1.4?? ms a step.");
}

static void
assert_within_microsecond (gint64 ours, gint64 theirs)
{
  g_assert_cmpint (ABS (ours - theirs), <=, 1000);
}

static gint64
get_time (const LksTree *tree, const char *key)
{
  return lks_parse_fixed (lks_slice (lks_tree_get_text (tree, key)), LKS_MICROSECONDS);
}

static void
check_kernel (const LksKernelGroup *group, const LksTree *totals)
{
  gint64 count = 0, total = 0;

  LKS_FOR_EACH_POINTER (LksTree, rank, totals->children)
    LKS_FOR_EACH_POINTER (LksTree, kernel, rank->children)
      if (strcmp (lks_tree_get_text (kernel, "name"), group->name) == 0)
        {
          count += lks_tree_get_integer (kernel, "count");
          total += get_time (kernel, "sum_us");
        }
  g_assert_cmpint (group->sides[LKS_BASELINE].count, ==, count);
  assert_within_microsecond (group->sides[LKS_BASELINE].total, total);
}

static void
test_equal_to_hta (void)
{
  static const char *const cases[][2] = {
    { "amd_4rank_split", "amd_4rank_split" },
    { "dlrm_8rank", "dlrm_8rank" },
    { "hta_2of128", "hta_2of128" },
    { "hta_diff/control", "hta_diff_control" },
    { "hta_nccl_meta", "hta_nccl_meta" },
    { "mi210_gpu_only", "mi210_gpu_only" },
    { "resnet50_2021/workers0/worker0.1623143089861.pt.trace.json.gz", "resnet50_2021_workers0" }
  };

  if (lks_test_skips_for_lack_of_samples ())
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (LksRun) run = lks_test_load (
          lks_test_sample (lks_test_keep (g_strconcat ("pytorch/", cases[i][0], NULL))));
      g_autoptr (LksTree) expected = lks_test_parse_json (lks_test_read (lks_test_sample (
          lks_test_keep (g_strdup_printf ("pytorch/expected/hta_%s.json", cases[i][1])))));
      g_autoptr (LksQueryReport) report = lks_test_report (run, NULL, NULL);

      for (guint rank = 0; rank < run->ranks->len; rank++)
        {
          const LksTree *theirs =
              lks_tree_get (expected, "temporal_breakdown")->children->pdata[rank];
          const LksShares *ours = &lks_query_report_get_totals (report, rank, LKS_BASELINE)->shares;

          assert_within_microsecond (ours->span, get_time (theirs, "kernel_time(us)"));
          assert_within_microsecond (ours->parts[LKS_TIME_COMPUTE],
                                     get_time (theirs, "compute_time(us)"));
          assert_within_microsecond (ours->parts[LKS_TIME_IDLE],
                                     get_time (theirs, "idle_time(us)"));
        }
      LKS_FOR_EACH_POINTER (LksKernelGroup, group, report->kernels->groups)
        check_kernel (group, lks_tree_get (expected, "kernel_totals"));
    }
}

static const char *
list_kernels (const char *baseline, const char *candidate)
{
  return lks_test_run_cli ("table", "kernels", lks_test_sample (baseline),
                           lks_test_sample (candidate), NULL)
      .out;
}

static void
test_other_profilers (void)
{
  g_autoptr (LksComparison) comparison = NULL;
  g_autoptr (LksKernelDiff) by_operator = NULL;

  if (lks_test_skips_for_lack_of_samples ())
    return;
  comparison = lks_test_compare (lks_test_sample ("pytorch/bert_xvendor/h100"),
                                 lks_test_sample ("pytorch/bert_xvendor/mi300"));
  by_operator = lks_kernel_diff_new (lks_comparison_get_report (comparison)->diff,
                                     lks_comparison_get_report (comparison)->time,
                                     LKS_GROUP_BY_OPERATOR, NULL);
  g_assert_cmpfloat (by_operator->paired_share, >, 0.95);
  g_assert_true (g_regex_match_simple ("flash_fwd_kernel.*,68,60,-8,",
                                       list_kernels ("pytorch/nsys_2gpu/mfu_2gpu_before.sqlite",
                                                     "pytorch/nsys_2gpu/mfu_2gpu_after.sqlite"),
                                       0, 0));
  lks_assert_contains (list_kernels ("rocm/workloads/vcopy_MI200", "rocm/workloads/vcopy_MI350"),
                       "\"vecCopy(double*, double*, double*, int, int)\",,,3,3,0,");
  lks_assert_contains (
      lks_test_run_cli ("show", lks_test_sample ("rocm/workloads/vcopy_MI300X_A1"), NULL).out,
      "no usable timing");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);

  g_test_add_func ("/samples/summary/verdicts", test_verdicts);
  g_test_add_func ("/samples/summary/equal-to-hta", test_equal_to_hta);
  g_test_add_func ("/samples/summary/other-profilers", test_other_profilers);

  return g_test_run ();
}
