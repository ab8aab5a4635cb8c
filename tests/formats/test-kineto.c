/* SPDX-License-Identifier: MIT */

#include "support/lks-trace.h"

#define EVENT(category, name, start, duration, arguments)                                          \
  "  {\n    'ph': 'X', 'cat': '" category "', 'name': '" name                                      \
  "', 'pid': 1, 'tid': 2, 'ts': " #start ", 'dur': " #duration ", 'args': {" arguments "}\n  },\n"

#define COLLECTIVE(start, duration)                                                                \
  EVENT ("kernel", "ncclDevKernel", start, duration,                                               \
         "'Collective name': 'allreduce', 'Process Group Name': '0'")

static const char *
write_trace (const char *name, int rank, const char *events)
{
  return lks_test_write (
      name,
      lks_test_keep (g_strdup_printf (
          "{'traceEvents': [\n%s  {}\n  ],\n'distributedInfo': {'rank': %d}, 'baseTimeNanoseconds': 1700000000000000000}",
          events, rank)));
}

static const LksCollective *
get_collective (const LksRun *run, guint32 rank, guint32 index)
{
  return lks_run_get_collective (run, (LksMember){ rank, index });
}

static void
test_launch_gives_step_kind_and_size (void)
{
  g_autoptr (LksRun) run = lks_test_load (write_trace (
      "t.json", 3,
      EVENT ("kernel", "ncclKernel_SendRecv_RING", 250.125, 10.5, "'correlation': 7")
          EVENT ("user_annotation", "ProfilerStep#4", 100, 100, "")
              EVENT ("user_annotation", "ProfilerStep#5", 200, 100, "")
                  EVENT ("gpu_user_annotation", "ProfilerStep#4", 240, 100, "")
                      EVENT ("user_annotation", "nccl:all_reduce", 150, 20,
                             "'Input Dims': [[3, 4]], 'Input type': ['c10::BFloat16']")
                          EVENT ("cuda_driver", "cuLaunchKernelEx", 160, 5, "'correlation': 7")
                              EVENT ("kernel", "reduce_kernel", 300, 1, "")));
  const LksCollective *op = get_collective (run, 0, 0);

  g_assert_cmpint (lks_run_get_rank (run, 0)->number, ==, 3);
  g_assert_cmpuint (lks_run_get_rank (run, 0)->collectives->len, ==, 1);
  g_assert_cmpint (op->start, ==, 1700000000000250125);
  g_assert_cmpint (op->elapse, ==, 10500);
  g_assert_cmpint (op->kind, ==, LKS_KIND_ALL_REDUCE);
  g_assert_cmpint (op->size, ==, 24);
  g_assert_cmpint (LKS_AT (run->steps, LksStep, op->step)->number, ==, 4);

  /* With one rank, the split is unknown and not zero. */
  g_assert_cmpint (op->wait, ==, LKS_UNKNOWN);
}

static void
test_wait_is_what_exceeds_the_shortest (void)
{
  g_autoptr (LksRun) run = NULL;

  write_trace ("run/a.json", 0, COLLECTIVE (100, 900) COLLECTIVE (5000, 10));
  write_trace ("run/b.json", 1, COLLECTIVE (960, 40) COLLECTIVE (9000, 10));
  run = lks_test_load (lks_test_path ("run"));

  g_assert_cmpint (get_collective (run, 0, 0)->wait, ==, 860000);
  g_assert_cmpint (get_collective (run, 0, 0)->transit, ==, 40000);
  g_assert_cmpint (get_collective (run, 1, 0)->wait, ==, 0);

  /* The second pair never ran together. */
  g_assert_true (get_collective (run, 0, 1)->flags & LKS_COLLECTIVE_DOUBTFUL);
  g_assert_cmpint (get_collective (run, 0, 1)->wait, ==, LKS_UNKNOWN);
}

static void
test_send_meets_receive (void)
{
  g_autoptr (LksRun) run = NULL;

#define TO(name, peer, start)                                                                      \
  EVENT (                                                                                          \
      "kernel", "nccl", start, 5,                                                                  \
      "'Collective name': '" name "', 'Rank': " #peer                                              \
      ", 'Process Group Name': 'p', 'Process Group Ranks': '[4, 6]', 'In msg nelems': 10, 'dtype': 'Float'")
  write_trace ("run/a.json", 4, TO ("send", 1, 10) TO ("recv", 1, 20));
  write_trace ("run/b.json", 6, TO ("send", 0, 11) TO ("recv", 0, 21));
  run = lks_test_load (lks_test_path ("run"));

  g_assert_cmpuint (get_collective (run, 0, 0)->meeting, ==, get_collective (run, 1, 1)->meeting);
  g_assert_cmpuint (get_collective (run, 0, 1)->meeting, ==, get_collective (run, 1, 0)->meeting);
  /* Each way has the send itself, and its top, middle, bottom and total. */
  g_assert_cmpuint (run->links->len, ==, 10);
  g_assert_cmpint (LKS_AT (run->links, LksLink, 0)->destination, ==, 6);
}

