/* Memory, from the files to the findings. A made-up snapshot holds 100 MiB from before its
 * recording, and four blocks of 10 MiB at the peak of each step.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/memory/lks-envelope.h"
#include "compare/memory/lks-memory-axis.h"
#include "support/lks-test.h"

#define LEVELS "Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type\n"
#define BLOCKS "Name,Size(KB),Allocation Time(us),Release Time(us),Device Type\n"

static LksTree *
diff_snapshots (const char *before, const char *after)
{
  return lks_test_diff_json (lks_test_make_snapshot ("a.pickle", before),
                             lks_test_make_snapshot ("b.pickle", after));
}

static int
gate (const char *before, const char *after, const char *condition)
{
  return lks_test_run_cli ("diff", before, after, "--fail-on", condition, NULL).status;
}

static void
test_peak (void)
{
  g_autoptr (LksTree) json = diff_snapshots ("--protocol 2", "--size 20 --shift 3");

  lks_assert_at (json, "memory/0/device", "gpu:0");
  lks_assert_at (json, "memory/0/baseline/peak_allocated_bytes", "146800640");
  lks_assert_at (json, "memory/0/candidate/peak_allocated_bytes", "188743680");
  lks_assert_at (json, "memory/0/candidate/peak_reserved_bytes", "209715200");
  lks_assert_at (json, "memory/0/candidate/growth_bytes_per_step", "0");
  lks_assert_at (json, "memory/0/candidate/owners/0/name", "(before recording)");
  lks_assert_at (json, "memory/0/baseline/owners/1/name", "model.py:39:attend");
  lks_assert_at (json, "memory/0/findings/0/kind", "peak-grew");
  lks_assert_at (json, "summary/findings/0/kind", "memory");
  lks_assert_contains (lks_test_text_at (json, "memory/0/findings/0/text"),
                       "belongs to model.py:42:attend (+41.94 MB)");
  g_assert_null (lks_test_find (json, "memory/0/findings/1"));
  g_assert_null (lks_test_find (json, "divergences"));

  /* The function has moved down its file, and is still one owner. */
  g_assert_cmpstr (
      lks_test_run_script ("lockstep-cli table memory a.pickle b.pickle | cut -d, -f1-6").out, ==,
      "rank,device,owner,baseline_bytes,candidate_bytes,diff_bytes\n"
      "0,gpu:0,model.py:42:attend,41943040,83886080,41943040\n"
      "0,gpu:0,(before recording),104857600,104857600,0\n");
}

/* The history starts among the frees of the last step. */
static void
test_ring_buffer (void)
{
  g_autoptr (LksTree) json = diff_snapshots ("--ring 9", "--ring 10");

  lks_assert_at (json, "memory/0/baseline/peak_allocated_bytes", "136314880");
  lks_assert_at (json, "memory/0/candidate/peak_allocated_bytes", "136314880");
  lks_assert_at (json, "memory/0/baseline/owners/0/bytes", "136314880");
  lks_assert_at (json, "memory/0/baseline/growth_bytes_per_step", "null");
}

static void
test_growth (gconstpointer options)
{
  const char *leaky = lks_test_keep (g_strconcat (options, " --leak 100000", NULL));
  g_autoptr (LksTree) json = diff_snapshots (options, leaky);
  g_autoptr (LksTree) mended =
      lks_test_diff_json (lks_test_path ("b.pickle"), lks_test_path ("a.pickle"));
  g_autoptr (LksTree) itself =
      lks_test_diff_json (lks_test_path ("b.pickle"), lks_test_path ("b.pickle"));

  lks_assert_at (json, "memory/0/candidate/growth_bytes_per_step", "100000");
  lks_assert_at (json, "memory/0/findings/0/kind", "growth");
  lks_assert_at (json, "memory/0/findings/0/shared", "false");
  lks_assert_contains (lks_test_text_at (json, "memory/0/findings/0/text"),
                       "train.py:9:keep (+100.0 kB)");
  lks_assert_at (mended, "memory/0/findings/0/kind", "growth-stopped");
  lks_assert_at (itself, "memory/0/findings/0/shared", "true");
}

