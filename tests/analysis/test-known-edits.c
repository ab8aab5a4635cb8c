/* Findings that name a common edit, on small made-up traces.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"
#include "support/lks-trace.h"

#define N_STEPS 6

typedef struct
{
  int n_forward; /* calls of aten::gelu in each pass */
  int n_backward;
  const char *optimizer;
  int n_updates;
  const char *op; /* in place of aten::gelu, or NULL */
} Training;

static const char *
write_training (const char *name, Training training)
{
  const char *op = training.op != NULL ? training.op : "aten::gelu";
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host++, outer;

      launch (&trace, "aten::mm", "gemm", 5000 + step);
      for (int i = 0; i < training.n_forward; i++)
        launch (&trace, op, "gelu", 1000);
      outer = trace.host++;
      for (int i = 0; i < training.n_backward; i++)
        launch (&trace, op, "gelu", 1000);
      launch (&trace, "aten::mm", "gemm", 5000);
      add (&trace, "cpu_op", "autograd::engine::evaluate_function: MmBackward0", outer,
           ++trace.host);
      outer = ++trace.host;
      trace.host++;
      for (int i = 0; i < training.n_updates; i++)
        launch (&trace, "aten::add_", "add", 500);
      add (&trace, "user_annotation", lks_test_print ("Optimizer.step#%s.step", training.optimizer),
           outer, ++trace.host);
      trace.host++;
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static const char *
explain_training (Training before, Training after)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_training ("before.json", before),
                                                   write_training ("after.json", after));

  return lks_test_keep (g_strdup (lks_test_text_at (report, FIRST ("text"))));
}

static void
test_checkpointing (void)
{
  Training plain = { 4, 0, "SGD", 1, NULL }, saving = { 4, 4, "SGD", 1, NULL };

  lks_assert_contains (explain_training (plain, saving),
                       "now runs forward operators such as aten::gelu again");
  lks_assert_contains (explain_training (saving, plain), "no longer runs forward operators");

  /* FSDP gathers the parameters again. */
  g_assert_null (
      strstr (explain_training ((Training){ 4, 0, "SGD", 1, "fsdp::all_gather_copy_in" },
                                (Training){ 4, 4, "SGD", 1, "fsdp::all_gather_copy_in" }),
              "checkpoint"));

  /* Both passes use the operator, or the forward pass changed too. */
  g_assert_null (
      strstr (explain_training ((Training){ 4, 1, "SGD", 1, NULL }, saving), "checkpoint"));
  g_assert_null (
      strstr (explain_training ((Training){ 3, 0, "SGD", 1, NULL }, saving), "checkpoint"));
}

static void
test_other_optimizer (void)
{
  Training plain = { 4, 0, "SGD", 1, NULL };

  lks_assert_contains (explain_training (plain, (Training){ 4, 0, "Lion", 9, NULL }),
                       "Optimizer.step#SGD.step gave way to work such as Optimizer.step#Lion.step");
  g_assert_true (
      g_str_has_prefix (explain_training (plain, (Training){ 4, 0, "SGD", 9, NULL }), "Calls:"));
  g_assert_true (
      g_str_has_prefix (explain_training (plain, (Training){ 9, 0, "Lion", 1, NULL }), "Calls:"));
}

static void
test_recomputed_work_keeps_its_class (void)
{
  const char *path = lks_test_write (
      "again.json",
      "[{'ph':'X','cat':'cpu_op','name':'NativeLayerNormBackward0','tid':1,'ts':0,'dur':100,'args':{'Sequence number':5}},"
      "{'ph':'X','cat':'cpu_op','name':'aten::addmm','tid':1,'ts':1,'dur':70,'args':{'Sequence number':9}},"
      "{'ph':'X','cat':'cpu_op','name':'aten::mul','tid':1,'ts':75,'dur':20}]");

  g_assert_cmpstr (
      lks_test_ask_table (lks_test_print ("ledger %s", path), "path baseline_step_ns"), ==,
      "compute > matmul > aten::addmm 70000|compute > normalisation > aten::mul 20000|compute > normalisation > NativeLayerNormBackward0 10000|");
}