static void
test_broken_event_costs_only_itself (void)
{
  static const char *const names[] = { "say 'hi' twice", "odd ' quote", "brace '} and\nnewline" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *events = g_strdup_printf (
          COLLECTIVE (1, 1) EVENT ("cpu_op", "%s", 2, 1, "'dims': [[1], {}]") COLLECTIVE (3, 1),
          names[i]);
      g_autoptr (LksRun) run = lks_test_load (write_trace ("t.json", 5, events));

      g_assert_cmpuint (lks_run_get_rank (run, 0)->collectives->len, ==, 2);
      g_assert_cmpint (lks_run_get_rank (run, 0)->number, ==, 5);
      g_assert_cmpint (((LksProblem *) run->problems->pdata[1])->severity, ==,
                       LKS_SEVERITY_WARNING);
      lks_assert_contains (lks_test_list_problems (run),
                           "Only 1 of 6 ranks are present, and the job may");
      lks_assert_contains (lks_test_list_problems (run), "t.json:6: A broken event was left out");
    }
}

static void
test_cut_at_any_byte (void)
{
  const char *whole = lks_test_read (
      write_trace ("whole.json", 0, COLLECTIVE (1, 1) COLLECTIVE (3, 1) COLLECTIVE (5, 1)));

  for (const char *end = strstr (whole, "  },") + 3; *end != '\0'; end++)
    {
      g_autoptr (LksRun) run =
          lks_test_load (lks_test_write_bytes ("cut.json", whole, end - whole));
      guint n_whole = 0;

      for (const char *p = whole; (p = strstr (p, "}\n  },")) != NULL && p + 5 <= end; p++)
        n_whole++;
      g_assert_cmpuint (lks_run_get_rank (run, 0)->collectives->len, ==, n_whole);
      lks_assert_contains (lks_test_list_problems (run), "The file is cut short");
    }
}

static void
test_ranks_and_captures (void)
{
  g_autoptr (LksRun) run = NULL;

  write_trace ("run/host_1.1700000000000.pt.trace.json", -1,
               EVENT ("cpu_op", "ProfilerStep#1", 0, 9, ""));
  write_trace ("run/host_1.1700000009000.pt.trace.json", -1,
               EVENT ("cpu_op", "ProfilerStep#2", 9000, 9, ""));
  write_trace ("run/rank-7.json", -1, EVENT ("cpu_op", "ProfilerStep#1", 0, 9, ""));
  run = lks_test_load (lks_test_path ("run"));

  g_assert_cmpstr (lks_test_keep (lks_run_format_ranks (run)), ==, "0, 7");
  g_assert_true (LKS_AT (run->steps, LksStep, 1)->starts_capture);
  lks_assert_contains (lks_test_list_problems (run), "does not state its rank");
}

static void
test_merged_file_counts_once (void)
{
  g_autoptr (LksRun) run = NULL;

#define MERGED                                                                                     \
  EVENT ("kernel", "nccl", 1, 5, "'rank': 0") EVENT ("kernel", "nccl", 2, 4, "'rank': 1")
  write_trace ("run/all.json", -1, MERGED);
  write_trace ("run/only-nccl.json", -1, MERGED);
  run = lks_test_load (lks_test_path ("run"));

  g_assert_cmpuint (run->ranks->len, ==, 2);
  g_assert_cmpuint (run->members->len, ==, 2);
  g_assert_true (get_collective (run, 0, 0)->flags & LKS_COLLECTIVE_INFERRED);
}

/* Long enough to be read in blocks. Some events hold what looks like the start of another. */
static void
test_long_trace (void)
{
  const int n_launches = 30000, broken = 20000;
  g_autoptr (GString) events = g_string_new (NULL);
  g_autoptr (LksRun) run = NULL;
  const LksRank *rank;

  for (int i = 0; i < n_launches; i++)
    g_string_append_printf (
        events,
        "{'ph': 'X', 'cat': 'cuda_runtime', 'name': 'cudaLaunchKernel', 'pid': 1, 'tid': %d, 'ts': %d, 'dur': 1, 'args': {'correlation': %d}},%s"
        "{'ph': 'X', 'cat': 'kernel', 'name': '%s', 'pid': 0, 'tid': %d, 'ts': %d, 'dur': 2, 'args': {'correlation': %d, 'a': [0%s]}},\n",
        i / 7000, 10 * i + 10, i + 1, i == broken ? "{'ph': 'X' 'dur': 1}," : "",
        i % 1000 == 0 ? "ncclDevKernel_AllReduce" : "gemm", i / 9000, 10 * i + 15, i + 1,
        i > 27000 ? ", {'name': 'inner'}" : "");
  run = lks_test_load (write_trace ("long.json", 0, events->str));
  rank = lks_run_get_rank (run, 0);

  g_assert_cmpuint (run->problems->len, ==, 1);
  g_assert_cmpint (((LksProblem *) run->problems->pdata[0])->line, ==, broken + 2);
  g_assert_cmpuint (rank->collectives->len, ==, n_launches / 1000);
  g_assert_cmpuint (rank->device->len, ==, n_launches);
  for (int i = 0; i < n_launches; i++)
    {
      const LksEvent *kernel = LKS_AT (rank->device, LksEvent, i);

      g_assert_cmpint (kernel->parent, ==, i);
      g_assert_cmpint (LKS_AT (rank->tracks, LksTrack, kernel->track)->number, ==, i / 9000);
      g_assert_cmpint (
          LKS_AT (rank->tracks, LksTrack, lks_rank_get_parent (rank, kernel)->track)->number, ==,
          i / 7000);
    }
}

