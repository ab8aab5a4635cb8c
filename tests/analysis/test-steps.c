/* Steps, the verdict and findings, on small made-up traces.
 *
 * SPDX-License-Identifier: MIT
 */

#include "support/lks-test.h"

#include <math.h>

/* A host that launches into one stream. Times are microseconds. */
typedef struct
{
  GString *text;
  int host;
  int device;
  int correlation;
} Trace;

static Trace
begin (void)
{
  return (Trace){ g_string_new ("{\"traceEvents\":[{}"), 1000, 1000, 100 };
}

static const char *
finish (Trace *trace, const char *name)
{
  g_autoptr (GString) text = g_string_append (trace->text, "]}");

  return lks_test_write (name, text->str);
}

static void
add (Trace *trace, const char *category, const char *name, int start, int end)
{
  g_string_append_printf (
      trace->text,
      ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":%d,\"args\":{\"correlation\":%d}}",
      category, name, start, end - start, trace->correlation);
}

static void
launch (Trace *trace, const char *op, const char *kernel, int duration)
{
  trace->correlation++;
  add (trace, "cpu_op", op, trace->host, trace->host + 10);
  add (trace, "cuda_runtime", "cudaLaunchKernel", trace->host + 2, trace->host + 8);
  trace->host += 10;
  trace->device = MAX (trace->device, trace->host);
  add (trace, "kernel", kernel, trace->device, trace->device + duration);
  trace->device += duration;
}

static void
synchronize (Trace *trace)
{
  trace->correlation++;
  add (trace, "cuda_runtime", "cudaStreamSynchronize", trace->host,
       MAX (trace->device, trace->host));
  trace->host = MAX (trace->device, trace->host);
}

static void
mark (Trace *trace, const char *prefix, int number, int start)
{
  g_autofree char *name = g_strdup_printf ("%s%d", prefix, number);

  add (trace, "user_annotation", name, start, trace->host);
}

