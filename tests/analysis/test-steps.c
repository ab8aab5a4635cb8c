/* Steps and the verdict, on small made-up traces.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"
#include "support/lks-trace.h"

static void
test_host_runs_ahead (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_steps ("a.json", STEPS (10000, 10010, 10000, 10020, 10000)),
                          write_steps ("b.json", STEPS (15000, 15010, 15000, 15020)));

  lks_assert_at (report, "summary/verdict", "slower");
  assert_near (report, "summary/mean_step_ns/candidate", 15);
  assert_near (report, "summary/findings/0/time_ns", 5);
  lks_assert_at (report, "summary/findings/0/mechanisms/0", "kernel-speed");
  assert_near (report, "kernels/0/baseline/step_ns", 10);
}

static void
test_work_from_before (void)
{
  Trace trace = begin ();
  g_autoptr (LksTree) report = NULL;
  const char *path;

  add (&trace, "kernel", "ncclKernel_AllReduce", 1000, trace.device = 31000);
  for (int step = 0; step < 4; step++)
    {
      int start = trace.host;

      launch (&trace, "aten::mm", "gemm", 10000);
      mark (&trace, "ProfilerStep#", step, start);
    }
  path = finish (&trace, "a.json");
  report = lks_test_diff_json (path, path);
  lks_assert_at (report, "summary/steps/baseline/warmup", "0");
  assert_near (report, "summary/steps/baseline/times_ns/0", 10);
  assert_near (report, "breakdown/0/baseline/span_ns", 70);
  g_assert_null (strstr (lks_test_run_cli ("table", "operators", path, NULL).out, "nccl"));
}

static void
test_warm_up (void)
{
  const char *cold = write_steps ("a.json", STEPS (900000, 40000, 10000, 10010, 10020, 10000));
  const char *warm = write_steps ("b.json", STEPS (10000, 10010, 10020, 10000));
  g_autoptr (LksTree) report = lks_test_diff_json (cold, warm);

  lks_assert_at (report, "summary/verdict", "same");
  lks_assert_at (report, "summary/conclusive", "true");
  lks_assert_at (report, "summary/steps/baseline/warmup", "2");
  lks_assert_at (report, "summary/findings/0/mechanisms/0", "warm-up");
  lks_assert_contains (lks_test_run_cli ("diff", cold, warm, "--warmup", "0", NULL).out,
                       "No clear change");
}

static void
test_strays_and_patterns (void)
{
  const char *even = write_steps (
      "a.json", STEPS (1000, 1001, 1000, 1002, 1000, 1001, 1000, 1002, 1000, 1001, 1000, 1002));
  g_autoptr (LksTree) strays =
      lks_test_diff_json (even, write_steps ("b.json", STEPS (1000, 1001, 1900, 1002, 1000, 1001,
                                                              1000, 1002, 1000, 1800, 1000, 1002)));
  g_autoptr (LksTree) pattern =
      lks_test_diff_json (even, write_steps ("c.json", STEPS (1000, 1001, 1000, 1800, 1000, 1001,
                                                              1000, 1810, 1000, 1001, 1000, 1790)));
  g_autoptr (LksTree) stall = lks_test_diff_json (
      even, write_steps ("d.json", STEPS (1000, 1001, 1000, 1002, 1000, 30000, 1000, 1002)));

  lks_assert_at (strays, "summary/verdict", "same");
  lks_assert_at (strays, "summary/conclusive", "false");
  lks_assert_at (strays, "summary/findings", "[]");
  lks_assert_at (pattern, "summary/verdict", "slower");
  assert_near (pattern, "summary/findings/0/time_ns", 0.2);
  lks_assert_at (stall, "summary/findings/0/mechanisms/0", "stall");
}

static const char *
write_with_pause (const char *name, int usual, int pause)
{
  int durations[101] = { 0 };

  for (int i = 0; i < 100; i++)
    durations[i] = i == 60 ? pause : usual + i % 3;
  return write_steps (name, durations);
}

static void
test_pause_on_both_sides (void)
{
  const char *before = write_with_pause ("a.json", 100, 5000);
  g_autoptr (LksTree) faster = lks_test_diff_json (before, write_with_pause ("b.json", 80, 5200));
  g_autoptr (LksTree) longer = lks_test_diff_json (before, write_with_pause ("c.json", 100, 7000));
  g_autoptr (LksTree) gone = lks_test_diff_json (before, write_with_pause ("d.json", 100, 100));

  lks_assert_at (faster, "summary/verdict", "faster");
  lks_assert_at (faster, "summary/steps/candidate/strays", "1");
  assert_near (faster, "summary/findings/0/time_ns", -0.02);
  lks_assert_at (longer, "summary/steps/candidate/strays", "0");
  lks_assert_at (longer, "summary/conclusive", "false");
  lks_assert_at (longer, "summary/findings", "[]");
  lks_assert_at (gone, "summary/steps/baseline/strays", "0");
  lks_assert_at (gone, "summary/findings/0/mechanisms/0", "stall");
}

static const char *
write_serving (const char *name, int prefill_period)
{
  Trace trace = begin ();

  for (int step = 1; step <= 12; step++)
    {
      int start = trace.host;
      gboolean is_prefill = step % prefill_period == 0;

      launch (&trace, "aten::mm", "gemm", (is_prefill ? 20000 : 4000) + step);
      synchronize (&trace);
      mark (&trace, is_prefill ? "execute_new_1_cached_" : "execute_new_0_cached_", step, start);
    }
  return finish (&trace, name);
}

static void
test_kinds (void)
{
  const char *few = write_serving ("a.json", 6), *many = write_serving ("b.json", 3);
  g_autoptr (LksTree) report = lks_test_diff_json (few, many);
  g_autoptr (LksTree) decode = lks_test_parse_json (
      lks_test_run_cli ("diff", few, many, "--step-kind", "decode", "--format=json", NULL).out);

  lks_assert_at (report, "summary/steps/baseline/source", "named");
  lks_assert_at (report, "summary/verdict", "same");
  lks_assert_contains (lks_test_text_at (report, "summary/caveats"), "mix");
  assert_near (report, "summary/mean_step_ns/baseline", 8);
  assert_near (decode, "summary/mean_step_ns/candidate", 4);
  g_assert_cmpint (lks_test_run_cli ("diff", few, many, "--step-kind", "absent", NULL).status, ==,
                   2);
}

static const char *
write_batch (const char *name, int n_prefills, int prefill)
{
  Trace trace = begin ();

  for (int step = 0; step < 16; step++)
    {
      int start = trace.host;

      launch (&trace, "aten::mm", "gemm", (step < n_prefills ? prefill : 4000) + step);
      synchronize (&trace);
      mark (&trace, step < n_prefills ? "execute_new_1_cached_" : "execute_new_0_cached_", step,
            start);
    }
  return finish (&trace, name);
}

static void
test_leading_prefills (void)
{
  g_autoptr (LksTree) several =
      lks_test_diff_json (write_batch ("a.json", 4, 20000), write_batch ("b.json", 4, 30000));
  const char *one = lks_test_run_cli ("diff", write_batch ("c.json", 1, 20000),
                                      write_batch ("d.json", 1, 90000), NULL)
                        .out;

  lks_assert_at (several, "summary/verdict", "slower");
  assert_near (several, FIRST ("time_ns"), 2.5);
  lks_assert_contains (one, "1 prefill of 90.01 ms is left out");
  lks_assert_contains (one, "That includes prefill");
}

/* The devices run in step, while one host launches at another pace. */
static void
write_rank_ahead (int rank, int pause)
{
  Trace trace = begin ();

  trace.device = 2000;
  for (int step = 0; step < 30; step++, trace.host += pause)
    {
      run_kernel (&trace, "relax", 8, 900);
      run_kernel (&trace, "swap", 8, 100);
    }
  g_string_append_printf (trace.text, "],'distributedInfo':{'rank':%d,'world_size':2},'x':[", rank);
  finish (&trace, lks_test_keep (g_strdup_printf ("job/rank%d.json", rank)));
}

