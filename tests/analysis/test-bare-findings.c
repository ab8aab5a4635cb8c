/* Findings in traces that have ranges and launches but no operators, as Nsight Systems records
 * them. All are made up.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"

static void
upload (Trace *trace, int staging, int duration)
{
  trace->correlation++;
  add (trace, "cuda_runtime", "cudaMemcpyAsync", trace->host, trace->host + staging + 5);
  trace->host += staging + 6;
  trace->device = MAX (trace->device, trace->host);
  g_string_append_printf (
      trace->text,
      ",\n{'ph':'X','cat':'gpu_memcpy','name':'Memcpy HtoD (Pinned -> Device)','pid':0,'tid':8,'ts':%d,'dur':%d,'args':{'correlation':%d,'bytes':100000}}",
      trace->device, duration, trace->correlation);
  trace->device += duration;
}

typedef struct
{
  int pauses[2]; /* before the upload of each even and each odd step */
  int logging;   /* a pause after the upload */
  int copy;
  gboolean hides_copy;
  const char *product;
  const char *attention;
  int attention_time;
  gboolean names_loader;
  int staging; /* the host's time in the call that copies */
} Job;

static const char *
write_job (const char *name, Job job)
{
  Trace trace = begin ();

  for (int step = 0; step < 30; step++)
    {
      int start;

      /* Not quite regular, so that the steps are of one kind. */
      int pause = job.pauses[(step + step / 10) % 2];

      if (job.names_loader)
        add (&trace, "user_annotation", "data_load", trace.host + 1, trace.host + pause - 1);
      trace.host += pause;
      start = trace.host;
      upload (&trace, job.staging, MAX (job.copy, 10));
      trace.device -= job.hides_copy ? job.copy : 0;
      trace.host += job.logging;
      run_kernel (&trace, job.product != NULL ? job.product : "sgemm", 8, 1000 + step % 3);
      run_kernel (&trace, job.attention != NULL ? job.attention : "attention", 8,
                  9000 + job.attention_time);
      synchronize (&trace);
      mark (&trace, "step ", step, start);
    }
  return finish (&trace, name);
}

static LksTree *
compare (Job before, Job after)
{
  return lks_test_diff_json (write_job ("before.json", before), write_job ("after.json", after));
}

static void
test_unnamed_loader (void)
{
  g_autoptr (LksTree) loading = compare ((Job){ 0 }, (Job){ .pauses = { 8000, 8000 } });
  g_autoptr (LksTree) logging = compare ((Job){ 0 }, (Job){ .logging = 8000 });

  lks_assert_at (loading, FIRST ("mechanisms"), "[input, host-code]");
  lks_assert_contains (lks_test_text_at (loading, FIRST ("text")), "probably");
  lks_assert_at (logging, FIRST ("mechanisms"), "[host-code]");
}

static void
test_loader_named_on_one_side (void)
{
  g_autoptr (LksTree) report = compare ((Job){ .pauses = { 8000, 8000 } },
                                        (Job){ .pauses = { 5000, 5000 }, .names_loader = TRUE });

  lks_assert_at (report, FIRST ("mechanisms"), "[input]");
  g_assert_cmpfloat_with_epsilon (
      g_ascii_strtod (lks_test_text_at (report, FIRST ("time_ns")), NULL), -3e6, 0.4e6);
}

static void
test_rewritten_kernel (void)
{
  g_autoptr (LksTree) report =
      compare ((Job){ .attention = "attend(float*)" },
               (Job){ .attention = "attend(float*, int)", .attention_time = -4000 });

  lks_assert_at (report, FIRST ("mechanisms"), "[replaced, kernel-speed]");
}

/* A tenth of a long run is a phase of the program. */
static void
test_slow_phase_is_no_warm_up (void)
{
  int durations[401] = { 0 };
  g_autoptr (LksTree) report = NULL;
  const char *path;

  for (int i = 0; i < 400; i++)
    durations[i] = i < 40 ? 2000 : 1000;
  path = write_steps ("phases.json", durations);
  report = lks_test_diff_json (path, path);
  assert_near (report, "summary/mean_step_ns/baseline", 1.1);
}

/* One pass with @n_products of @kernel. */
static const char *
write_products (const char *name, const char *kernel, int n_products, int duration)
{
  Trace trace = begin ();

  run_kernel (&trace, "stem", 8, 10);
  for (int i = 0; i < n_products; i++)
    run_kernel (&trace, kernel, 8, duration);
  mark (&trace, "ProfilerStep#", 0, 1000);
  return finish (&trace, name);
}

static void
test_other_library_is_no_precision (void)
{
  const char *before = write_products ("before.json", "sgemm", 40, 1000);
  g_autoptr (LksTree) allowed =
      lks_test_diff_json (before, write_products ("tf32.json", "tf32_gemm", 40, 500));
  g_autoptr (LksTree) batched =
      lks_test_diff_json (before, write_products ("batched.json", "tf32_gemm", 5, 4000));

  lks_assert_at (allowed, FIRST ("mechanisms/0"), "precision");
  lks_assert_at (batched, FIRST ("mechanisms/0"), "replaced");
}

