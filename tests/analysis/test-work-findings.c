/* Findings about the work and its copies, on small made-up traces.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"
#include "formats/lks-vocabulary.h"
#include "support/lks-trace.h"

/* The pages come during the kernel, or else before it. */
static const char *
write_managed (const char *name, int kernel_time, gboolean prefetches)
{
  Trace trace = begin ();

  launch (&trace, "aten::fill_", "fill", 100);
  trace.device += prefetches ? 20000 : 0;
  launch (&trace, "aten::add", "add", kernel_time);
  trace.correlation = 0;
  add (&trace, "gpu_memcpy", "Unified memory HtoD", 1110, prefetches ? 21110 : 51110);
  return finish (&trace, name);
}

static void
test_migrations (void)
{
  const char *faulting = write_managed ("faulting.json", 100000, FALSE);
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_managed ("prefetched.json", 1000, TRUE), faulting);
  g_autoptr (LksTree) both =
      lks_test_diff_json (faulting, write_managed ("slow.json", 200000, FALSE));

  lks_assert_at (report, "summary/findings/0/mechanisms/0", "copy");
  assert_near (report, "summary/findings/0/time_ns", 79);
  lks_assert_contains (lks_test_text_at (report, "summary/findings/0/remedy"), "Prefetch");
  lks_assert_at (both, "summary/findings/0/mechanisms/0", "kernel-speed");
}

/* The result comes back in one copy, or in 50 pages that the host faults on. */
static const char *
write_read_back (const char *name, gboolean is_managed)
{
  Trace trace = begin ();

  run_kernel (&trace, "inc", 64, is_managed ? 10000 : 1000);
  synchronize (&trace);
  trace.correlation = 0;
  if (is_managed)
    add (&trace, "gpu_memcpy", "Unified memory HtoD", 1010, 7000);
  for (int i = 1; i <= (is_managed ? 50 : 1); i++)
    add (&trace, "gpu_memcpy",
         is_managed ? "Unified memory DtoH" : "Memcpy DtoH (Device -> Pageable)",
         trace.host + 200 * i - 20, trace.host + 200 * i + (is_managed ? 0 : 2000));
  return finish (&trace, name);
}

static void
test_host_faults_on_pages (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_read_back ("copied.json", FALSE),
                                                   write_read_back ("managed.json", TRUE));

  lks_assert_at (report, FIRST ("mechanisms/0"), "copy");
  assert_near (report, FIRST ("time_ns"), 16.8);
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")), "probably waits for pages too");
  lks_assert_contains (lks_test_ask ("show managed.json"), "kernels such as inc wait for pages");
  lks_assert_contains (lks_test_ask ("show copied.json"), "Compute: inc takes 1.000 ms");
}

static LksTree *
compare_grids (int grid, int duration)
{
  Trace before = begin (), after = begin ();

  run_kernel (&before, "rotate", 65536, 700);
  run_kernel (&after, "rotate", grid, duration);
  return lks_test_diff_json (finish (&before, "before.json"), finish (&after, "after.json"));
}

static void
test_more_blocks_on_a_full_device (void)
{
  g_autoptr (LksTree) finer = compare_grids (16 * 65536, 2200);
  g_autoptr (LksTree) looping = compare_grids (16, 600);
  g_autoptr (LksTree) larger = compare_grids (16 * 65536, 11000);

  lks_assert_at (finer, FIRST ("mechanisms/0"), "kernel-speed");
  lks_assert_at (looping, FIRST ("mechanisms/0"), "kernel-speed");
  lks_assert_contains (lks_test_text_at (finer, FIRST ("remedy")), "each block more work");
  lks_assert_at (larger, FIRST ("mechanisms/0"), "shapes");
}

static void
test_speed_without_sizes (void)
{
  g_autoptr (LksTree) unknown =
      lks_test_diff_json (write_steps ("a.json", STEPS (900, 901, 902, 903)),
                          write_steps ("b.json", STEPS (2900, 2901, 2902, 2903)));
  g_autoptr (LksTree) known = compare_grids (65536, 2200);

  lks_assert_contains (lks_test_text_at (unknown, FIRST ("text")), "may have another size");
  g_assert_null (strstr (lks_test_text_at (known, FIRST ("text")), "another size"));
}

/* A launch takes the host 10 µs, so kernels of 2 µs leave the device idle. */
static const char *
write_short_kernels (const char *name, int duration)
{
  Trace trace = begin ();

  for (int i = 0; i < 5 * 20; i++)
    {
      launch (&trace, "aten::mm", "gemm", duration);
      if (i % 20 == 19)
        mark (&trace, "ProfilerStep#", i / 20, trace.host - 200);
    }
  return finish (&trace, name);
}

