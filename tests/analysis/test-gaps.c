/* What was not recorded is a caveat, and never idle time, clock skew or a late rank.
 *
 * SPDX-License-Identifier: MIT
 */

#include "support/lks-trace.h"

/* Six steps of 1 ms, each with a graph of 800 µs and then a kernel. @lost has a bit for each step
 * whose graph left nothing. */
static void
write_replays (const char *name, int rank, guint lost)
{
  LksTrace trace = lks_trace_begin ();

  for (int i = 0; i < 6; i++)
    {
      lks_trace_step (&trace, i, 1000 * i, 1000);
      lks_trace_launch (&trace, "hipGraphLaunch", 1000 * i + 5);
      if (!(lost & 1U << i))
        lks_trace_work (&trace, "kernel", "gemm", 1000 * i + 10, 800, "");
      lks_trace_kernel (&trace, "sample", 1000 * i + 8, 1000 * i + 810, 190);
    }
  lks_trace_end (&trace, name, rank, 0);
}

static void
test_lost_graphs (void)
{
  const char *said;

  write_replays ("whole/0.json", 0, 0);
  write_replays ("early/0.json", 0, 0x3);
  said = lks_test_ask ("diff whole early --fail-on slower");
  lks_assert_contains (
      said, "Candidate: 2 launches left no record of their work, so the device did more");
  lks_assert_contains (said, "2 partly recorded steps are left out");
  lks_assert_contains (said, "exit 0");
  lks_assert_contains (lks_test_ask_table ("ledger early", "path baseline_step_ns"),
                       "gemm 800000|");

  write_replays ("all/0.json", 0, 0x3f);
  said = lks_test_ask ("diff whole all --fail-on slower");
  lks_assert_contains (said, "no step is whole");
  lks_assert_contains (said, "exit 2");
  g_assert_null (strstr (said, "Findings"));
  g_assert_null (strstr (lks_test_ask ("show all"), "Findings"));
  lks_assert_contains (lks_test_ask_table ("ledger all", "path baseline_step_ns"),
                       "compute > unrecorded 804000|");

  /* One such rank is left out of the means. */
  write_replays ("all/1.json", 1, 0);
  lks_assert_contains (lks_test_ask ("show all"), "1 rank has no record of its kernels");
  lks_assert_contains (lks_test_ask_table ("ledger all", "path baseline_step_ns"), "gemm 800000|");
}

/* Five steps of 1 ms. Of 20 kernels the eighth takes 580 µs, and is too few to lose the step. */
static void
write_kernels (const char *name, gboolean loses_one)
{
  LksTrace trace = lks_trace_begin ();

  for (int i = 0; i < 5 * 20; i++)
    {
      if (i % 20 == 0)
        lks_trace_step (&trace, i / 20, 50 * i, 1000);
      lks_trace_launch (&trace, "cuLaunchKernelEx", 1000 * (i / 20) + 2 * (i % 20));
      if (i % 20 != 7 || !loses_one)
        lks_trace_work (&trace, "kernel", i % 20 == 7 ? "softmax" : "gemm",
                        1000 * (i / 20) + 40 + 20 * (i % 20) + (i % 20 > 7 ? 560 : 0),
                        i % 20 == 7 ? 580 : 20, "");
    }
  lks_trace_end (&trace, name, 0, 0);
}

static void
test_lost_kernel_is_no_finding (void)
{
  const char *said;

  write_kernels ("all.json", FALSE);
  write_kernels ("few.json", TRUE);
  said = lks_test_ask ("show few.json");
  lks_assert_contains (said, "5 launches left no record");
  g_assert_null (strstr (said, "idles"));
  lks_assert_contains (lks_test_ask_table ("ledger few.json", "path baseline_step_ns"),
                       "compute > unrecorded 580000|");
  g_assert_null (strstr (lks_test_ask ("diff all.json few.json"), "Findings"));
  g_assert_null (strstr (lks_test_ask ("diff few.json all.json"), "Findings"));
}

/* The last of 20 short kernels is lost, and the loader runs after it. */
static void
test_lost_kernel_hides_no_host (void)
{
  LksTrace trace = lks_trace_begin ();
  const char *ledger;

  for (int step = 0; step < 5; step++)
    {
      lks_trace_step (&trace, step, 1000 * step, 1000);
      for (int i = 0; i < 20; i++)
        {
          lks_trace_launch (&trace, "cudaLaunchKernel", 1000 * step + 2 * i);
          if (i < 19)
            lks_trace_work (&trace, "kernel", "gemm", 1000 * step + 10 + 10 * i, 10, "");
        }
      lks_trace_host (&trace, "user_annotation", "enumerate(DataLoader)#_Iter.__next__",
                      1000 * step + 100, 890, "");
      lks_trace_kernel (&trace, "gemm", 1000 * step + 990, 1000 * step + 995, 5);
    }
  lks_trace_end (&trace, "loader.json", 0, 0);
  ledger = lks_test_ask_table ("ledger loader.json", "path baseline_step_ns");
  lks_assert_contains (ledger, "idle > input > enumerate(DataLoader)#_Iter.__next__ 780000|");
  lks_assert_contains (ledger, "compute > unrecorded 14000|");
}

static void
test_launches_that_are_not_lost (void)
{
  LksTrace trace = lks_trace_begin ();
  g_autoptr (LksRun) run = NULL;

  lks_trace_launch (&trace, "cudaStreamBeginCapture", 0);
  lks_trace_launch (&trace, "cudaLaunchKernel", 2);
  lks_trace_launch (&trace, "cudaStreamEndCapture", 4);
  lks_trace_host (&trace, "cuda_runtime", "cudaLaunchKernel", 10, 5, "'correlation':90");
  lks_trace_launch (&trace, "cuLaunchKernel", 11);
  lks_trace_work (&trace, "kernel", "k", 20, 5, "");
  lks_trace_launch (&trace, "cudaLaunchKernel", 30);
  run = lks_test_load (lks_trace_end (&trace, "fine.json", 0, 1));
  g_assert_cmpstr (lks_test_list_problems (run), ==, "");
}