static void
test_ranks_are_in_step_on_their_devices (void)
{
  write_rank_ahead (0, 980);
  write_rank_ahead (1, 200);
  g_assert_null (strstr (lks_test_ask ("show job"), "partly recorded"));
  lks_assert_contains (lks_test_ask ("show job"), "A step takes 1.000 ms");
}

static const char *
write_run (const char *name, int start, int duration)
{
  Trace trace = begin ();

  trace.host = start;
  for (int step = 0; step < 5; step++)
    {
      int step_start = trace.host;

      launch (&trace, "aten::mm", "gemm", duration + step);
      mark (&trace, "ProfilerStep#", step, step_start);
    }
  return finish (&trace, name);
}

static void
test_repeats (void)
{
  static const int durations[LKS_N_SIDES][3] = { { 9000, 10000, 11000 }, { 9500, 10500, 12000 } };
  g_autoptr (LksTree) report = NULL;

  LKS_FOR_EACH_SIDE (side)
    for (int i = 0; i < 3; i++)
      write_run (lks_test_keep (g_strdup_printf ("side%d/run%d/trace.json", side, i)),
                 (i + 1) * 5000000, durations[side][i]);
  report = lks_test_diff_json (lks_test_path ("side0"), lks_test_path ("side1"));
  lks_assert_at (report, "summary/steps/candidate/runs", "3");
  lks_assert_at (report, "candidate/ranks", "[0]");
  lks_assert_at (report, "summary/verdict", "same");

  write_run ("flat/one.json", 5000000, 9000);
  write_run ("flat/two.json", 9000000, 9000);
  lks_assert_contains (lks_test_run_cli ("show", lks_test_path ("flat"), NULL).out, "several runs");
  g_assert_cmpint (lks_test_run_cli ("diff", lks_test_path ("side0/run0"), lks_test_path ("flat"),
                                     "--fail-on=slower", NULL)
                       .status,
                   ==, 2);
}

