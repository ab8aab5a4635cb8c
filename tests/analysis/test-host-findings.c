/* Findings about why the device idles, on small made-up traces.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"
#include "support/lks-trace.h"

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

static void
test_only_call_sets_up_its_library (void)
{
  for (int is_product = FALSE; is_product <= TRUE; is_product++)
    {
      Trace trace = begin ();

      launch (&trace, "aten::relu", "relu", 100);
      add (&trace, "cpu_op", is_product ? "aten::addmm" : "aten::index", 2000, 62000);
      trace.correlation++;
      add (&trace, "cuda_runtime", "cudaLaunchKernel", 61990, 61995);
      add (&trace, "kernel", "work", 62000, 62100);
      finish (&trace, "once.json");
      lks_assert_contains (lks_test_ask ("table ledger once.json"),
                           is_product ? "first-call > aten::addmm" : "launching > aten::index");
    }
}

/* The capture's first operator allocates for @start. */
static const char *
write_first_allocation (const char *name, int start)
{
  Trace trace = begin ();

  operate (&trace, "aten::empty", start);
  launch (&trace, "aten::mm", "gemm", 2000);
  return finish (&trace, name);
}

static void
test_start_of_profiler_is_no_warm_up (void)
{
  const char *usual = write_first_allocation ("usual.json", 700);
  g_autoptr (LksTree) rerun =
      lks_test_diff_json (usual, write_first_allocation ("slow.json", 2500));
  g_autoptr (LksTree) stalled =
      lks_test_diff_json (usual, write_first_allocation ("stalled.json", 25000));

  lks_assert_at (rerun, "summary/findings", "[]");
  lks_assert_contains (lks_test_ask ("show slow.json"), "probably the profiler’s own work");
  lks_assert_at (stalled, FIRST ("path/0"), "aten::empty");
  lks_assert_contains (lks_test_ask ("table ledger slow.json"), "idle > profiler > aten::empty,");
  write_cold_pass ("buffers.json", 1500);
  write_cold_pass ("cold.json", 15000);
  g_assert_null (strstr (lks_test_ask ("table ledger buffers.json"), "first-call"));
  lks_assert_contains (lks_test_ask ("table ledger cold.json"), "first-call");
}

/* A plain program's launch takes @launching, and its own code @between. */
static const char *
write_bare_loop (const char *name, int launching, int between)
{
  Trace trace = begin ();

  for (int i = 0; i < 50; i++, trace.host += launching + between + i % 2)
    {
      trace.correlation++;
      add (&trace, "cuda_runtime", "cudaLaunchKernel", trace.host, trace.host + launching);
      add (&trace, "kernel", "axpy", trace.host + launching, trace.host + launching + 5);
    }
  return finish (&trace, name);
}

static void
test_launches_measure_the_host (void)
{
  const char *before = write_bare_loop ("before.json", 40, 60);
  g_autoptr (LksTree) host = lks_test_diff_json (before, write_bare_loop ("host.json", 48, 70));
  g_autoptr (LksTree) code = lks_test_diff_json (before, write_bare_loop ("code.json", 40, 78));
  g_autoptr (LksTree) drift = lks_test_diff_json (before, write_bare_loop ("drift.json", 40, 64));

  lks_assert_at (host, FIRST ("mechanisms/0"), "uniform");
  lks_assert_at (code, FIRST ("mechanisms/0"), "host-code");
  lks_assert_at (drift, FIRST ("mechanisms/0"), "uniform");
}

static void
test_one_run_with_little_idling (void)
{
  Trace trace = begin ();

  for (int i = 0; i < 50; i++)
    {
      launch (&trace, "aten::mul", "mul", 80);
      trace.host += 85;
    }
  finish (&trace, "busy.json");
  write_bare_loop ("bare.json", 4, 6);
  trace = begin ();
  for (int i = 0; i < 50; i++, trace.host += 30)
    {
      trace.correlation++;
      add (&trace, "cuda_runtime", "cudaGraphLaunch", trace.host, trace.host + 10);
      add (&trace, "kernel", "axpy", trace.host + 10, trace.host + 15);
    }
  finish (&trace, "graph.json");
  lks_assert_contains (lks_test_ask ("show busy.json"), "Launches: the device idles for");
  lks_assert_contains (lks_test_ask ("show bare.json"), "Launch-bound: the device idles for");
  lks_assert_contains (lks_test_ask ("show graph.json"), "has not yet launched");
}