static void
test_gain_meets_host (void)
{
  const char *slow = write_short_kernels ("slow.json", 50);
  g_autoptr (LksTree) bound = lks_test_diff_json (slow, write_short_kernels ("bound.json", 2));
  g_autoptr (LksTree) busy = lks_test_diff_json (slow, write_short_kernels ("busy.json", 20));

  lks_assert_contains (lks_test_text_at (bound, "summary/findings/0/text"),
                       "The faster run is launch-bound");
  lks_assert_contains (lks_test_ask ("diff slow.json bound.json"),
                       "Everything else, which is mostly idle time while the host launches work.");
  g_assert_null (strstr (lks_test_text_at (busy, "summary/findings/0/text"), "launch-bound"));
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
                       "convolution went from float16 to int8");
  lks_assert_at (replaced, "summary/findings/0/mechanisms/0", "replaced");
}

/* Operators on a processor. @lengths has the microseconds of each, and ends with 0. */
static const char *
write_on_host (const char *name, const int *lengths)
{
  Trace trace = begin ();

  for (int step = 0; step < 6; step++)
    {
      int start = trace.host;

      for (int i = 0; lengths[i] > 0; i++)
        {
          add (&trace, "cpu_op", lks_test_print ("aten::op%d", i), trace.host,
               trace.host + lengths[i] + step);
          trace.host += lengths[i] + step;
        }
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_outlier_on_host (void)
{
  const char *base =
      write_on_host ("a.json", STEPS (1200, 1000, 1000, 1000, 1000, 1000, 1000, 1000));
  g_autoptr (LksTree) one = lks_test_diff_json (
      base, write_on_host ("b.json", STEPS (100, 900, 900, 900, 900, 900, 900, 900)));
  g_autoptr (LksTree) all = lks_test_diff_json (
      base, write_on_host ("c.json", STEPS (3600, 3000, 3000, 3000, 3000, 3000, 3000, 3000)));

  lks_assert_at (one, "summary/findings/0/mechanisms/0", "kernel-speed");
  lks_assert_at (all, "summary/findings/0/mechanisms/0", "uniform");
  lks_assert_contains (lks_test_text_at (all, "summary/findings/0/remedy"), "record_shapes");
}

static void
test_edit_before_drift (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_on_host ("a.json", STEPS (1000, 1000, 1000, 1000, 1000)),
                          write_on_host ("b.json", STEPS (1500, 1500, 1500, 1500, 1500, 600)));

  lks_assert_at (report, "summary/findings/0/mechanisms/0", "calls");
  assert_near (report, "summary/findings/0/time_ns", 0.6);
  lks_assert_at (report, "summary/findings/1/mechanisms/0", "uniform");
  assert_near (report, "summary/findings/1/time_ns", 2.5);
}

/* Each step casts both ways. @wide_cost is that of the float32 cast, and the other takes 2 ms. */
static const char *
write_casts (const char *name, int rows, int wide_cost)
{
  Trace trace = begin ();

  for (int i = 0; i < 10; i++)
    {
      int start = trace.host;

      for (int is_half = FALSE; is_half <= TRUE; is_half++)
        {
          g_string_append_printf (
              trace.text,
              ",\n{'ph':'X','cat':'cpu_op','name':'aten::copy_','pid':1,'tid':1,'ts':%d,'dur':10,'args':{'Input Dims':[[%d,64]],'Input type':['%s']}}",
              trace.host, rows, is_half ? "c10::Half" : "float");
          launch (&trace, "aten::copy_", "cast", (is_half ? 2000 : wide_cost) + i);
        }
      mark (&trace, "ProfilerStep#", i, start);
    }
  return finish (&trace, name);
}

static void
test_same_types_are_no_precision (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_casts ("a.json", 16, 1000), write_casts ("b.json", 32, 4000));

  lks_assert_at (report, "summary/findings/0/mechanisms", "[shapes]");
}

