/* SPDX-License-Identifier: MIT */

#include "base/lks-number.h"
#include "support/lks-test.h"

static LksRun *
make_run (const char *options)
{
  return lks_test_load (lks_test_make_profile (options, options));
}

static void
test_one_inserted_collective (gconstpointer format)
{
  g_autoptr (LksRun) before =
      make_run (lks_test_keep (g_strconcat ("--ranks 3 --steps 2 --format ", format, NULL)));
  g_autoptr (LksRun) after = make_run (lks_test_keep (
      g_strconcat ("--ranks 3 --steps 2 --run 1 --extra-op --gzip --format ", format, NULL)));
  g_autoptr (LksQueryReport) report = lks_test_report (before, after, NULL);

  g_assert_cmpuint (report->diff->n_paired, ==, 36);
  g_assert_cmpuint (report->diff->counts[LKS_STATUS_ADDED], ==, 6);
  g_assert_cmpuint (
      report->diff->counts[LKS_STATUS_REMOVED] + report->diff->counts[LKS_STATUS_CHANGED], ==, 0);
  LKS_FOR_EACH (LksCollectivePair, pair, report->diff->collectives)
    g_assert_cmpint (pair->status == LKS_STATUS_ADDED, ==,
                     lks_comm_diff_get_latest (report->diff, pair)->kind == LKS_KIND_BROADCAST);
}

static void
test_different_ranks_and_steps (void)
{
  g_autoptr (LksRun) before = make_run ("--ranks 4 --steps 3");
  g_autoptr (LksRun) after = make_run ("--ranks 2 --steps 2 --run 1");
  g_autoptr (LksQueryReport) report = lks_test_report (before, after, NULL);
  g_autoptr (LksQueryReport) mapped = NULL;
  g_autoptr (LksQuery) query = lks_query_new ();

  g_assert_cmpuint (report->diff->n_paired, ==, 24);
  g_assert_cmpuint (report->diff->counts[LKS_STATUS_REMOVED], ==, 0);
  lks_assert_contains (((LksProblem *) report->diff->problems->pdata[0])->message, "2 of 4 ranks");
  lks_assert_contains (((LksProblem *) report->diff->problems->pdata[1])->message, "2 of 3 steps");
  g_assert_cmpstr (lks_test_columns (lks_durations_table_new (report), "rank diff_operators"), ==,
                   "0 -6|1 -6|2 -|3 -|");

  query->rank_map = g_strdup ("3=0");
  query->steps[LKS_BASELINE] = (LksStepRange){ 12, 12 };
  query->steps[LKS_CANDIDATE] = (LksStepRange){ 10, 10 };
  mapped = lks_test_report (before, after, query);
  g_assert_cmpuint (mapped->diff->n_paired, ==, 12);
  g_assert_cmpint (lks_comm_diff_get_rank (mapped->diff, 0, LKS_BASELINE)->number, ==, 3);
}

static LksRun *
write_groups (const char *name, const char *first_id, const char *second_id, const char *more)
{
  static const char times[] =
      "{'0': {'Communication Time Info': {'Start Timestamp(us)': 5, 'Elapse Time(ms)': 1}}}";

  return lks_test_load (lks_test_write (
      name,
      lks_test_keep (g_strdup_printf (
          "{'(0,)': {'step1': {'hcom_allReduce__1_1@%s': %s, 'hcom_allGather__1_1@%s': %s, '%s': %s}}}",
          first_id, times, second_id, times, more, times))));
}

static void
test_groups_pair_by_what_they_do (void)
{
  g_autoptr (LksRun) before = write_groups ("a.json", "11", "22", "Total Op Info");
  g_autoptr (LksRun) after = write_groups ("b.json", "22", "11", "hcom_broadcast__1_1@33");
  g_autoptr (LksQueryReport) report = lks_test_report (before, after, NULL);

  g_assert_cmpstr (lks_test_columns (lks_collectives_table_new (report), "group kind status"), ==,
                   "0 all-reduce paired|0 #2 all-gather paired|0 #3 broadcast added|");
}

static void
assert_lane_is_intact (const LksQueryReport *report, guint32 rank, LksSide side)
{
  const LksCommDiff *diff = report->diff;
  GArray *bars = lks_timeline_get_lane (report->timeline, rank, side)->bars;

  g_assert_cmpuint (bars->len, ==, lks_comm_diff_get_rank (diff, rank, side)->collectives->len);
  LKS_FOR_EACH (LksBar, a, bars)
    {
      const LksCollective *x =
          lks_comm_diff_get_collective (diff, lks_comm_diff_get_pair (diff, a->pair), side);

      g_assert_cmpint (a->end - a->start, ==, x->elapse);
      g_assert_cmpint (a->start, >=, 0);
      LKS_FOR_EACH (LksBar, b, bars)
        g_assert_cmpint (
            LKS_COMPARE (a->start, b->start), ==,
            LKS_COMPARE (x->start, lks_comm_diff_get_collective (
                                       diff, lks_comm_diff_get_pair (diff, b->pair), side)
                                       ->start));
    }
}