/* A scripted function is silent for @silence microseconds, and then launches @kernel. */
static const char *
write_scripted (const char *name, const char *kernel, int silence)
{
  Trace trace = begin ();

  launch (&trace, "aten::mm", "gemm", 2000);
  synchronize (&trace);
  add (&trace, "cpu_op", "distance", trace.host, trace.host + silence + 20);
  trace.host += silence + 5;
  launch (&trace, kernel, kernel, 100);
  return finish (&trace, name);
}

static void
test_unseen_compiler (void)
{
  g_autoptr (LksTree) generated =
      lks_test_diff_json (write_scripted ("a.json", "fused_mul_add", 0),
                          write_scripted ("b.json", "fused_mul_add", 150000));
  g_autoptr (LksTree) built_in = lks_test_diff_json (write_scripted ("c.json", "scale", 0),
                                                     write_scripted ("d.json", "scale", 150000));

  lks_assert_at (generated, "summary/findings/0/mechanisms/0", "warm-up");
  lks_assert_at (generated, "summary/findings/0/path/0", "distance");
  lks_assert_at (built_in, "summary/findings/0/mechanisms/0", "host-code");
}

/* The first kernel was launched in time, but starts only once the second has been loaded. */
static void
test_loading_holds_up_earlier_work (void)
{
  Trace trace = begin ();

  trace.device = 11000;
  launch (&trace, "aten::mm", "gemm", 100);
  trace.correlation++;
  add (&trace, "cpu_op", "aten::add_", 1010, 11100);
  add (&trace, "cuda_runtime", "cudaLaunchKernel", 1010, 11100);
  add (&trace, "kernel", "add", 11100, 11200);
  finish (&trace, "loading.json");
  lks_assert_contains (lks_test_ask_table ("ledger loading.json", "path baseline_step_ns"),
                       "idle > first-call > aten::add_ 9990000|");
}