static void
test_fewer_calls_are_not_why_it_is_slower (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_products ("before.json", "render", 40, 1000),
                          write_products ("after.json", "render", 36, 3000));

  lks_assert_at (report, FIRST ("mechanisms/0"), "kernel-speed");
}

/* A loop of 41 passes, with an allocation of 50 ms before the one at @place. */
static const char *
write_allocating (const char *name, int place, gboolean repeats)
{
  Trace trace = begin ();

  for (int i = 0; i < 41; i++)
    {
      if (i == place)
        {
          trace.correlation++;
          add (&trace, "cuda_runtime", "cuMemHostAlloc", trace.host, trace.host + 50000);
          trace.host += 50000;
        }
      run_kernel (&trace,
                  repeats ? "relax"
                          : lks_test_keep (g_strdup_printf ("phase%c%c", 'a' + i / 8, 'a' + i % 8)),
                  8, 100);
      synchronize (&trace);
    }
  return finish (&trace, name);
}

static void
test_set_up_after_a_first_kernel (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_allocating ("early.json", 1, FALSE),
                                                   write_allocating ("midway.json", 20, FALSE));

  assert_near (report, "summary/mean_step_ns/baseline", 40 * 0.106);
  assert_near (report, "summary/mean_step_ns/candidate", 50 + 41 * 0.106);
}

static void
test_wind_down_is_no_step (void)
{
  const char *path = write_allocating ("late.json", 40, TRUE);
  g_autoptr (LksTree) report = lks_test_diff_json (path, path);

  assert_near (report, "summary/mean_step_ns/baseline", 0.106);
}

/* Steps that offset each other, and a last one that nothing offsets. */
static void
test_odd_step_out_counts (void)
{
  int durations[32] = { 0 };
  g_autoptr (LksTree) report = NULL;

  for (int i = 0; i < 31; i++)
    durations[i] = i == 30 ? 20000 : 1000 + 10 * (i % 2);
  report = lks_test_diff_json (write_steps ("even.json", STEPS (1000, 1001, 1002, 1003)),
                               write_steps ("odd.json", durations));
  lks_assert_at (report, "summary/verdict", "same");
}

static void
test_staging_belongs_to_its_copy (void)
{
  g_autoptr (LksTree) report =
      compare ((Job){ .copy = 500 }, (Job){ .copy = 2500, .staging = 3000 });

  lks_assert_at (report, FIRST ("mechanisms"), "[copy]");
  assert_near (report, FIRST ("time_ns"), 5);
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")),
                       "from 500.0 µs to 2.500 ms a step");
}

/* One by one, these steps scatter too much for a verdict. */
static void
test_steps_that_offset_each_other (void)
{
  g_autoptr (LksTree) report =
      compare ((Job){ .pauses = { 13000, 13000 } }, (Job){ .pauses = { 0, 20000 } });

  lks_assert_at (report, "summary/verdict", "faster");
}

static void
test_slight_but_sure (void)
{
  g_autoptr (LksTree) hidden =
      compare ((Job){ .copy = 150 }, (Job){ .copy = 150, .hides_copy = TRUE });
  g_autoptr (LksTree) drift = compare ((Job){ 0 }, (Job){ .attention_time = 150 });

  lks_assert_at (hidden, "summary/verdict", "same");
  lks_assert_at (hidden, FIRST ("mechanisms"), "[copy, overlap]");
  lks_assert_at (drift, "summary/findings", "[]");
}

static void
test_products_show_precision (void)
{
  g_autoptr (LksTree) mixed = compare (
      (Job){ 0 }, (Job){ .product = "bf16_gemm", .attention = "flash", .attention_time = -7000 });
  g_autoptr (LksTree) swapped =
      compare ((Job){ 0 }, (Job){ .attention = "flash", .attention_time = -7000 });

  lks_assert_contains (lks_test_text_at (mixed, FIRST ("text")),
                       "Precision: matmul went from float32 to bfloat16");
  lks_assert_contains (lks_test_text_at (mixed, FIRST ("text")), "attention −9.000 ms, flash");
  lks_assert_at (swapped, FIRST ("mechanisms/0"), "replaced");
}

/* Every other batch ends before the one that was issued before it. */
static void
test_batches_side_by_side_are_no_steps (void)
{
  Trace trace = begin ();
  g_autoptr (LksTree) report = NULL;
  g_autoptr (LksTree) against_named = NULL;

  for (int batch = 0; batch < 20; batch++)
    {
      trace.device -= batch % 2 * 2000;
      run_kernel (&trace, "scale", 8, 100);
      run_kernel (&trace, "sgemm", 8, batch % 2 == 0 ? 2000 : 1000);
    }
  report = finish_and_report (&trace, "streams.json");
  lks_assert_at (report, "summary/steps/baseline/source", "whole");
  against_named =
      lks_test_diff_json (write_job ("named.json", (Job){ 0 }), lks_test_path ("streams.json"));
  lks_assert_at (against_named, "summary/steps/baseline/source", "whole");
}