/* One region works for @own µs itself, and holds another of @inner µs unless that is 0. */
static const char *
write_regions (const char *name, const char *outer, int own, int inner)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host++, region = trace.host;

      trace.host += own + step;
      if (inner > 0)
        operate (&trace, "Torch-Compiled Region: 1/0", inner);
      add (&trace, "cpu_op", outer, region, trace.host++);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_graph_break (void)
{
  const char *whole = write_regions ("whole.json", "Torch-Compiled Region: 0/0", 5000, 0);
  g_autoptr (LksTree) broken = lks_test_diff_json (
      whole, write_regions ("broken.json", "Torch-Compiled Region: 0/0", 50, 15000));
  g_autoptr (LksTree) again = lks_test_diff_json (
      whole, write_regions ("again.json", "Torch-Compiled Region: 0/1", 15000, 0));

  assert_near (broken, FIRST ("time_ns"), 10);
  lks_assert_contains (lks_test_text_at (broken, FIRST ("text")),
                       "made of the code went from 1 to 2.");
  lks_assert_contains (lks_test_text_at (broken, FIRST ("remedy")), "graph breaks");
  g_assert_null (strstr (lks_test_text_at (again, FIRST ("text")), "graph"));
}

/* The fourth step spends @time in @function before it launches. */
static const char *
write_pause (const char *name, const char *function, int time)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host++;

      if (step == 3 && time > 0)
        {
          add (&trace, "python_function", function, trace.host, trace.host + time);
          trace.host += time + 1;
        }
      launch (&trace, "aten::mm", "gemm", 5000 + step);
      synchronize (&trace);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_remedies_for_a_stall (void)
{
  static const char *const cases[][2] = {
    { "torch/_dynamo/convert_frame.py(9): compile", "compile again" },
    { "$pjit.py:1164 _resolve_and_lower", "compile again" },
    { "train.py(9): save", "less often" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (LksTree) report =
          lks_test_diff_json (write_pause ("before.json", cases[i][0], 2),
                              write_pause ("after.json", cases[i][0], 90000));

      lks_assert_at (report, FIRST ("mechanisms/0"), "stall");
      lks_assert_contains (lks_test_text_at (report, FIRST ("remedy")), cases[i][1]);
    }
}

/* The backward pass calls @outer unless that is NULL, which calls @inner for @time µs. */
static const char *
write_backward (const char *name, const char *outer, const char *inner, int time)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host++, node = trace.host++, call;

      operate (&trace, "aten::mm", 9000 + step);
      call = trace.host;
      if (outer != NULL)
        {
          trace.host += 500;
          operate (&trace, inner, time);
          add (&trace, "cpu_op", outer, call, trace.host++);
        }
      add (&trace, "cpu_op", "autograd::engine::evaluate_function: MmBackward0", node,
           trace.host++);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_work_within_a_new_operator (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (
      write_backward ("before.json", "aten::sparse_backward", "aten::fill_", 10),
      write_backward ("after.json", "aten::dense_backward", "aten::fill_", 8010));

  lks_assert_at (report, FIRST ("mechanisms/0"), "replaced");
  assert_near (report, FIRST ("time_ns"), 8);
}

static void
test_anomaly_detection (void)
{
  const char *off = write_backward ("off.json", NULL, NULL, 0),
             *on = write_backward ("on.json", "aten::_is_any_true", "aten::any", 4000);
  g_autoptr (LksTree) added = lks_test_diff_json (off, on);
  g_autoptr (LksTree) removed = lks_test_diff_json (on, off);

  lks_assert_contains (lks_test_text_at (added, FIRST ("remedy")), "set_detect_anomaly");
  lks_assert_contains (lks_test_text_at (removed, FIRST ("text")), "Anomaly detection is now off");
}

/* The host waits for the kernel before or after it prepares the next request. */
static const char *
write_server (const char *name, gboolean waits_first, gboolean records_waits)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host++;

      launch (&trace, "aten::mm", "gemm", 4000 + step);
      if (waits_first)
        synchronize (&trace);
      add (&trace, "user_annotation", "parse_request", trace.host, trace.host + 6000);
      trace.host += 6000;
      if (!waits_first)
        synchronize (&trace);
      trace.host++;
      mark (&trace, "ProfilerStep#", step, start);
    }
  if (!records_waits)
    g_string_replace (trace.text, "cudaStreamSynchronize", "cudaEventQuery", 0);
  return finish (&trace, name);
}

