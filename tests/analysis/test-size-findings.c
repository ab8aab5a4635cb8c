/* Findings about the sizes and the layout of inputs, on small made-up traces.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"
#include "model/lks-tensor-layout.h"
#include "support/lks-trace.h"

static LksTensorLayout
find_layout (const char *shapes, const char *strides)
{
  return lks_event_type_find_layout (&(LksEventType){ .shapes = shapes, .strides = strides });
}

static void
test_layouts (void)
{
  g_assert_cmpint (find_layout ("[[2,3,4,5],[]]", "[[60,20,5,1],[]]"), ==, LKS_TENSORS_CONTIGUOUS);
  g_assert_cmpint (find_layout ("[[2,3,4,5]]", "[[60,1,15,3]]"), ==, LKS_TENSORS_CHANNELS_LAST);
  g_assert_cmpint (find_layout ("[[4,5],[5,6]]", "[[5,1],[1,5]]"), ==, LKS_TENSORS_TRANSPOSED);
  g_assert_cmpint (find_layout ("[[4,5]]", "[[10,1]]"), ==, LKS_TENSORS_STRIDED);

  /* A dimension of one element, or a broadcast one, lies nowhere. */
  g_assert_cmpint (find_layout ("[[2,3,1,1]]", "[[3,1,3,3]]"), ==, LKS_TENSORS_CONTIGUOUS);
  g_assert_cmpint (find_layout ("[[8,5]]", "[[0,1]]"), ==, LKS_TENSORS_CONTIGUOUS);
  g_assert_cmpint (find_layout ("[[4,5]]", NULL), ==, LKS_TENSORS_UNKNOWN);
  g_assert_cmpint (find_layout ("[[4,5],[5,6]]", "[[5,1],[1"), ==, LKS_TENSORS_CONTIGUOUS);
  g_assert_cmpint (find_layout ("[[2,2,2,2,2,2,2,2,2]]", "[[1,1,1,1,1,1,1,1,1]]"), ==,
                   LKS_TENSORS_UNKNOWN);
}

/* On the host, four operators of @duration each. */
static const char *
write_images (const char *name, const char *strides, int duration)
{
  const char *operators[] = { "aten::conv2d", "aten::batch_norm", "aten::relu", "aten::add" };
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      for (gsize i = 0; i < G_N_ELEMENTS (operators); i++, trace.host += duration + step + 2)
        g_string_append_printf (
            trace.text,
            ",\n{'ph':'X','cat':'cpu_op','name':'%s','pid':1,'tid':1,'ts':%d,'dur':%d,'args':{'Input Dims':[[2,3,4,5]],'Input Strides':[[%s]]}}",
            operators[i], trace.host, duration + step, strides);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_layout_is_not_the_machine (void)
{
  const char *before = write_images ("before.json", "60,1,15,3", 1000),
             *after = write_images ("after.json", "60.0, 20.0, 5.0, 1.0", 1500);
  g_autoptr (LksTree) report = lks_test_diff_json (before, after);
  g_autoptr (LksTree) rerun =
      lks_test_diff_json (before, write_images ("rerun.json", "60,1,15,3", 1500));

  lks_assert_at (report, FIRST ("mechanisms/0"), "kernel-speed");
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")),
                       "went from channels-last to contiguous");
  lks_assert_contains (lks_test_text_at (report, FIRST ("remedy")), "memory_format");
  assert_near (report, FIRST ("time_ns"), 2);
  lks_assert_at (rerun, FIRST ("mechanisms/0"), "uniform");

  lks_test_ask ("digest before.json -o old");
  lks_test_ask ("digest after.json -o new");
  lks_assert_contains (lks_test_ask ("diff old new"), "went from channels-last to contiguous");
}

