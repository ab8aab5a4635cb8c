/* SPDX-License-Identifier: MIT */

#include "export/tables/lks-kernel-table.h"
#include "support/lks-trace.h"

static const char *
list_kernels (const char *path, LksGrouping grouping)
{
  g_autoptr (LksRun) run = lks_test_load (path);
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (LksQueryReport) report = NULL;

  query->grouping = grouping;
  report = lks_test_report (run, NULL, query);
  return lks_test_columns (lks_kernel_table_new (report),
                           "name shapes baseline_count baseline_total_ns");
}

static void
test_owners (void)
{
  g_autofree char *text = g_strdelimit (
      g_strdup (
          "[{'ph':'X','cat':'kernel','name':'k','ts':50,'dur':4,'args':{'correlation':1}},"
          "{'ph':'X','cat':'kernel','name':'k','ts':60,'dur':2,'args':{'correlation':2}},"
          "{'ph':'X','cat':'kernel','name':'k','ts':70,'dur':1,'args':{'correlation':3}},"
          "{'ph':'X','cat':'cpu_op','name':'inner','tid':1,'ts':2,'dur':3,'args':{'Input Dims':[[2, 3], []]}},"
          "{'ph':'X','cat':'cpu_op','name':'outer','tid':1,'ts':1,'dur':20},"
          "{'ph':'X','cat':'cpu_op','name':'elsewhere','tid':2,'ts':9,'dur':2},"
          "{'ph':'X','cat':'cuda_runtime','name':'go','tid':1,'ts':3,'dur':1,'args':{'correlation':1}},"
          "{'ph':'X','cat':'cuda_runtime','name':'go','tid':1,'ts':10,'dur':1,'args':{'correlation':2}}]"),
      "'", '"');

  g_assert_cmpstr (list_kernels (lks_test_write ("t.json", text), LKS_GROUP_BY_SHAPES), ==,
                   "inner [[2,3],[]] 1 4000|outer - 1 2000|k - 1 1000|");
}

static void
test_passes_count_once (void)
{
  lks_test_write (
      "w/pmc_perf.csv",
      "Dispatch_ID,Kernel_Name,Start_Timestamp,End_Timestamp,Counter_Name,Counter_Value\n1,f.kd,13386742234691895,13386742234691900,A,1\n1,f.kd,23,30,B,1\n1,f.kd,50,90,C,1\n");
  lks_test_write ("w/timestamps.csv",
                  "Dispatch_ID,Kernel_Name,Start_Timestamp,End_Timestamp\n1,f (.kd),100,200\n");
  g_assert_cmpstr (list_kernels (lks_test_path ("w"), LKS_GROUP_BY_NAME), ==, "f - 1 7|");
}

static void
test_processes_are_ranks (void)
{
  g_autoptr (LksRun) run = NULL;

  lks_test_write (
      "p/11_kernel_trace.csv",
      "Kind,Kernel_Name,Start_Timestamp,End_Timestamp\nK,f,10,20\nK,ncclDevKernel_Generic,20,30\n");
  lks_test_write (
      "p/11_memory_copy_trace.csv",
      "Kind,Direction,Source_Agent_Id,Start_Timestamp,End_Timestamp\nM,MEMORY_COPY_HOST_TO_DEVICE,0,12,15\n");
  lks_test_write ("p/12_kernel_trace.csv",
                  "Kind,Kernel_Name,Start_Timestamp,End_Timestamp\nK,f,10,20\n");
  run = lks_test_load (lks_test_path ("p"));
  g_assert_cmpuint (run->ranks->len, ==, 2);
  g_assert_cmpuint (lks_run_get_rank (run, 0)->device->len, ==, 3);
  g_assert_cmpuint (lks_run_get_rank (run, 0)->collectives->len, ==, 1);
}

static void
test_rocpd (void)
{
  g_assert_cmpstr (
      list_kernels (
          lks_test_write_database (
              "r.db",
              "CREATE TABLE d_1f (n, s, e); INSERT INTO d_1f VALUES ('f.kd', 5, 9), ('f.kd', 10, 11); CREATE VIEW kernels AS SELECT n AS name, s AS start, e AS \"end\" FROM d_1f"),
          LKS_GROUP_BY_NAME),
      ==, "f - 2 5|");
  lks_assert_contains (
      lks_test_run_cli (
          "show",
          lks_test_write_database (
              "endless.db",
              "CREATE VIEW kernels AS WITH RECURSIVE r (name) AS (SELECT 1 UNION ALL SELECT name FROM r) SELECT * FROM r"),
          NULL)
          .err,
      "Cannot read the database");
}

