/* Real profiles against what msprof-analyze, Insight and TraceLens make of them.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-number.h"
#include "support/lks-test.h"

#include <unistd.h>

#define QWEN "ascend/qwen3-4rank-pp2dp2"

static LksTree *
read_expected (const char *folder, const char *file)
{
  return lks_test_parse_json (
      lks_test_read (lks_test_sample (lks_test_keep (g_build_filename (folder, file, NULL)))));
}

static double
get_real (const LksTree *tree, const char *path)
{
  return g_ascii_strtod (lks_test_text_at (tree, path), NULL);
}

static const char *
get_columns (const char *sample,
             const char *group,
             const char *op,
             int rank,
             LksTableFunc make,
             const char *columns)
{
  g_autoptr (LksRun) run = lks_test_load (lks_test_sample (sample));
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (LksQueryReport) report = NULL;

  query->group = g_strdup (group);
  query->collective_name = g_strdup (op);
  query->rank = rank;
  report = lks_test_report (run, NULL, query);
  return lks_test_columns (make (report), columns);
}

static void
check_totals (LksRun *run, const LksTree *totals)
{
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (LksQueryReport) report = NULL;

  query->group = g_strdup (strchr (totals->key, '@') + 1);
  report = lks_test_report (run, NULL, query);

  LKS_FOR_EACH_POINTER (LksTree, rank, totals->children)
    {
      const LksTotals *ours =
          LKS_AT (report->diff->ranks, LksRankPair,
                  lks_run_find_rank (run, (int) lks_parse_digits (rank->key, NULL)))
              ->totals;

      g_assert_cmpfloat_with_epsilon (
          ours->elapse / 1e6, get_real (rank, "Communication Time Info/Elapse Time(ms)"), 1e-4);
      g_assert_cmpfloat_with_epsilon (
          ours->wait / 1e6, get_real (rank, "Communication Time Info/Wait Time(ms)"), 1e-4);
      g_assert_cmpfloat_with_epsilon (
          ours->transit / 1e6, get_real (rank, "Communication Time Info/Transit Time(ms)"), 1e-4);
      g_assert_cmpfloat_with_epsilon (
          ours->synchronization / 1e6,
          get_real (rank, "Communication Time Info/Synchronization Time(ms)"), 1e-4);
      g_assert_cmpfloat_with_epsilon (
          ours->idle / 1e6, get_real (rank, "Communication Time Info/Idle Time(ms)"), 1e-4);

      LKS_FOR_EACH_POINTER (LksTree, traffic,
                            lks_tree_get (rank, "Communication Bandwidth Info")->children)
        g_assert_cmpfloat_with_epsilon (
            fmax (lks_traffic_get_bandwidth (
                      &ours->traffic[lks_transport_from_name (lks_slice (traffic->key))]),
                  0),
            g_ascii_strtod (lks_tree_get_text (traffic, "Bandwidth(GB/s)"), NULL), 1e-4);
    }
}

static void
check_links (LksRun *run, const LksTree *entry)
{
  g_auto (GStrv) parts = g_strsplit (entry->key, "@", 2);
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (LksQueryReport) report = NULL;
  const char *ours;

  query->entry = g_strdup (g_str_has_prefix (parts[0], "Total") ? "total" : parts[0]);
  query->group = g_strdup (parts[1]);
  query->self_links = TRUE;
  report = lks_test_report (run, NULL, query);
  ours = lks_test_columns (lks_matrix_table_new (report),
                           "source destination baseline_size_mb baseline_transport");

  LKS_FOR_EACH_POINTER (LksTree, link, entry->children)
    lks_assert_contains (
        ours, lks_test_keep (g_strdelimit (
                  g_strdup_printf ("%s %.6f %s|", link->key, get_real (link, "Transit Size(MB)"),
                                   lks_test_text_at (link, "Transport Type")),
                  "-", ' ')));
}

static void
test_against_msprof_analyze (gconstpointer name)
{
  const char *expected =
      lks_test_keep (g_build_filename ("ascend/expected", name, "cluster_analysis_output", NULL));
  g_autoptr (LksRun) run = NULL;
  guint n_checked = 0;

  if (lks_test_skips_for_lack_of_samples ())
    return;

  run = lks_test_load (lks_test_sample (lks_test_keep (g_build_filename ("ascend", name, NULL))));
  for (int is_matrix = FALSE; is_matrix <= TRUE; is_matrix++)
    {
      g_autoptr (LksTree) oracle = read_expected (
          expected, is_matrix ? "cluster_communication_matrix.json" : "cluster_communication.json");

      LKS_FOR_EACH_POINTER (LksTree, ranks, oracle->children)
        LKS_FOR_EACH_POINTER (LksTree, entry, ((LksTree *) ranks->children->pdata[0])->children)
          {
            if (is_matrix && entry->children->len > 0)
              check_links (run, entry);
            else if (g_str_has_prefix (entry->key, "Total"))
              {
                check_totals (run, entry);
                n_checked++;
              }
          }
    }
  g_assert_cmpuint (n_checked, >, 0);
}

static void
test_insight_assertions (void)
{
  const char *trimmed = "ascend/pp16-2023-cluster-trimmed", *sends = "13337953553061386822";

  if (lks_test_skips_for_lack_of_samples ())
    return;

  g_assert_cmpstr (
      get_columns (
          trimmed, sends, NULL, 1, lks_collectives_table_new,
          "baseline_elapse_ms baseline_transit_ms baseline_wait_ms baseline_idle_ms baseline_wait_ratio"),
      ==, "0.8966 0.8638 0.0000 0.0327 0.0000|");
  g_assert_cmpstr (get_columns (trimmed, sends, NULL, -1, lks_durations_table_new, "rank"), ==,
                   "0|1|");
  lks_assert_contains (
      get_columns (trimmed, sends, NULL, 1, lks_bandwidth_table_new,
                   "rank transport baseline_bandwidth_gbps baseline_large_packet_ratio"),
      "|1 RDMA 24.2777 1.0000|");
  g_assert_cmpstr (get_columns (trimmed, NULL, "hcom_broadcast__483_1", 1, lks_packets_table_new,
                                "packet_size_mb baseline_count"),
                   ==, "0.015504 1|0.016512 7|");
  g_assert_cmpstr (get_columns (trimmed, NULL, "hcom_send__822_0", -1, lks_matrix_table_new,
                                "source destination baseline_transport baseline_bandwidth_gbps"),
                   ==, "0 8 RDMA 24.2778|");
}

static void
test_slow_ranks_and_advice (void)
{
  if (lks_test_skips_for_lack_of_samples ())
    return;

  g_assert_cmpstr (
      get_columns (QWEN, "default_group", NULL, -1, lks_slow_ranks_table_new,
                   "rank baseline_lag_ns"),
      ==,
      "3 2852100|3 1922380|3 551740|3 258280|0 693280|0 1119620|0 32860|2 670460|2 888460|2 195560|");
  g_assert_cmpstr (
      get_columns (QWEN, "5862276123280252691", NULL, -1, lks_slow_ranks_table_new, "rank"), ==,
      "");
  g_assert_cmpstr (get_columns ("ascend/cluster-db-8rank-2024", "12708701795769052535", NULL, -1,
                                lks_slow_ranks_table_new, "rank"),
                   ==, "5|5|5|5|0|0|0|0|2|2|2|2|");
  g_assert_true (
      g_str_has_prefix (get_columns (QWEN, NULL, NULL, -1, lks_advice_table_new,
                                     "rule baseline_small baseline_transfers baseline_time_ms"),
                        "packet-size 29 49 3.2614|"));
  g_assert_cmpstr (
      get_columns ("ascend/cnn-ddp-text-level1", NULL, NULL, 1, lks_advice_table_new,
                   "rule status baseline_operator"),
      ==,
      "byte-alignment found hcom_allReduce__586_0_1|byte-alignment found hcom_allReduce__586_3_1|packet-size clear -|contention clear -|retransmission clear -|");
}

static LksRun *
load_one_form (const char *form, const char *const *files)
{
  for (int rank = 0; rank < 4; rank++)
    for (const char *const *file = files; *file != NULL; file++)
      {
        g_autofree char *original = g_strdup_printf (QWEN "/rank_%d_ascend_pt/%s", rank, *file);
        g_autofree char *link = g_strdup_printf ("%s/%d/%s", form, rank, *file);

        g_assert_no_errno (symlink (lks_test_sample (original), lks_test_path (link)));
      }
  return lks_test_load (lks_test_path (form));
}

static void
test_json_and_databases_agree (void)
{
  static const LksTableFunc tables[] = { lks_collectives_table_new, lks_bandwidth_table_new,
                                         lks_packets_table_new, lks_matrix_table_new };
  g_autoptr (LksRun) text = NULL;
  g_autoptr (LksRun) database = NULL;
  g_autoptr (LksQueryReport) report = NULL;
  LksRow row;

  if (lks_test_skips_for_lack_of_samples ())
    return;

  text = load_one_form (
      "text",
      (const char *const[]){ "profiler_metadata.json", "ASCEND_PROFILER_OUTPUT/communication.json",
                             "ASCEND_PROFILER_OUTPUT/communication_matrix.json", NULL });
  database = load_one_form ("database",
                            (const char *const[]){ "profiler_metadata.json",
                                                   "ASCEND_PROFILER_OUTPUT/analysis.db", NULL });
  report = lks_test_report (text, database, NULL);
  g_assert_cmpuint (report->diff->n_paired, ==, 76);

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      g_autoptr (LksTable) table = tables[i](report);

      g_assert_cmpuint (table->records->len, >, 0);
      for (guint index = 0; index < table->records->len; index++)
        {
          lks_table_get_row (table, index, &row);
          for (guint k = 0; k < table->n_fields; k++)
            if (table->fields[k].flags & LKS_FIELD_COMPARED)
              g_assert_cmpfloat (fmax (row.cells[k].numbers[0], -1), ==,
                                 fmax (row.cells[k].numbers[1], -1));
        }
    }
}

/* The reference splits broadcasts and uneven exchanges too, which we leave unknown. */
static void
test_waits (gconstpointer name)
{
  g_autoptr (LksTree) expected = NULL;
  g_autoptr (LksRun) run = NULL;
  gint64 least = G_MAXINT64;
  int last_to_arrive = -1;

  if (lks_test_skips_for_lack_of_samples ())
    return;

  expected =
      read_expected ("pytorch/expected",
                     lks_test_keep (g_strdup_printf ("collectives_%s.json", (const char *) name)));
  run = lks_test_load (lks_test_sample (lks_test_keep (g_build_filename ("pytorch", name, NULL))));

  LKS_FOR_EACH (LksRank, rank, run->ranks)
    {
      gint64 total = 0;

      g_assert_cmpuint (rank->collectives->len, ==,
                        lks_tree_get (expected, "collectives")->children->len);
      for (guint i = 0; i < rank->collectives->len; i++)
        {
          const LksCollective *op = LKS_AT (rank->collectives, LksCollective, i);

          if (!lks_collective_synchronizes (op))
            continue;
          g_assert_cmpfloat (
              (double) op->wait, ==,
              get_real (expected, lks_test_keep (g_strdup_printf ("collectives/%u/wait_ns/%d", i,
                                                                  rank->number))));
          total += op->wait;
        }
      if (total < least)
        {
          least = total;
          last_to_arrive = rank->number;
        }
    }
  g_assert_cmpint (last_to_arrive, ==, strcmp (name, "dlrm_8rank") == 0 ? 7 : 3);
}

