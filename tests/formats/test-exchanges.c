/* What communication is, and what a group is.
 *
 * SPDX-License-Identifier: MIT
 */

#include "support/lks-trace.h"

#define IN_WORLD "'dtype':'Float','Process Group Name':'0','Process Group Ranks':'[0, 1]'"

static void
add_parameters (LksTrace *trace, const char *collective, int start, int duration, const char *more)
{
  lks_trace_host (trace, "cpu_op", "record_param_comms", start, duration,
                  lks_test_print ("'Collective name':'%s',%s", collective, more));
}

/* Rank 1 comes 300 µs late to a kernel called @name, which @call launches unless it is NULL. */
static void
write_late_pair (const char *folder, const char *name, const char *call)
{
  for (int rank = 0; rank < 2; rank++)
    {
      LksTrace trace = lks_trace_begin ();

      lks_trace_kernel (&trace, "gemm", 10, 20, 100 + 300 * rank);
      if (call != NULL)
        lks_trace_host (&trace, "cpu_op", call, 12, 5, "");
      lks_trace_kernel (&trace, name, 13, 120 + 300 * rank, 350 - 300 * rank);
      lks_trace_end (&trace, lks_test_print ("%s/%d.json", folder, rank), rank, 2);
    }
}

static const char *
list_waits (const char *arguments)
{
  return lks_test_ask_table (lks_test_print ("operators %s", arguments), "kind baseline_wait_ms");
}