/* Event 5 is recorded twice, and the host waits for it too. */
static void
test_nsys_waits (void)
{
  g_autoptr (LksRun) run = lks_test_load (lks_test_write_database (
      "waits.sqlite",
      "CREATE TABLE StringIds (id, value); INSERT INTO StringIds VALUES (1, 'k');"
      "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, \"end\", deviceId, globalPid, streamId, demangledName);"
      "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (1, 2, 0, 0, 7, 1);"
      "CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, \"end\", globalTid, correlationId, nameId);"
      "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (10, 11, 1, 1, 1), (20, 21, 1, 2, 1), (30, 31, 1, 3, 1);"
      "CREATE TABLE CUPTI_ACTIVITY_KIND_CUDA_EVENT (globalPid, deviceId, streamId, correlationId, eventId);"
      "INSERT INTO CUPTI_ACTIVITY_KIND_CUDA_EVENT VALUES (0, 0, 7, 1, 5), (0, 0, 8, 2, 5);"
      "CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION (globalPid, deviceId, streamId, correlationId, eventId, syncType);"
      "INSERT INTO CUPTI_ACTIVITY_KIND_SYNCHRONIZATION VALUES (0, 0, 9, 3, 5, 2), (0, 0, 9, 4, 5, 1), (0, 0, 9, 5, 6, 2)"));
  GArray *waits = lks_run_get_rank (run, 0)->waits;
  const LksStreamWait *wait = LKS_AT (waits, LksStreamWait, 0);

  g_assert_cmpuint (waits->len, ==, 1);
  g_assert_cmpint (wait->stream, ==, 9);
  g_assert_cmpint (wait->awaited_stream, ==, 8);
  g_assert_cmpint (wait->issued - wait->recorded, ==, 10);
}

static void
test_nsys_report (void)
{
  lks_assert_contains (
      lks_test_run_cli ("show", lks_test_write ("my run.nsys-rep", "NVIDIA"), NULL).err,
      "nsys export --type=sqlite 'my run.nsys-rep'");
}

static void
test_nsys_memory_kinds (void)
{
  lks_test_write_database (
      "copies.sqlite",
      "CREATE TABLE StringIds AS SELECT 0 id, 'k' value;"
      "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL AS SELECT 90 start, 95 \"end\", 0 demangledName;"
      "CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, \"end\", copyKind, srcKind, dstKind);"
      "INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (1, 31, 1, 0, 2), (40, 60, 2, 2, 1), (70, 80, 11, 4, 4)");
  g_assert_cmpstr (
      lks_test_ask_table ("kernels copies.sqlite", "name"), ==,
      "Memcpy HtoD (Pageable -> Device)|Memcpy DtoH (Device -> Pinned)|Unified memory HtoD|k|");
}

/* Work and its call share a stack_id, and a range has its name in its extra data. */
static void
test_rocpd_calls (void)
{
  lks_test_write_database (
      "calls.db",
      "CREATE TABLE kernels (name, pid, start, \"end\", stack_id, corr_id);"
      "INSERT INTO kernels VALUES ('a', 7, 1000, 2000, 1, 0), ('b', 7, 9000, 10000, 4, 0);"
      "CREATE TABLE regions (category, name, pid, tid, start, \"end\", stack_id, extdata);"
      "INSERT INTO regions VALUES ('HIP_RUNTIME_API_EXT', 'hipLaunchKernel', 7, 7, 900, 1000, 1, '{}'),"
      "('MARKER_CORE_RANGE_API', 'roctxThreadRangeA', 7, 7, 1500, 8000, 2, '{\"message\":\"parse\"}'),"
      "('HIP_COMPILER_API_EXT', '__hipPushCallConfiguration', 7, 7, 7000, 7100, 3, 'damaged'),"
      "('HIP_RUNTIME_API_EXT', 'hipLaunchKernel', 7, 7, 8000, 8500, 4, 'damaged')");
  lks_assert_contains (lks_test_ask_table ("ledger calls.db", "path baseline_step_ns"),
                       "idle > host-code > parse 6000|");
  lks_assert_contains (lks_test_ask_table ("ledger calls.db", "path baseline_step_ns"),
                       "idle > latency 500|");

  lks_test_write ("json/1_results.json", "{'rocprofiler-sdk-tool':[{}]}");
  lks_assert_contains (lks_test_ask ("show json"), "record with --output-format rocpd or csv");
}