/* Layers hold more and more within a step, which is no leak. */
static void
test_one_step (void)
{
  g_autoptr (LksTree) json =
      diff_snapshots ("--steps 1 --layers 9 --unmarked", "--steps 1 --layers 9 --unmarked");

  lks_assert_at (json, "memory/0/candidate/growth_bytes_per_step", "null");
  g_assert_null (lks_test_find (json, "memory/0/findings/0"));
}

static void
test_shortage (void)
{
  g_autoptr (LksTree) json = diff_snapshots ("", "--oom 5000000000 --reserved 2000");

  lks_assert_contains (
      lks_test_text_at (json, "memory/0/findings/0/text"),
      "The candidate ran out of memory. A request for 5.000 GB by model.py:39:attend failed, with 104.9 MB allocated and 2.097 GB reserved. The device had 3.146 MB free.");
  lks_assert_at (json, "memory/0/findings/1/kind", "reserved");
  lks_assert_at (json, "memory/0/findings/1/bytes", "1950351360");
}

static void
test_ranks (void)
{
  g_autoptr (LksTree) json = NULL;

  lks_test_make_snapshot ("a/rank0.pickle", "");
  lks_test_make_snapshot ("b/rank_1/memory.pickle", "--size 11");
  lks_test_run_script ("cp a/rank0.pickle a/rank1.pickle; gzip -c a/rank0.pickle >b/rank0.gz");
  json = lks_test_diff_json (lks_test_path ("a"), lks_test_path ("b"));
  lks_assert_at (json, "memory/0/rank", "1");
  lks_assert_at (json, "memory/0/findings/0/bytes", "4194304");
  lks_assert_at (json, "memory/1/rank", "0");
  g_assert_null (lks_test_find (json, "memory/1/findings/0"));

  /* Rank 0 passes, rank 1 fails, and there is no rank 2. */
  for (int rank = 0; rank < 3; rank++)
    g_assert_cmpint (lks_test_run_cli ("diff", lks_test_path ("a"), lks_test_path ("b"),
                                       "--fail-on", "memory=2", "--rank",
                                       lks_test_keep (g_strdup_printf ("%d", rank)), NULL)
                         .status,
                     ==, rank);
}

static void
test_gate (void)
{
  const char *small = lks_test_make_snapshot ("a.pickle", ""),
             *large = lks_test_make_snapshot ("b.pickle", "--size 14"),
             *none = lks_test_write ("none/graph.dot", "digraph { a -> b }");
  g_autoptr (LksTree) json = lks_test_diff_json (small, none);

  g_assert_cmpint (gate (small, large, "memory=11"), ==, 1);
  g_assert_cmpint (gate (small, large, "memory"), ==, 1);
  g_assert_cmpint (gate (small, large, "memory=12%"), ==, 0);
  g_assert_cmpint (gate (large, small, "memory=1"), ==, 0);
  g_assert_cmpint (gate (small, small, "memory=0"), ==, 0);
  g_assert_cmpint (gate (small, none, "memory=5"), ==, 2);
  g_assert_cmpint (gate (none, none, "memory=5"), ==, 2);
  g_assert_cmpint (gate (small, large, "memory=lots"), ==, 2);
  lks_assert_at (json, "memory/0/candidate", "null");
}

static void
test_damage (void)
{
  lks_test_make_snapshot ("a.pickle", "");
  lks_assert_contains (
      lks_test_run_script ("head -c 900 a.pickle >cut; lockstep-cli show cut 2>&1 || true").out,
      "The file is cut short (byte");
  lks_assert_contains (
      lks_test_run_script ("truncate -s 3G cut; lockstep-cli show cut 2>&1 || true").out,
      "limit on the size of a pickle");
}

