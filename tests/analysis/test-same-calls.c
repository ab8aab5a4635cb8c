/* What is the same call in two runs, and what work belongs to it, on small made-up traces.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"
#include "support/lks-trace.h"

/* The model is within @n_ranges ranges, and its loss is outside them. */
static const char *
write_wrapped (const char *name, int n_ranges)
{
  static const char *const forward[] = { "aten::linear", "aten::gelu", "aten::sum" },
                           *const backward[] = { "AddmmBackward0", "GeluBackward0",
                                                 "SumBackward0" };
  Trace trace = begin ();

  for (int i = 0; i < n_ranges; i++)
    add (&trace, "user_annotation", lks_test_print ("%c", 'a' + i), 990 + i, 1201 + n_ranges - i);
  for (int i = 0; i < 3; i++, trace.host += i == 2 ? 50 : 0)
    add_tagged (&trace, forward[i], 1, i + 1, 99);
  for (int i = 3; i-- > 0;)
    add_tagged (&trace, lks_test_print ("autograd::engine::evaluate_function: %s", backward[i]), 1,
                i + 1, 99);
  return finish (&trace, name);
}

static void
test_calls_pair_through_wrappers (void)
{
  const char *nested, *single;

  write_wrapped ("plain.json", 0);
  write_wrapped ("single.json", 1);
  write_wrapped ("nested.json", 3);
  nested = lks_test_ask_table ("calls plain.json nested.json", "path diff_count");
  single = lks_test_ask_table ("calls single.json plain.json", "path diff_count");
  lks_assert_contains (nested, "a > b > c > aten::gelu 0.0000|");
  lks_assert_contains (
      single, "a > (backward) > autograd::engine::evaluate_function: GeluBackward0 0.0000|");
}

static void
test_range_has_its_backward_pass (void)
{
  write_wrapped ("range.json", 1);
  lks_assert_contains (
      lks_test_ask_table ("kernels range.json --group-by module", "name baseline_count"), "a 4|");
}

static const char *
write_region (const char *name, const char *region, const char *op)
{
  Trace trace = begin ();
  int start = trace.host++;

  launch (&trace, op, "kernel", 100);
  add (&trace, "cpu_op", region, start, ++trace.host);
  return finish (&trace, name);
}

static void
test_regions_pair_by_their_work (void)
{
  write_region ("first.json", "Torch-Compiled Region: 5/0", "aten::mm");
  write_region ("later.json", "Torch-Compiled Region: 8/0", "aten::mm");
  write_region ("other.json", "Torch-Compiled Region: 8/0", "aten::sort");
  lks_assert_contains (lks_test_ask_table ("calls first.json later.json", "path status"),
                       "Region: 8/0 renamed|");
  lks_assert_contains (lks_test_ask_table ("calls first.json other.json", "path status"),
                       "Region: 8/0 added|");
}

static void
test_stray_launch (void)
{
  Trace trace = begin ();

  for (int i = 0; i < 80; i++)
    launch (&trace, "aten::addmm", "gemm", 100);
  run_kernel (&trace, "gemm", 1, 100);
  mark (&trace, "ProfilerStep#", 0, 1000);
  finish (&trace, "stray.json");
  lks_assert_contains (lks_test_ask_table ("ledger stray.json stray.json", "path"),
                       "aten::addmm > gemm|");
}

static const char *
write_sum (const char *name, gboolean is_on_device)
{
  Trace trace = begin ();

  for (int step = 0; step < 6; step++)
    {
      int start = trace.host;

      launch (&trace, "aten::mm", "gemm", 2000 + step);
      if (is_on_device)
        launch (&trace, "aten::add_", "add", 3000);
      else
        operate (&trace, "aten::add_", 8);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_operator_moves_to_the_device (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_sum ("host.json", FALSE), write_sum ("device.json", TRUE));

  lks_assert_contains (lks_test_text_at (report, FIRST ("text")),
                       "aten::add_ now runs on the device and not on the host");
}

static const char *
write_training (const char *name, gboolean is_frozen)
{
  Trace trace = begin ();

  for (int step = 0; step < 6; step++)
    {
      int start = trace.host++;

      add_tagged (&trace, "aten::mm", 1, step + 1, 1000 + step);
      add (&trace, "user_annotation", "backbone", start, trace.host);
      operate (&trace, "aten::addmm", 3000);
      if (!is_frozen)
        add_tagged (&trace, "autograd::engine::evaluate_function: MmBackward0", 1, step + 1, 2000);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static void
test_place_in_the_backward_pass (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_training ("all.json", FALSE), write_training ("frozen.json", TRUE));

  lks_assert_contains (lks_test_text_at (report, FIRST ("text")),
                       "in the backward pass of backbone");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/same-calls/through-wrappers", test_calls_pair_through_wrappers);
  g_test_add_func ("/same-calls/range-has-its-backward-pass", test_range_has_its_backward_pass);
  g_test_add_func ("/same-calls/regions", test_regions_pair_by_their_work);
  g_test_add_func ("/same-calls/stray-launch", test_stray_launch);
  g_test_add_func ("/same-calls/operator-moves-to-the-device", test_operator_moves_to_the_device);
  g_test_add_func ("/same-calls/place-in-the-backward-pass", test_place_in_the_backward_pass);
  return g_test_run ();
}
