/* Which rank is late, on made-up traces of two devices.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"
#include "support/lks-trace.h"

#define N_STEPS 8

/* Each rank's kernel takes its one of @times. The first then evaluates for @evaluating. */
static const char *
write_ranks (const char *folder, const int times[2], int evaluating)
{
  Trace ranks[] = { begin_rank (0, 2), begin_rank (1, 2) };

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = ranks[0].host, end;

      for (int rank = 0; rank < 2; rank++)
        launch (&ranks[rank], "aten::mm", "gemm", times[rank] + step);
      if (evaluating > 0)
        {
          int range = ranks[0].host++;

          launch (&ranks[0], "aten::topk", "topk_kernel", evaluating / 2);
          launch (&ranks[0], "aten::sort", "sort_kernel", evaluating / 2);
          add (&ranks[0], "user_annotation", "evaluate", range, ranks[0].host++);
        }
      end = MAX (ranks[0].device, ranks[1].device) + 100;
      for (Trace *rank = ranks; rank < ranks + 2; rank++)
        {
          launch (rank, "nccl:all_reduce", "ncclDevKernel_AllReduce", end - rank->device);
          synchronize (rank);
          mark (rank, "ProfilerStep#", step, start);
        }
    }
  return finish_ranks (ranks, 2, folder);
}

static void
test_waiting_changes_hands (void)
{
  const char *first = write_ranks ("first", STEPS (12000, 10000), 0);
  g_autoptr (LksTree) swapped =
      lks_test_diff_json (first, write_ranks ("second", STEPS (10000, 12000), 0));
  g_autoptr (LksTree) later =
      lks_test_diff_json (first, write_ranks ("later", STEPS (10000, 18000), 0));

  g_assert_null (strstr (lks_test_ask ("diff first second"), " late"));
  lks_assert_at (swapped, "summary/verdict", "same");
  lks_assert_at (later, FIRST ("mechanisms/0"), "imbalance");
  lks_assert_at (later, FIRST ("rank"), "1");
}

static void
test_new_range_of_one_rank (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_ranks ("before", STEPS (10000, 10000), 0),
                          write_ranks ("after", STEPS (10000, 10000), 6000));

  lks_assert_at (report, FIRST ("mechanisms/0"), "imbalance");
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")), "evaluate, which is new");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/lateness/waiting-changes-hands", test_waiting_changes_hands);
  g_test_add_func ("/lateness/new-range-of-one-rank", test_new_range_of_one_rank);
  return g_test_run ();
}
