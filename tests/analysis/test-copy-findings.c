/* Findings about copies, and about what they say of the problem, on small made-up traces.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"
#include "support/lks-trace.h"

#define PINNED "Memcpy HtoD (Pinned -> Device)"

/* Times are those of one piece. */
typedef struct
{
  int n_pieces;
  const char *copy;
  int megabytes;
  int call;
  int copying;
  int kernel;
} Pipeline;

static const char *
write_pipeline (const char *name, Pipeline job)
{
  Trace trace = begin ();

  for (int i = 0; i < job.n_pieces; i++)
    {
      trace.correlation++;
      add (&trace, "cuda_runtime", "cudaMemcpyAsync", trace.host, trace.host + job.call);
      trace.host += job.call;
      trace.device = MAX (trace.device, trace.host);
      g_string_append_printf (
          trace.text,
          ",{'ph':'X','cat':'gpu_memcpy','name':'%s','pid':0,'tid':7,'ts':%d,'dur':%d,'args':{'correlation':%d,'bytes':%d000000}}",
          job.copy, trace.device, job.copying, trace.correlation, job.megabytes);
      trace.device += job.copying;
      run_kernel (&trace, "add", 1, job.kernel);
    }
  synchronize (&trace);
  mark (&trace, "ProfilerStep#", 0, 1000);
  return finish (&trace, name);
}

/* The mechanisms of the first finding, and its text. */
static const char *
explain (Pipeline before, Pipeline after)
{
  g_autoptr (LksTree) report = lks_test_diff_json (write_pipeline ("before.json", before),
                                                   write_pipeline ("after.json", after));
  GString *text = g_string_new (NULL);

  LKS_FOR_EACH_POINTER (
      LksTree, mechanism,
      lks_tree_get_children (lks_test_find (report, FIRST ("mechanisms")), LKS_TREE_LIST))
    g_string_append_printf (text, "%s ", mechanism->text);
  g_string_append_printf (text, "| %s", lks_test_text_at (report, FIRST ("text")));
  return lks_test_keep (g_string_free (text, FALSE));
}

static void
test_other_problem (void)
{
  Pipeline small = { 2, PINNED, 2, 5, 1000, 100 };

  lks_assert_contains (explain (small, (Pipeline){ 2, PINNED, 8, 5, 4000, 400 }), "copy shapes |");
  lks_assert_contains (explain (small, (Pipeline){ 8, PINNED, 2, 5, 1000, 100 }), "copy calls |");

  /* More is copied for the same kernels, or the same in other pieces. */
  lks_assert_contains (explain (small, (Pipeline){ 2, PINNED, 8, 5, 4000, 100 }), "copy |");
  lks_assert_contains (explain (small, (Pipeline){ 4, PINNED, 1, 5, 900, 100 }), "copy |");
}

static void
test_bytes_show_the_size (void)
{
  Pipeline small = { 1, PINNED, 2, 5, 100, 10000 };
  const char *larger = explain (small, (Pipeline){ 1, PINNED, 16, 5, 800, 75000 });

  lks_assert_contains (larger, "shapes |");
  lks_assert_contains (larger, "copied went from 2.000 MB to 16.00 MB");
  lks_assert_contains (explain (small, (Pipeline){ 1, PINNED, 2, 5, 100, 75000 }),
                       "kernel-speed |");
  lks_assert_contains (explain (small, (Pipeline){ 1, PINNED, 4, 5, 200, 900000 }),
                       "kernel-speed |");
}

static void
test_small_pageable_copies (void)
{
  Pipeline pinned = { 8, PINNED, 1, 5, 10, 5 };

  lks_assert_contains (
      explain (pinned, (Pipeline){ 8, "Memcpy HtoD (Pageable -> Device)", 1, 45, 10, 5 }),
      "Use pinned memory");
  g_assert_false (
      g_str_has_prefix (explain (pinned, (Pipeline){ 8, PINNED, 1, 45, 10, 5 }), "copy"));
}

/* The result takes 2 ms to come back, in one piece or with the host's faults in between. */
static const char *
write_result (const char *name, int n_pages)
{
  Trace trace = begin ();

  run_kernel (&trace, "add", 64, 1000);
  synchronize (&trace);
  trace.correlation = 0;
  for (int i = 0; i < n_pages; i++)
    add (&trace, "gpu_memcpy", "Unified memory DtoH", trace.host + 200 * i + 5,
         trace.host + 200 * i + 5 + 2000 / n_pages);
  return finish (&trace, name);
}

static void
test_only_the_host_faults (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_result ("prefetched.json", 1), write_result ("faulting.json", 50));

  lks_assert_at (report, FIRST ("mechanisms/0"), "copy");
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")),
                       "migrations back to the host went from 1 to 50");
}

/* The copy itself stays as short, so only the host's call shows the change. */
static void
test_slow_call_that_copies (void)
{
  const char *slower = explain ((Pipeline){ 1, PINNED, 2, 10, 100, 1000 },
                                (Pipeline){ 1, PINNED, 2, 5000, 100, 1000 });

  lks_assert_contains (slower, "host-code copy |");
  lks_assert_contains (slower, "cudaMemcpyAsync");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/copy-findings/other-problem", test_other_problem);
  g_test_add_func ("/copy-findings/bytes-show-the-size", test_bytes_show_the_size);
  g_test_add_func ("/copy-findings/small-pageable", test_small_pageable_copies);
  g_test_add_func ("/copy-findings/host-faults", test_only_the_host_faults);
  g_test_add_func ("/copy-findings/slow-call-that-copies", test_slow_call_that_copies);
  return g_test_run ();
}