static void
test_first_rocprof (void)
{
  g_autoptr (LksRun) run = lks_test_load (lks_test_write (
      "results.json",
      "{'traceEvents':[{},"
      "{'args':{'name':'CPU HIP API'},'ph':'M','pid':2,'name':'process_name'},"
      "{'args':{'name':'CPU HSA API'},'ph':'M','pid':3,'name':'process_name'},"
      "{'args':{'name':'COPY'},'ph':'M','pid':1,'name':'process_name'},"
      "{'args':{'name':'GPU2'},'ph':'M','pid':8,'name':'process_name'},"
      "{'ph':'X','name':'hipMemcpy','pid':'2','tid':'7','ts':'100','dur':'30','args':{}},"
      "{'ph':'X','name':'hsa_signal_wait','pid':'3','tid':'7','ts':'105','dur':'20','args':{}},"
      "{'ph':'X','name':'CopyHostToDevice','pid':'1','tid':'0','ts':'110','dur':'10','args':{}},"
      "{'ph':'X','name':'scale','pid':'8','tid':'1','ts':'140','dur':'50','args':{}}]}"));
  const LksRank *rank = lks_run_get_rank (run, 0);

  g_assert_cmpuint (run->ranks->len, ==, 1);
  g_assert_cmpuint (rank->host->len, ==, 1);
  g_assert_cmpint (LKS_AT (rank->host, LksEvent, 0)->type->role, ==, LKS_ROLE_RUNTIME);
  g_assert_cmpuint (rank->device->len, ==, 2);
  g_assert_cmpint (LKS_AT (rank->device, LksEvent, 0)->type->role, ==, LKS_ROLE_COPY);
  g_assert_cmpint (LKS_AT (rank->device, LksEvent, 1)->type->role, ==, LKS_ROLE_KERNEL);
}

static void
test_launches_without_correlation (void)
{
  lks_test_write (
      "rocm.json",
      "{'traceEvents':[{'ph':'X','cat':'cpu_op','name':'aten::mm','pid':1,'tid':1,'ts':100,'dur':20,'args':{'External id':2}},"
      "{'ph':'X','cat':'cuda_runtime','name':'hipLaunchKernel','pid':1,'tid':1,'ts':105,'dur':5,'args':{'External id':1}},"
      "{'ph':'X','cat':'cpu_op','name':'aten::sum','pid':1,'tid':1,'ts':130,'dur':20,'args':{'External id':1}},"
      "{'ph':'X','cat':'cuda_runtime','name':'hipLaunchKernel','pid':1,'tid':1,'ts':135,'dur':5,'args':{'External id':1,'correlation':7}},"
      "{'args':{'External id':1},'cat':'kernel','dur':50,'name':'first','ph':'X','pid':2,'tid':0,'ts':110},"
      "{'ph':'X','cat':'kernel','name':'second','pid':2,'tid':0,'ts':160,'dur':30,'args':{'correlation':7,'External id':1}}]}");
  g_assert_cmpstr (
      lks_test_ask_table ("kernels rocm.json --group-by operator", "name baseline_total_ns"), ==,
      "aten::mm 50000|aten::sum 30000|");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/kineto/launch-gives-step-kind-and-size", test_launch_gives_step_kind_and_size);
  g_test_add_func ("/kineto/wait-is-what-exceeds-the-shortest",
                   test_wait_is_what_exceeds_the_shortest);
  g_test_add_func ("/kineto/send-meets-receive", test_send_meets_receive);
  g_test_add_func ("/kineto/broken-event-costs-only-itself", test_broken_event_costs_only_itself);
  g_test_add_func ("/kineto/cut-at-any-byte", test_cut_at_any_byte);
  g_test_add_func ("/kineto/ranks-and-captures", test_ranks_and_captures);
  g_test_add_func ("/kineto/merged-file-counts-once", test_merged_file_counts_once);
  g_test_add_func ("/kineto/first-rocprof", test_first_rocprof);
  g_test_add_func ("/kineto/long-trace", test_long_trace);
  g_test_add_func ("/kineto/launches-without-correlation", test_launches_without_correlation);
  return g_test_run ();
}