static void
test_lost_kernels (void)
{
  Trace trace = begin ();
  const char *whole = write_steps ("a.json", STEPS (1000, 1000, 1000, 1000)), *host;
  g_autoptr (LksTree) report = NULL;

  add (&trace, "cpu_op", "aten::mm", 1000, 1030);
  host = finish (&trace, "b.json");
  report = lks_test_diff_json (whole, host);
  lks_assert_at (report, "summary/verdict", "unknown");
  lks_assert_at (report, "summary/findings", "[]");
  lks_assert_contains (lks_test_text_at (report, "summary/caveats"), "only the host");
  g_assert_null (strstr (lks_test_run_cli ("diff", whole, host, NULL).out, "Where the time goes"));
  g_assert_cmpint (lks_test_run_cli ("diff", whole, host, "--fail-on=slower=5", NULL).status, ==,
                   2);
}

/* The memset is a part of the call. */
static void
test_operator_calls (void)
{
  Trace trace = begin ();

  add (&trace, "cpu_op", "aten::mm", trace.host - 1, trace.host + 30);
  launch (&trace, "aten::mm", "fill", 10);
  launch (&trace, "aten::mm", "gemm", 90);
  lks_assert_contains (
      lks_test_run_cli ("table", "kernels", finish (&trace, "a.json"), "--group-by=operator", NULL)
          .out,
      "\naten::mm,,,1,,,100000,,,100000,");
}