/* Migrations of unified memory have no launch, and are not from before the capture for that. */
static void
test_work_without_launch (void)
{
  Trace trace = begin ();
  g_autoptr (LksTree) report = NULL;

  launch (&trace, "aten::add", "add", 9000);
  trace.correlation = 0;
  add (&trace, "gpu_memcpy", "Memcpy DtoH", 10010, 11000);
  report = finish_and_report (&trace, "unified.json");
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

/* The host works for @prepare microseconds, outside any call, before each of its syncs. */
static const char *
write_syncing (const char *name, int n_syncs, int prepare)
{
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      for (int i = 0; i < 10; i++)
        {
          trace.host += prepare + step;
          launch (&trace, "aten::mm", "gemm", 200);
          if (i >= 10 - n_syncs)
            synchronize (&trace);
        }
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

/* Syncs expose the host's time, but no more of it than the device could have hidden. */
static void
test_sync_or_host_code (void)
{
  const char *quick = write_syncing ("quick.json", 1, 150);
  g_autoptr (LksTree) synced = lks_test_diff_json (quick, write_syncing ("synced.json", 10, 150));
  g_autoptr (LksTree) slow = lks_test_diff_json (quick, write_syncing ("slow.json", 10, 9000));

  lks_assert_at (synced, "summary/findings/0/mechanisms/0", "sync");
  lks_assert_at (slow, "summary/findings/0/mechanisms/0", "host-code");
}

/* The steps in @compiling, a bit for each, begin with a compiler that times ten kernels. */
static const char *
write_compiling (const char *name, int n_steps, guint compiling)
{
  Trace trace = begin ();

  for (int step = 0; step < n_steps; step++)
    {
      int start = trace.host;

      for (int i = 0; i < 10 && (compiling & 1U << step); i++)
        {
          trace.host += 2000;
          launch (&trace, "aten::mm", "trial", 100);
          synchronize (&trace);
        }
      if (trace.host > start)
        add (&trace, "user_annotation", "compile_inner (dynamo_timed)", start, trace.host++);
      launch (&trace, "aten::mm", "gemm", 3000 + step);
      synchronize (&trace);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_compilation (void)
{
  g_autoptr (LksTree) once =
      lks_test_diff_json (write_compiling ("a.json", 1, 0), write_compiling ("b.json", 1, 1));
  g_autoptr (LksTree) always =
      lks_test_diff_json (write_compiling ("c.json", 5, 0), write_compiling ("d.json", 5, 0x1f));
  g_autoptr (LksTree) twice =
      lks_test_diff_json (write_compiling ("e.json", 12, 0), write_compiling ("f.json", 12, 0x48));

  lks_assert_at (twice, FIRST ("mechanisms/0"), "warm-up");
  lks_assert_contains (
      lks_test_text_at (twice, FIRST ("text")),
      "in 2 of 12 steps. In such a step, that is about 21.10 ms. Look for what makes");
  lks_assert_at (once, "summary/findings/0/mechanisms/0", "warm-up");
  assert_near (once, "summary/findings/0/time_ns", 21.1);
  lks_assert_contains (lks_test_text_at (once, "summary/findings/0/text"), "Compiling");
  lks_assert_at (always, "summary/findings/0/mechanisms/0", "host-code");
  assert_near (always, "summary/findings/0/time_ns", 21.1);
  lks_assert_contains (lks_test_text_at (always, "summary/findings/0/remedy"), "compile again");
}

/* A frame comes every 40 ms, however long its kernel takes. */
static const char *
write_frames (const char *name, int duration)
{
  Trace trace = begin ();

  for (int step = 0; step < 8; step++)
    {
      int start = trace.host;

      launch (&trace, "aten::histc", "histogram", duration + step);
      synchronize (&trace);
      trace.host = start + 40000 + step;
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_paced_run (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_frames ("a.json", 7000), write_frames ("b.json", 200));

  lks_assert_at (report, "summary/findings/0/mechanisms", "[kernel-speed]");
  lks_assert_contains (lks_test_text_at (report, "summary/findings/0/text"), "sets the pace");
  g_assert_cmpuint (lks_tree_get (lks_tree_get (report, "summary"), "findings")->children->len, ==,
                    1);
}

static const char *
write_set_up (const char *name, int duration)
{
  Trace trace = begin ();

  add (&trace, "cuda_runtime", "cudaMalloc", 1000, 1000 + duration);
  trace.correlation++;
  add (&trace, "cuda_runtime", "cudaLaunchKernel", 1010 + duration, 1020 + duration);
  add (&trace, "kernel", "add", 1020 + duration, 901020 + duration);
  return finish (&trace, name);
}

static void
test_slow_set_up (void)
{
  const char *usual = write_set_up ("a.json", 200000);
  g_autoptr (LksTree) slow = lks_test_diff_json (usual, write_set_up ("b.json", 7000000));
  g_autoptr (LksTree) moody = lks_test_diff_json (usual, write_set_up ("c.json", 900000));

  lks_assert_at (slow, "summary/findings/0/mechanisms", "[warm-up]");
  lks_assert_at (slow, "summary/findings/0/time_ns", "null");
  lks_assert_at (moody, "summary/findings", "[]");
}

/* The device is busy for @earlier with work that the profiler did not see. */
static const char *
write_after_unseen_work (const char *name, int earlier, gboolean syncs_first)
{
  Trace trace = begin ();

  operate (&trace, "aten::empty", 10);
  trace.device += earlier;
  if (syncs_first)
    synchronize (&trace);
  launch (&trace, "aten::mm", "gemm", 20000);
  return finish (&trace, name);
}

static void
test_unseen_earlier_work (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_after_unseen_work ("queued.json", 30000, FALSE),
                          write_after_unseen_work ("synced.json", 90000, TRUE));

  assert_near (report, "summary/mean_step_ns/baseline", 20);
  assert_near (report, "summary/mean_step_ns/candidate", 20);
}

/* Without marks. The first @n_recording passes record their graph anew. */
static const char *
write_passes (const char *name, int n_passes, int n_recording)
{
  Trace trace = begin ();

  for (int pass = 0; pass < n_passes; pass++)
    {
      launch (&trace, "aten::embedding", "lookup", 100);
      if (pass < n_recording)
        {
          add (&trace, "cuda_runtime", "cudaStreamBeginCapture", trace.host, trace.host + 10);
          trace.host += 200000;
        }
      for (int layer = 0; layer < 8; layer++)
        launch (&trace, "aten::mm", "gemm", 200 + pass % 3);
      synchronize (&trace);
    }
  return finish (&trace, name);
}

static void
test_what_is_outside_the_step (void)
{
  const char *before = write_passes ("before.json", 6, 0);
  g_autoptr (LksTree) longer = lks_test_diff_json (before, write_passes ("longer.json", 30, 0));
  g_autoptr (LksTree) recording =
      lks_test_diff_json (before, write_passes ("recording.json", 6, 4));

  lks_assert_at (longer, "summary/verdict", "same");
  lks_assert_contains (lks_test_text_at (longer, FIRST ("text")), "loop ran 6 → 30 times");
  lks_assert_contains (lks_test_text_at (recording, FIRST ("text")),
                       "record a graph went from 0 to 4");
}

static const char *
write_two_sync_makers (const char *name, int n_each)
{
  Trace trace = begin ();

  for (int i = 0; i < 120; i++)
    {
      int start;

      launch (&trace, "aten::mm", "gemm", 100);
      start = trace.host++;
      if (i < 3 * n_each)
        synchronize (&trace);
      trace.host += 40;
      add (&trace, "cpu_op", i % 3 == 0 ? "aten::nonzero" : "aten::to", start, trace.host++);
    }
  mark (&trace, "ProfilerStep#", 0, 1000);
  return finish (&trace, name);
}

static void
test_largest_sync_maker (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_two_sync_makers ("few.json", 1),
                                                   write_two_sync_makers ("many.json", 40));

  lks_assert_contains (lks_test_text_at (report, FIRST ("text")),
                       "Those made by aten::to went from 2 to 80.");
}

/* The same launches and host time, from within @function or from no function. */
static const char *
write_launcher (const char *name, const char *function)
{
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      for (int i = 0; i < 20; i++)
        {
          int call = trace.host;

          trace.host += 200;
          launch (&trace, "aten::mm", "gemm", 5);
          if (i < 8 && function != NULL)
            add (&trace, "python_function", function, call, trace.host);
        }
      add (&trace, "python_function", "train.py(1): step", start, ++trace.host);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_inlined_function_is_no_change (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (
      write_launcher ("called.json", "model.py(9): attend"), write_launcher ("inlined.json", NULL));

  g_assert_null (lks_test_find (report, "summary/findings/0"));
}

/* The host takes 30 ms more for @n_more launches, either before each or in one piece. */
static const char *
write_more_launches (const char *name, int n_more, gboolean in_one_piece)
{
  Trace trace = begin ();

  launch (&trace, "aten::mm", "gemm", 5);
  trace.host += in_one_piece ? 30000 : 0;
  for (int i = 0; i < 100 + n_more; i++)
    {
      trace.host += i < n_more && !in_one_piece ? 30000 / n_more : 0;
      launch (&trace, "aten::mm", "gemm", 5);
    }
  mark (&trace, "ProfilerStep#", 0, 1000);
  return finish (&trace, name);
}

static void
test_long_stretch_is_no_launching (void)
{
  const char *before = write_more_launches ("before.json", 0, FALSE);
  g_autoptr (LksTree) spread =
      lks_test_diff_json (before, write_more_launches ("spread.json", 600, FALSE));
  g_autoptr (LksTree) piece =
      lks_test_diff_json (before, write_more_launches ("piece.json", 600, TRUE));

  lks_assert_at (spread, FIRST ("mechanisms/0"), "launches");
  lks_assert_at (piece, FIRST ("mechanisms/0"), "host-code");
}

static void
test_preparing_data_is_set_up (void)
{
  Trace trace = begin ();
  g_autoptr (LksTree) report = NULL;

  add (&trace, "cuda_runtime", "cudaHostAlloc", 1000, 301000);
  trace.correlation++;
  add (&trace, "cuda_runtime", "cudaLaunchKernel", 701000, 701010);
  add (&trace, "kernel", "add", 701010, 721000);
  report = finish_and_report (&trace, "plain.json");
  assert_near (report, "summary/mean_step_ns/baseline", 20);
}

/* Of 40 short kernels a step, one graph replays the first @n_replayed. */
static const char *
write_partly_graphed (const char *name, int n_replayed)
{
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      trace.correlation++;
      add (&trace, "cuda_runtime", "cudaGraphLaunch", trace.host, trace.host + 5);
      trace.device = trace.host += 10;
      for (int i = 0; i < n_replayed; i++, trace.device++)
        add (&trace, "kernel", "add", trace.device, trace.device + 1);
      for (int i = n_replayed; i < 40; i++)
        launch (&trace, "aten::add", "add", 1);
      synchronize (&trace);
      trace.host += step;
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_graph_takes_more_work (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_partly_graphed ("part.json", 10),
                                                   write_partly_graphed ("most.json", 38));

  lks_assert_at (report, FIRST ("mechanisms/0"), "graph-launch");
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")), "more of the work is replayed");
}

/* Its loader takes @burst in every third step from the second on, and next to nothing otherwise. */
static const char *
write_bursts (const char *name, int burst, int n_layers, int n_steps)
{
  Trace trace = begin ();

  for (int step = 0; step < n_steps; step++)
    {
      int start = trace.host;

      trace.host += step % 3 == 1 ? burst : 100;
      add (&trace, "user_annotation",
           "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__", start, trace.host);
      for (int layer = 0; layer < n_layers; layer++)
        launch (&trace, "aten::mm", "gemm", 300);
      synchronize (&trace);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_loader_in_bursts (void)
{
  const char *before = write_bursts ("before.json", 1000, 2, 5);
  g_autoptr (LksTree) edited =
      lks_test_diff_json (before, write_bursts ("edited.json", 9000, 4, 5));
  g_autoptr (LksTree) rerun = lks_test_diff_json (before, write_bursts ("rerun.json", 9000, 2, 5));

  lks_assert_at (edited, FIRST ("mechanisms"), "[input]");
  assert_near (edited, FIRST ("time_ns"), 3.2);
  lks_assert_at (rerun, FIRST ("time_ns"), "null");
  lks_assert_contains (lks_test_text_at (rerun, FIRST ("text")),
                       "460.0 µs to 3.660 ms a step. That may be chance");
}

static void
test_long_waits_are_counted (void)
{
  const char *even = write_bursts ("even.json", 100, 2, 22);
  const char *bursty = write_bursts ("bursty.json", 5000, 2, 22);
  g_autoptr (LksTree) slower = lks_test_diff_json (even, bursty);
  g_autoptr (LksTree) faster = lks_test_diff_json (bursty, even);

  lks_assert_contains (lks_test_text_at (slower, FIRST ("text")),
                       "long waits are in 7 of 22 steps");
  lks_assert_contains (lks_test_text_at (faster, FIRST ("text")),
                       "In the baseline, the long waits were in 7 of 22 steps");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);

  g_test_add_func ("/host-findings/host-code", test_host_code);
  g_test_add_func ("/host-findings/first-calls", test_first_calls);
  g_test_add_func ("/host-findings/one-run-with-little-idling", test_one_run_with_little_idling);
  g_test_add_func ("/host-findings/start-of-profiler-is-no-warm-up",
                   test_start_of_profiler_is_no_warm_up);
  g_test_add_func ("/host-findings/launches-measure-the-host", test_launches_measure_the_host);
  g_test_add_func ("/host-findings/unseen-compiler", test_unseen_compiler);
  g_test_add_func ("/host-findings/loading-holds-up-earlier-work",
                   test_loading_holds_up_earlier_work);
  g_test_add_func ("/host-findings/work-without-launch", test_work_without_launch);
  g_test_add_func ("/host-findings/function-in-every-layer", test_function_in_every_layer);
  g_test_add_func ("/host-findings/sync-or-host-code", test_sync_or_host_code);
  g_test_add_func ("/host-findings/compilation", test_compilation);
  g_test_add_func ("/host-findings/paced-run", test_paced_run);
  g_test_add_func ("/host-findings/slow-set-up", test_slow_set_up);
  g_test_add_func ("/host-findings/unseen-earlier-work", test_unseen_earlier_work);
  g_test_add_func ("/host-findings/what-is-outside-the-step", test_what_is_outside_the_step);
  g_test_add_func ("/host-findings/largest-sync-maker", test_largest_sync_maker);
  g_test_add_func ("/host-findings/inlined-function-is-no-change",
                   test_inlined_function_is_no_change);
  g_test_add_func ("/host-findings/long-stretch-is-no-launching",
                   test_long_stretch_is_no_launching);
  g_test_add_func ("/host-findings/preparing-data-is-set-up", test_preparing_data_is_set_up);
  g_test_add_func ("/host-findings/graph-takes-more-work", test_graph_takes_more_work);
  g_test_add_func ("/host-findings/only-call", test_only_call_sets_up_its_library);
  g_test_add_func ("/host-findings/loader-in-bursts", test_loader_in_bursts);
  g_test_add_func ("/host-findings/long-waits-are-counted", test_long_waits_are_counted);
  return g_test_run ();
}