static void
test_ascend (void)
{
  static const char levels[] = LEVELS "PTA,30.5\t,12.5,64,NPU:4\n"
                                      "PTA+GE,30.5\t,90,164,NPU:4\n"
                                      "APP,1\t,,500,NPU:4\n"
                                      "PTA,10\t,10.5,32,NPU:4\n"
                                      "PTA,40\t,12,64,NPU:4\n";
  g_autoptr (LksTree) json = NULL;

  lks_test_write ("a/rank3/ASCEND_PROFILER_OUTPUT/memory_record.csv", levels);
  lks_test_write ("a/rank3/ASCEND_PROFILER_OUTPUT/operator_memory.csv",
                  BLOCKS "aten::add,512,10,40,NPU:4\n"
                         "cann::Graph,4096,11,,NPU:4\n"
                         "aten::mm,2048,30.5,,NPU:4\n");
  lks_test_write ("a/rank3/ASCEND_PROFILER_OUTPUT/npu_module_mem.csv",
                  "Component,Timestamp(us),Total Reserved(MB),Device\nHCCL,5,200,NPU:4\n");
  /* This table of blocks ends before the peak, so it would pass aten::mm off as older. */
  lks_test_write ("b/memory_record.csv", levels);
  lks_test_write ("b/operator_memory.csv", BLOCKS "aten::add,512,10,40,NPU:4\n");

  json = lks_test_diff_json (lks_test_path ("a"), lks_test_path ("b"));
  lks_assert_at (json, "memory/0/device", "npu:4");
  lks_assert_at (json, "memory/0/baseline/peak_allocated_bytes", "13107200");
  lks_assert_at (json, "memory/0/baseline/peak_reserved_bytes", "67108864");
  lks_assert_at (json, "memory/0/baseline/owners/0/bytes", "10485760");
  lks_assert_at (json, "memory/0/baseline/owners/1/name", "aten::mm");
  lks_assert_at (json, "memory/0/baseline/owners/2/bytes", "524288");
  lks_assert_at (json, "memory/0/baseline/pools/2/name", "HCCL");
  lks_assert_at (json, "memory/0/baseline/pools/2/peak_reserved_bytes", "209715200");
  lks_assert_at (json, "memory/0/candidate/owners", "null");
}

#define EVENT(category, name, start, length, more)                                                 \
  "{\"ph\": \"X\", \"cat\": \"" category "\", \"name\": \"" name "\", \"pid\": 1, \"tid\": 1, "    \
  "\"ts\": " #start ", \"dur\": " #length ", \"args\": {" more "}},\n"
#define MEMORY(thread, time, arguments)                                                            \
  "{\"ph\": \"i\", \"cat\": \"cpu_instant_event\", \"name\": \"[memory]\", \"pid\": 1, "           \
  "\"tid\": " #thread ", \"ts\": " #time ", \"args\": {" arguments "}},\n"
#define BLOCK(address, bytes, total)                                                               \
  "\"Addr\": " #address ", \"Bytes\": " #bytes ", \"Total Allocated\": " #total                    \
  ", \"Total Reserved\": 9000, \"Device Type\": 6, \"Device Id\": 2"