static void
test_moved_sync (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_server ("late.json", FALSE, TRUE),
                                                   write_server ("early.json", TRUE, TRUE));
  g_autoptr (LksTree) polled = lks_test_diff_json (write_server ("a.json", FALSE, FALSE),
                                                   write_server ("b.json", TRUE, FALSE));

  lks_assert_at (report, FIRST ("mechanisms/0"), "sync");
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")), "from 0 to 4.003 ms");
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")), "Most of it is in parse_request");
  lks_assert_at (polled, FIRST ("mechanisms/0"), "sync");
  lks_assert_contains (lks_test_text_at (polled, FIRST ("text")),
                       "parse_request takes about as long as before, 6.000 ms → 6.000 ms");
}

static const char *
write_logger (const char *name, gboolean logs)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host++;

      launch (&trace, "aten::mm", "gemm", 4000 + step);
      synchronize (&trace);
      if (logs)
        {
          add (&trace, "python_function", "job.py(3): summarize", trace.host, trace.host + 10000);
          add (&trace, "python_function", "job.py(5): rank", trace.host + 5, trace.host + 7500);
          add (&trace, "python_function", "job.py(9): count", trace.host + 7505, trace.host + 9995);
          trace.host += 10000;
        }
      add (&trace, "python_function", "job.py(1): step", start, ++trace.host);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_new_function_is_one_finding (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_logger ("quiet.json", FALSE), write_logger ("logs.json", TRUE));

  lks_assert_contains (lks_test_text_at (report, FIRST ("text")),
                       "job.py(3): summarize went from 0 to 10.00 ms");
}

/* One operator is held up for 8 ms, for which the profiler gives a @reason or none. */
static const char *
write_held_up (const char *name, int delay, const char *reason)
{
  Trace trace = begin ();

  launch (&trace, "aten::mm", "gemm", 100);
  if (reason != NULL)
    g_string_append_printf (
        trace.text, ",{'ph':'X','cat':'overhead','name':'%s','pid':-1,'tid':0,'ts':%d,'dur':%d}",
        reason, trace.host + 5, delay);
  operate (&trace, "aten::empty", delay + 10);
  launch (&trace, "aten::add", "add", 100);
  return finish (&trace, name);
}

static void
test_overhead_of_profiler (void)
{
  write_held_up ("plain.json", 0, NULL);
  write_held_up ("slow.json", 8000, NULL);
  lks_assert_contains (lks_test_ask ("diff plain.json slow.json"), "Host code: aten::empty");
  write_held_up ("buffer.json", 8000, "Activity Buffer Request");
  write_held_up ("unnamed.json", 8000, "Unrecognized");
  g_assert_null (strstr (lks_test_ask ("diff plain.json buffer.json"), "Host code:"));
  lks_assert_contains (lks_test_ask ("table ledger buffer.json"), "profiler > aten::empty,7905000");
  lks_assert_contains (lks_test_ask ("table ledger unnamed.json"),
                       "profiler > aten::empty,7905000");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/known-edits/checkpointing", test_checkpointing);
  g_test_add_func ("/known-edits/other-optimizer", test_other_optimizer);
  g_test_add_func ("/known-edits/recomputed-work-keeps-its-class",
                   test_recomputed_work_keeps_its_class);
  g_test_add_func ("/known-edits/graph-break", test_graph_break);
  g_test_add_func ("/known-edits/remedies-for-a-stall", test_remedies_for_a_stall);
  g_test_add_func ("/known-edits/work-within-a-new-operator", test_work_within_a_new_operator);
  g_test_add_func ("/known-edits/anomaly-detection", test_anomaly_detection);
  g_test_add_func ("/known-edits/moved-sync", test_moved_sync);
  g_test_add_func ("/known-edits/new-function", test_new_function_is_one_finding);
  g_test_add_func ("/known-edits/overhead-of-profiler", test_overhead_of_profiler);
  return g_test_run ();
}