static void
test_first_rocprof (void)
{
  const char *trace = "Index,KernelName,gpu-id,obj,DispatchNs,BeginNs,EndNs,CompleteNs\n"
                      "0,a,0,0x1,1,1000,2000,1\n1,b,0,0x1,1,9000,10000,1\n";

  lks_test_write ("trace/results.csv", trace);
  lks_assert_contains (lks_test_ask ("show trace"), "The capture takes 9.000 µs");

  /* With counters, the time between kernels is the profiler's. */
  lks_test_write ("counters/results.csv",
                  "Index,KernelName,gpu-id,obj,SQ_WAVES,DispatchNs,BeginNs,EndNs,CompleteNs\n"
                  "0,a,0,0x1,7,1,1000,2000,1\n1,b,0,0x1,7,1,9000,10000,1\n");
  lks_assert_contains (lks_test_ask ("show counters"), "The capture takes 2.000 µs");

  lks_test_write ("both/results.csv", trace);
  lks_test_write (
      "both/results.json",
      "{'traceEvents':[{'ph':'M','pid':6,'name':'process_name','args':{'name':'GPU0'}},"
      "{'ph':'X','name':'a','pid':6,'tid':1,'ts':1,'dur':1},{'ph':'X','name':'b','pid':6,'tid':1,'ts':9,'dur':1}]}");
  lks_assert_contains (lks_test_ask ("show both"), "(1 rank, 1 step)");
}

/* The last kernel has no call, and the tracer's own work is no range of the program. */
static void
test_rpd (void)
{
  g_autoptr (LksRun) run = lks_test_load (lks_test_write_database (
      "trace.rpd",
      "CREATE TABLE api (id, pid, tid, start, \"end\", apiName, args);"
      "INSERT INTO api VALUES (1, 7, 7, 900, 1000, 'hipLaunchKernel', ''),"
      "(2, 7, 7, 1500, 8000, 'UserMarker', 'parse'), (3, 7, 7, 8000, 8500, 'hipMemcpyAsync', ''),"
      "(4, 7, 8, 3000, 4000, 'OpTable::writeRows', '');"
      "CREATE VIEW rocpd_api AS SELECT * FROM api;"
      "CREATE TABLE op (id, gpuId, queueId, start, \"end\", description, opType);"
      "INSERT INTO op VALUES (1, 2, 0, 1000, 2000, 'a', 'KernelExecution'),"
      "(2, 2, 0, 9000, 9500, '', 'CopyDeviceToHost'), (3, 2, 0, 9500, 9600, '', 'Barrier'),"
      "(4, 2, 0, 9600, 9900, 'b', 'KernelExecution');"
      "CREATE TABLE rocpd_api_ops (api_id, op_id); INSERT INTO rocpd_api_ops VALUES (1, 1), (3, 2);"
      "CREATE TABLE rocpd_copyapi (api_ptr_id, size); INSERT INTO rocpd_copyapi VALUES (3, 4096);"
      "CREATE TABLE rocpd_kernelapi (api_ptr_id, gridX, gridY, gridZ, workgroupX, workgroupY, workgroupZ);"
      "INSERT INTO rocpd_kernelapi VALUES (1, 40, 2, 1, 128, 1, 1)"));
  const LksRank *rank = lks_run_get_rank (run, 0);
  const LksEvent *work = LKS_AT (rank->device, LksEvent, 0);

  g_assert_cmpuint (run->ranks->len, ==, 1);
  g_assert_cmpuint (rank->host->len, ==, 3);
  g_assert_cmpuint (rank->device->len, ==, 3);
  g_assert_cmpstr (lks_test_print ("%d,%d %d", work[0].type->grid[0], work[0].type->grid[1],
                                   work[0].type->block[0]),
                   ==, "40,2 128");
  g_assert_cmpint (work[1].type->role, ==, LKS_ROLE_COPY);
  g_assert_cmpint (work[1].type->bytes, ==, 4096);
  lks_assert_contains (lks_test_ask_table ("ledger trace.rpd", "path baseline_step_ns"),
                       "idle > host-code > parse 6000|");
}

#define CALLS "Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp\n"

static void
write_rocprof_files (void)
{
  lks_test_write ("csv/7_kernel_trace.csv",
                  "Kind,Agent_Id,Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp\n"
                  "K,4,a,3,1000,2000\nK,4,ncclDevKernel_Generic,6,9000,10000\n");
  lks_test_write (
      "csv/7_memory_copy_trace.csv",
      "Kind,Direction,Source_Agent_Id,Destination_Agent_Id,Correlation_Id,"
      "Start_Timestamp,End_Timestamp\nM,MEMORY_COPY_DEVICE_TO_HOST,4,0,7,10000,10500\n");
  lks_test_write ("csv/7_hip_api_trace.csv",
                  CALLS "HIP_RUNTIME_API,hipGraphLaunch,7,7,1,100,200\n"
                        "HIP_COMPILER_API,__hipPush,7,7,2,800,850\n"
                        "HIP_RUNTIME_API,hipLaunchKernel,7,7,3,900,1000\n"
                        "HIP_RUNTIME_API,hipLaunchKernel,7,7,6,8100,8500\n"
                        "HIP_RUNTIME_API,hipMemcpy,7,7,7,8700,10500\n");
  lks_test_write ("csv/7_marker_api_trace.csv", CALLS "MARKER_CORE_API,parse,7,7,4,1500,8000\n");
  lks_test_write ("csv/7_rccl_api_trace.csv", CALLS "RCCL_API,ncclAllGather,7,7,5,8000,8600\n");
  lks_test_write ("csv/8_hip_api_trace.csv", CALLS "HIP_RUNTIME_API,hipInit,8,8,1,1,2\n");
}

