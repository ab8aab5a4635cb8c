/* Findings about what the runtime and its libraries do behind a call, on made-up traces.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"
#include "support/lks-trace.h"

#define N_STEPS 6
#define N_LAYERS 8

typedef void (*LayerWriter) (Trace *trace, int layer, int edit);

static const char *
write_job (const char *name, LayerWriter write_layer, int edit)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host++;

      for (int layer = 0; layer < N_LAYERS; layer++)
        write_layer (&trace, layer, edit);
      synchronize (&trace);
      trace.host += 1 + step;
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static LksTree *
compare (LayerWriter write_layer, int before, int after)
{
  return lks_test_diff_json (write_job ("before.json", write_layer, before),
                             write_job ("after.json", write_layer, after));
}

#define assert_says(report, words)                                                                 \
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")), words)

/* Adds work to the stream, and a call to the runtime that @waits for it or not. */
static void
issue (Trace *trace, const char *call, const char *work, int duration, gboolean waits)
{
  int start = trace->host;

  trace->correlation++;
  trace->device = MAX (trace->device, trace->host += 8);
  add (trace, g_str_has_prefix (work, "Memcpy") ? "gpu_memcpy" : "kernel", work, trace->device,
       trace->device + duration);
  trace->device += duration;
  trace->host = waits ? trace->device + 3 : trace->host;
  add (trace, "cuda_runtime", call, start, trace->host++);
}

static void
write_blocking_layer (Trace *trace, int layer, int blocks)
{
  int start = trace->host;

  trace->host += 40;
  issue (trace, "cudaLaunchKernel", "gemm", 200, blocks);
  add (trace, "cpu_op", "aten::mm", start, trace->host++);
}

static void
test_blocking_launches (void)
{
  g_autoptr (LksTree) slower = compare (write_blocking_layer, FALSE, TRUE);
  g_autoptr (LksTree) faster = NULL;

  lks_assert_at (slower, FIRST ("mechanisms"), "[sync]");
  assert_says (slower, "Every launch waits for its kernel");
  lks_assert_contains (lks_test_ask ("show after.json"), "CUDA_LAUNCH_BLOCKING=1");
  g_assert_null (strstr (lks_test_ask ("show before.json"), "CUDA_LAUNCH_BLOCKING"));
  faster = compare (write_blocking_layer, TRUE, FALSE);
  assert_says (faster, "Every launch waited");
}

static void
write_loading_layer (Trace *trace, int layer, int blocks)
{
  int start = trace->host;

  if (layer > 0)
    add (trace, "user_annotation", "enumerate(DataLoader)", start, trace->host += 120);
  write_blocking_layer (trace, layer, blocks);
}

static void
test_blocking_exposes_loader (void)
{
  g_autoptr (LksTree) report = compare (write_loading_layer, FALSE, TRUE);

  assert_says (report, "Every launch waits for its kernel");
  lks_assert_at (report, "summary/other_ns", "0");
}

/* Both sides block, and one launches @n_more small kernels. */
static void
write_blocked_layer (Trace *trace, int layer, int n_more)
{
  write_blocking_layer (trace, layer, TRUE);
  for (int i = 0; i < n_more; i++)
    {
      int start = trace->host;

      trace->host += 20;
      issue (trace, "cudaLaunchKernel", "mul_kernel", 3, TRUE);
      add (trace, "cpu_op", "aten::mul", start, trace->host++);
    }
}

static void
test_blocking_on_both_sides (void)
{
  g_autoptr (LksTree) report = compare (write_blocked_layer, 0, 4);

  lks_assert_at (report, FIRST ("mechanisms/0"), "launches");
}

/* A graph's kernel ends while the host still hands the graph over. */
static void
write_graph_layer (Trace *trace, int layer, int unused)
{
  trace->host += 100;
  issue (trace, "cudaGraphLaunch", "gemm", 200, TRUE);
}

static void
test_slow_graph_launch_does_not_block (void)
{
  write_job ("graph.json", write_graph_layer, 0);
  lks_assert_contains (lks_test_ask ("show graph.json"), "Compute: ");
  g_assert_null (strstr (lks_test_ask ("show graph.json"), "CUDA_LAUNCH_BLOCKING"));
}

static void
copy_back (Trace *trace, const char *name, int duration)
{
  int start = trace->host++;

  issue (trace, "cudaMemcpyAsync", name, duration, TRUE);
  synchronize (trace);
  add (trace, "cpu_op", "aten::copy_", start, ++trace->host);
  trace->host++;
}

