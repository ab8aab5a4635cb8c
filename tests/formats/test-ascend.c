/* SPDX-License-Identifier: MIT */

#include "support/lks-trace.h"

#include <sqlite3.h>

#define HASH "5862276093215481612" /* of "group_name_0" */
#define NAME "hcom_allReduce__612_4_1"

#define COLLECTIVE                                                                                                                                                                                                 \
  "{'Communication Time Info': {'Start Timestamp(us)': 1700000000000100.5, 'Elapse Time(ms)': '2.5', 'Transit Time(ms)': 1, 'Wait Time(ms)': 9.6e-05, 'Synchronization Time(ms)': NaN},"                           \
  " 'Communication Bandwidth Info': {'RDMA': {'Transit Size(MB)': 0, 'Transit Time(ms)': 0}, 'HCCS': {'Transit Size(MB)': 3, 'Transit Time(ms)': 0.25, 'Size Distribution': {'1.0': [1, 0.1], '2e0': [1, 0.15]}}," \
  " 'SDMA': {'Transit Size(MB)': 3, 'Transit Time(ms)': 0.25}}}"

#define LINK(type, size, time)                                                                     \
  "{'Transport Type': '" type "', 'Transit Size(MB)': " #size ", 'Transit Time(ms)': " #time "}"

#define TRACE_COLLECTIVE(name, start)                                                              \
  "{'name': '" name "', 'pid': 9, 'tid': 0, 'ts': '" start                                         \
  "', 'dur': 2500, 'args': {'data_type': 'FP16', 'count': 100}, 'ph': 'X'}"

#define TRACE                                                                                                                                                                                        \
  "[{'ph': 'X', 'name': 'ProfilerStep#7', 'cat': 'cpu_op', 'ts': '1700000000000000.000', 'dur': 9000}," TRACE_COLLECTIVE (                                                                           \
      NAME,                                                                                                                                                                                          \
      "1700000000000100.500") ","                                                                                                                                                                    \
                              " {'name': '" NAME                                                                                                                                                     \
                              "', 'pid': 8, 'tid': 3, 'ts': '1700000000000100.500', 'dur': 2500, 'ph': 'X'},"                                                                                        \
                              " {'name': 'Memcpy', 'pid': 9, 'tid': 1, 'ts': '1700000000000200', 'dur': 5, 'args': {'transport type': 'SDMA', 'link type': 'HCCS', 'size(Byte)': 1000}, 'ph': 'X'}," \
                              " {'name': 'aclnnMatMul', 'pid': 8, 'tid': 2, 'ts': '1700000000000000', 'dur': 100.5, 'args': {'Task Type': 'AI_CORE'}, 'ph': 'X'},"                                   \
                              " {'name': 'process_name', 'pid': 8, 'args': {'name': 'Ascend Hardware'}, 'ph': 'M'}, {'name': 'process_name', 'pid': 9, 'args': {'name': 'HCCL'}, 'ph': 'M'},"        \
                              " {'name': 'thread_name', 'pid': 9, 'tid': 0, 'args': {'name': 'Group 0 Communication'}, 'ph': 'M'}]"

#define TASKS                                                                                      \
  "Step Id,Name,Type,Start Time(us),Duration(us),Input Shapes\n7," NAME                            \
  ",N/A,1700000000000100.5\t,2500,'''1,2;3'''\n"

static const char *
get_columns (const char *folder, LksTableFunc make, const char *columns)
{
  g_autoptr (LksRun) run = lks_test_load (lks_test_path (folder));
  g_autoptr (LksQueryReport) report = lks_test_report (run, NULL, NULL);

  return lks_test_columns (make (report), columns);
}