/* clang-format off */
static const char trace[] =
  "{\"traceEvents\": [\n"
  MEMORY (2, 75, BLOCK (16, -300, 1530))
  MEMORY (1, 16, BLOCK (16, 300, 1300))
  MEMORY (1, 42, BLOCK (32, 500, 1800))
  MEMORY (1, 64, BLOCK (48, 20, 1820))
  MEMORY (2, 65, BLOCK (64, 10, 1830))
  MEMORY (1, 70, "\"Addr\": 16, \"Bytes\": 8, \"Total Allocated\": 8, \"Total Reserved\": 0, \"Device Type\": 0, \"Device Id\": -1")
  EVENT ("user_annotation", "ProfilerStep#1", 1, 99, "")
  EVENT ("python_function", "job/train.py(7): main", 2, 90, "")
  EVENT ("python_function", "nn.Module: Linear_0", 10, 20, "")
  EVENT ("python_function", "torch/nn/modules/linear.py(124): forward", 11, 18, "")
  EVENT ("cpu_op", "aten::linear", 12, 10, "\"Sequence number\": 5")
  EVENT ("cpu_op", "aten::empty", 15, 2, "")
  EVENT ("python_function", "job/train.py(3): keep", 40, 10, "")
  EVENT ("cpu_op", "aten::clone", 41, 5, "")
  EVENT ("cpu_op", "autograd::engine::evaluate_function: AddmmBackward0", 60, 8, "\"Sequence number\": 5")
  EVENT ("cpu_op", "aten::mm", 62, 4, "")
  "{\"ph\": \"i\", \"name\": \"Record Window End\", \"ts\": 100}], \"baseTimeNanoseconds\": 5000000000}";

static const char old_trace[] =
  "{\"traceEvents\": [\n"
  EVENT ("Operator", "aten::add", 10, 5, "")
  EVENT ("Operator", "aten::mul", 20, 5, "")
  MEMORY (1, 11, "\"Bytes\": 100, \"Device Type\": 1, \"Device Id\": 0")
  MEMORY (1, 21, "\"Bytes\": 100, \"Device Type\": 1, \"Device Id\": 0")
  MEMORY (1, 22, "\"Bytes\": -100, \"Device Type\": 1, \"Device Id\": 0")
  MEMORY (1, 23, "\"Bytes\": 150, \"Device Type\": 1, \"Device Id\": 0")
  "]}";

/* clang-format on */

static void
test_trace (void)
{
  const char *path = lks_test_write ("a/trace.json", trace);
  g_autoptr (LksTree) json = lks_test_diff_json (path, path);
  g_autoptr (LksRun) run = lks_test_load (path);
  const LksBlock *gradient = LKS_AT (((LksMemory *) run->memory->pdata[0])->blocks, LksBlock, 2);

  g_assert_cmpstr (
      lks_test_run_script ("lockstep-cli table memory a | cut -d, -f2-4").out, ==,
      "device,owner,baseline_bytes\ngpu:2,(before recording),1000\ngpu:2,train.py:3:keep,500\n"
      "gpu:2,aten::linear,300\ngpu:2,aten::mm,20\ngpu:2,(no operator),10\n"
      "host,train.py:7:main,8\n");
  lks_assert_at (json, "memory/0/candidate/peak_reserved_bytes", "9000");
  lks_assert_at (json, "memory/1/candidate/peak_reserved_bytes", "null");
  g_assert_cmpstr (gradient->stack->caller->name, ==, "AddmmBackward0");
  g_assert_cmpstr (gradient->stack->caller->caller->name, ==, "Linear_0");
}

static void
test_old_trace (void)
{
  const char *path = lks_test_write ("a/trace.json", old_trace);
  g_autoptr (LksTree) json = lks_test_diff_json (path, path);

  lks_assert_at (json, "memory/0/candidate/peak_allocated_bytes", "null");
  lks_assert_at (json, "memory/0/candidate/peak_growth_bytes", "250");
  lks_assert_at (json, "memory/0/candidate/estimated_owners/1/name", "aten::add");
  g_assert_cmpint (gate (path, path, "memory=5"), ==, 2);
}