static void
test_bandwidth_and_doubt (void)
{
  if (lks_test_skips_for_lack_of_samples ())
    return;

  lks_assert_contains (
      get_columns (
          "pytorch/amd_4rank_split", NULL, NULL, 0, lks_collectives_table_new,
          "baseline_size_bytes baseline_algorithm_bandwidth_gbps baseline_bus_bandwidth_gbps"),
      "5030288 58.4319 87.6479|");
  lks_assert_contains (get_columns ("pytorch/hta_2of128", NULL, NULL, 0, lks_collectives_table_new,
                                    "match baseline_wait_ms"),
                       "doubtful -|");
}

int
main (int argc, char **argv)
{
  static const char *const ascend_runs[] = { "cnn-ddp-text-level1", "cnn-ddp-text-level2",
                                             "pp16-2023-ranks01", "qwen3-4rank-pp2dp2" };

  lks_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (ascend_runs); i++)
    g_test_add_data_func (
        lks_test_keep (g_strconcat ("/samples/msprof-analyze/", ascend_runs[i], NULL)),
        ascend_runs[i], test_against_msprof_analyze);
  g_test_add_data_func ("/samples/waits/dlrm", "dlrm_8rank", test_waits);
  g_test_add_data_func ("/samples/waits/amd", "amd_4rank_split", test_waits);
  g_test_add_func ("/samples/insight-assertions", test_insight_assertions);
  g_test_add_func ("/samples/slow-ranks-and-advice", test_slow_ranks_and_advice);
  g_test_add_func ("/samples/json-and-databases-agree", test_json_and_databases_agree);
  g_test_add_func ("/samples/bandwidth-and-doubt", test_bandwidth_and_doubt);

  return g_test_run ();
}