static void
test_names (void)
{
  static const char *const cases[][2] = {
    { "void flashinfer::allreduce_fusion_kernel_oneshot_lamport<1>()",
      "all-reduce 0.3000|all-reduce 0.0000|" },
    { "void moeA2ADispatchKernel<8>()", "all-to-all 0.3000|all-to-all 0.0000|" },
    { "void deep_ep::intranode::combine<8>()", "all-to-all 0.3000|all-to-all 0.0000|" },
    { "void dpsk::ep::internode::combine<8>()", "all-to-all 0.3000|all-to-all 0.0000|" },
    { "void deep_ep::elastic::pp_send_impl<1>()", "send -|send -|" },
    { "void deep_ep::elastic::pp_recv_impl<1>()", "receive -|receive -|" },
    { "void deep_ep::layout::get_dispatch_layout<8>()", "" },
    { "triton_poi_fused_add_one_shot_all_reduce_3", "" },
    { "void all_reduce_one_shot_push_kernel<half>()", "all-reduce 0.3000|all-reduce 0.0000|" },
    { "void deep_ep::elastic::combine_reduce_epilogue_impl<1>()", "" },
    { "triton_poi_fused_all_reduce_0", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      write_late_pair ("named", cases[i][0], NULL);
      g_assert_cmpstr (list_waits ("named"), ==, cases[i][1]);
    }
}

static void
test_call_comes_before_name (void)
{
  LksTrace trace = lks_trace_begin ();

  write_late_pair ("xccl", "arc_ll256_kernel", "xccl:all_reduce");
  g_assert_cmpstr (list_waits ("xccl"), ==, "all-reduce 0.3000|all-reduce 0.0000|");
  write_late_pair ("c10d", "ncclDevKernel_SendRecv", "c10d::alltoall_base_");
  g_assert_cmpstr (list_waits ("c10d"), ==, "all-to-all 0.3000|all-to-all 0.0000|");

  /* What another operator launches inside the call is not the collective. */
  lks_trace_host (&trace, "cpu_op", "c10d::barrier", 0, 20, "");
  lks_trace_host (&trace, "cpu_op", "aten::fill_", 1, 5, "");
  lks_trace_kernel (&trace, "fill", 2, 30, 10);
  lks_trace_kernel (&trace, "unheard_of", 10, 40, 70);
  lks_trace_end (&trace, "barrier.json", 0, 1);
  g_assert_cmpstr (lks_test_ask_table ("operators barrier.json", "kind baseline_elapse_ms"), ==,
                   "barrier 0.0700|");
}

static void
test_nsys_range_gives_kind (void)
{
  for (int rank = 0; rank < 2; rank++)
    lks_test_write_database (
        lks_test_print ("nsys/rank%d.sqlite", rank),
        lks_test_print (
            "CREATE TABLE StringIds AS SELECT 0 id, 'ncclDevKernel_SendRecv' value;"
            "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL AS SELECT %d start, 900000 \"end\", 1 correlationId, 0 demangledName;"
            "CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME AS SELECT 20 start, 30 \"end\", 1 correlationId;"
            "CREATE TABLE NVTX_EVENTS AS SELECT 10 start, 40 \"end\", 'nccl:all_to_all, op_id = 1' text, NULL textId",
            100000 + 500000 * rank));
  g_assert_cmpstr (list_waits ("nsys"), ==, "all-to-all 0.5000|all-to-all 0.0000|");
}

static void
test_other_back_ends (void)
{
  static const char *const categories[][3] = { { "cpu_op", "xpu_runtime", "kernel" },
                                               { "cpu_op", "privateuse1_driver", "kernel" },
                                               { "cpu_op", "mtia_runtime", "mtia_ccp_events" },
                                               { "hpu_op", "privateuse1_runtime", "kernel" } };

  for (gsize i = 0; i < G_N_ELEMENTS (categories); i++)
    {
      LksTrace trace = lks_trace_begin ();

      lks_trace_step (&trace, 1, 0, 100);
      lks_trace_step (&trace, 2, 100, 100);
      lks_trace_host (&trace, categories[i][0], "aten::mm", 50, 10, "");
      lks_trace_host (&trace, categories[i][1], "enqueue", 52, 1, "'correlation':0");
      lks_trace_work (&trace, categories[i][2], "k", 120, 30, "");
      lks_trace_end (&trace, "other.json", 0, 1);
      g_assert_cmpstr (lks_test_ask_table ("kernels other.json --group-by operator --step 1",
                                           "name baseline_total_ns"),
                       ==, "aten::mm 30000|");
    }
}

static void
test_launch_outlasts_operator_before (void)
{
  lks_test_write (
      "bleeding.json",
      "[{'ph':'X','cat':'cpu_op','name':'outer','tid':1,'ts':0,'dur':50},"
      "{'ph':'X','cat':'cpu_op','name':'aten::empty','tid':1,'ts':10,'dur':5.2},"
      "{'ph':'X','cat':'cuda_runtime','name':'hipLaunchKernel','tid':1,'ts':15,'dur':6,'args':{'correlation':1}},"
      "{'ph':'X','cat':'kernel','name':'k','ts':60,'dur':9,'args':{'correlation':1}}]");
  g_assert_cmpstr (lks_test_ask_table ("kernels bleeding.json --group-by operator", "name"), ==,
                   "outer|");
}

static void
test_pieces_of_one_collective (void)
{
  static const char *const pieces[][2] = { { "kernel", "ncclDevKernel_AllGather" },
                                           { "gpu_memcpy", "Memcpy PtoP" } };

  for (gsize i = 0; i < G_N_ELEMENTS (pieces); i++)
    for (int rank = 0; rank < 2; rank++)
      {
        LksTrace trace = lks_trace_begin ();

        add_parameters (&trace, "_allgather_base", 0, 20,
                        "'In msg nelems':250,'Out msg nelems':500," IN_WORLD);
        for (int k = 0; k < 2; k++)
          {
            lks_trace_launch (&trace, "launch", 1 + 5 * k);
            lks_trace_work (&trace, pieces[i][0], pieces[i][1], 100 + 900 * k, 900 - 800 * k, "");
          }
        lks_trace_end (&trace, lks_test_print ("%s/%d.json", pieces[i][0], rank), rank, 2);
      }
  g_assert_cmpstr (
      lks_test_ask_table (
          "operators kernel gpu_memcpy --rank 1",
          "kind baseline_transit_ms candidate_transit_ms candidate_wait_ms candidate_size_bytes"),
      ==, "all-gather 1.0000 1.0000 0.0000 2000|");
  lks_assert_contains (lks_test_ask ("diff kernel gpu_memcpy --fail-on divergence"), "exit 0");
}

static void
test_kernels_with_one_number (void)
{
  LksTrace trace = lks_trace_begin ();

  for (int i = 0; i < 3; i++)
    lks_trace_work (&trace, "kernel", "nccl", 100 + 100 * i, 100,
                    lks_test_print ("'Collective name':'allreduce','Seq':%d," IN_WORLD, 4 + i / 2));
  lks_trace_end (&trace, "numbered.json", 0, 2);
  g_assert_cmpstr (lks_test_ask_table ("operators numbered.json", "baseline_elapse_ms"), ==,
                   "0.2000|0.1000|");
}

static void
test_batches (void)
{
  for (int rank = 0; rank < 2; rank++)
    {
      LksTrace trace = lks_trace_begin ();

      add_parameters (
          &trace, "send", 0, 2,
          lks_test_print ("'Rank':%d,'In msg nelems':%d," IN_WORLD, 1 - rank, 250000 << rank));
      add_parameters (
          &trace, "recv", 3, 2,
          lks_test_print ("'Rank':%d,'In msg nelems':%d," IN_WORLD, 1 - rank, 500000 >> rank));
      lks_trace_host (&trace, "user_annotation", "nccl:coalesced", 6, 4, "");
      lks_trace_kernel (&trace, "ncclDevKernel_SendRecv", 7, 100, 500);
      for (int i = 0; i < 2; i++)
        add_parameters (&trace, "allreduce", 20 + 3 * i, 2, "'In msg nelems':10," IN_WORLD);
      add_parameters (&trace, "wait", 26, 1, "");
      lks_trace_host (&trace, "user_annotation", "nccl:coalesced", 30, 4, "");
      lks_trace_kernel (&trace, "ncclDevKernel_Generic", 31, 600, 50);
      lks_trace_end (&trace, lks_test_print ("batched/%d.json", rank), rank, 2);
    }
  g_assert_cmpstr (
      lks_test_ask_table ("operators batched --rank 0", "kind baseline_size_bytes match"), ==,
      "send 1000000 certain|receive 2000000 certain|all-reduce 80 certain|");
  g_assert_cmpstr (lks_test_ask_table ("matrix batched", "source destination baseline_size_mb"), ==,
                   "0 1 1.000000|1 0 2.000000|");
}

static void
test_all_gather_is_its_result (void)
{
  LksTrace trace = lks_trace_begin ();

  lks_trace_host (&trace, "user_annotation", "gloo:all_gather", 10, 100,
                  "'Input Dims':[[50]],'Input type':['float']");
  lks_trace_end (&trace, "gather.json", 0, 3);
  g_assert_cmpstr (lks_test_ask_table ("operators gather.json", "baseline_size_bytes"), ==, "600|");
}

static void
exchange_on_host (LksTrace *trace, int start, int n_received, int n_sent)
{
  lks_trace_host (trace, "cpu_op", "c10d::alltoall_base_", start, 5,
                  lks_test_print ("'Input Dims':[[%d],[%d]],'Input type':['float','float']",
                                  n_received, n_sent));
  lks_trace_host (trace, "user_annotation", "gloo:all_to_all", start + 10, 20,
                  lks_test_print ("'Input Dims':[[%d]],'Input type':['float']", n_sent));
}

static void
test_call_that_lists_its_result_first (void)
{
  LksTrace trace = lks_trace_begin ();

  lks_trace_step (&trace, 1, 0, 100);
  exchange_on_host (&trace, 10, 8, 3);
  lks_trace_step (&trace, 2, 100, 100);
  exchange_on_host (&trace, 110, 5, 8);
  lks_trace_end (&trace, "uneven.json", 0, 2);
  g_assert_cmpstr (lks_test_ask_table ("timeline uneven.json", "step"), ==, "1|2|");
}

static void
test_host_group_beside_device (void)
{
  LksTrace trace = lks_trace_begin ();

  lks_trace_step (&trace, 1, 0, 100);
  lks_trace_host (&trace, "cpu_op", "c10d::allreduce_", 10, 10, "");
  lks_trace_host (&trace, "user_annotation", "nccl:all_reduce", 11, 8, "");
  lks_trace_kernel (&trace, "ncclDevKernel_AllReduce", 12, 20, 30);
  lks_trace_step (&trace, 2, 100, 100);
  lks_trace_host (&trace, "cpu_op", "c10d::allreduce_", 110, 5, "");
  lks_trace_host (&trace, "user_annotation", "gloo:all_reduce", 120, 20, "");
  lks_trace_end (&trace, "both.json", 0, 2);
  g_assert_cmpstr (lks_test_ask_table ("timeline both.json", "step name"), ==,
                   "1 ncclDevKernel_AllReduce|2 gloo:all_reduce|");
}

static void
test_members_with_a_point (void)
{
  LksTrace trace = lks_trace_begin ();

  lks_trace_all_reduce (&trace, "2.0, 10.0", 10, 11, 400);
  lks_trace_end (&trace, "saved.json", 2, 11);
  lks_assert_contains (lks_test_ask_table ("timeline saved.json", "group"), "2, 10|");
  g_assert_null (strstr (lks_test_ask_table ("timeline saved.json", "group"), "0, "));
}

static void
test_missing_member_is_no_transfer (void)
{
  for (int rank = 0; rank < 2; rank++)
    {
      LksTrace trace = lks_trace_begin ();

      lks_trace_all_reduce (&trace, "0, 1, 2", 10, 11, 400);
      lks_trace_end (&trace, lks_test_print ("partial/%d.json", rank), rank, 3);
    }
  lks_assert_contains (lks_test_ask_table ("ledger partial", "path baseline_step_ns"),
                       "communication > all-reduce 400000|");
}

static void
test_ascend_rows (void)
{
  lks_test_write (
      "op_summary_1.csv",
      "Op Name,Task Type,Task Start Time(us),Task Duration(us)\nMm,AI_CORE,100,100\n"
      "hcom_allReduce__7_0_1,COMMUNICATION,200,300\nallreduceAicpuKernel,AI_CPU,200,300\n"
      "hcom_allGather__7_1_1,COMMUNICATION,500,200\nhcom_allGather__7_1_1,COMMUNICATION,500,200\nAivKernel,AI_VECTOR_CORE,500,200\n"
      "broadcastAivKernel,COMMUNICATION,700,50\nTotal,,2700,1350\n");
  g_assert_cmpstr (
      lks_test_ask_table ("ledger op_summary_1.csv", "path baseline_step_ns"), ==,
      "compute > other > Mm 100000|communication > all-reduce 300000|communication > all-gather 200000|communication > broadcast 50000|");
  g_assert_cmpstr (lks_test_ask_table ("operators op_summary_1.csv", "baseline_elapse_ms"), ==,
                   "0.3000|0.2000|0.0500|");
}

static void
test_ascend_transports (void)
{
  lks_test_write (
      "ub/communication.json",
      "{'step':{'collective':{'hcom_allReduce__7_0_1@7':{'Communication Time Info':{'Start Timestamp(us)':5,'Elapse Time(ms)':2},"
      "'Communication Bandwidth Info':{'UB':{'Transit Size(MB)':6,'Transit Time(ms)':2}}}}}}");
  lks_test_write (
      "ub/communication_matrix.json",
      "{'step':{'collective':{'allreduce-total@7':{'0-1':{'Transport Type':'UB','Transit Size(MB)':6,'Transit Time(ms)':2},"
      "'0-2':{'Transport Type':'ROCE','Transit Size(MB)':1,'Transit Time(ms)':2}}}}}");
  lks_test_run_script ("lockstep-cli digest ub -o ub-digests");
  g_assert_cmpstr (lks_test_ask_table ("matrix ub-digests", "baseline_transport"), ==, "UB|RDMA|");
  lks_assert_contains (lks_test_ask_table ("bandwidth ub", "transport baseline_bandwidth_gbps"),
                       "UB 3.0000|");
}

static void
test_option (void)
{
  static const char waits[] = "all-reduce 0.3000|all-reduce 0.0000|";
  const char *ledger;

  write_late_pair ("own", "my_allreduce", NULL);
  g_assert_cmpstr (list_waits ("own"), ==, "");
  g_assert_cmpstr (list_waits ("own --communication none --communication ^my_"), ==, waits);
  lks_assert_contains (lks_test_ask ("show own --communication '('"), "exit 2");
  ledger = lks_test_ask ("table ledger own --communication ^my_");
  lks_assert_contains (ledger, "waiting > rank 1");

  /* Given when digests are opened, also with their events left in them; or when they are made. */
  lks_test_run_script ("lockstep-cli digest own -o own-digests");
  g_setenv ("LOCKSTEP_MAX_EVENTS", "0", TRUE);
  g_assert_cmpstr (lks_test_ask ("table ledger own-digests --communication ^my_"), ==, ledger);
  g_unsetenv ("LOCKSTEP_MAX_EVENTS");
  lks_test_run_script ("lockstep-cli digest own -o own-digests --communication ^my_");
  g_assert_cmpstr (list_waits ("own-digests"), ==, waits);
  lks_test_run_script ("lockstep-cli digest own -o own-digests");
  g_assert_cmpstr (list_waits ("own-digests"), ==, "");
}

static void
test_siblings_with_one_name (void)
{
  g_autoptr (LksRun) run = NULL;

  for (int rank = 0; rank < 4; rank++)
    {
      LksTrace trace = lks_trace_begin ();

      for (int i = 0; i < 6; i++)
        lks_trace_all_reduce (&trace, rank < 2 ? "0, 1" : "2, 3", 9000 * i, 9000 * i + 10,
                              rank < 2 ? 500 : 3000);
      lks_trace_end (&trace, lks_test_print ("split/%d.json", rank), rank, 4);
    }
  run = lks_test_load (lks_test_path ("split"));
  g_assert_cmpuint (run->groups->len, ==, 2);
  g_assert_cmpstr (lks_test_keep (lks_group_format_name (LKS_AT (run->groups, LksGroup, 1))), ==,
                   "2-3");
  LKS_FOR_EACH (LksRank, rank, run->ranks)
    {
      g_assert_cmpint (rank->clock_offset, ==, 0);
      LKS_FOR_EACH (LksCollective, op, rank->collectives)
        g_assert_cmpint (op->wait, ==, 0);
    }
}

/* Too many to weigh each against each; the candidate names them anew, and uses each once more. */
static void
test_many_groups (void)
{
  g_autoptr (LksComparison) comparison = NULL;
  const LksCommDiff *diff;

  LKS_FOR_EACH_SIDE (side)
    {
      LksTrace trace = lks_trace_begin ();

      for (int i = 0; i < 200 * (1 + (int) side); i++)
        lks_trace_work (
            &trace, "kernel", "nccl", 10 + 10 * i, 5,
            lks_test_print ("'Collective name':'allreduce','In msg nelems':%d,'dtype':'Byte',"
                            "'Process Group Name':'%d','Process Group Ranks':'[0]'",
                            i % 200, i % 200 + 1000 * (int) side));
      lks_trace_end (&trace, lks_test_print ("many%u.json", side), 0, 1);
    }
  comparison = lks_test_compare (lks_test_path ("many0.json"), lks_test_path ("many1.json"));
  diff = lks_comparison_get_results (comparison)->report->diff;
  g_assert_cmpuint (diff->groups->len, ==, 200);
  LKS_FOR_EACH (LksCollectivePair, pair, diff->collectives)
    g_assert_true (pair->status == LKS_STATUS_SAME || pair->status == LKS_STATUS_ADDED);
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/exchanges/names", test_names);
  g_test_add_func ("/exchanges/call-comes-before-name", test_call_comes_before_name);
  g_test_add_func ("/exchanges/nsys-range-gives-kind", test_nsys_range_gives_kind);
  g_test_add_func ("/exchanges/other-back-ends", test_other_back_ends);
  g_test_add_func ("/exchanges/launch-outlasts-operator-before",
                   test_launch_outlasts_operator_before);
  g_test_add_func ("/exchanges/pieces-of-one-collective", test_pieces_of_one_collective);
  g_test_add_func ("/exchanges/kernels-with-one-number", test_kernels_with_one_number);
  g_test_add_func ("/exchanges/batches", test_batches);
  g_test_add_func ("/exchanges/all-gather-is-its-result", test_all_gather_is_its_result);
  g_test_add_func ("/exchanges/call-that-lists-its-result-first",
                   test_call_that_lists_its_result_first);
  g_test_add_func ("/exchanges/host-group-beside-device", test_host_group_beside_device);
  g_test_add_func ("/exchanges/members-with-a-point", test_members_with_a_point);
  g_test_add_func ("/exchanges/missing-member-is-no-transfer", test_missing_member_is_no_transfer);
  g_test_add_func ("/exchanges/ascend-rows", test_ascend_rows);
  g_test_add_func ("/exchanges/ascend-transports", test_ascend_transports);
  g_test_add_func ("/exchanges/option", test_option);
  g_test_add_func ("/exchanges/siblings-with-one-name", test_siblings_with_one_name);
  g_test_add_func ("/exchanges/many-groups", test_many_groups);

  return g_test_run ();
}