/* Three operators without shapes, each with one kernel of @type on @n_blocks. */
static const char *
write_grids (const char *name, const char *type, int n_blocks, int duration)
{
  static const char *const operators[] = { "aten::mm", "aten::add", "aten::mul" };
  LksTrace trace = lks_trace_begin ();

  for (int i = 0; i < 5 * 3; i++)
    {
      if (i % 3 == 0)
        lks_trace_step (&trace, i / 3, i * duration, 3 * duration);
      lks_trace_host (&trace, "cpu_op", operators[i % 3], i * duration + 1, 5, "");
      lks_trace_launch (&trace, "cudaLaunchKernel", i * duration + 2);
      lks_trace_work (&trace, "kernel", lks_test_print ("k%d_%s", i % 3, type), i * duration + 6,
                      duration - 7, lks_test_print ("'grid':[%d,1,1],'block':[128,1,1]", n_blocks));
    }
  return lks_trace_end (&trace, name, 0, 0);
}

static void
test_grids_outweigh_precision (void)
{
  const char *before = write_grids ("a.json", "f32f32", 1000, 3000);
  g_autoptr (LksTree) half = lks_test_diff_json (before, write_grids ("b.json", "bf16", 500, 1500));
  g_autoptr (LksTree) cached = lks_test_diff_json (before, write_grids ("c.json", "bf16", 2, 100));

  lks_assert_at (half, "summary/findings/0/mechanisms/0", "precision");
  lks_assert_at (cached, "summary/findings/0/mechanisms/0", "shapes");
  lks_assert_contains (lks_test_text_at (cached, "summary/findings/0/text"), "to 256 threads");
}