/* Both sides read a flag into pinned memory. */
static void
write_copying_layer (Trace *trace, int layer, int copying)
{
  launch (trace, "aten::mm", "gemm", 500);
  if (layer == 0)
    copy_back (trace, "Memcpy DtoH (Device -> Pinned)", 2);
  else if (copying > 0)
    copy_back (trace, "Memcpy DtoH (Device -> Pageable)", copying);
}

static void
test_new_copies_beside_old (void)
{
  g_autoptr (LksTree) report = compare (write_copying_layer, 0, 400);

  lks_assert_at (report, FIRST ("mechanisms"), "[copy, sync]");
  assert_says (report, "calls that wait for the device went from 2 to 9 a step");
  g_assert_null (strstr (lks_test_text_at (report, FIRST ("text")), "became"));
}

/* A function waits for the kernel within a copy, and then takes @code for itself. */
static void
write_reading_layer (Trace *trace, int layer, int code)
{
  int start;

  launch (trace, "aten::mm", "gemm", 1000);
  start = trace->host++;
  issue (trace, "cudaMemcpyAsync", "Memcpy DtoH (Device -> Pageable)", 2, TRUE);
  trace->host += code;
  add (trace, "python_function", "train.py(5): read", start, trace->host++);
}

static void
test_wait_in_a_copy_is_no_host_time (void)
{
  g_autoptr (LksTree) report = compare (write_reading_layer, 100, 400);

  assert_says (report, "without its waits for the device, went from 840.0 µs to 3.240 ms");
}

static void
call_runtime (Trace *trace, const char *caller, const char *function, int duration)
{
  trace->correlation++;
  add (trace, "cuda_runtime", function, trace->host + 1, trace->host + duration - 1);
  if (caller != NULL)
    add (trace, "cpu_op", caller, trace->host, trace->host + duration);
  trace->host += duration + 1;
}

static void
write_allocating_layer (Trace *trace, int layer, int freeing)
{
  if (freeing > 0)
    call_runtime (trace, lks_test_print ("aten::make_%c", 'a' + layer), "cudaMalloc", 100);
  launch (trace, "aten::mm", "gemm", 5);
  if (freeing > 0 && layer == N_LAYERS - 1)
    call_runtime (trace, NULL, "cudaFree", freeing);
}

static void
test_allocation_is_one_finding (void)
{
  g_autoptr (LksTree) spread = compare (write_allocating_layer, 0, 50);
  g_autoptr (LksTree) freed = compare (write_allocating_layer, 0, 1200);

  assert_says (spread, "It is spread over many calls.");
  assert_says (freed, "Allocation: ");
  assert_says (freed, "The largest part of that change is in cudaFree");
  assert_near (freed, FIRST ("time_ns"), 1.95);
}

static void
write_convolution (Trace *trace, int layer, int transposing)
{
  int start = trace->host++;

  if (transposing > 0 || layer == 0)
    run_kernel (trace, "nchwToNhwcKernel", 16 + layer, layer == 0 ? 5 : transposing);
  run_kernel (trace, "implicit_convolve_sgemm", 64, 500);
  add (trace, "cpu_op", "aten::cudnn_convolution", start, trace->host++);
}

static void
test_extra_kernel (void)
{
  g_autoptr (LksTree) slower = compare (write_convolution, 0, 150);
  g_autoptr (LksTree) faster = compare (write_convolution, 150, 0);

  lks_assert_at (slower, FIRST ("mechanisms"), "[replaced]");
  assert_says (slower, "the same calls also run nchwToNhwcKernel");
  assert_says (faster, "the same calls do without nchwToNhwcKernel");
}

static void
write_algorithm (Trace *trace, int layer, int by_transform)
{
  int start = trace->host++;

  run_kernel (trace, by_transform ? "fft2d_r2c" : "implicit_convolve_sgemm", 64, 200);
  if (by_transform)
    run_kernel (trace, "fft2d_c2r", 64, 1500);
  add (trace, "cpu_op", "aten::cudnn_convolution", start, trace->host++);
}

static void
test_more_kernels_in_place_of_one (void)
{
  g_autoptr (LksTree) report = compare (write_algorithm, FALSE, TRUE);

  assert_says (report, "implicit_convolve_sgemm gave way to fft2d_c2r");
}

static void
write_product (Trace *trace, int layer, int size)
{
  int start = trace->host++;

  run_kernel (trace, size % 8 == 0 ? "gemm_align8" : "gemm_align1", 64, size % 8 == 0 ? 200 : 600);
  g_string_append_printf (
      trace->text,
      ",\n{'ph':'X','cat':'cpu_op','name':'aten::mm','pid':1,'tid':1,'ts':%d,'dur':%d,'args':{'Input Dims':[[512,768],[768,%d]],'Input type':['c10::Half','c10::Half']}}",
      start, trace->host - start, size);
  trace->host++;
}