/* @durations has one for each step, and ends with 0. */
static const char *
write_steps (const char *name, const int *durations)
{
  Trace trace = begin ();

  for (int step = 0; durations[step] > 0; step++)
    {
      int start = trace.host;

      launch (&trace, "aten::mm", "gemm", durations[step]);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

#define STEPS(...) ((const int[]){ __VA_ARGS__, 0 })

static void
assert_near (const LksTree *report, const char *path, double milliseconds)
{
  g_assert_cmpfloat_with_epsilon (g_ascii_strtod (lks_test_text_at (report, path), NULL) / 1e6,
                                  milliseconds, fabs (milliseconds) / 50);
}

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
write_unmarked (const char *name, int n_iterations, gboolean is_one_pass)
{
  Trace trace = begin ();

  if (is_one_pass)
    launch (&trace, "aten::embedding", "gather", 100);
  for (int i = 0; i < n_iterations; i++)
    {
      launch (&trace, "aten::mm", "gemm", 3000);
      launch (&trace, "aten::relu", "clamp", 500);
      launch (&trace, "aten::mm", "gemm", 3000);
      synchronize (&trace);
    }
  if (is_one_pass)
    launch (&trace, "aten::softmax", "softmax", 100);
  return finish (&trace, name);
}

static void
test_inference (void)
{
  const char *pass = write_unmarked ("c.json", 12, TRUE);
  g_autoptr (LksTree) loops =
      lks_test_diff_json (write_unmarked ("a.json", 6, FALSE), write_unmarked ("b.json", 8, FALSE));
  g_autoptr (LksTree) layers = lks_test_diff_json (pass, pass);
  g_autoptr (LksTree) chosen = lks_test_parse_json (
      lks_test_run_cli ("show", pass, "--step-marker", "relu$", "--format=json", NULL).out);

  lks_assert_at (loops, "summary/steps/baseline/source", "inferred");
  lks_assert_at (loops, "summary/verdict", "same");
  lks_assert_at (loops, "summary/findings", "[]");
  assert_near (loops, "summary/mean_step_ns/candidate", 6.51);
  lks_assert_at (layers, "summary/steps/baseline/source", "whole");
  lks_assert_at (chosen, "summary/steps/baseline/source", "marker");
  assert_near (chosen, "summary/step_ns/baseline", 6.51);
  g_assert_cmpint (lks_test_run_cli ("show", pass, "--step-marker", "absent", NULL).status, ==, 2);
  g_assert_cmpint (lks_test_run_cli ("show", pass, "--step-marker", "(", NULL).status, ==, 2);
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
  g_assert_cmpint (lks_test_run_cli ("diff", whole, host, "--fail-on=slower=5", NULL).status, ==,
                   2);
}

static const char *
write_preparing (const char *name, const char *range, const char *function, int duration)
{
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      add (&trace, "user_annotation", range, start, start + duration + step + 2);
      add (&trace, "python_function", function, start + 1, start + duration + step + 1);
      trace.host += duration + step + 2;
      launch (&trace, "aten::mm", "gemm", 5000);
      synchronize (&trace);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_host_code (void)
{
  const char *before = write_preparing ("a.json", "prepare", "old/train.py(10): tokenize", 1000);
  const char *after = write_preparing ("b.json", "prepare_v2", "new/train.py(12): tokenize", 9000);
  g_autoptr (LksTree) report = lks_test_diff_json (before, after);
  g_autoptr (LksTree) renamed = lks_test_diff_json (
      before, write_preparing ("c.json", "prepare_v2", "train.py(99): tokenize", 1000));

  lks_assert_at (report, "summary/findings/0/mechanisms/0", "host-code");
  lks_assert_at (report, "summary/findings/0/source", "new/train.py(12): tokenize");
  assert_near (report, "summary/findings/0/time_ns", 8);
  lks_assert_at (renamed, "summary/findings", "[]");
  lks_assert_contains (lks_test_run_cli ("table", "calls", before, after, NULL).out,
                       "\nprepare_v2,,renamed,");
  lks_assert_contains (lks_test_run_cli ("table", "ledger", before, after, NULL).out,
                       "\ncompute > matmul > aten::mm > gemm,5000000,5000000,0");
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

/* One pass, in which the first launch takes @stall microseconds more. */
static const char *
write_cold_pass (const char *name, int stall)
{
  Trace trace = begin ();

  add (&trace, "cpu_op", "aten::cudnn_convolution", 500, 610 + stall);
  add (&trace, "cuda_runtime", "cudaLaunchKernel", 600, 605 + stall);
  add (&trace, "kernel", "conv2d", 610 + stall, 710 + stall);
  trace.host = trace.device = 1000 + stall;
  launch (&trace, "aten::mm", "gemm", 2000);
  return finish (&trace, name);
}

static void
test_first_calls (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_cold_pass ("cold.json", 50000), write_cold_pass ("warm.json", 0));

  lks_assert_at (report, "summary/findings/0/mechanisms/0", "warm-up");
  lks_assert_at (report, "summary/findings/0/path/0", "aten::cudnn_convolution");
  assert_near (report, "summary/findings/0/time_ns", -50);
  lks_assert_contains (lks_test_text_at (report, "summary/findings/0/remedy"), "before recording");
}

/* Migrations of unified memory have no launch, and are not from before the capture for that. */
static void
test_work_without_launch (void)
{
  Trace trace = begin ();
  g_autoptr (LksTree) report = NULL;
  const char *path;

  launch (&trace, "aten::add", "add", 9000);
  trace.correlation = 0;
  add (&trace, "gpu_memcpy", "Memcpy DtoH", 10010, 11000);
  path = finish (&trace, "unified.json");
  report = lks_test_diff_json (path, path);
  assert_near (report, "summary/mean_step_ns/baseline", 10);
}

static const char *
write_layers (const char *name, int check_time)
{
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      for (int layer = 0; layer < 30; layer++)
        {
          g_autofree char *module = g_strdup_printf ("nn.Module: Layer_%d", layer);
          int layer_start = trace.host;

          add (&trace, "python_function", "model.py(7): check", trace.host + 1,
               trace.host + check_time);
          trace.host += check_time + 1;
          launch (&trace, "aten::mm", "gemm", 20 + step);
          add (&trace, "python_function", module, layer_start, trace.host += 100);
        }
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

/* No single call of it is worth a finding. */
static void
test_function_in_every_layer (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_layers ("quick.json", 50), write_layers ("slow.json", 150));

  lks_assert_at (report, "summary/findings/0/source", "model.py(7): check");
  assert_near (report, "summary/findings/0/time_ns", 3);
  lks_assert_contains (lks_test_text_at (report, "summary/findings/0/text"),
                       "from 1.470 ms to 4.470 ms");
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

static const char *
write_loop (const char *name, const char *kernel, int count, int duration)
{
  Trace trace = begin ();

  for (int i = 0; i < count; i++)
    add (&trace, "kernel", kernel, 1000 + i * duration, 999 + (i + 1) * duration);
  return finish (&trace, name);
}

static void
test_layers_against_passes (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_loop ("layers.json", "layer", 160, 1000),
                                                   write_loop ("passes.json", "fused", 5, 29000));

  lks_assert_at (report, "summary/steps/baseline/source", "whole");
  assert_near (report, "summary/findings/0/time_ns", -15);
  lks_assert_at (report, "summary/findings/0/mechanisms/0", "replaced");
}

static const char *
write_matmuls (const char *name, int rows, const char *type, int duration)
{
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      g_string_append_printf (
          trace.text,
          ",\n{'ph':'X','cat':'cpu_op','name':'aten::mm','pid':1,'tid':1,'ts':%d,'dur':10,'args':{'Input Dims':[[%d,64],[64,64]],'Input type':['%s']}}",
          trace.host, rows, type);
      launch (&trace, "aten::mm", "gemm", duration + step);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_shapes_outweigh_precision (void)
{
  const char *before = write_matmuls ("full.json", 1024, "float", 9000);
  g_autoptr (LksTree) half =
      lks_test_diff_json (before, write_matmuls ("half.json", 1024, "c10::Half", 3000));
  g_autoptr (LksTree) cached =
      lks_test_diff_json (before, write_matmuls ("cached.json", 1, "c10::Half", 100));

  lks_assert_at (half, "summary/findings/0/mechanisms/0", "precision");
  lks_assert_at (cached, "summary/findings/0/mechanisms/0", "shapes");
  lks_assert_at (cached, "summary/findings/0/mechanisms/1", "precision");
}

/* Each step multiplies a short and a tall matrix, and a small one 60 times. */
static const char *
write_uses (const char *name, const char *type, int short_time, int tall_time, int n_tall)
{
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      for (int i = 0; i < 61 + n_tall; i++)
        {
          g_string_append_printf (
              trace.text,
              ",\n{'ph':'X','cat':'cpu_op','name':'aten::mm','pid':1,'tid':1,'ts':%d,'dur':10,'args':{'Input Dims':[[%d,64],[64,64]],'Input type':['%s']}}",
              trace.host,
              i == 0        ? 32
              : i <= n_tall ? 4096
                            : 2,
              type);
          launch (&trace, "aten::mm", "gemm",
                  i == 0        ? short_time + step
                  : i <= n_tall ? tall_time
                                : 10);
        }
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_uses_of_one_operator (void)
{
  const char *before = write_uses ("single.json", "float", 3100, 3000, 1);
  g_autoptr (LksTree) wider =
      lks_test_diff_json (before, write_uses ("double.json", "double", 6000, 6100, 1));
  g_autoptr (LksTree) twice =
      lks_test_diff_json (before, write_uses ("twice.json", "float", 3100, 3000, 2));

  lks_assert_at (wider, "summary/findings/0/mechanisms/0", "precision");
  lks_assert_at (twice, "summary/findings/0/mechanisms/0", "calls");
}

typedef struct
{
  const char *name;
  int duration;
} Kernel;

static const char *
write_engine (const char *name, const Kernel *kernels)
{
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      trace.host = trace.device;
      for (const Kernel *kernel = kernels; kernel->name != NULL; kernel++, trace.correlation++)
        {
          add (&trace, "kernel", kernel->name, trace.device,
               trace.device + kernel->duration + step);
          trace.device += kernel->duration + step;
        }
      add (&trace, "user_annotation", lks_test_keep (g_strdup_printf ("ProfilerStep#%d", step)),
           trace.host, trace.device);
    }
  return finish (&trace, name);
}

#define KERNELS(...) ((const Kernel[]){ __VA_ARGS__, { NULL, 0 } })

static void
test_types_in_names (void)
{
  const char *half =
      write_engine ("half.json", KERNELS ({ "fprop_f16f16", 7000 }, { "gemm_f16f16", 8000 },
                                          { "copy<double, __half>", 90 }));
  const char *int8 =
      write_engine ("int8.json", KERNELS ({ "fprop_i8i8", 9000 }, { "copy<double, char>", 60 }));
  const char *batched =
      write_engine ("batched.json", KERNELS ({ "fprop_f16f16", 7000 }, { "BatchedGemm", 4000 },
                                             { "copy<double, __half>", 90 }));
  g_autoptr (LksTree) replaced = lks_test_diff_json (half, batched);

  lks_assert_contains (lks_test_run_cli ("diff", half, int8, NULL).out,
                       "fprop_i8i8 went from float16 to int8");
  lks_assert_at (replaced, "summary/findings/0/mechanisms/0", "replaced");
}

/* Five operators on a processor that runs at @pace, and then maybe one more. */
static const char *
write_on_host (const char *name, int pace, gboolean sorts)
{
  static const char *const ops[] = { "aten::mm",  "aten::bmm", "aten::add",
                                     "aten::mul", "aten::div", "aten::sort" };
  Trace trace = begin ();

  for (int step = 0; step < 6; step++)
    {
      int start = trace.host;

      for (int i = 0; i < 5 + sorts; i++)
        {
          int length = i < 5 ? pace + step : 600;

          add (&trace, "cpu_op", ops[i], trace.host, trace.host + length);
          trace.host += length;
        }
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_edit_before_drift (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_on_host ("a.json", 1000, FALSE),
                                                   write_on_host ("b.json", 1500, TRUE));

  lks_assert_at (report, "summary/findings/0/mechanisms/0", "calls");
  assert_near (report, "summary/findings/0/time_ns", 0.6);
  lks_assert_at (report, "summary/findings/1/mechanisms/0", "uniform");
  assert_near (report, "summary/findings/1/time_ns", 2.5);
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
  g_test_add_func ("/steps/types-in-names", test_types_in_names);
  g_test_add_func ("/steps/edit-before-drift", test_edit_before_drift);
  g_test_add_func ("/steps/uses-of-one-operator", test_uses_of_one_operator);
  g_test_add_func ("/steps/inference", test_inference);
  g_test_add_func ("/steps/kinds", test_kinds);
  g_test_add_func ("/steps/repeats", test_repeats);
  g_test_add_func ("/steps/lost-kernels", test_lost_kernels);
  g_test_add_func ("/steps/host-code", test_host_code);
  g_test_add_func ("/steps/operator-calls", test_operator_calls);
  g_test_add_func ("/steps/view-analyses-nothing", test_view_analyses_nothing);
  g_test_add_func ("/steps/first-calls", test_first_calls);
  g_test_add_func ("/steps/work-without-launch", test_work_without_launch);
  g_test_add_func ("/steps/function-in-every-layer", test_function_in_every_layer);
  g_test_add_func ("/steps/shrinking", test_shrinking_steps);
  g_test_add_func ("/steps/layers-against-passes", test_layers_against_passes);
  g_test_add_func ("/steps/set-up", test_set_up);
  g_test_add_func ("/steps/kernel-list", test_kernel_list);
  g_test_add_func ("/steps/shapes-outweigh-precision", test_shapes_outweigh_precision);
  g_test_add_func ("/steps/damaged-header", test_damaged_header);

  return g_test_run ();
}