static void
test_digests (void)
{
  g_autoptr (LksTree) json = NULL;

  lks_test_write ("a/rank0/trace.json", trace);
  lks_test_write ("a/rank2/memory_record.csv", LEVELS "PTA,10,1,2,NPU:0\nGE,10,1,2,NPU:0\n");
  lks_test_make_snapshot ("a/rank1.pickle", "--leak 100000 --oom 700");
  lks_test_run_script ("lockstep-cli digest a -o b; test ! -e b/rank1.pickle");
  json = lks_test_diff_json (lks_test_path ("a"), lks_test_path ("b"));
  g_assert_cmpuint (lks_test_find (json, "memory")->children->len, ==, 4);
  LKS_FOR_EACH_POINTER (LksTree, pair, lks_test_find (json, "memory")->children)
    lks_assert_at (pair, "candidate", lks_test_text_at (pair, "baseline"));
  lks_assert_at (json, "memory/0/findings/0/side", "candidate");
  lks_assert_at (json, "memory/0/findings/0/owner", "model.py:39:attend");
}

static void
test_envelope (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (19);
  LksMemory *memory = lks_memory_new ("", "", LKS_MEMORY_FROM_TRACE);
  LksEnvelope *envelope;

  for (gint64 i = 0; i < 5000; i++)
    lks_memory_add_level (memory, i, g_rand_int (random), g_rand_int (random));
  envelope = lks_envelope_new (memory);
  for (int round = 0; round < 500; round++)
    {
      int first = g_rand_int_range (random, 0, 5000), last = g_rand_int_range (random, first, 5000);
      LksExtremes found = lks_envelope_measure (envelope, (LksSpan){ first, last }),
                  expected = { G_MAXINT64, 0, 0 };

      for (const LksLevel *level = LKS_AT (memory->levels, LksLevel, first);
           level <= LKS_AT (memory->levels, LksLevel, last); level++)
        expected = (LksExtremes){ MIN (expected.low, level->allocated),
                                  MAX (expected.high, level->allocated),
                                  MAX (expected.reserved, level->reserved) };
      g_assert_cmpmem (&found, sizeof found, &expected, sizeof expected);
    }
  lks_envelope_free (envelope);
  lks_memory_free (memory);
}

/* The candidate's steps take twice as long, and it has fewer. */
static void
test_axis (void)
{
  g_autoptr (LksComparison) comparison =
      lks_test_compare (lks_test_make_snapshot ("a.pickle", ""),
                        lks_test_make_snapshot ("b.pickle", "--layers 9 --steps 3"));
  const LksMemoryPair *pair =
      lks_comparison_get_results (comparison)->report->memory->pairs->pdata[0];
  g_autoptr (LksMemoryAxis) axis = lks_memory_axis_new (pair, LKS_AXIS_STEPS);

  LKS_FOR_EACH_SIDE (side)
    {
      gint64 start = LKS_AT (pair->sides[side]->steps, LksMemoryStep, 2)->span.start;

      g_assert_cmpint (lks_memory_axis_get_time (axis, side, 2), ==, start);
      g_assert_cmpfloat (lks_memory_axis_get_position (axis, side, start), ==, 2);
    }
  g_assert_cmpfloat (axis->end, ==, 5);
  g_assert_cmpint (lks_memory_axis_get_time (axis, LKS_CANDIDATE, 4), ==, LKS_UNKNOWN);
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/memory/peak", test_peak);
  g_test_add_func ("/memory/ring-buffer", test_ring_buffer);
  g_test_add_data_func ("/memory/growth/marked", "", test_growth);
  g_test_add_data_func ("/memory/growth/unmarked", "--unmarked", test_growth);
  g_test_add_func ("/memory/one-step", test_one_step);
  g_test_add_func ("/memory/shortage", test_shortage);
  g_test_add_func ("/memory/ranks", test_ranks);
  g_test_add_func ("/memory/gate", test_gate);
  g_test_add_func ("/memory/damage", test_damage);
  g_test_add_func ("/memory/ascend", test_ascend);
  g_test_add_func ("/memory/trace", test_trace);
  g_test_add_func ("/memory/old-trace", test_old_trace);
  g_test_add_func ("/memory/digests", test_digests);
  g_test_add_func ("/memory/envelope", test_envelope);
  g_test_add_func ("/memory/axis", test_axis);
  return g_test_run ();
}
