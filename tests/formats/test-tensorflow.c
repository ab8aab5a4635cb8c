/* Timelines of TensorFlow 1, on made-up events in the form that it writes.
 *
 * SPDX-License-Identifier: MIT
 */

#include "support/lks-trace.h"

enum
{
  CPU = 1,
  GPU,
  ALL_STREAMS,
  ONE_STREAM,
  COPIES,
  TENSORS
};

static void
add (GString *text, int process, const char *operation, const char *node, int start, int duration)
{
  g_string_append_printf (
      text,
      ",{'ph':'X','cat':'Op','name':'%s','pid':%d,'tid':0,'ts':%d,'dur':%d,'args':{'name':'%s','op':'%s'}}",
      operation, process, start, duration, node, operation);
}

static void
write_timeline (const char *name, int start, int loading)
{
  static const char *const labels[] = { "Allocators",
                                        "/job:localhost/replica:0/task:0/device:CPU:0 Compute",
                                        "/job:localhost/replica:0/task:0/device:GPU:0 Compute",
                                        "/device:GPU:0/stream:all Compute",
                                        "/device:GPU:0/stream:13 Compute",
                                        "/device:GPU:0/memcpy Compute",
                                        "/device:GPU:0/stream:all Tensors" };
  g_autoptr (GString) text = g_string_new ("{'traceEvents':[{}");

  for (int i = 0; i <= TENSORS; i++)
    g_string_append_printf (text, ",{'name':'process_name','ph':'M','pid':%d,'args':{'name':'%s'}}",
                            i, labels[i]);
  add (text, CPU, "IteratorGetNext", "input", start, loading);
  add (text, COPIES, "MEMCPYHtoD", "edge_1_input", start + loading, 20);
  add (text, GPU, "MatMul", "dense/MatMul", start + 20 + loading, 10);
  for (int process = ALL_STREAMS; process <= ONE_STREAM; process++)
    add (text, process, "MatMul", "dense/MatMul", start + 30 + loading, 500);
  lks_test_write (name, g_string_append (text, "]}")->str);
}

static void
test_each_kernel_counts_once (void)
{
  const char *ledger;

  write_timeline ("timeline.json", 1000, 300);
  ledger = lks_test_ask_table ("ledger timeline.json", "path baseline_step_ns");
  lks_assert_contains (ledger, "compute > matmul > MatMul > MatMul 500000|");
  lks_assert_contains (ledger, "MEMCPYHtoD 20000|");
  lks_assert_contains (ledger, "idle > input > IteratorGetNext 300000|");
  lks_assert_contains (lks_test_ask_table ("kernels timeline.json", "name baseline_count"),
                       "MatMul 1|");
}

static void
test_slower_input (void)
{
  write_timeline ("before.json", 1000, 300);
  write_timeline ("after.json", 1000, 9300);
  lks_assert_contains (lks_test_ask ("diff before.json after.json"),
                       "Input: the device waits 9.000 ms longer");
}

static void
test_files_are_steps (void)
{
  write_timeline ("run/timeline_step_8.json", 1000, 300);
  write_timeline ("run/timeline_step_9.json", 5000, 300);
  lks_assert_contains (lks_test_ask ("show run"), "(1 rank, 2 steps)");
  lks_assert_contains (lks_test_ask ("show run"), "A step takes 830.0 µs");
  g_assert_null (strstr (lks_test_ask ("show run"), "several runs"));
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/tensorflow/each-kernel-counts-once", test_each_kernel_counts_once);
  g_test_add_func ("/tensorflow/slower-input", test_slower_input);
  g_test_add_func ("/tensorflow/files-are-steps", test_files_are_steps);
  return g_test_run ();
}