/* Each class has a kernel of its own for each @variant. */
static const char *
write_tuned (const char *name, int variant, int grid, int duration)
{
  const char *classes[] = { "gemm", "layer_norm", "flash_fwd" };
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      for (gsize i = 0; i < G_N_ELEMENTS (classes); i++)
        run_kernel (&trace, lks_test_keep (g_strdup_printf ("%s_%d", classes[i], variant)), grid,
                    duration + step);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_other_kernels_for_another_size (void)
{
  const char *before = write_tuned ("before.json", 1, 10, 1000);
  g_autoptr (LksTree) larger = lks_test_diff_json (before, write_tuned ("large.json", 2, 40, 3500));
  g_autoptr (LksTree) slower = lks_test_diff_json (before, write_tuned ("slow.json", 2, 10, 3500));

  lks_assert_at (larger, FIRST ("mechanisms/0"), "shapes");
  assert_near (larger, FIRST ("time_ns"), 7.5);
  lks_assert_contains (lks_test_text_at (larger, FIRST ("text")), "4 times as many threads");
  lks_assert_at (slower, FIRST ("mechanisms/0"), "replaced");
}

/* The operator's recorded shapes stay the same. */
static const char *
write_gather (const char *name, int grid, int duration)
{
  Trace trace = begin ();

  g_string_append (
      trace.text,
      ",\n{'ph':'X','cat':'cpu_op','name':'aten::index','pid':1,'tid':1,'ts':999,'dur':10,'args':{'Input Dims':[[16,512],[]]}}");
  run_kernel (&trace, "gather", grid, duration);
  return finish (&trace, name);
}

static void
test_size_of_an_index (void)
{
  const char *before = write_gather ("before.json", 100, 1000);
  g_autoptr (LksTree) more = lks_test_diff_json (before, write_gather ("more.json", 200, 1900));
  g_autoptr (LksTree) fewer = lks_test_diff_json (before, write_gather ("fewer.json", 10, 1900));

  lks_assert_at (more, FIRST ("mechanisms/0"), "shapes");
  lks_assert_at (fewer, FIRST ("mechanisms/0"), "kernel-speed");
  lks_assert_contains (lks_test_text_at (fewer, FIRST ("remedy")), "earlier grid");
}

/* Five passes over six layers. The head of a pass is the layers' product at another size. */
static void
test_head_of_another_size_ends_a_step (void)
{
  Trace trace = begin ();
  g_autoptr (LksTree) report = NULL;

  for (int layer = 0; layer < 5 * 6; layer++)
    {
      run_kernel (&trace, "softmax", 8, 100);
      for (int i = 0; i < 9; i++)
        run_kernel (&trace, "gemm", 16, 100);
      if (layer % 6 == 5)
        run_kernel (&trace, "gemm", 500, 1000);
    }
  report = finish_and_report (&trace, "passes.json");
  assert_near (report, "summary/mean_step_ns/baseline", 7);
}

static const char *
write_exercise (const char *name, int duration)
{
  Trace trace = begin ();

  run_kernel (&trace, "fill", 1, 2);
  trace.host += 100000;
  run_kernel (&trace, "transpose", 64, duration);
  return finish (&trace, name);
}

static void
test_short_kernel_in_long_program (void)
{
  const char *before = write_exercise ("before.json", 150);
  g_autoptr (LksTree) tuned = lks_test_diff_json (before, write_exercise ("tuned.json", 50));
  g_autoptr (LksTree) rerun = lks_test_diff_json (before, write_exercise ("rerun.json", 130));

  lks_assert_at (tuned, FIRST ("mechanisms/0"), "kernel-speed");
  assert_near (tuned, FIRST ("time_ns"), -0.1);
  lks_assert_at (rerun, "summary/findings", "[]");
}

/* On the host, four layers. The last two run on @type with @n_rows, and take @duration. */
static const char *
write_layers (const char *name, const char *type, int n_rows, int duration)
{
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      for (int layer = 0; layer < 4; layer++)
        {
          int time = (layer < 2 ? 1000 : duration) + step;

          g_string_append_printf (
              trace.text,
              ",\n{'ph':'X','cat':'cpu_op','name':'aten::scatter_add_','pid':1,'tid':1,'ts':%d,'dur':%d,'args':{'Input Dims':[[%d,64]],'Input type':['%s']}}",
              trace.host, time, layer < 2 ? 100 : n_rows, layer < 2 ? "float" : type);
          trace.host += time + 2;
        }
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_only_some_layers (void)
{
  const char *plain = write_layers ("plain.json", "float", 100, 1000);
  g_autoptr (LksTree) doubled =
      lks_test_diff_json (plain, write_layers ("double.json", "double", 100, 1900));
  g_autoptr (LksTree) narrowed =
      lks_test_diff_json (plain, write_layers ("narrow.json", "float", 10, 100));

  lks_assert_at (doubled, FIRST ("mechanisms"), "[precision]");
  lks_assert_contains (lks_test_text_at (doubled, FIRST ("text")), "from float32 to float64");
  lks_assert_contains (lks_test_text_at (narrowed, FIRST ("text")), "from 100×64 to 10×64");
}

/* One operator runs a long kernel, and then @helper. */
static const char *
write_two_kernels (const char *helper, int duration)
{
  Trace trace = begin ();

  trace.host++;
  run_kernel (&trace, "implicit_convolve", 64, 9000);
  run_kernel (&trace, helper, 64, duration);
  g_string_append_printf (
      trace.text,
      ",\n{'ph':'X','cat':'cpu_op','name':'aten::cudnn_convolution','pid':1,'tid':1,'ts':1000,'dur':%d,'args':{'Input Dims':[[8,3,32,32]]}}",
      trace.host - 1000);
  return finish (&trace, lks_test_keep (g_strconcat (helper, ".json", NULL)));
}

static void
test_lesser_kernel_gave_way (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_two_kernels ("reorder", 500),
                                                   write_two_kernels ("pad_and_reorder", 4000));

  lks_assert_at (report, FIRST ("mechanisms/0"), "replaced");
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")),
                       "reorder gave way to pad_and_reorder");
}

