/* SPDX-License-Identifier: MIT */

#include "base/lks-statistics.h"
#include "support/lks-test.h"

#include <math.h>

static void
add_event (GString *trace, const char *category, const char *name, int start, int duration)
{
  g_string_append_printf (
      trace, "%s{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"ts\":%d,\"dur\":%d}\n",
      trace->str[trace->len - 1] == '[' ? "" : ",", category, name, start, duration);
}

/* Each step has a gemm of about @duration microseconds, and @n_collectives of 1,000. */
static const char *
write_job (const char *name, int n_steps, int duration, int n_collectives)
{
  g_autoptr (GString) trace = g_string_new ("{\"traceEvents\":[");

  for (int step = 0, time = 1000; step < n_steps; step++)
    {
      g_autofree char *mark = g_strdup_printf ("ProfilerStep#%d", step);
      int own = duration + step % 3 * 20;

      add_event (trace, "user_annotation", mark, time, own + 1000 * n_collectives);
      add_event (trace, "kernel", "gemm", time, own);
      time += own;
      for (int i = 0; i < n_collectives; i++, time += 1000)
        add_event (trace, "kernel", "ncclKernel_AllReduce", time, 1000);
    }
  return lks_test_write (name, g_string_append (trace, "]}")->str);
}

/* Against Welch's interval for these samples, from a table of Student's t. */
static void
test_interval (void)
{
  LksSample samples[LKS_N_SIDES] = { { 0 } };
  LksEstimate estimates[LKS_N_SIDES] = { { 0 } };

  LKS_FOR_EACH_SIDE (side)
    {
      for (int i = 0; i < 6; i++)
        lks_sample_add (&samples[side], i + 10.0 * side);
      lks_estimate_add (&estimates[side], &samples[side], 1);
    }
  g_assert_cmpfloat_with_epsilon (estimates[1].mean - estimates[0].mean, 10, 1e-9);
  g_assert_cmpfloat_with_epsilon (
      lks_estimate_get_margin (&estimates[0], &estimates[1], LKS_RISK_5_PERCENT),
      2.228 * sqrt (3.5 / 3), 0.01);
  g_assert_cmpfloat_with_epsilon (
      lks_estimate_get_margin (&estimates[0], &(LksEstimate){ 0 }, LKS_RISK_1_PERCENT),
      4.032 * sqrt (3.5 / 6), 0.01);
}

/* Against a count of each microsecond. */
static void
test_parts_add_up (void)
{
  static const char *const kinds[][2] = { { "kernel", "gemm" },
                                          { "kernel", "ncclKernel_Send" },
                                          { "gpu_memcpy", "copy" } };
  static const LksTime parts[] = { LKS_TIME_COMPUTE, LKS_TIME_UNSPLIT, LKS_TIME_COPIES,
                                   LKS_TIME_IDLE };
  g_autoptr (GRand) random = g_rand_new_with_seed (3);

  for (int round = 0; round < 50; round++)
    {
      g_autoptr (GString) trace = g_string_new ("{\"traceEvents\":[");
      g_autoptr (LksComparison) comparison = NULL;
      gint64 expected[LKS_N_TIMES] = { 0 };
      guint busy[400] = { 0 };
      int first = G_MAXINT, last = 0;

      for (int i = 0; i < 20; i++)
        {
          int kind = g_rand_int_range (random, 0, 3), start = g_rand_int_range (random, 1, 350),
              duration = g_rand_int_range (random, 1, 40);

          add_event (trace, kinds[kind][0], kinds[kind][1], start, duration);
          for (int time = start; time < start + duration; time++)
            busy[time] |= 1U << kind;
          first = MIN (first, start);
          last = MAX (last, start + duration);
        }
      for (int time = first; time < last; time++)
        expected[parts[__builtin_ctz (busy[time] | 8)]] += 1000;
      comparison = lks_test_compare (lks_test_write ("a.json", g_string_append (trace, "]}")->str),
                                     lks_test_path ("a.json"));
      g_assert_cmpmem (
          lks_query_report_get_totals (lks_comparison_get_report (comparison), 0, LKS_BASELINE)
              ->shares.parts,
          sizeof expected, expected, sizeof expected);
    }
}

static void
test_gate (void)
{
  const char *usual = write_job ("usual.json", 12, 9000, 1),
             *slow = write_job ("slow.json", 12, 9000, 3);
  const char *brief = write_job ("brief.json", 2, 11000, 1);

  const struct
  {
    const char *conditions;
    const char *candidate;
    int status;

  } cases[] = {
    { "slower", usual, 0 },
    { "slower", slow, 1 },
    { "slower=50", slow, 0 },
    { "graphs,config", slow, 0 },
    { "config,divergence", slow, 1 },
    { "slower", brief, 2 },
    { "slower=5%", brief, 1 },
    { "slower=50", brief, 0 },
    { "faster", slow, 2 },
    { "slower=x", slow, 2 },
    { "slower", lks_test_write_bytes ("cut.json", lks_test_read (usual), 1500), 2 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (
        lks_test_run_cli ("diff", usual, cases[i].candidate, "--fail-on", cases[i].conditions, NULL)
            .status,
        ==, cases[i].status);
}

static void
test_reports (void)
{
  const char *hostile = lks_test_write (
      "t.json",
      "{\"traceEvents\": [{\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"<script>|[a](b)\\u001b\", \"ts\": 1, \"dur\": 1}]}");
  const char *html =
      lks_test_run_cli ("diff", "--format=html", TEST_PROGRAMS "/example/example-before",
                        TEST_PROGRAMS "/example/example-after", NULL)
          .out;

  lks_assert_contains (lks_test_run_cli ("show", "--format=markdown", hostile, NULL).out,
                       "| &lt;script&gt;\\|\\[a\\](b)\\\\x1b |");
  lks_assert_contains (lks_test_run_cli ("show", "--format=html", hostile, NULL).out,
                       "<td>&lt;script&gt;|[a](b)\\x1b</td>");
  lks_assert_contains (html, "Rank 5 has become late");
  lks_assert_contains (html, " id=\"f3-");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);

  g_test_add_func ("/summary/interval", test_interval);
  g_test_add_func ("/summary/parts-add-up", test_parts_add_up);
  g_test_add_func ("/summary/gate", test_gate);
  g_test_add_func ("/summary/reports", test_reports);

  return g_test_run ();
}