static void
test_unaligned_size (void)
{
  g_autoptr (LksTree) unaligned = compare (write_product, 5056, 5003);
  g_autoptr (LksTree) padded = compare (write_product, 5003, 5056);
  g_autoptr (LksTree) larger = compare (write_product, 2048, 5003);

  lks_assert_at (unaligned, FIRST ("mechanisms"), "[shapes, replaced]");
  assert_says (unaligned, "no multiple of 8, so gemm_align8 gave way to gemm_align1");
  lks_assert_contains (lks_test_text_at (unaligned, FIRST ("remedy")), "Pad that size");
  assert_says (padded, "now a multiple of 8");
  lks_assert_at (larger, FIRST ("mechanisms"), "[shapes]");
}

/* The last @n_plain layers do without the fused kernel. One product is in every model. */
static void
write_attention (Trace *trace, int layer, int n_plain)
{
  if (layer == 0)
    launch (trace, "aten::bmm", "gemm", 20);
  if (layer < N_LAYERS - n_plain)
    launch (trace, "aten::_flash_attention_forward", "flash_fwd_kernel", 300);
  else
    for (int i = 0; i < 3; i++)
      launch (trace, "aten::bmm", "gemm", 300);
}

static void
test_fallback_in_some_layers (void)
{
  g_autoptr (LksTree) report = compare (write_attention, 0, 3);

  assert_says (report, "aten::_flash_attention_forward gave way to work such as aten::bmm");
}

static void
write_logging_layer (Trace *trace, int layer, int logging)
{
  int start = trace->host++;

  launch (trace, "aten::mm", "gemm", 1000);
  add (trace, "python_function", "model.py(3): forward", start, trace->host++);
  if (logging == 0 || layer % 4 != 0)
    return;
  start = trace->host++;
  synchronize (trace);
  trace->host += logging;
  add (trace, "python_function", "train.py(8): log", start, trace->host++);
}

static void
test_code_with_its_own_sync (void)
{
  g_autoptr (LksTree) report = compare (write_logging_layer, 0, 600);

  lks_assert_at (report, FIRST ("source"), "train.py(8): log");
  assert_says (report, "calls that wait for the device went from 1 to 3 a step");
}

/* With a break, each layer is a graph of its own, and the host checks its guards first. */
static void
write_compiled_layer (Trace *trace, int layer, int guarding)
{
  int start = trace->host += layer > 0 ? guarding : 1;

  trace->host++;
  launch (trace, "aten::mm", "gemm", 5);
  if (layer == 0 || guarding > 0)
    add (trace, "cpu_op", layer == 0 ? "Torch-Compiled Region: 0/0" : "Torch-Compiled Region: 1/0",
         start, trace->host++);
}

static void
test_graph_breaks (void)
{
  g_autoptr (LksTree) breaks = compare (write_compiled_layer, 0, 80);
  g_autoptr (LksTree) code = compare (write_compiled_layer, 0, 2000);

  assert_says (breaks, "calls of compiled graphs went from 1 to 8 a step");
  lks_assert_contains (lks_test_text_at (breaks, FIRST ("remedy")), "graph_breaks");
  assert_says (code, "Host code: ");
}

static void
write_compiled_and_logged (Trace *trace, int layer, int logging)
{
  int start;

  write_compiled_layer (trace, layer, logging > 1);
  start = trace->host;
  if (layer == N_LAYERS - 1)
    add (trace, "user_annotation", "log", start, trace->host += logging);
}

static void
write_blocked_and_logged (Trace *trace, int layer, int blocks)
{
  int start;

  write_blocking_layer (trace, layer, blocks);
  if (layer < N_LAYERS - 1)
    return;
  synchronize (trace);
  start = trace->host++;
  add (trace, "user_annotation", "log", start, trace->host += blocks ? 13000 : 10000);
}

static void
test_code_beside_blocking (void)
{
  g_autoptr (LksTree) report = compare (write_blocked_and_logged, FALSE, TRUE);

  assert_says (report, "Host code: log went from");
}

static void
test_code_beside_graph_breaks (void)
{
  g_autoptr (LksTree) report = compare (write_compiled_and_logged, 1, 1500);

  assert_says (report, "Host code: log went from");
}

static void
write_pooling_layer (Trace *trace, int layer, int on_host)
{
  launch (trace, "aten::mm", "gemm", 20);
  if (on_host > 0)
    operate (trace, "aten::avg_pool2d", on_host);
  else
    launch (trace, "aten::avg_pool2d", "avg_pool2d_kernel", 20);
}

