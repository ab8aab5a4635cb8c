/* SPDX-License-Identifier: MIT */

#include "base/lks-statistics.h"
#include "support/lks-test.h"

#include <math.h>

#define N_RANKS 4
#define N_STEPS 12
#define N_LAYERS 3

typedef enum
{
  NOTHING,
  LATE_RANK,
  SLOWER_KERNEL,
  SLOWER_LINK,
  EXTRA_COLLECTIVE,
  STARVED_DEVICE,
  N_PLANTS
} Plant;

typedef struct
{
  GRand *random;
  GString *trace;
  double speed;
  int correlation;
} Job;

/* Log-normal, by Box and Muller. */
static double
draw (GRand *random, double spread)
{
  return exp (spread * sqrt (-2 * log (1 - g_rand_double (random))) *
              cos (2 * G_PI * g_rand_double (random)));
}

static double
vary (Job *job, double microseconds)
{
  return round (microseconds * job->speed * draw (job->random, 0.05));
}

static void
add_event (Job *job,
           int rank,
           const char *category,
           const char *name,
           double start,
           double duration)
{
  g_string_append_printf (
      job->trace,
      "{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"ts\":%.0f,\"dur\":%.0f,\"args\":{\"rank\":%d}},",
      category, name, start, duration, rank);
}

static void
add_collective (Job *job, double times[N_RANKS], const char *name, double transit)
{
  double end = 0;

  for (int rank = 0; rank < N_RANKS; rank++)
    end = MAX (end, times[rank] + transit);
  for (int rank = 0; rank < N_RANKS; rank++)
    {
      add_event (job, rank, "kernel", name, times[rank], end - times[rank]);
      times[rank] = end;
    }
}

static void
add_work (Job *job,
          double *time,
          int rank,
          const char *category,
          const char *name,
          double microseconds)
{
  double duration = vary (job, microseconds);

  add_event (job, rank, category, name, *time, duration);
  *time += duration;
}

/* A step is about 10 ms, and what is planted adds @extra microseconds to it. */
static const char *
simulate (GRand *random, const char *name, Plant plant, double extra, int n_steps)
{
  g_autoptr (GString) trace = g_string_new ("{\"traceEvents\":[");
  Job job = { random, trace, 1, 0 };
  double times[N_RANKS] = { 1000, 1000, 1000, 1000 };

  for (int step = 0; step < n_steps; step++)
    {
      g_autofree char *mark = g_strdup_printf ("ProfilerStep#%d", step);
      double start = times[0];

      job.speed = draw (random, 0.03);
      for (int rank = 0; rank < N_RANKS; rank++)
        add_work (&job, &times[rank], rank, "user_annotation", "load_batch",
                  1000 +
                      (plant == STARVED_DEVICE || (plant == LATE_RANK && rank == 2) ? extra : 0));
      for (int layer = 0; layer < N_LAYERS; layer++)
        {
          for (int rank = 0; rank < N_RANKS; rank++)
            {
              add_work (&job, &times[rank], rank, "kernel", "gemm", 1500);
              add_work (&job, &times[rank], rank, "kernel", "softmax",
                        500 + (plant == SLOWER_KERNEL ? extra / N_LAYERS : 0));
            }
          add_collective (&job, times, "ncclDevKernel_AllReduce",
                          vary (&job, 900 + (plant == SLOWER_LINK ? extra / N_LAYERS : 0)));
        }
      if (plant == EXTRA_COLLECTIVE)
        add_collective (&job, times, "ncclDevKernel_AllGather", vary (&job, extra));
      for (int rank = 0; rank < N_RANKS; rank++)
        add_event (&job, rank, "user_annotation", mark, start, times[0] - start);
    }
  return lks_test_write (name, g_string_append (trace, "]}")->str);
}

static LksComparison *
compare_with (GRand *random, Plant plant)
{
  const char *baseline = simulate (random, "a.json", NOTHING, 0, N_STEPS);

  return lks_test_compare (baseline, simulate (random, "b.json", plant,
                                               g_rand_double_range (random, 800, 3000), N_STEPS));
}

static void
test_identical_runs (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_runs = g_test_thorough () ? 2000 : 300, n_false = 0, n_stragglers = 0;

  for (guint i = 0; i < n_runs; i++)
    {
      g_autoptr (LksComparison) comparison = compare_with (random, NOTHING);
      const LksSummary *summary = lks_comparison_get_results (comparison)->summary;

      n_false += summary->pace != LKS_PACE_SAME;
      LKS_FOR_EACH (LksCause, cause, summary->causes)
        n_stragglers += cause->kind == LKS_CAUSE_STRAGGLER;
    }
  g_test_message ("%u false verdicts and %u stragglers in %u pairs", n_false, n_stragglers, n_runs);
  g_assert_cmpuint ((guint64) n_false * 20, <=, n_runs);
  g_assert_cmpuint (n_stragglers, ==, 0);
}

static void
test_planted_causes (void)
{
  static const char *const expected[N_PLANTS] = { NULL,
                                                  "Rank 2 has become late*load_batch*",
                                                  "softmax takes*longer*",
                                                  "The same collectives take*longer*",
                                                  "There are 4 collectives a step instead of 3.",
                                                  "The device is idle*longer*load_batch*" };
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  guint n_runs = g_test_thorough () ? 400 : 40;

  for (Plant plant = LATE_RANK; plant < N_PLANTS; plant++)
    {
      guint n_found = 0;

      for (guint i = 0; i < n_runs; i++)
        {
          g_autoptr (LksComparison) comparison = compare_with (random, plant);
          const LksSummary *summary = lks_comparison_get_results (comparison)->summary;

          n_found +=
              summary->pace == LKS_PACE_SLOWER && summary->causes->len > 0 &&
              g_pattern_match_simple (expected[plant], LKS_AT (summary->causes, LksCause, 0)->text);
        }
      g_test_message ("%s: first in %u of %u", expected[plant], n_found, n_runs);
      g_assert_cmpuint ((guint64) n_found * 20, >=, (guint64) n_runs * 19);
    }
}