static void
assert_tables_mirror (LksTable *forward, LksTable *backward)
{
  LksRow a, b;

  g_assert_cmpuint (forward->records->len, ==, backward->records->len);
  for (guint i = 0; i < forward->records->len; i++)
    {
      lks_table_get_row (forward, i, &a);
      lks_table_get_row (backward, i, &b);
      for (guint k = 0; k < forward->n_fields; k++)
        {
          double x = lks_cell_get_number (&a.cells[k], LKS_PART_DIFFERENCE),
                 y = lks_cell_get_number (&b.cells[k], LKS_PART_DIFFERENCE);

          g_assert_true (x == -y || (isnan (x) && isnan (y)));
        }
    }
  lks_table_free (forward);
  lks_table_free (backward);
}

static void
test_properties (void)
{
  static const LksTableFunc tables[] = { lks_durations_table_new, lks_collectives_table_new,
                                         lks_bandwidth_table_new, lks_packets_table_new,
                                         lks_matrix_table_new };
  g_autoptr (GRand) random = g_rand_new_with_seed (3);

  for (int round = 0; round < 6; round++)
    {
      g_autofree char *shape =
          g_strdup_printf ("--seed %d --ranks %d --operators %d --format %s", round,
                           g_rand_int_range (random, 2, 11), g_rand_int_range (random, 1, 9),
                           round % 2 ? "kineto" : "ascend");
      g_autoptr (LksRun) before = make_run (shape);
      g_autoptr (LksRun) after = make_run (lks_test_keep (
          g_strdup_printf ("%s --run 1 --late-rank 1 --slow-link --skew-ms %d%s", shape,
                           g_rand_int_range (random, 0, 3) * 50, round < 3 ? " --extra-op" : "")));
      g_autoptr (LksQueryReport) forward = lks_test_report (before, after, NULL);
      g_autoptr (LksQueryReport) backward = lks_test_report (after, before, NULL);
      g_autoptr (LksQuery) query = lks_query_new ();

      g_assert_cmpuint (forward->diff->counts[LKS_STATUS_ADDED], ==,
                        backward->diff->counts[LKS_STATUS_REMOVED]);
      for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
        assert_tables_mirror (tables[i](forward), tables[i](backward));

      query->align_on = g_strdup_printf (
          "%d", g_rand_int_range (random, 0, (int) forward->diff->collectives->len));
      for (query->alignment = LKS_ALIGN_FIT; query->alignment <= LKS_ALIGN_RAW; query->alignment++)
        {
          g_autoptr (LksQueryReport) aligned = lks_test_report (before, after, query);

          for (guint32 rank = 0; rank < aligned->diff->ranks->len; rank++)
            LKS_FOR_EACH_SIDE (side)
              assert_lane_is_intact (aligned, rank, side);
        }
    }
}

static gint64
get_end (const LksQueryReport *report, guint32 rank, LksSide side, guint index)
{
  return LKS_AT (lks_timeline_get_lane (report->timeline, rank, side)->bars, LksBar, index)->end;
}

static void
test_alignments_and_skew (void)
{
  g_autoptr (LksRun) before = make_run ("--ranks 4 --steps 1 --format kineto");
  g_autoptr (LksRun) after =
      make_run ("--ranks 4 --steps 1 --format kineto --run 1 --late-rank 1 --skew-ms 70000");
  g_autoptr (LksQuery) query = lks_query_new ();
  LksQueryReport *reports[LKS_ALIGN_RAW + 1];

  query->align_on = g_strdup ("reduce-scatter");
  for (query->alignment = LKS_ALIGN_FIT; query->alignment <= LKS_ALIGN_RAW; query->alignment++)
    reports[query->alignment] = lks_test_report (before, after, query);

  g_assert_cmpstr (lks_test_columns (lks_durations_table_new (reports[0]),
                                     "baseline_clock_offset_ms candidate_clock_offset_ms"),
                   ==, "0.0000 0.0000|0.0000 0.0000|0.0000 70000.0000|0.0000 70000.0000|");
  g_assert_cmpuint (after->problems->len, ==, 0);

  for (guint32 rank = 0; rank < 4; rank++)
    LKS_FOR_EACH_SIDE (side)
      {
        g_assert_cmpint (get_end (reports[LKS_ALIGN_FIT], rank, side, 5), ==,
                         reports[LKS_ALIGN_FIT]->timeline->length);
        g_assert_cmpint (get_end (reports[LKS_ALIGN_COLLECTIVE], rank, side, 2), ==,
                         reports[LKS_ALIGN_COLLECTIVE]->timeline->anchor);
      }

  g_assert_cmpint (get_end (reports[LKS_ALIGN_STEP_START], 0, LKS_BASELINE, 0), ==,
                   lks_collective_get_end (lks_run_get_collective (before, (LksMember){ 0, 0 })) -
                       lks_run_get_start (before));
  g_assert_cmpint (get_end (reports[LKS_ALIGN_RAW], 3, LKS_CANDIDATE, 0) -
                       get_end (reports[LKS_ALIGN_RAW], 0, LKS_CANDIDATE, 0),
                   ==, 70000000000);
  for (gsize i = 0; i < G_N_ELEMENTS (reports); i++)
    lks_query_report_unref (reports[i]);
}