static void
write_database (const char *name, const char *sql)
{
  sqlite3 *connection;

  g_assert_cmpint (sqlite3_open (lks_test_path (name), &connection), ==, SQLITE_OK);
  g_assert_cmpint (sqlite3_exec (connection, sql, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (connection);
}

static void
write_rank_database (const char *name)
{
  write_database (
      name,
      "PRAGMA journal_mode = WAL;"
      "CREATE TABLE CommAnalyzerTime AS SELECT '" NAME "' hccl_op_name, '" HASH
      "' group_name, 1700000000000100.5 start_timestamp, 2.5 elapse_time, 1 transit_time, 9.6e-05 wait_time, 'step7' step;"
      "CREATE TABLE CommAnalyzerBandwidth (hccl_op_name DEFAULT '" NAME
      "', group_name DEFAULT '" HASH
      "', step DEFAULT 'step7', transit_size DEFAULT 3, transit_time DEFAULT 0.25, transport_type, package_size, count, total_duration);"
      "INSERT INTO CommAnalyzerBandwidth (transport_type, package_size, count, total_duration) VALUES ('HCCS', 1, 1, 0.1), ('SDMA', 0, 0, 0), ('HCCS', 2, 1, 0.15)");
}

#define COLUMNS "rank step baseline_elapse_ms baseline_wait_ms baseline_sdma_bandwidth_gbps"

static void
test_every_form_gives_the_same (void)
{
  static const char *const folders[] = { "text", "database", "cluster", "cluster-2024" };

  lks_test_write ("text/w/ASCEND_PROFILER_OUTPUT/communication.json",
                  "{'step7': {'p2p': {}, 'collective': {'" NAME "@" HASH "': " COLLECTIVE
                  ", 'Total Op Info': " COLLECTIVE "}}}");
  lks_test_write ("text/w/profiler_info_3.json", "{'rank_id': 0}");
  write_rank_database ("database/w/ASCEND_PROFILER_OUTPUT/analysis.db");
  lks_test_write ("database/w/profiler_info.json", "{'rank_id': '3'}");
  lks_test_write ("cluster/cluster_communication.json",
                  "{'(3,)': {'step7': {'" NAME "@" HASH "': {'3': " COLLECTIVE
                  "}, 'Total Op Info@" HASH "': {'3': " COLLECTIVE "}}}}");
  write_database (
      "cluster-2024/renamed",
      "CREATE TABLE ClusterCommAnalyzerTime AS SELECT '(3)' rank_set, 3.0 rank_id, '" NAME
      "' hccl_op_name, '" HASH
      "' group_name, 1700000000000100.5 start_timestamp, 2.5 elapsed_time, 9.6e-05 wait_time, 'step7' step;"
      "CREATE TABLE ClusterCommAnalyzerBandwidth AS SELECT '3' rank_id, '" NAME
      "' hccl_op_name, '" HASH
      "' group_name, 'step7' step, 'SDMA' band_type, 3 transit_size, 0.25 transit_time");

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    g_assert_cmpstr (get_columns (folders[i], lks_collectives_table_new, COLUMNS), ==,
                     "3 7 2.5000 0.0001 12.0000|");

  g_assert_cmpstr (get_columns ("database", lks_packets_table_new, "packet_size_mb baseline_count"),
                   ==, "1.000000 1|2.000000 1|");
  g_assert_false (g_file_test (lks_test_path ("database/w/ASCEND_PROFILER_OUTPUT/analysis.db-shm"),
                               G_FILE_TEST_EXISTS));

  /* Together they are counted once, and the trace adds what only it knows. */
  lks_test_write ("text/w/ASCEND_PROFILER_OUTPUT/trace_view.json", TRACE);
  lks_test_write ("text/w/ASCEND_PROFILER_OUTPUT/kernel_details.csv", TASKS);
  g_assert_cmpstr (get_columns (".", lks_collectives_table_new, COLUMNS " baseline_size_bytes"), ==,
                   "3 7 2.5000 0.0001 12.0000 200|");
  g_assert_cmpstr (get_columns (".", lks_advice_table_new, "rule status"), ==,
                   "packet-size found|byte-alignment found|contention found|retransmission clear|");
}

static void
test_level_0 (void)
{
  lks_test_write ("trace/rank1/trace_view.json", TRACE);
  g_assert_cmpstr (get_columns ("trace", lks_collectives_table_new, COLUMNS), ==,
                   "1 7 2.5000 - -|");

  lks_test_write ("csv/a/kernel_details.csv", TASKS);
  lks_test_write (
      "csv/a/profiler_metadata.json",
      "{'distributed_args': {'rank': 1}, 'parallel_group_info': {'group_name_0': {'group_name': 'tp', 'global_ranks': [0, 1]}}}");
  g_assert_cmpstr (get_columns ("csv", lks_collectives_table_new, COLUMNS " group"), ==,
                   "1 7 2.5000 - - tp 0-1|");

  lks_test_write ("excel/rank1/k.csv",
                  "A title\r\n\r\nSTEP ID;Name;Start Time(us);Duration(us)\r\n7;" NAME
                  ";1700000000000100,5;'2500,0'\r\n;;;\r\n");
  g_assert_cmpstr (get_columns ("excel", lks_collectives_table_new, COLUMNS), ==,
                   "1 7 2.5000 - -|");
}

static void
test_large_database (void)
{
  write_database (
      "run/ascend_pytorch_profiler_2.db",
      "CREATE TABLE STRING_IDS (id, value); INSERT INTO STRING_IDS VALUES (1, '" NAME
      "'), (2, 'group_name_0'), (3, 'Memcpy');"
      "CREATE TABLE COMMUNICATION_OP AS SELECT 1 opName, 2 groupName, 1700000000000100500 startNs, 1700000000002600500 endNs, 5 opId, 4 dataType, 10 count;"
      "CREATE TABLE ENUM_HCCL_DATA_TYPE AS SELECT 4 id, 'FP32' name; CREATE TABLE STEP_TIME AS SELECT 7 id, 1700000000000000000 startNs, 1700000000009000000 endNs;"
      "CREATE TABLE COMMUNICATION_TASK_INFO AS SELECT 5 opId, 513 size, 3 taskType, 0 transportType, 1 linkType;"
      "CREATE TABLE ENUM_HCCL_TRANSPORT_TYPE AS SELECT 0 id, 'SDMA' name; CREATE TABLE ENUM_HCCL_LINK_TYPE AS SELECT 1 id, 'HCCS' name");

  g_assert_cmpstr (get_columns ("run", lks_collectives_table_new, COLUMNS " baseline_size_bytes"),
                   ==, "2 7 2.5000 - - 40|");
  lks_assert_contains (get_columns ("run", lks_advice_table_new, "rule status"),
                       "byte-alignment found|");
}

static void
test_prof_folders (void)
{
  lks_test_write ("run/PROF_1/device_1/info.json.1", "{'rank_id': -1, 'hostUid': '5'}");
  lks_test_write ("run/PROF_1/analyze/communication.json", "{'" NAME "@" HASH "': " COLLECTIVE "}");
  lks_test_write ("run/PROF_2/device_0/info.json.0", "{'rank_id': -1, 'hostUid': '5'}");
  lks_test_write ("run/PROF_2/mindstudio_profiler_output/msprof_1_slice_0_a.json",
                  "[" TRACE_COLLECTIVE (NAME, "1700000000000100") "]");
  lks_test_write ("run/PROF_2/mindstudio_profiler_output/msprof_1_slice_1_b.json",
                  "[" TRACE_COLLECTIVE ("hcom_broadcast__612_5_1", "1700000000009000") "]");
  lks_test_write ("run/PROF_2/mindstudio_profiler_output/op_summary_1.csv",
                  "Op Name,Task Start Time(us),Task Duration(us)\n" NAME
                  ",1700000000000100,2500\n");

  g_assert_cmpstr (get_columns ("run", lks_collectives_table_new, "rank step kind group"), ==,
                   "0 0 all-reduce 0-1|0 0 broadcast 0-1|1 0 all-reduce 0-1|");
}

static void
test_matrix_positions_become_ranks (void)
{
  const char *columns = "source destination baseline_bandwidth_gbps positions_in";

  lks_test_write ("run/rank4/communication_matrix.json",
                  "{'step7': {'collective': {'allreduce-total@" HASH
                  "': {'0-0': " LINK ("LOCAL", 1, 1) ", '0-1': " LINK ("RDMA", 6, 2) "}}}}");
  g_assert_cmpstr (get_columns ("run", lks_matrix_table_new, columns), ==, "0 1 3.0000 ?|");

  lks_test_write ("run/rank6/communication_matrix.json",
                  "{'step7': {'collective': {'allreduce-total@" HASH
                  "': {'1-1': " LINK ("LOCAL", 1, 1) "}}}}");
  g_assert_cmpstr (get_columns ("run", lks_matrix_table_new, columns), ==, "4 6 3.0000 -|");

  lks_test_write ("run/rank4/profiler_metadata.json",
                  "{'parallel_group_info': {'group_name_0': {'global_ranks': [9, 4]}}}");
  g_assert_cmpstr (get_columns ("run", lks_matrix_table_new, columns), ==, "4 9 3.0000 -|");
}

static void
test_old_matrix_gets_summaries (void)
{
  static const char *const expected[][2] = { { "allgather-top1", "9.0000 hcom_allGather__1_2|" },
                                             { "allgather-middle", "4.0000 hcom_allGather__1_3|" },
                                             { "allgather-bottom1", "2.0000 hcom_allGather__1_1|" },
                                             { "total", "5.0000 -|" } };
  g_autoptr (LksRun) run = NULL;
  g_autoptr (LksQuery) query = lks_query_new ();

  lks_test_write (
      "run/cluster_step_trace_time.csv",
      "Step,Type,Index,Computing,Overlapped\n2,rank,0,1,1\n2,stage,'(0, 1)',1,1\n2,rank,1,1,1\n");
  lks_test_write (
      "run/cluster_communication_matrix.json",
      "{'(0, 1)': {'step2': {'hcom_allGather__1_1@1': {'0-1': " LINK ("HCCS", 2, 1) "}, 'hcom_allGather__1_2@1': {'0-1': " LINK (
          "HCCS", 9, 1) "}, 'hcom_allGather__1_3@1': {'0-1': " LINK ("HCCS", 4, 1) "}}}}");
  run = lks_test_load (lks_test_path ("run"));
  g_assert_cmpuint (run->ranks->len, ==, 2);

  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      g_autoptr (LksQueryReport) report = NULL;

      g_free (query->entry);
      query->entry = g_strdup (expected[i][0]);
      report = lks_test_report (run, NULL, query);
      g_assert_cmpstr (lks_test_columns (lks_matrix_table_new (report),
                                         "baseline_bandwidth_gbps baseline_operator"),
                       ==, expected[i][1]);
    }
}

static void
test_retransmission (void)
{
#define STALLED(elapse, rdma)                                                                      \
  "{'Communication Time Info': {'Start Timestamp(us)': 5, 'Elapse Time(ms)': " #elapse             \
  "}, 'Communication Bandwidth Info': {'RDMA': {'Transit Size(MB)': 9, 'Transit Time(ms)': " #rdma \
  "}}}"
  lks_test_write (
      "run/c.json",
      "{'(0, 1)': {'step1': {'hcom_allReduce__1_1@1': {'0': " STALLED (4000, 1) ", '1': " STALLED (
          4500,
          4001) "}, 'hcom_allReduce__1_2@1': {'0': " STALLED (3999,
                                                              1) ", '1': " STALLED (4500,
                                                                                    4001) "}}}}");

  g_assert_true (g_str_has_prefix (
      get_columns ("run", lks_advice_table_new, "rule baseline_operator baseline_time_ms"),
      "retransmission hcom_allReduce__1_1 4001.0000|packet-size - -|"));
}

static void
test_damaged_tables (void)
{
  g_autoptr (LksRun) run = NULL;

  lks_test_write ("run/rank0/kernel_details.csv", TASKS "7,k,N/A,1.7E+15,1,\n7,k");
  lks_test_write ("run/rank0/analysis.db", "SQLite format 3 and then nothing like it");
  run = lks_test_load (lks_test_path ("run"));

  g_assert_cmpstr (
      lks_test_list_problems (run), ==,
      "rank0/analysis.db: Cannot read the database: file is not a database\nrank0/kernel_details.csv:3: A task has no usable start or duration, and was left out\nrank0/kernel_details.csv:4: The file is cut short\n");
  g_assert_cmpuint (run->members->len, ==, 1);
}

/* MindSpore runs a step as one graph, and names a collective after its node. A wait is no kernel.
 */
static void
test_graph_mode (void)
{
  lks_test_write (
      "PROF_1/device_0/timeline/msprof_0_2_1.json",
      "[{'ph':'M','name':'process_name','pid':3,'args':{'name':'Ascend Hardware'}},"
      "{'ph':'M','name':'process_name','pid':4,'args':{'name':'HCCL'}},"
      "{'ph':'X','name':'Iteration 7','cat':'Iteration Time','pid':3,'tid':9,'ts':1000,'dur':900,'args':{'Iteration ID':7}},"
      "{'ph':'X','name':'Default/ReduceSum-op1','pid':3,'tid':2,'ts':1000,'dur':300,'args':{'Task Type':'AI_CORE'}},"
      "{'ph':'X','name':'NOTIFY_WAIT','pid':3,'tid':5,'ts':1300,'dur':500,'args':{'Task Type':'NOTIFY_WAIT'}},"
      "{'ph':'X','name':'Default/AllReduce-op2_0','pid':4,'tid':70000,'ts':1300,'dur':600}]");
  g_assert_cmpstr (
      lks_test_ask_table ("ledger PROF_1", "path baseline_step_ns"), ==,
      "compute > reduction > Default/ReduceSum-op1 300000|communication > all-reduce 600000|");
  lks_assert_contains (lks_test_ask ("show PROF_1"), "Steps are the profiler’s own");
}

static void
add_event (GString *trace, const char *name, int process, int start, int duration, const char *more)
{
  g_string_append_printf (trace, ",\n{'ph':'X','name':'%s','pid':%d,'tid':5,'ts':'%d','dur':%d%s}",
                          name, process, start, duration, more);
}

/* Each step launches four kernels and then prepares the next ones, or waits for each first. */
static const char *
write_framework (const char *name, gboolean waits, gboolean has_runtime)
{
  g_autoptr (GString) trace =
      g_string_new ("[{'ph':'M','name':'process_name','pid':3,'args':{'name':'Ascend Hardware'}}");
  int period = waits ? 1700 : 1000;

  for (int i = 0, start = 1000; i < 20; i++, start += period)
    {
      if (i % 4 == 0)
        add_event (trace, lks_test_keep (g_strdup_printf ("ProfilerStep#%d", i / 4)), 5, start,
                   4 * period, ",'cat':'cpu_op'");
      add_event (trace, "aten::mm", 5, start, 20, ",'cat':'cpu_op'");
      add_event (trace, "MatMul", 3, start + 20, 900, ",'args':{'Task Type':'AI_CORE'}");
      g_string_append_printf (
          trace,
          ",{'ph':'s','cat':'async_npu','name':'torch_to_npu','id':%d,'pid':5,'tid':5,'ts':'%d'}"
          ",{'ph':'f','cat':'async_npu','name':'torch_to_npu','id':%d,'pid':3,'tid':5,'ts':'%d'}",
          i + 1, start, i + 1, start + 20);
      if (has_runtime)
        add_event (trace, "AscendCL@aclrtMemcpyAsync", 5120, start + 5, 2, "");
      if (waits)
        add_event (trace, "aten::item", 5, start + 30, 900, ",'cat':'cpu_op'");
      if (waits && has_runtime)
        add_event (trace, "AscendCL@aclrtSynchronizeStreamWithTimeout", 5120, start + 35, 890, "");
    }
  return lks_test_write (name, g_string_append (trace, "]")->str);
}

static void
test_syncs (void)
{
  const char *waiting = write_framework ("waiting/trace_view.json", TRUE, TRUE);
  g_autoptr (LksTree) added =
      lks_test_diff_json (write_framework ("queued/trace_view.json", FALSE, TRUE), waiting);
  g_autoptr (LksTree) unknown =
      lks_test_diff_json (write_framework ("level0/trace_view.json", FALSE, FALSE), waiting);

  lks_assert_at (added, "summary/findings/0/mechanisms/0", "sync");
  lks_assert_contains (lks_test_text_at (added, "summary/findings/0/text"), "from 0 to 4 a step");
  lks_assert_contains (lks_test_text_at (added, "summary/findings/0/text"), "made by aten::item");
  lks_assert_at (unknown, "summary/findings/0/mechanisms/0", "host-code");

  /* An operator only queues its kernel, so the wait after it is still the host's launching. */
  lks_assert_contains (lks_test_ask ("table ledger queued"), "idle > launching > aten::mm");
  g_assert_null (strstr (lks_test_ask ("table ledger queued"), "latency"));
}

/* Without a framework, the host allocates for 400 µs between two launches, which begin a step each.
 */
static void
test_runtime_alone (void)
{
  const char *expected =
      "compute > other > Bend 100000|idle > allocation > (no call) 200000|idle > launching > (no call) 10000|";

  lks_test_write (
      "text/msprof_1.json",
      "[{'ph':'X','name':'Node@launch','pid':9,'tid':5,'ts':'1000','dur':10,'args':{'connection_id':1}},"
      "{'ph':'X','name':'Bend','pid':3,'tid':2,'ts':'1010','dur':100,'args':{'Task Type':'AI_CORE','connection_id':1}},"
      "{'ph':'X','name':'AscendCL@aclrtMalloc','pid':9,'tid':5,'ts':'1110','dur':400,'args':{'connection_id':2}},"
      "{'ph':'X','name':'Node@launch','pid':9,'tid':5,'ts':'1510','dur':10,'args':{'connection_id':3}},"
      "{'ph':'X','name':'Bend','pid':3,'tid':2,'ts':'1520','dur':100,'args':{'Task Type':'AI_CORE','connection_id':3}}]");
  write_database (
      "db/msprof_1.db",
      "CREATE TABLE STRING_IDS (id, value); INSERT INTO STRING_IDS VALUES (1, 'Bend'), (2, 'launch'), (3, 'aclrtMalloc');"
      "CREATE TABLE COMPUTE_TASK_INFO AS SELECT 1 name, 1 globalTaskId, NULL opType, NULL inputShapes;"
      "CREATE TABLE TASK (startNs, endNs, connectionId, globalTaskId);"
      "INSERT INTO TASK VALUES (1010000, 1110000, 1, 1), (1520000, 1620000, 3, 1);"
      "CREATE TABLE CANN_API (startNs, endNs, type, globalTid, connectionId, name);"
      "INSERT INTO CANN_API VALUES (1000000, 1010000, 10000, 5, 1, 2), (1110000, 1510000, 20000, 5, 2, 3), (1510000, 1520000, 10000, 5, 3, 2)");
  g_assert_cmpstr (lks_test_ask_table ("ledger text --step-marker launch", "path baseline_step_ns"),
                   ==, expected);
  g_assert_cmpstr (lks_test_ask_table ("ledger db --step-marker launch", "path baseline_step_ns"),
                   ==, expected);
}

/* Rank 1 comes to the all-reduce 400 ms after rank 0, and no kernels were kept. */
static void
test_table_of_steps (void)
{
  lks_test_write ("run/cluster_step_trace_time.csv",
                  "Step,Type,Index,Computing,Communication(Not Overlapped),Overlapped,Free\n"
                  "2,rank,0,200000,410000,0,390000\n2,rank,1,200000,10000,0,790000\n"
                  "2,stage,'(0, 1)',200000,410000,0,790000\n");
  lks_test_write (
      "run/cluster_communication.json",
      "{'(0, 1)': {'step2': {'hcom_allReduce__1_1@1': {"
      "'0': {'Communication Time Info': {'Start Timestamp(us)': 1000000, 'Elapse Time(ms)': 410}},"
      "'1': {'Communication Time Info': {'Start Timestamp(us)': 1400000, 'Elapse Time(ms)': 10}}}}}}");
  lks_test_ask ("digest run -o digest");
  for (int i = 0; i < 2; i++)
    {
      const char *said = lks_test_ask (i == 0 ? "show run" : "show digest");

      lks_assert_contains (said, "only a part of its events is present");
      lks_assert_contains (
          said, "a step takes 1.000 s, with 200.0 ms of compute and 590.0 ms of idle time");
      lks_assert_contains (said, "+400.0 ms of idle time, against the others");
    }
  g_assert_null (strstr (lks_test_ask ("show run/cluster_communication.json"), "own table"));
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/ascend/every-form-gives-the-same", test_every_form_gives_the_same);
  g_test_add_func ("/ascend/level-0", test_level_0);
  g_test_add_func ("/ascend/large-database", test_large_database);
  g_test_add_func ("/ascend/prof-folders", test_prof_folders);
  g_test_add_func ("/ascend/matrix-positions-become-ranks", test_matrix_positions_become_ranks);
  g_test_add_func ("/ascend/old-matrix-gets-summaries", test_old_matrix_gets_summaries);
  g_test_add_func ("/ascend/retransmission", test_retransmission);
  g_test_add_func ("/ascend/damaged-tables", test_damaged_tables);

  g_test_add_func ("/ascend/graph-mode", test_graph_mode);
  g_test_add_func ("/ascend/syncs", test_syncs);
  g_test_add_func ("/ascend/runtime-alone", test_runtime_alone);
  g_test_add_func ("/ascend/table-of-steps", test_table_of_steps);
  return g_test_run ();
}