/* The process 8 is a launcher, and no rank. */
static void
test_rocprof_calls (void)
{
  g_autoptr (LksRun) run = NULL;
  g_autofree char *ledger = NULL;
  const LksRank *rank;

  write_rocprof_files ();
  run = lks_test_load (lks_test_path ("csv"));
  g_assert_cmpuint (run->ranks->len, ==, 1);
  g_assert_cmpuint (run->problems->len, ==, 1);
  g_assert_cmpstr (((LksProblem *) run->problems->pdata[0])->file, ==, "8_hip_api_trace.csv");
  rank = lks_run_get_rank (run, 0);
  g_assert_cmpuint (rank->host->len, ==, 5);
  g_assert_cmpstr (lks_rank_get_parent (rank, LKS_AT (rank->device, LksEvent, 2))->type->name, ==,
                   "hipMemcpy");
  g_assert_cmpuint (rank->collectives->len, ==, 1);
  g_assert_cmpint (LKS_AT (rank->collectives, LksCollective, 0)->kind, ==, LKS_KIND_ALL_GATHER);

  ledger = g_strdup (lks_test_ask_table ("ledger csv", "path baseline_step_ns"));
  lks_assert_contains (ledger, "idle > host-code > parse 6000|");
  lks_test_ask ("digest csv -o digests");
  g_assert_cmpstr (lks_test_ask_table ("ledger digests", "path baseline_step_ns"), ==, ledger);
}

/* Each device is a rank, and the launches of one are not lost on the other. */
static void
test_rocprof_calls_of_two_devices (void)
{
  g_autoptr (LksRun) run = NULL;

  lks_test_write ("two/kernel_trace.csv",
                  "Kind,Agent_Id,Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp\n"
                  "K,4,a,1,1000,2000\nK,5,b,2,1100,2100\nK,4,c,3,2000,3000\n");
  lks_test_write ("two/hip_api_trace.csv", CALLS "HIP_RUNTIME_API,hipLaunchKernel,7,7,1,700,800\n"
                                                 "HIP_RUNTIME_API,hipLaunchKernel,7,7,2,800,900\n"
                                                 "HIP_RUNTIME_API,hipLaunchKernel,7,7,3,900,950\n");
  run = lks_test_load (lks_test_path ("two"));
  g_assert_cmpuint (run->ranks->len, ==, 2);
  g_assert_cmpuint (run->problems->len, ==, 0);
  g_assert_cmpuint (LKS_AT (lks_run_get_rank (run, 1)->device, LksEvent, 0)->parent, ==, 1);
}

static void
test_point_that_may_group_thousands (void)
{
  lks_test_write ("unclear/kernel_trace.csv",
                  "Kernel_Name;Start_Timestamp;End_Timestamp\nk;1.000;3.000\n");
  lks_test_write ("clear/kernel_trace.csv",
                  "Kernel_Name;Start_Timestamp;End_Timestamp\nk;1.000;1.003.000\n");
  lks_assert_contains (lks_test_ask ("show unclear"), "may be one or a thousand");
  g_assert_cmpstr (lks_test_ask_table ("kernels clear", "name baseline_total_ns"), ==,
                   "k 1002000|");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);

  g_test_add_func ("/kernels/owners", test_owners);
  g_test_add_func ("/kernels/passes-count-once", test_passes_count_once);
  g_test_add_func ("/kernels/processes-are-ranks", test_processes_are_ranks);
  g_test_add_func ("/kernels/rocpd", test_rocpd);
  g_test_add_func ("/kernels/nsys-report", test_nsys_report);

  g_test_add_func ("/kernels/nsys-waits", test_nsys_waits);
  g_test_add_func ("/kernels/nsys-memory-kinds", test_nsys_memory_kinds);
  g_test_add_func ("/kernels/rpd", test_rpd);
  g_test_add_func ("/kernels/rocpd-calls", test_rocpd_calls);
  g_test_add_func ("/kernels/first-rocprof", test_first_rocprof);
  g_test_add_func ("/kernels/rocprof-calls", test_rocprof_calls);
  g_test_add_func ("/kernels/rocprof-calls-of-two-devices", test_rocprof_calls_of_two_devices);
  g_test_add_func ("/kernels/point-that-may-group-thousands", test_point_that_may_group_thousands);
  return g_test_run ();
}