static void
test_slow_ranks_are_marked (void)
{
  g_autoptr (LksRun) before = make_run ("--ranks 4 --operators 1 --steps 1 --late-rank 1");
  g_autoptr (LksRun) after = make_run ("--ranks 4 --operators 1 --steps 1 --late-rank 2 --run 1");
  g_autoptr (LksQueryReport) report = lks_test_report (before, after, NULL);
  g_autoptr (LksQueryReport) same = lks_test_report (after, after, NULL);

  g_assert_cmpstr (lks_test_columns (lks_slow_ranks_table_new (report), "rank status"), ==,
                   "2 new|2 new|1 gone|1 gone|");
  g_assert_cmpstr (lks_test_columns (lks_slow_ranks_table_new (same), "rank status"), ==,
                   "2 persisting|2 persisting|");
  g_assert_cmpmem (report->is_late[LKS_CANDIDATE], 4 * sizeof (gboolean),
                   ((gboolean[]){ FALSE, FALSE, TRUE, FALSE }), 4 * sizeof (gboolean));
}

static void
test_matrix_range (void)
{
  g_autoptr (LksRun) before = make_run ("--ranks 4");
  g_autoptr (LksRun) after = make_run ("--ranks 4 --slow-link");
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (LksQueryReport) report = NULL;

  g_assert_true (lks_query_parse_range (query, ":10", NULL));
  report = lks_test_report (before, after, query);
  g_assert_cmpstr (lks_test_columns (lks_matrix_table_new (report), "source destination"), ==,
                   "2 3|");
}

static void
test_overlaps_get_rows_and_names_stay_text (void)
{
  g_autoptr (LksRun) run = lks_test_load (lks_test_write (
      "t.json",
      "{'traceEvents': [{'ph': 'X', 'cat': 'kernel', 'name': '=nccl(1,\\'a\\')', 'ts': 1, 'dur': 9}, {'ph': 'X', 'cat': 'kernel', 'name': 'nccl', 'ts': 2, 'dur': 1}]}"));
  g_autoptr (LksQueryReport) report = lks_test_report (run, NULL, NULL);

  g_assert_cmpuint (lks_timeline_get_lane (report->timeline, 0, LKS_BASELINE)->n_rows, ==, 2);
  g_assert_cmpstr (lks_test_columns (lks_timeline_table_new (report), "name start_ns pair"), ==,
                   "'=nccl(1,\"a\") 0 -|nccl 1000 -|");
}

static void
test_table_command (void)
{
  const char *before = lks_test_make_profile ("a", "--ranks 3"),
             *after = lks_test_make_profile ("b", "--ranks 3 --late-rank 1 --format kineto");

  g_assert_true (g_str_has_prefix (lks_test_run_cli ("table", "timeline", before, after, NULL).out,
                                   "side,rank,step,group,name,start_ns,elapse_ns,pair,"));
  lks_assert_contains (
      lks_test_run_cli ("table", "durations", before, after, "--sort", "diff_elapse_ms", NULL).out,
      "diff_clock_spread_ms\n1,");
  lks_assert_contains (lks_test_run_cli ("table", "matrix", after, NULL).err,
                       "These files record no links");
  g_assert_cmpint (lks_test_run_cli ("table", "nonesuch", before, after, NULL).status, ==, 2);
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_data_func ("/communication/one-inserted-collective/ascend", "ascend",
                        test_one_inserted_collective);
  g_test_add_data_func ("/communication/one-inserted-collective/kineto", "kineto",
                        test_one_inserted_collective);
  g_test_add_func ("/communication/different-ranks-and-steps", test_different_ranks_and_steps);
  g_test_add_func ("/communication/groups-pair-by-what-they-do", test_groups_pair_by_what_they_do);
  g_test_add_func ("/communication/properties", test_properties);
  g_test_add_func ("/communication/alignments-and-skew", test_alignments_and_skew);
  g_test_add_func ("/communication/slow-ranks-are-marked", test_slow_ranks_are_marked);
  g_test_add_func ("/communication/matrix-range", test_matrix_range);
  g_test_add_func ("/communication/overlaps-get-rows-and-names-stay-text",
                   test_overlaps_get_rows_and_names_stay_text);
  g_test_add_func ("/communication/table-command", test_table_command);

  return g_test_run ();
}