/* One kernel does two products, with @rows of tiles each. */
static const char *
write_products (const char *name, int rows, int narrow, int wide)
{
  Trace trace = begin ();

  for (int columns = 8; columns <= 32; columns *= 4)
    {
      run_kernel (&trace, "gemm", 77, columns == 8 ? narrow : wide);
      g_string_replace (trace.text, "[77,1,1]", lks_test_print ("[%d,%d,1]", columns, rows), 1);
    }
  return finish (&trace, name);
}

static void
test_grids_of_one_product (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_products ("small.json", 10, 1100, 1000),
                                                   write_products ("large.json", 20, 1900, 2100));

  lks_assert_contains (lks_test_text_at (report, FIRST ("text")), "from 32×10×1 to 32×20×1");
}

/* Each layer is half as large as the one before it, so twice the batch leaves most grids in use. */
static const char *
write_pyramid (const char *name, int batch)
{
  Trace trace = begin ();

  for (int size = 800 * batch; size >= 100 * batch; size /= 2)
    run_kernel (&trace, "relu", size, size);
  mark (&trace, "ProfilerStep#", 0, 1000);
  return finish (&trace, name);
}

static void
test_grids_of_one_layer (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_pyramid ("small.json", 1), write_pyramid ("large.json", 2));

  lks_assert_contains (lks_test_text_at (report, FIRST ("text")), "from 800×1×1 to 1600×1×1");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);

  g_test_add_func ("/size-findings/layouts", test_layouts);
  g_test_add_func ("/size-findings/layout-is-not-the-machine", test_layout_is_not_the_machine);
  g_test_add_func ("/size-findings/other-kernels-for-another-size",
                   test_other_kernels_for_another_size);
  g_test_add_func ("/size-findings/size-of-an-index", test_size_of_an_index);
  g_test_add_func ("/size-findings/head-of-another-size-ends-a-step",
                   test_head_of_another_size_ends_a_step);
  g_test_add_func ("/size-findings/short-kernel-in-long-program",
                   test_short_kernel_in_long_program);
  g_test_add_func ("/size-findings/only-some-layers", test_only_some_layers);
  g_test_add_func ("/size-findings/lesser-kernel-gave-way", test_lesser_kernel_gave_way);
  g_test_add_func ("/size-findings/grids-of-one-product", test_grids_of_one_product);
  g_test_add_func ("/size-findings/grids-of-one-layer", test_grids_of_one_layer);
  return g_test_run ();
}
