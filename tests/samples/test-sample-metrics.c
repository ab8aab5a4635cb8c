/* Metrics against the values of rocprofiler-compute's own evaluator, and of Nsight Compute.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-csv.h"
#include "formats/metrics/lks-counter-reading.h"
#include "support/lks-test.h"

#include <math.h>

static const char *
get_text (LksCsv *csv, const char *column)
{
  LksSlice text = lks_csv_get_text (csv, lks_csv_find_column (csv, column));

  return lks_test_keep (g_strndup (text.data, text.length));
}

static void
check_cell (LksCsv *csv, const LksMetric *metric, const LksMetricCell *cell)
{
  double wanted = lks_parse_counter (lks_slice (get_text (csv, "value")), '.', 0);

  g_assert_cmpstr (metric->label.id, ==, get_text (csv, "metric_id"));
  g_assert_cmpstr (metric->label.name, ==, get_text (csv, "metric"));
  g_assert_cmpstr (cell->field, ==, get_text (csv, "field"));
  g_assert_cmpint (g_ascii_strcasecmp (metric->label.unit != NULL ? metric->label.unit : "",
                                       get_text (csv, "unit")),
                   ==, 0);
  if (cell->value != wanted && !(isnan (cell->value) && isnan (wanted)) &&
      !(isfinite (wanted) && fabs (cell->value - wanted) <= 1e-12 + 1e-9 * fabs (wanted)))
    g_error ("%s %s is %.17g, not %.17g", metric->label.id, cell->field, cell->value, wanted);
}

/* Returns how many cells there were. */
static guint
check_values (const LksWorkload *workload, LksMetricScope scope, const char *path)
{
  g_autoptr (LksInput) input = lks_input_open (path, NULL, NULL, NULL);
  g_autoptr (LksCsv) csv = NULL;
  g_autoptr (LksMetrics) metrics = NULL;
  guint n_cells = 0;

  if (input == NULL)
    return 0;
  g_test_message ("%s", path);
  csv = lks_csv_new (input, (const char *const[]){ "metric_id", NULL });
  metrics = lks_metrics_new (workload, scope, NULL);
  LKS_FOR_EACH_POINTER (LksMetric, metric, metrics->metrics)
    LKS_FOR_EACH (LksMetricCell, cell, metric->cells)
      {
        g_assert_true (lks_csv_next_row (csv));
        check_cell (csv, metric, cell);
        n_cells++;
      }
  g_assert_false (lks_csv_next_row (csv));
  return n_cells;
}

static const char *
find_sample (const char *folder, const char *name, const char *suffix)
{
  return lks_test_keep (g_strconcat (lks_test_sample (folder), "/", name, suffix, NULL));
}

static void
test_upstream (void)
{
  static const char *const names[] = { "multikernel_MI200", "path_MI300X_A1",
                                       "vcopy_MI100",       "vcopy_MI200",
                                       "vcopy_MI300X_A1",   "vcopy_MI300X_A1_rocpd",
                                       "vcopy_MI350" };
  static const char *const suffixes[] = { ".csv", ".per_wave.csv", ".per_cycle.csv",
                                          ".per_second.csv" };
  guint n_cells = 0;

  if (lks_test_skips_for_lack_of_samples ())
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (LksRun) run = lks_test_load (find_sample ("rocm/workloads", names[i], ""));
      LksWorkload *workload = lks_workload_new (
          run, LKS_WHOLE_WORKLOAD, NULL,
          find_sample ("rocm/configs", i == 0 ? "2024-12-rocm-6.3.2" : "2025-08-develop", ""), NULL,
          NULL);

      for (LksNormalization each = 0; each < LKS_N_NORMALIZATIONS; each++)
        n_cells += check_values (workload, (LksMetricScope){ .normalization = each },
                                 find_sample ("rocm/values", names[i], suffixes[each]));

      /* Each dispatch of this one is of another kernel. */
      if (i == 0)
        n_cells += check_values (
            workload,
            (LksMetricScope){ .kernel = ((LksWorkloadKernel *) workload->kernels->pdata[3])->name },
            find_sample ("rocm/values", names[i], ".dispatch_3.csv"));
      lks_workload_unref (workload);
    }
  g_assert_cmpuint (n_cells, ==, 73908);
}

static void
test_nsight (void)
{
  static const char *const values[] = {
    ",Duration,Value,ns,6460,6750,290,same,0,0,",
    ",dram__bytes_read.sum,Value,byte,4620000,17570000,12950000,changed,0,1,",
    ",dram__bytes_read.sum,Value,byte,322050,175100,",
    ",SM Active Cycles,Value,cycle,228656.66,161177.21,",
    ",Memory Workload Analysis,Memory Throughput,Value,Gbyte/s,198.29,143.2,",
  };
  g_autoptr (LksComparison) comparison = NULL;
  LksOutcome outcome;
  guint n_resized = 0;

  if (lks_test_skips_for_lack_of_samples ())
    return;
  outcome = lks_test_run_cli ("table", "metrics", lks_test_sample ("pairs/ncu_rerun/baseline"),
                              lks_test_sample ("pairs/ncu_rerun/candidate"), NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    lks_assert_contains (outcome.out, values[i]);

  comparison = lks_test_compare (lks_test_sample ("pairs/ncu_rerun/baseline"),
                                 lks_test_sample ("pairs/ncu_rerun/candidate"));
  LKS_FOR_EACH (LksLaunchPair, kernel, lks_comparison_get_results (comparison)->metrics->kernels)
    n_resized += lks_launch_pair_differs_in_size (kernel);
  g_assert_cmpuint (n_resized, ==, 6);
}

/* The values are those that SQLite gives for the first metric. */
static void
test_database (void)
{
  const char *path;

  if (lks_test_skips_for_lack_of_samples ())
    return;
  path = lks_test_sample ("rocm/analysis-db");
  lks_assert_contains (lks_test_run_cli ("table", "metrics", path, NULL).out,
                       "\n,2.1.0,System Speed-of-Light,VALU FLOPs,Avg,Gflop/s,125.86050700118895,");
  lks_assert_contains (
      lks_test_run_cli ("table", "metrics", path, "--kernel", "copyBuffer", NULL).out,
      "\n__amd_rocclr_copyBuffer,2.1.0,System Speed-of-Light,VALU FLOPs,Peak,Gflop/s,72089.6,");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/sample-metrics/upstream", test_upstream);
  g_test_add_func ("/sample-metrics/nsight", test_nsight);
  g_test_add_func ("/sample-metrics/database", test_database);
  return g_test_run ();
}