/* The tables give 23 as the largest significant U for ten against ten, so the 24th difference
 * bounds. */
static void
test_interval (void)
{
  g_autoptr (GArray) before = lks_array_new (sizeof (gint64));
  g_autoptr (GArray) after = lks_array_new (sizeof (gint64));
  gint64 low, high;

  for (gint64 i = 0; i < 10; i++)
    {
      g_assert_true (lks_estimate_shift (before, after, LKS_RISK_5_PERCENT, &low, &high) ==
                     (i >= 4));
      *(gint64 *) lks_array_grow (before) = -i;
      *(gint64 *) lks_array_grow (after) = 10 * i;
    }
  g_assert_true (lks_estimate_shift (before, after, LKS_RISK_5_PERCENT, &low, &high));
  g_assert_cmpint (low, ==, 23);
  g_assert_cmpint (high, ==, 76);
}

/* Against a count of each microsecond. */
static void
test_parts_add_up (void)
{
  static const char *const kinds[][2] = { { "kernel", "gemm" },
                                          { "kernel", "ncclKernel_Send" },
                                          { "gpu_memcpy", "copy" } };
  static const LksTime parts[] = { LKS_TIME_COMPUTE, LKS_TIME_UNSPLIT, LKS_TIME_COPIES,
                                   LKS_TIME_IDLE };
  g_autoptr (GRand) random = g_rand_new_with_seed (3);

  for (int round = 0; round < 50; round++)
    {
      g_autoptr (GString) trace = g_string_new ("{\"traceEvents\":[");
      g_autoptr (LksComparison) comparison = NULL;
      gint64 expected[LKS_N_TIMES] = { 0 };
      guint busy[400] = { 0 };
      int first = G_MAXINT, last = 0;

      for (int i = 0; i < 20; i++)
        {
          int kind = g_rand_int_range (random, 0, 3), start = g_rand_int_range (random, 1, 350),
              duration = g_rand_int_range (random, 1, 40);

          add_event (&(Job){ .trace = trace }, 0, kinds[kind][0], kinds[kind][1], start, duration);
          for (int time = start; time < start + duration; time++)
            busy[time] |= 1U << kind;
          first = MIN (first, start);
          last = MAX (last, start + duration);
        }
      for (int time = first; time < last; time++)
        expected[parts[__builtin_ctz (busy[time] | 8)]] += 1000;
      comparison = lks_test_compare (lks_test_write ("a.json", g_string_append (trace, "]}")->str),
                                     lks_test_path ("a.json"));
      g_assert_cmpmem (lks_comparison_get_report (comparison)->breakdown->ranks[0]->shares.parts,
                       sizeof expected, expected, sizeof expected);
    }
}

static void
test_gate (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);
  const char *usual = simulate (random, "usual.json", NOTHING, 0, N_STEPS),
             *slow = simulate (random, "slow.json", EXTRA_COLLECTIVE, 2000, N_STEPS);
  const char *brief = simulate (random, "brief.json", SLOWER_KERNEL, 2000, 2);

  const struct
  {
    const char *conditions;
    const char *candidate;
    int status;

  } cases[] = {
    { "slower", usual, 0 },
    { "slower", slow, 1 },
    { "slower=50", slow, 0 },
    { "graphs,config", slow, 0 },
    { "config,divergence", slow, 1 },
    { "slower", brief, 2 },
    { "slower=5%", brief, 1 },
    { "slower=50", brief, 0 },
    { "faster", slow, 2 },
    { "slower=x", slow, 2 },
    { "graphs", lks_test_write_bytes ("cut.json", lks_test_read (usual), 5000), 2 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (
        lks_test_run_cli ("diff", usual, cases[i].candidate, "--fail-on", cases[i].conditions, NULL)
            .status,
        ==, cases[i].status);
}

static void
test_reports (void)
{
  const char *hostile = lks_test_write (
      "t.json",
      "{\"traceEvents\": [{\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"<script>|[a](b)\\u001b\", \"ts\": 1, \"dur\": 1}]}");
  const char *html =
      lks_test_run_cli ("diff", "--format=html", TEST_PROGRAMS "/example/example-before",
                        TEST_PROGRAMS "/example/example-after", NULL)
          .out;

  lks_assert_contains (lks_test_run_cli ("show", "--format=markdown", hostile, NULL).out,
                       "| &lt;script&gt;\\|\\[a\\](b)\\\\x1b |");
  lks_assert_contains (lks_test_run_cli ("show", "--format=html", hostile, NULL).out,
                       "<td>&lt;script&gt;|[a](b)\\x1b</td>");
  lks_assert_contains (html, "Rank 5 has become late");
  lks_assert_contains (html, " id=\"f3-");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);

  g_test_add_func ("/summary/identical-runs", test_identical_runs);
  g_test_add_func ("/summary/planted-causes", test_planted_causes);
  g_test_add_func ("/summary/interval", test_interval);
  g_test_add_func ("/summary/parts-add-up", test_parts_add_up);
  g_test_add_func ("/summary/gate", test_gate);
  g_test_add_func ("/summary/reports", test_reports);

  return g_test_run ();
}