static void
test_replay_in_one_row (void)
{
  lks_test_write_database (
      "graph.sqlite",
      "CREATE TABLE StringIds AS SELECT 0 id, 'sample' value;"
      "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL AS SELECT 9000 start, 10000 \"end\", 0 demangledName;"
      "CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE AS SELECT 1000 start, 9000 \"end\"");
  g_assert_cmpstr (lks_test_ask_table ("ledger graph.sqlite", "path baseline_step_ns"), ==,
                   "compute > other > CUDA graph replay 8000|compute > other > sample 1000|");
  lks_assert_contains (lks_test_ask ("show graph.sqlite"), "--cuda-graph-trace=node");
}

/* Ten iterations from @first on. Rank 1 arrives 400 µs after rank 0. */
static void
write_window (const char *name, int rank, int first, int clock_offset, gboolean has_marks)
{
  static const int lengths[] = { 3000, 4100, 3300, 5000, 3600, 4400, 3100,
                                 4800, 3900, 3400, 4600, 3200, 4000 };
  LksTrace trace = lks_trace_begin ();
  int time = 10000 + clock_offset;

  for (int i = 0; i < first + 10; time += lengths[i++])
    {
      int work = lengths[i] - 610 + 400 * rank;

      if (i < first)
        continue;
      if (has_marks)
        lks_trace_step (&trace, i - first, time, lengths[i]);
      lks_trace_kernel (&trace, "gemm", time + 1, time + 10, work);
      lks_trace_all_reduce (&trace, "0, 1", time + 5, time + 10 + work, 600 - 400 * rank);
    }
  lks_trace_end (&trace, lks_test_print ("%s/%d.json", name, rank), rank, 2);
}

static void
check_windows (const int firsts[2], int clock_offset, gboolean has_marks)
{
  g_autoptr (LksRun) run = NULL;
  gint64 waited = 0;
  int n_shared = 10 - ABS (firsts[0] - firsts[1]);

  for (int rank = 0; rank < 2; rank++)
    write_window ("windows", rank, firsts[rank], rank * clock_offset, has_marks);
  run = lks_test_load (lks_test_path ("windows"));
  g_assert_cmpint (lks_run_get_rank (run, 1)->clock_offset, ==, clock_offset * 1000LL);
  g_assert_cmpint (run->meetings->len, ==, 20 - n_shared);
  LKS_FOR_EACH (LksCollective, op, lks_run_get_rank (run, 0)->collectives)
    waited += MAX (op->wait, 0);
  g_assert_cmpint (waited, ==, n_shared * 400000LL);
  lks_assert_contains (lks_test_ask ("show windows"), "Rank 1 is late: the others wait 400.0 µs");
  g_assert_null (strstr (lks_test_ask ("show windows"), "diverged"));
}

static void
test_shifted_windows (void)
{
  for (int has_marks = FALSE; has_marks <= TRUE; has_marks++)
    {
      check_windows ((const int[]){ 0, 2 }, 0, has_marks);
      check_windows ((const int[]){ 3, 0 }, 0, has_marks);
      check_windows ((const int[]){ 0, 0 }, 7000, has_marks);
    }
  check_windows ((const int[]){ 0, 2 }, 1500, FALSE);
}

/* The host launches ten kernels of 100 µs in each @pace. The record ends after @n_recorded. */
static void
write_cut_capture (const char *name, int n_steps, int pace, int n_recorded)
{
  LksTrace trace = lks_trace_begin ();

  for (int i = 0; i < 10 * n_steps; i++)
    {
      if (i % 10 == 0)
        lks_trace_step (&trace, i / 10, pace * i / 10, pace);
      lks_trace_launch (&trace, "cudaLaunchKernel", pace * i / 10 + 1);
      if (i < n_recorded)
        lks_trace_work (&trace, "kernel", "gemm", 100 * i + 10, 100, "");
    }
  lks_trace_end (&trace, name, 0, 0);
}

static void
test_cut_within_a_step (void)
{
  const char *said;

  write_cut_capture ("whole.json", 2, 500, 20);
  write_cut_capture ("second.json", 2, 500, 15);
  said = lks_test_ask ("diff whole.json second.json");
  lks_assert_contains (said, "steps timed: 2 and 1");
  lks_assert_contains (said, "Candidate: 1 partly recorded step is left out");
  g_assert_null (strstr (said, "Calls:"));

  for (int pace = 100; pace <= 300; pace += 200)
    {
      write_cut_capture ("first.json", 3, pace, 5);
      said = lks_test_ask ("diff whole.json first.json --fail-on slower");
      lks_assert_contains (said,
                           "Candidate: the capture ended before the device had finished a step");
      lks_assert_contains (said, "exit 2");
    }
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/gaps/lost-graphs", test_lost_graphs);
  g_test_add_func ("/gaps/lost-kernel-is-no-finding", test_lost_kernel_is_no_finding);
  g_test_add_func ("/gaps/lost-kernel-hides-no-host", test_lost_kernel_hides_no_host);
  g_test_add_func ("/gaps/launches-that-are-not-lost", test_launches_that_are_not_lost);
  g_test_add_func ("/gaps/replay-in-one-row", test_replay_in_one_row);
  g_test_add_func ("/gaps/cut-within-a-step", test_cut_within_a_step);
  g_test_add_func ("/gaps/shifted-windows", test_shifted_windows);

  return g_test_run ();
}