static void
test_operator_on_the_host (void)
{
  g_autoptr (LksTree) report = compare (write_pooling_layer, 0, 3000);

  lks_assert_contains (lks_test_text_at (report, FIRST ("remedy")), "computes on the host");
}

/* On a processor, the first @n_sorting layers sort, which calls another overload of itself. */
static void
write_sorting_layer (Trace *trace, int layer, int n_sorting)
{
  for (int depth = 0; layer < n_sorting && depth < 2; depth++)
    g_string_append_printf (
        trace->text,
        ",\n{'ph':'X','cat':'cpu_op','name':'aten::sort','pid':1,'tid':1,'ts':%d,'dur':%d,'args':{'Input Dims':[[4096]%s],'Input type':['float'%s]}}",
        trace->host + depth, 3000 - 2 * depth, depth > 0 ? ",[]" : "",
        depth > 0 ? ",'Scalar'" : "");
  trace->host += layer < n_sorting ? 3001 : 0;
  operate (trace, "aten::mm", 1000);
}

static void
test_operator_within_itself (void)
{
  g_autoptr (LksTree) report = compare (write_sorting_layer, 1, 6);

  assert_says (report, "Calls: aten::sort went from 1 to 6 calls");
}

static void
run_operator (Trace *trace, const char *op, const char *kernel, int grid, int duration)
{
  int start = trace->host++;

  run_kernel (trace, kernel, grid, duration);
  add (trace, "cpu_op", op, start, trace->host++);
}

/* No shapes are recorded. Attention in plain operators has by far the largest grids. */
static void
write_unshaped_layer (Trace *trace, int layer, int is_fused)
{
  for (int i = 0; i < 4; i++)
    {
      run_operator (trace, "aten::mm", "gemm", 64, 50);
      run_operator (trace, "aten::add", "elementwise_kernel", 64, 10);
      run_operator (trace, "aten::sum", "reduce_kernel", 8, 10);
    }
  if (is_fused)
    run_operator (trace, "aten::_flash_attention_forward", "flash_fwd_kernel", 64, 200);
  else
    {
      run_operator (trace, "aten::bmm", "batched_gemm", 4096, 900);
      run_operator (trace, "aten::mul", "elementwise_kernel", 9000, 400);
      run_operator (trace, "aten::_softmax", "SoftMaxForward", 9000, 800);
    }
}

static void
test_fused_attention_without_shapes (void)
{
  g_autoptr (LksTree) report = compare (write_unshaped_layer, FALSE, TRUE);

  lks_assert_at (report, FIRST ("mechanisms/0"), "replaced");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/runtime-findings/blocking-launches", test_blocking_launches);
  g_test_add_func ("/runtime-findings/new-copies-beside-old", test_new_copies_beside_old);
  g_test_add_func ("/runtime-findings/wait-in-a-copy-is-no-host-time",
                   test_wait_in_a_copy_is_no_host_time);
  g_test_add_func ("/runtime-findings/allocation-is-one-finding", test_allocation_is_one_finding);
  g_test_add_func ("/runtime-findings/extra-kernel", test_extra_kernel);
  g_test_add_func ("/runtime-findings/unaligned-size", test_unaligned_size);
  g_test_add_func ("/runtime-findings/fallback-in-some-layers", test_fallback_in_some_layers);
  g_test_add_func ("/runtime-findings/code-with-its-own-sync", test_code_with_its_own_sync);
  g_test_add_func ("/runtime-findings/graph-breaks", test_graph_breaks);
  g_test_add_func ("/runtime-findings/operator-on-the-host", test_operator_on_the_host);
  g_test_add_func ("/runtime-findings/blocking-on-both-sides", test_blocking_on_both_sides);
  g_test_add_func ("/runtime-findings/slow-graph-launch-does-not-block",
                   test_slow_graph_launch_does_not_block);
  g_test_add_func ("/runtime-findings/more-kernels-in-place-of-one",
                   test_more_kernels_in_place_of_one);
  g_test_add_func ("/runtime-findings/code-beside-graph-breaks", test_code_beside_graph_breaks);
  g_test_add_func ("/runtime-findings/operator-within-itself", test_operator_within_itself);
  g_test_add_func ("/runtime-findings/blocking-exposes-loader", test_blocking_exposes_loader);
  g_test_add_func ("/runtime-findings/fused-attention-without-shapes",
                   test_fused_attention_without_shapes);
  g_test_add_func ("/runtime-findings/code-beside-blocking", test_code_beside_blocking);
  return g_test_run ();
}
