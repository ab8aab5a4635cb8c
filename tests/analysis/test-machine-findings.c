/* Findings about another machine, and about how host and device take turns, on made-up traces.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"
#include "support/lks-trace.h"

#define N_STEPS 6

static const char *
finish_on (Trace *trace, const char *name, const char *device)
{
  g_string_replace (trace->text, "{",
                    lks_test_print ("{'deviceProperties':[{'id':0,'name':'%s'}],", device), 1);
  return finish (trace, name);
}

/* Each step prepares an image, in a range called @range, before its kernel or while that runs. */
static const char *
write_serving (const char *name, const char *range, gboolean prefetches, int kernel_time)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host;

      if (prefetches)
        launch (&trace, "aten::mm", "gemm", kernel_time + step);
      add (&trace, "user_annotation", range, trace.host, trace.host + 7000);
      trace.host += 7000;
      if (!prefetches)
        launch (&trace, "aten::mm", "gemm", kernel_time + step);
      synchronize (&trace);
      if (prefetches)
        add (&trace, "user_annotation", "infer", start, trace.host);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_prefetch_under_another_name (void)
{
  const char *serial = write_serving ("serial.json", "extract", FALSE, 10000);
  g_autoptr (LksTree) report =
      lks_test_diff_json (serial, write_serving ("prefetch.json", "load_next", TRUE, 10000));
  g_autoptr (LksTree) lighter =
      lks_test_diff_json (serial, write_serving ("lighter.json", "extract", FALSE, 3000));

  lks_assert_at (report, FIRST ("mechanisms"), "[sync, overlap]");
  assert_near (report, FIRST ("time_ns"), -7);
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")),
                       "more of its own code runs beside");
  lks_assert_at (lighter, FIRST ("mechanisms"), "[kernel-speed]");
}

/* Of 48 products in a step, @n_wide take a wide tile and the rest a narrow one. */
static const char *
write_tiles (const char *name, const char *device, int n_wide, int duration)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host;

      for (int i = 0; i < 48; i++)
        run_kernel (&trace, i < n_wide ? "volta_sgemm_128x64_tn" : "volta_sgemm_128x32_tn", 64,
                    duration);
      synchronize (&trace);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish_on (&trace, name, device);
}

static void
test_other_tiles (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_tiles ("a.json", "Large", 12, 100),
                                                   write_tiles ("b.json", "Small", 36, 300));

  lks_assert_at (report, FIRST ("mechanisms/0"), "replaced");
  assert_near (report, FIRST ("time_ns"), 9.6);
  lks_assert_contains (lks_test_text_at (report, FIRST ("remedy")), "The device is another one");
}

static const char *
write_products (const char *name, int n_large)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host;

      for (int i = 0; i < 200 + n_large; i++)
        run_kernel (&trace, i < 200 ? "gemv" : "volta_sgemm_128x64_tn", 64, i < 200 ? 10 : 2000);
      synchronize (&trace);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_more_products_are_no_other_tiles (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_products ("a.json", 2), write_products ("b.json", 6));

  lks_assert_at (report, FIRST ("mechanisms"), "[calls]");
}

/* A launch-bound step on a host that takes @pace times as long for everything. */
static const char *
write_host (const char *name, const char *device, int pace)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host;

      for (int i = 0; i < 40; i++)
        {
          trace.host += 150 * pace + step;
          add (&trace, "cpu_op", lks_test_print ("aten::op%d", i % 8), trace.host,
               trace.host + 250 * pace + 12);
          trace.host += 250 * pace;
          run_kernel (&trace, lks_test_print ("kernel%d", i % 8), 1, 5);
          trace.host += 7;
        }
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish_on (&trace, name, device);
}

static void
test_slower_host_is_one_finding (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_host ("a.json", "Large", 1), write_host ("b.json", "Small", 2));

  lks_assert_at (report, FIRST ("mechanisms"), "[uniform, host-code]");
  assert_near (report, FIRST ("time_ns"), 16);
}

static const char *
write_type (const char *name, const char *device, const char *kernel, int duration)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host;

      launch (&trace, "aten::mm", kernel, duration + step);
      synchronize (&trace);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish_on (&trace, name, device);
}

static void
test_type_of_another_device (void)
{
  const char *before = write_type ("a.json", "Large", "cutlass_gemm_tf32", 1000);
  g_autoptr (LksTree) same =
      lks_test_diff_json (before, write_type ("b.json", "Large", "volta_sgemm", 3000));
  g_autoptr (LksTree) other =
      lks_test_diff_json (before, write_type ("c.json", "Small", "volta_sgemm", 3000));

  lks_assert_contains (lks_test_text_at (same, FIRST ("remedy")), "check autocast");
  lks_assert_contains (lks_test_text_at (other, FIRST ("remedy")),
                       "whether it has the earlier type");
}