/* Decoding without a cache: each step has one more row than the one before. */
static const char *
write_decoding (const char *name, int first_step, const char *kernel, int duration)
{
  Trace trace = begin ();

  for (int step = first_step; step < 11; step++)
    {
      int start = trace.host;

      g_string_append_printf (
          trace.text,
          ",\n{'ph':'X','cat':'cpu_op','name':'aten::mm','pid':1,'tid':1,'ts':%d,'dur':10,'args':{'Input Dims':[[%d,64],[64,64]],'Input type':['float']}}",
          trace.host, 1000 + step);
      launch (&trace, "aten::mm", kernel, duration + step);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_drifting_sizes_are_no_shapes (void)
{
  const char *before = write_decoding ("a.json", 0, "gemm", 9000);
  g_autoptr (LksTree) faster =
      lks_test_diff_json (before, write_decoding ("b.json", 1, "gemm", 6000));
  g_autoptr (LksTree) other =
      lks_test_diff_json (before, write_decoding ("c.json", 1, "new_gemm", 6000));

  lks_assert_at (faster, "summary/findings/0/mechanisms", "[kernel-speed]");
  lks_assert_at (other, "summary/findings/0/mechanisms", "[replaced]");
}

/* Six kernels of 1 ms, each scaled by its own percentage. */
static const char *
write_scaled (const char *name, const int percents[6])
{
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      for (int i = 0; i < 6; i++)
        launch (&trace, lks_test_print ("op%d", i), lks_test_print ("k%d", i),
                10 * percents[i] + step);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_uniform_is_one_factor (void)
{
  const char *before = write_scaled ("a.json", (const int[]){ 100, 100, 100, 100, 100, 100 });
  g_autoptr (LksTree) clock =
      lks_test_diff_json (before, write_scaled ("b.json", (const int[]){ 70, 72, 68, 71, 74, 69 }));
  g_autoptr (LksTree) code = lks_test_diff_json (
      before, write_scaled ("c.json", (const int[]){ 100, 82, 74, 68, 55, 50 }));

  lks_assert_at (clock, "summary/findings/0/mechanisms", "[uniform]");
  lks_assert_at (code, "summary/findings/0/mechanisms", "[kernel-speed]");
}

static const char *
write_round_trip (const char *name, const char *memory, int there, int back)
{
  LksTrace trace = lks_trace_begin ();

  lks_trace_launch (&trace, "cudaMemcpyAsync", 0);
  lks_trace_work (&trace, "gpu_memcpy", lks_test_print ("Memcpy HtoD (%s -> Device)", memory), 5,
                  there, "");
  lks_trace_launch (&trace, "cudaMemcpyAsync", 2);
  lks_trace_work (&trace, "gpu_memcpy", lks_test_print ("Memcpy DtoH (Device -> %s)", memory),
                  5 + there, back, "");
  return lks_trace_end (&trace, name, 0, 0);
}

static void
test_copies_of_one_direction (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_round_trip ("a.json", "Pageable", 3000, 3400),
                          write_round_trip ("b.json", "Pinned", 1700, 1500));

  lks_assert_contains (lks_test_text_at (report, "summary/findings/0/text"),
                       "Memcpy DtoH (Device -> Pageable) → Memcpy DtoH (Device -> Pinned)");
}

static const char *
write_two_kernels (const char *name, int second_time, gboolean side_by_side)
{
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      launch (&trace, "aten::mm", "gemm", 4000 + step);
      trace.device -= side_by_side ? second_time : 0;
      launch (&trace, "aten::add", "add", second_time);
      synchronize (&trace);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_overlap_is_no_speed (void)
{
  const char *before = write_two_kernels ("serial.json", 2000, FALSE);
  g_autoptr (LksTree) beside =
      lks_test_diff_json (before, write_two_kernels ("beside.json", 2000, TRUE));
  g_autoptr (LksTree) faster =
      lks_test_diff_json (before, write_two_kernels ("faster.json", 100, FALSE));

  lks_assert_at (beside, FIRST ("mechanisms/0"), "overlap");
  assert_near (beside, FIRST ("time_ns"), -2);
  lks_assert_at (faster, FIRST ("mechanisms/0"), "kernel-speed");
}

static void
test_classes_of_fused_kernels (void)
{
  g_assert_cmpint (lks_vocabulary_classify_kernel ("triton_poi_fused__to_copy_gelu_4"), ==,
                   LKS_CLASS_ELEMENTWISE);
  g_assert_cmpint (lks_vocabulary_classify_kernel ("triton_per_fused_convolution_mean_2"), ==,
                   LKS_CLASS_REDUCTION);
  g_assert_cmpint (lks_vocabulary_classify_kernel ("triton_red_fused_native_layer_norm_1"), ==,
                   LKS_CLASS_NORMALISATION);
  g_assert_cmpint (lks_vocabulary_classify_kernel ("triton_tem_fused_flex_attention_0"), ==,
                   LKS_CLASS_ATTENTION);
  g_assert_cmpint (
      lks_vocabulary_classify_kernel ("multi_tensor_apply_kernel<at::native::Copy<float, float>>"),
      ==, LKS_CLASS_COPY);
}

/* The model and its optimizer both multiply. */
static const char *
write_two_uses (const char *name, int duration)
{
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      launch (&trace, "aten::mm", "gemm", 3000);
      launch (&trace, "aten::mul", "multiply", duration + step);
      add (&trace, "user_annotation", "Optimizer.step#SGD.step", trace.host + 1, trace.host + 13);
      trace.host += 2;
      launch (&trace, "aten::mul", "multiply", duration + step);
      trace.host += 2;
      synchronize (&trace);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_operator_of_two_classes (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_two_uses ("fast.json", 500), write_two_uses ("slow.json", 1500));

  lks_assert_at (report, FIRST ("mechanisms"), "[kernel-speed]");
  assert_near (report, FIRST ("time_ns"), 2);
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);

  g_test_add_func ("/work-findings/migrations", test_migrations);
  g_test_add_func ("/work-findings/host-faults-on-pages", test_host_faults_on_pages);
  g_test_add_func ("/work-findings/more-blocks-on-a-full-device",
                   test_more_blocks_on_a_full_device);
  g_test_add_func ("/work-findings/speed-without-sizes", test_speed_without_sizes);
  g_test_add_func ("/work-findings/gain-meets-host", test_gain_meets_host);
  g_test_add_func ("/work-findings/shapes-outweigh-precision", test_shapes_outweigh_precision);
  g_test_add_func ("/work-findings/uses-of-one-operator", test_uses_of_one_operator);
  g_test_add_func ("/work-findings/types-in-names", test_types_in_names);
  g_test_add_func ("/work-findings/outlier-on-host", test_outlier_on_host);
  g_test_add_func ("/work-findings/edit-before-drift", test_edit_before_drift);
  g_test_add_func ("/work-findings/same-types-are-no-precision", test_same_types_are_no_precision);
  g_test_add_func ("/work-findings/grids-outweigh-precision", test_grids_outweigh_precision);
  g_test_add_func ("/work-findings/drifting-sizes-are-no-shapes",
                   test_drifting_sizes_are_no_shapes);
  g_test_add_func ("/work-findings/uniform-is-one-factor", test_uniform_is_one_factor);
  g_test_add_func ("/work-findings/copies-of-one-direction", test_copies_of_one_direction);
  g_test_add_func ("/work-findings/overlap-is-no-speed", test_overlap_is_no_speed);
  g_test_add_func ("/work-findings/classes-of-fused-kernels", test_classes_of_fused_kernels);
  g_test_add_func ("/work-findings/operator-of-two-classes", test_operator_of_two_classes);
  return g_test_run ();
}