/* Each ends just after the one before it. */
static void
test_kernels_side_by_side_are_no_steps (void)
{
  Trace trace = begin ();
  g_autoptr (LksTree) report = NULL;

  for (int stream = 0; stream < 8; stream++)
    {
      trace.device = 1000 + 150 * stream;
      run_kernel (&trace, "spin", 1, 19000);
    }
  report = finish_and_report (&trace, "streams.json");
  lks_assert_at (report, "summary/steps/baseline/source", "whole");
}

/* Kernels alone, of which the first is the reference, with @gap between them. */
static const char *
write_benchmark (const char *name, int duration, int gap)
{
  Trace trace = begin ();

  add (&trace, "kernel", "reference_attention", 1000, 101000);
  add (&trace, "kernel", "own_attention", 101000 + gap, 101000 + gap + duration);
  return finish (&trace, name);
}

static void
test_benchmark_beside_its_reference (void)
{
  const char *tight = write_benchmark ("tight.json", 100000, 10);
  g_autoptr (LksTree) tuned = lks_test_diff_json (tight, write_benchmark ("tuned.json", 89000, 10));
  g_autoptr (LksTree) broken =
      lks_test_diff_json (tight, write_benchmark ("broken.json", 900000, 10));
  g_autoptr (LksTree) idle = lks_test_diff_json (write_benchmark ("a.json", 100000, 5000000),
                                                 write_benchmark ("b.json", 100000, 5500000));

  lks_assert_contains (lks_test_text_at (tuned, FIRST ("text")), "Speed: own_attention went from");
  lks_assert_contains (lks_test_text_at (broken, FIRST ("remedy")), "kernel’s code or its data");
  lks_assert_at (idle, "summary/findings", "[]");
}

/* The host takes @code after its launches, and @stall more in every third step. */
static const char *
write_unnamed_code (const char *name, gboolean waits, int code, int stall)
{
  Trace trace = begin ();

  for (int step = 0; step < 10; step++)
    {
      int start = trace.host;

      for (int i = 0; i < 4; i++)
        run_kernel (&trace, "solve", 64, 3000 + step);
      if (waits)
        synchronize (&trace);
      trace.host += code + (step % 3 == 2 ? stall : 0);
      run_kernel (&trace, "update", 64, 100);
      synchronize (&trace);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_sync_before_unnamed_code (void)
{
  const char *hidden = write_unnamed_code ("hidden.json", FALSE, 8000, 0);
  g_autoptr (LksTree) exposed =
      lks_test_diff_json (hidden, write_unnamed_code ("exposed.json", TRUE, 8000, 0));
  g_autoptr (LksTree) added = lks_test_diff_json (write_unnamed_code ("none.json", FALSE, 10, 0),
                                                  lks_test_path ("exposed.json"));

  lks_assert_at (exposed, FIRST ("mechanisms/0"), "sync");
  lks_assert_at (added, FIRST ("mechanisms/0"), "host-code");
}

static void
test_unnamed_stalls (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_unnamed_code ("even.json", TRUE, 100, 0),
                          write_unnamed_code ("stalls.json", TRUE, 100, 60000));

  lks_assert_at (report, FIRST ("mechanisms/0"), "host-code");
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")), "It happens in 3 of 10 steps.");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);

  g_test_add_func ("/bare-findings/unnamed-loader", test_unnamed_loader);
  g_test_add_func ("/bare-findings/steps-that-offset-each-other",
                   test_steps_that_offset_each_other);
  g_test_add_func ("/bare-findings/slight-but-sure", test_slight_but_sure);
  g_test_add_func ("/bare-findings/products-show-precision", test_products_show_precision);
  g_test_add_func ("/bare-findings/batches-side-by-side-are-no-steps",
                   test_batches_side_by_side_are_no_steps);
  g_test_add_func ("/bare-findings/loader-named-on-one-side", test_loader_named_on_one_side);
  g_test_add_func ("/bare-findings/rewritten-kernel", test_rewritten_kernel);
  g_test_add_func ("/bare-findings/slow-phase-is-no-warm-up", test_slow_phase_is_no_warm_up);
  g_test_add_func ("/bare-findings/other-library-is-no-precision",
                   test_other_library_is_no_precision);
  g_test_add_func ("/bare-findings/fewer-calls-are-not-why-it-is-slower",
                   test_fewer_calls_are_not_why_it_is_slower);
  g_test_add_func ("/bare-findings/set-up-after-a-first-kernel", test_set_up_after_a_first_kernel);
  g_test_add_func ("/bare-findings/wind-down-is-no-step", test_wind_down_is_no_step);
  g_test_add_func ("/bare-findings/odd-step-out-counts", test_odd_step_out_counts);
  g_test_add_func ("/bare-findings/staging-belongs-to-its-copy", test_staging_belongs_to_its_copy);
  g_test_add_func ("/bare-findings/kernels-side-by-side", test_kernels_side_by_side_are_no_steps);
  g_test_add_func ("/bare-findings/benchmark", test_benchmark_beside_its_reference);
  g_test_add_func ("/bare-findings/sync-before-unnamed-code", test_sync_before_unnamed_code);
  g_test_add_func ("/bare-findings/unnamed-stalls", test_unnamed_stalls);
  return g_test_run ();
}