static void
test_graph_beside_first_call (void)
{
  Trace eager = begin (), graphed = begin ();
  g_autoptr (LksTree) report = NULL;

  graphed.correlation++;
  add (&graphed, "cuda_runtime", "cudaGraphLaunch", 1000, 1010);
  for (int i = 0; i < 200; i++)
    {
      eager.host += 30;
      launch (&eager, "aten::add", "add", 5);
      add (&graphed, "kernel", "add", 1020 + 5 * i, 1025 + 5 * i);
    }
  add (&eager, "cpu_op", "aten::argmax", eager.host, eager.host + 10020);
  eager.correlation++;
  add (&eager, "cuda_runtime", "cudaLaunchKernel", eager.host + 2, eager.host + 10002);
  add (&eager, "kernel", "reduce", eager.host + 10005, eager.host + 10010);
  graphed.host = graphed.device = 2020;
  launch (&graphed, "aten::argmax", "reduce", 5);
  report = lks_test_diff_json (finish (&eager, "eager.json"), finish (&graphed, "graphed.json"));
  lks_assert_at (report, FIRST ("mechanisms/0"), "warm-up");
  lks_assert_at (report, "summary/findings/1/mechanisms/0", "graph-launch");
}

/* Each step begins with many short kernels, and then waits for one that takes @long_time. */
static const char *
find_bound (const char *name, int long_time)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host;

      for (int i = 0; i < 100; i++, trace.host += 30)
        launch (&trace, "aten::add", "add", 5);
      launch (&trace, "aten::mm", "gemm", long_time);
      synchronize (&trace);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return lks_test_run_cli ("show", finish (&trace, name), NULL).out;
}

static void
test_host_with_time_to_spare (void)
{
  lks_assert_contains (find_bound ("spare.json", 9000), "Syncs: the host makes 1 blocking call");
  lks_assert_contains (find_bound ("bound.json", 500), "Launch-bound");
}

static const char *
show_queue (const char *name, int gap)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host;

      for (int i = 0; i < 100; i++, trace.device += gap)
        run_kernel (&trace, "small", 1, 10 * gap);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return lks_test_run_cli ("show", finish (&trace, name), NULL).out;
}

static void
test_gaps_in_a_full_queue (void)
{
  lks_assert_contains (show_queue ("short.json", 2), "from one kernel to the next");
  lks_assert_contains (show_queue ("long.json", 200), "waited for another stream");
}

static void
test_operations_of_a_tpu (void)
{
  lks_test_write (
      "tpu.trace.json",
      "{'traceEvents':[{'ph':'M','name':'process_name','pid':3,'args':{'name':'/device:TPU:0'}},"
      "{'ph':'M','name':'thread_name','pid':3,'tid':3,'args':{'name':'XLA Ops'}},"
      "{'ph':'X','name':'RPA-bq_32.1','pid':3,'tid':3,'ts':0,'dur':50},"
      "{'ph':'X','name':'psum.7','pid':3,'tid':3,'ts':50,'dur':30},"
      "{'ph':'X','name':'reshape.2','pid':3,'tid':3,'ts':80,'dur':20}]}");
  g_assert_cmpstr (
      lks_test_ask_table ("kernels tpu.trace.json --group-by class", "name baseline_step_ns"), ==,
      "attention 50000|communication 30000|copy 20000|");
  g_assert_cmpstr (lks_test_ask_table ("kernels tpu.trace.json --group-by operator", "name"), ==,
                   "RPA-bq_32|psum|reshape|");
  lks_test_run_script ("sed s/reshape.2/reshape.9/ tpu.trace.json > renumbered.trace.json");
  lks_assert_contains (
      lks_test_ask ("diff tpu.trace.json renumbered.trace.json --fail-on step-graph"), "exit 0");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/machine-findings/prefetch-under-another-name",
                   test_prefetch_under_another_name);
  g_test_add_func ("/machine-findings/other-tiles", test_other_tiles);
  g_test_add_func ("/machine-findings/slower-host-is-one-finding", test_slower_host_is_one_finding);
  g_test_add_func ("/machine-findings/type-of-another-device", test_type_of_another_device);
  g_test_add_func ("/machine-findings/graph-beside-first-call", test_graph_beside_first_call);
  g_test_add_func ("/machine-findings/host-with-time-to-spare", test_host_with_time_to_spare);
  g_test_add_func ("/machine-findings/gaps-in-a-full-queue", test_gaps_in_a_full_queue);
  g_test_add_func ("/machine-findings/operations-of-a-tpu", test_operations_of_a_tpu);
  g_test_add_func ("/machine-findings/more-products-are-no-other-tiles",
                   test_more_products_are_no_other_tiles);
  return g_test_run ();
}
