/* The Config page on made-up workloads.
 *
 * SPDX-License-Identifier: MIT
 */

#include "ui/lks-ui-test.h"
#include "ui/settings/lks-settings.h"
#include "ui/widgets/lks-details.h"

static const char *
write_workload (const char *name, int hits)
{
  lks_test_write (lks_test_keep (g_strconcat (name, "/sysinfo.csv", NULL)),
                  "gpu_arch,cu_per_gpu\ngfx942,4\n");
  lks_test_write (
      lks_test_keep (g_strconcat (name, "/pmc_perf.csv", NULL)),
      lks_test_keep (g_strdup_printf ("Kernel_Name,Start_Timestamp,End_Timestamp,SQ_WAVES,HITS\n"
                                      "copy,1000,%d,2,%d\nfill,9000,9100,2,50\n",
                                      9000 - 50 * hits, hits)));
  return lks_test_path (name);
}

static const char *
write_panels (void)
{
  lks_test_write ("panels/gfx942/0200_sol.yaml",
                  "Panel Config:\n  id: 200\n  title: System Speed-of-Light\n  data source:\n"
                  "  - metric_table:\n      id: 201\n"
                  "      header: {metric: Metric, value: Avg, unit: Unit}\n      metric:\n"
                  "        Hits: {value: AVG(HITS / $denom), unit: (Req + $normUnit)}\n"
                  "        Hit Rate: {value: AVG(HITS), unit: pct}\n"
                  "        Lacking: {value: AVG(MISSES), unit: pct}\n");
  return lks_test_path ("panels");
}

static LksWindow *
open_workloads (const char *page)
{
  return lks_ui_test_open_pair (write_workload ("a", 90), write_workload ("b", 10), page);
}

static gboolean
details_have (LksWindow *window, const char *text)
{
  LksDetails *details = lks_ui_test_find (window, "LksDetails");

  return details != NULL && strstr (lks_details_get_text (details), text) != NULL;
}

static void
test_values (void)
{
  LksWindow *window = open_workloads ("config");

  lks_test_await (lks_ui_test_find (window, "notice_label") != NULL);
  lks_assert_contains (gtk_label_get_text (lks_ui_test_find (window, "notice_label")),
                       "panels for gfx942");

  lks_settings_remember_panels (write_panels ());
  lks_test_await (details_have (window, "copy · Metrics that moved most: Hit Rate 90 → 10 %"));
  g_assert_null (lks_ui_test_find (window, "notice_label"));

  g_assert_true (gtk_widget_activate_action (GTK_WIDGET (window), "win.next", NULL));
  g_assert_true (details_have (window, "AVG(HITS / $denom)\nCandidate"));
  g_assert_true (details_have (window, "HITS\t70\t30\t"));

  /* The selection stays while its values change. */
  gtk_drop_down_set_selected (lks_ui_test_find (window, "normalization"), LKS_PER_WAVE);
  lks_test_await (details_have (window, "Avg\t35\t15\t"));

  lks_selection_reveal_metrics (lks_comparison_get_selection (lks_window_get_comparison (window)),
                                "copy");
  lks_test_await (details_have (window, "Avg\t90\t10\t−80.00 pt"));
  g_assert_cmpuint (gtk_drop_down_get_selected (lks_ui_test_find (window, "kernel")), ==, 1);

  gtk_drop_down_set_selected (lks_ui_test_find (window, "kernel"), 2);
  lks_comparison_swap (lks_window_get_comparison (window));
  lks_test_await (details_have (window, "Hit Rate 10 → 90 %"));
  lks_ui_test_close_window (window);
}

int
main (int argc, char **argv)
{
  /* A ROCm on this machine must not supply panels. */
  g_setenv ("ROCM_PATH", "", TRUE);
  lks_ui_test_init (&argc, &argv);
  g_test_add_func ("/metric-page/values", test_values);
  return g_test_run ();
}
