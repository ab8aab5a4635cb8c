/* Two edits at once, and changes too large or too small for the usual words.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"
#include "support/lks-trace.h"

typedef struct
{
  const char *name;
  int count;
  int grid;
  int duration;
} Kernel;

/* Five steps of @kernels, which end with one without a name. */
static const char *
write_kernels (const char *name, const Kernel *kernels)
{
  Trace trace = begin ();

  for (int step = 0; step < 5; step++)
    {
      int start = trace.host;

      for (const Kernel *kernel = kernels; kernel->name != NULL; kernel++)
        for (int i = 0; i < kernel->count; i++)
          run_kernel (&trace, kernel->name, kernel->grid, kernel->duration + step % 2);
      synchronize (&trace);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

#define KERNELS(...) ((const Kernel[]){ __VA_ARGS__, { 0 } })

static const char *
write_model (const char *name, int n_layers, int grid, int duration)
{
  return write_kernels (
      name, KERNELS ({ "a", n_layers, grid, duration }, { "b", n_layers, grid, duration },
                     { "c", n_layers, grid, duration }, { "d", n_layers, grid, duration },
                     { "e", n_layers, grid, duration }));
}

static void
test_deeper_and_wider (void)
{
  const char *small = write_model ("small.json", 2, 100, 500);
  g_autoptr (LksTree) deeper = lks_test_diff_json (small, write_model ("deep.json", 6, 100, 500));
  g_autoptr (LksTree) both = lks_test_diff_json (small, write_model ("wide.json", 6, 160, 1100));

  lks_assert_at (deeper, FIRST ("mechanisms"), "[calls]");
  lks_assert_at (both, FIRST ("mechanisms/1"), "shapes");
}

static void
test_larger_model_in_a_narrower_type (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (
      write_kernels ("small.json",
                     KERNELS ({ "ampere_sgemm", 2, 100, 6000 }, { "update", 2, 100, 2000 })),
      write_kernels ("large.json",
                     KERNELS ({ "ampere_bf16_gemm", 2, 100, 2000 }, { "update", 2, 400, 8000 })));

  lks_assert_at (report, FIRST ("mechanisms"), "[shapes]");
  lks_assert_at (report, "summary/findings/1/mechanisms", "[precision]");
  assert_near (report, "summary/findings/1/time_ns", -8);
}

static void
test_beyond_any_clock (void)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_model ("fast.json", 2, 100, 500),
                                                   write_model ("slow.json", 2, 100, 15000));

  lks_assert_at (report, FIRST ("mechanisms"), "[uniform]");
  lks_assert_contains (lks_test_text_at (report, FIRST ("remedy")), "more data than fits");
}

static void
test_sure_but_slight (void)
{
  write_model ("a.json", 2, 100, 5000);
  write_model ("b.json", 2, 100, 5040);
  lks_assert_contains (lks_test_ask ("diff a.json b.json"), "a slight change of +0.80");
  lks_assert_contains (lks_test_ask ("diff a.json a.json"), "The same, within noise");
}

static void
test_new_kernel_takes_over (void)
{
  write_kernels ("a.json", KERNELS ({ "main", 1, 100, 50000 }, { "add", 9, 100, 100 }));
  write_kernels ("b.json", KERNELS ({ "main", 1, 100, 50000 }, { "add", 1, 100, 100 },
                                    { "fused", 1, 100, 800 }));
  lks_assert_contains (lks_test_ask ("diff a.json b.json"),
                       "All compute went from 50.90 ms to 50.90 ms.");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);

  g_test_add_func ("/mixed-edits/deeper-and-wider", test_deeper_and_wider);
  g_test_add_func ("/mixed-edits/larger-model-in-a-narrower-type",
                   test_larger_model_in_a_narrower_type);
  g_test_add_func ("/mixed-edits/beyond-any-clock", test_beyond_any_clock);
  g_test_add_func ("/mixed-edits/sure-but-slight", test_sure_but_slight);
  g_test_add_func ("/mixed-edits/new-kernel-takes-over", test_new_kernel_takes_over);
  return g_test_run ();
}