static void
test_view_analyses_nothing (void)
{
  g_autoptr (LksRun) run = lks_test_load (write_steps ("a.json", STEPS (1000, 1000, 1000, 1000)));
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (LksQueryReport) first = lks_test_report (run, run, query);
  g_autoptr (LksQueryReport) viewed = NULL;
  g_autoptr (LksQueryReport) scoped = NULL;
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  query->alignment = LKS_ALIGN_RAW;
  query->expanded_rank = 0;
  viewed = lks_query_report_new ((LksRun *[]){ run, run }, query, first, NULL, NULL);
  g_assert_true (viewed->time == first->time && viewed->timeline != first->timeline);
  query->warmup = 1;
  scoped = lks_query_report_new ((LksRun *[]){ run, run }, query, viewed, NULL, NULL);
  g_assert_true (scoped->time != first->time);

  g_cancellable_cancel (cancellable);
  g_assert_null (lks_query_report_new ((LksRun *[]){ run, run }, query, NULL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_damaged_header (void)
{
  Trace trace = begin ();
  g_autoptr (LksRun) run = NULL;

  g_string_insert (trace.text, 1, "{\"id\": 6}], ");
  launch (&trace, "aten::mm", "gemm", 90);
  run = lks_test_load (finish (&trace, "a.json"));
  g_assert_cmpuint (lks_run_get_rank (run, 0)->device->len, ==, 1);
  lks_assert_contains (lks_test_list_problems (run), "header is damaged");
}

static const char *
write_program (const char *name, int set_up, int duration)
{
  Trace trace = begin ();

  add (&trace, "cuda_runtime", "cudaMalloc", 1000, set_up);
  trace.correlation++;
  add (&trace, "cuda_runtime", "cudaLaunchKernel", set_up, set_up + 10);
  add (&trace, "kernel", "solve", set_up + 10, set_up + duration);
  return finish (&trace, name);
}

static void
test_set_up (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_program ("slow-start.json", 300000, 5000),
                          write_program ("quick-start.json", 100000, 9000));

  assert_near (report, "summary/mean_step_ns/baseline", 5);
  assert_near (report, "summary/findings/0/time_ns", 4);
}

static const char *
write_kernel_list (const char *name, int grid, int duration, int pause)
{
  Trace trace = begin ();

  for (int i = 0; i < 60; i++)
    {
      g_string_append_printf (
          trace.text,
          ",\n{'ph':'X','cat':'kernel','name':'hash','pid':0,'tid':7,'ts':%d,'dur':%d,'args':{'grid':[%d,1,1]}}",
          trace.device, duration, grid);
      trace.device += duration + 5 + i % 2 + (i == 1 ? pause : 0);
    }
  return finish (&trace, name);
}

/* The loop is the step, the early pause is warm-up, and a larger grid that is faster is no larger
 * problem. */
static void
test_kernel_list (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_kernel_list ("one.json", 1, 100, 0),
                                                   write_kernel_list ("many.json", 64, 10, 50000));

  lks_assert_at (report, "summary/steps/baseline/source", "inferred");
  lks_assert_at (report, "summary/verdict", "faster");
  lks_assert_at (report, "summary/findings/0/mechanisms/0", "kernel-speed");
}

/* As in an elimination, whose matrix shrinks. */
static void
test_shrinking_steps (void)
{
  int durations[201] = { 0 };
  g_autoptr (LksTree) report = NULL;
  const char *path;

  for (int i = 0; i < 200; i++)
    durations[i] = 100 + (200 - i) * (200 - i);
  path = write_steps ("shrinking.json", durations);
  report = lks_test_diff_json (path, path);
  lks_assert_at (report, "summary/steps/baseline/warmup", "0");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/steps/host-runs-ahead", test_host_runs_ahead);
  g_test_add_func ("/steps/work-from-before", test_work_from_before);
  g_test_add_func ("/steps/warm-up", test_warm_up);
  g_test_add_func ("/steps/strays-and-patterns", test_strays_and_patterns);
  g_test_add_func ("/steps/pause-on-both-sides", test_pause_on_both_sides);
  g_test_add_func ("/steps/kinds", test_kinds);
  g_test_add_func ("/steps/repeats", test_repeats);
  g_test_add_func ("/steps/lost-kernels", test_lost_kernels);
  g_test_add_func ("/steps/operator-calls", test_operator_calls);
  g_test_add_func ("/steps/view-analyses-nothing", test_view_analyses_nothing);
  g_test_add_func ("/steps/shrinking", test_shrinking_steps);
  g_test_add_func ("/steps/set-up", test_set_up);
  g_test_add_func ("/steps/kernel-list", test_kernel_list);
  g_test_add_func ("/steps/damaged-header", test_damaged_header);
  g_test_add_func ("/steps/leading-prefills", test_leading_prefills);
  g_test_add_func ("/steps/ranks-are-in-step-on-their-devices",
                   test_ranks_are_in_step_on_their_devices);
  return g_test_run ();
}
