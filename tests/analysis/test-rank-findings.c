/* Findings about ranks that name no groups or peers, on small made-up traces.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"
#include "support/lks-trace.h"

#define N_STEPS 6

/* Each step makes eight gradients @n_passes times, and reduces after every @bucket of them. */
static const char *
write_buckets (const char *folder, int bucket, int n_passes)
{
  for (int rank = 0; rank < 2; rank++)
    {
      g_autofree char *name = g_strdup_printf ("%s/rank%d.json", folder, rank);
      Trace trace = begin_rank (rank, 2);

      for (int step = 0; step < N_STEPS; step++)
        {
          int start = trace.host;

          for (int i = 1; i <= 8 * n_passes; i++)
            {
              int gradient = trace.host++;

              operate (&trace, "torch::distributed::reducer::mul_out", 10);
              if (i % bucket == 0)
                operate (&trace, "c10d::allreduce_", 10);
              add (&trace, "cpu_op", "torch::autograd::AccumulateGrad", gradient, trace.host++);
              if (i % bucket == 0)
                add (&trace, "user_annotation", "gloo:all_reduce", trace.host,
                     trace.host + 2000 + step);
              trace.host += i % bucket == 0 ? 2010 : 0;
            }
          mark (&trace, "ProfilerStep#", step, start);
        }
      finish (&trace, name);
    }
  return lks_test_path (folder);
}

static void
test_buckets_without_sizes (void)
{
  const char *before = write_buckets ("before", 8, 1);
  g_autoptr (LksTree) small = lks_test_diff_json (before, write_buckets ("small", 2, 1));
  g_autoptr (LksTree) often = lks_test_diff_json (before, write_buckets ("often", 8, 4));

  lks_assert_at (small, FIRST ("mechanisms/0"), "buckets");
  lks_assert_at (often, FIRST ("mechanisms/0"), "calls");
}

/* The send either blocks, or is left open until @open_until. */
static void
hand_over (Trace *from, Trace *to, int open_until)
{
  int end = MAX (from->host, to->host) + 50;

  add (from, "user_annotation", "gloo:send", from->host, MAX (end, open_until));
  add (to, "user_annotation", "gloo:recv", to->host, end + 10);
  to->host = end + 20;
  from->host = open_until > 0 ? from->host + 20 : to->host;
}

/* Eight batches go through the stages, which name no peer. @layers ends with 0. */
static const char *
write_pipeline (const char *folder, const int *layers)
{
  Trace stages[3];
  int n_stages = layers[2] > 0 ? 3 : 2;

  for (int rank = 0; rank < n_stages; rank++)
    stages[rank] = begin_rank (rank, n_stages);
  for (int step = 0; step < N_STEPS; step++)
    {
      int start = stages[0].host;

      for (int i = 0; i < 8 * n_stages; i++)
        {
          for (int layer = 0; layer < layers[i % n_stages]; layer++)
            operate (&stages[i % n_stages], "aten::mm", 1000 + step);
          if (i % n_stages < n_stages - 1)
            hand_over (&stages[i % n_stages], &stages[i % n_stages + 1], 0);
        }
      for (int rank = 0; rank < n_stages; rank++)
        {
          add (&stages[rank], "user_annotation", "gloo:barrier", stages[rank].host,
               stages[n_stages - 1].host + 50);
          stages[rank].host = stages[n_stages - 1].host + 60;
          mark (&stages[rank], "ProfilerStep#", step, start);
        }
    }
  return finish_ranks (stages, n_stages, folder);
}

static void
test_layers_move_between_stages (void)
{
  g_autoptr (LksTree) two = lks_test_diff_json (write_pipeline ("even2", STEPS (4, 4)),
                                                write_pipeline ("uneven2", STEPS (7, 1)));
  g_autoptr (LksTree) three = lks_test_diff_json (write_pipeline ("even3", STEPS (4, 4, 4)),
                                                  write_pipeline ("uneven3", STEPS (2, 8, 2)));

  lks_assert_at (two, FIRST ("mechanisms/0"), "imbalance");
  lks_assert_at (two, FIRST ("rank"), "0");
  lks_assert_at (three, FIRST ("mechanisms/0"), "imbalance");
  lks_assert_at (three, FIRST ("rank"), "1");
  lks_assert_contains (lks_test_text_at (three, FIRST ("text")),
                       "Operators there went from 32 to 64 a step.");
  lks_assert_contains (lks_test_text_at (three, FIRST ("remedy")), "in a pipeline");
}

/* The first of three stages loads four batches, and every send stays open until the step ends. */
static const char *
write_open_sends (const char *folder, int loading)
{
  Trace stages[] = { begin_rank (0, 3), begin_rank (1, 3), begin_rank (2, 3) };

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = stages[0].host, end = start + 4 * loading + 6000 + step;

      for (int batch = 0; batch < 4; batch++)
        {
          add (&stages[0], "user_annotation", "enumerate(DataLoader)", stages[0].host,
               stages[0].host + loading);
          stages[0].host += loading;
          for (int rank = 0; rank < 3; rank++)
            {
              operate (&stages[rank], "aten::mm", 500);
              if (rank < 2)
                hand_over (&stages[rank], &stages[rank + 1], end);
            }
        }
      for (int rank = 0; rank < 3; rank++)
        {
          stages[rank].host = end + 10;
          mark (&stages[rank], "ProfilerStep#", step, start);
        }
    }
  return finish_ranks (stages, 3, folder);
}

static void
test_open_sends_hide_nothing (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_open_sends ("quick", 100), write_open_sends ("starved", 5000));

  lks_assert_at (report, FIRST ("mechanisms/0"), "imbalance");
  lks_assert_at (report, FIRST ("mechanisms/1"), "input");
  lks_assert_at (report, FIRST ("rank"), "0");
}

/* Each waits for the other inside an operator of its own. */
static void
reduce (Trace *first, Trace *second, const char *type, int duration)
{
  int end = MAX (first->host, second->host) + duration;

  for (Trace *rank = first; rank != NULL; rank = rank == first ? second : NULL)
    {
      add (rank, "cpu_op", "AllSum", rank->host, end + 10);
      add (rank, "cpu_op", "c10d::allreduce_", rank->host + 1, rank->host + 5);
      g_string_append_printf (
          rank->text,
          ",\n{'ph':'X','cat':'user_annotation','name':'gloo:all_reduce','pid':1,'tid':2,'ts':%d,'dur':%d,'args':{'Input Dims':[[4096]],'Input type':['%s']}}",
          rank->host + 5, end - rank->host - 5, type);
      rank->host = end + 20;
    }
}

/* Ranks 0 and 1 reduce, and 2 and 3; then 0 and 2, and 1 and 3. Rank 2 is slower by @delay. */
static const char *
write_subgroups (const char *folder, int delay, const char *type, int duration)
{
  Trace ranks[] = { begin_rank (0, 4), begin_rank (1, 4), begin_rank (2, 4), begin_rank (3, 4) };

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = ranks[0].host;

      for (int rank = 0; rank < 4; rank++)
        operate (&ranks[rank], "aten::mm", 5000 + step + (rank == 2 ? delay : 0));
      reduce (&ranks[0], &ranks[1], type, duration);
      reduce (&ranks[2], &ranks[3], type, duration);
      reduce (&ranks[0], &ranks[2], type, duration);
      reduce (&ranks[1], &ranks[3], type, duration);
      for (int rank = 0; rank < 4; rank++)
        mark (&ranks[rank], "ProfilerStep#", step, start);
    }
  return finish_ranks (ranks, 4, folder);
}

static void
test_unnamed_subgroups (void)
{
  const char *before = write_subgroups ("before", 0, "float", 1000);
  g_autoptr (LksTree) late =
      lks_test_diff_json (before, write_subgroups ("late", 9000, "float", 1000));
  g_autoptr (LksTree) halved =
      lks_test_diff_json (before, write_subgroups ("halved", 0, "c10::Half", 500));

  lks_assert_at (late, FIRST ("mechanisms/0"), "imbalance");
  lks_assert_at (late, FIRST ("rank"), "2");
  assert_near (late, FIRST ("time_ns"), 9);
  lks_assert_at (halved, FIRST ("mechanisms/0"), "precision");
  lks_assert_contains (lks_test_text_at (halved, FIRST ("text")), "from float32 to float16");
  assert_near (halved, FIRST ("time_ns"), -1);
}

static void
test_stall_of_one_run (void)
{
  Trace ranks[] = { begin_rank (0, 2), begin_rank (1, 2) };

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = ranks[0].host;

      for (int rank = 0; rank < 2; rank++)
        operate (&ranks[rank], "aten::mm", 5000);
      if (step == 3)
        add (&ranks[1], "user_annotation", "save", ranks[1].host, ranks[1].host + 60000);
      ranks[1].host += step == 3 ? 60000 : 0;
      reduce (&ranks[0], &ranks[1], "float", 100);
      for (int rank = 0; rank < 2; rank++)
        mark (&ranks[rank], "ProfilerStep#", step, start);
    }
  finish_ranks (ranks, 2, "run");
  lks_assert_contains (lks_test_ask ("show run"),
                       "Stall: one step, number 3, takes 65.12 ms. Rank 1 is late");
  lks_assert_contains (lks_test_ask_table ("calls run", "path baseline_ledger_ns"),
                       "gloo:all_reduce 95000|save 10000000|(no call) 12000|");
}

static void
exchange (Trace *first, Trace *second)
{
  int end = 40 + MAX (first->device, second->device);

  launch (first, "nccl:coalesced", "ncclDevKernel_SendRecv", end - first->device);
  launch (second, "nccl:coalesced", "ncclDevKernel_SendRecv", end - second->device);
}

/* Six batches go through four devices, of which the third takes @third for each. */
static const char *
write_stages (const char *folder, int third)
{
  Trace stages[] = { begin_rank (0, 4), begin_rank (1, 4), begin_rank (2, 4), begin_rank (3, 4) };

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = stages[0].host;

      for (int i = 0; i < 6 * 4; i++)
        {
          launch (&stages[i % 4], "aten::mm", "gemm",
                  (i % 4 == 2 ? third : 2000 + 150 * (i % 4)) + step);
          if (i % 4 < 3)
            exchange (&stages[i % 4], &stages[i % 4 + 1]);
        }
      for (int rank = 0; rank < 4; rank++)
        {
          launch (&stages[rank], "nccl:all_reduce", "ncclDevKernel_AllReduce",
                  stages[3].device - stages[rank].device + 50);
          synchronize (&stages[rank]);
          mark (&stages[rank], "ProfilerStep#", step, start);
        }
    }
  return finish_ranks (stages, 4, folder);
}

static void
test_batches_that_name_no_peer (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_stages ("even", 2300), write_stages ("uneven", 7000));

  lks_assert_at (report, FIRST ("mechanisms/0"), "imbalance");
  lks_assert_at (report, FIRST ("rank"), "2");
}

/* Once in @every steps, both ranks reduce messages of @sizes elements, which ends with 0. */
static const char *
write_messages (const char *folder, int every, const int *sizes)
{
  Trace ranks[] = { begin_rank (0, 2), begin_rank (1, 2) };

  for (Trace *rank = ranks; rank < ranks + 2; rank++)
    for (int step = 0; step < N_STEPS; step++)
      {
        int start = rank->host;

        operate (rank, "aten::mm", 5000 + step);
        for (const int *size = sizes; (step + 1) % every == 0 && *size > 0;
             size++, rank->host += 1010)
          g_string_append_printf (
              rank->text,
              ",\n{'ph':'X','cat':'user_annotation','name':'gloo:all_reduce','pid':1,'tid':1,'ts':%d,'dur':1000,'args':{'Input Dims':[[%d]],'Input type':['float']}}",
              rank->host, *size);
        mark (rank, "ProfilerStep#", step, start);
      }
  return finish_ranks (ranks, 2, folder);
}

static void
test_added_scalars_are_no_buckets (void)
{
  const char *before = write_messages ("before", 1, STEPS (90000, 3000));
  g_autoptr (LksTree) logged =
      lks_test_diff_json (before, write_messages ("logged", 1, STEPS (90000, 3000, 1, 1)));
  g_autoptr (LksTree) split =
      lks_test_diff_json (before, write_messages ("split", 1, STEPS (90000, 1000, 1000, 1000)));

  lks_assert_at (logged, FIRST ("mechanisms"), "[calls]");
  lks_assert_at (split, FIRST ("mechanisms"), "[buckets]");
}

static void
test_buckets_in_some_steps (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_messages ("before", 3, STEPS (600)),
                          write_messages ("after", 3, STEPS (100, 100, 100, 100, 100, 100)));

  lks_assert_at (report, FIRST ("mechanisms"), "[buckets]");
}

/* Both ranks call @op, which takes them @times. */
static const char *
write_alike (const char *folder, const char *op, const int times[2])
{
  Trace ranks[] = { begin_rank (0, 2), begin_rank (1, 2) };

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = ranks[0].host;

      for (int rank = 0; rank < 2; rank++)
        operate (&ranks[rank], op, times[rank] + step);
      reduce (&ranks[0], &ranks[1], "float", 100);
      for (int rank = 0; rank < 2; rank++)
        mark (&ranks[rank], "ProfilerStep#", step, start);
    }
  return finish_ranks (ranks, 2, folder);
}

static void
test_edit_to_all_ranks_comes_first (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_alike ("before", "aten::softmax", STEPS (30000, 12000)),
                          write_alike ("after", "aten::fused", STEPS (4000, 4000)));

  lks_assert_at (report, FIRST ("mechanisms/0"), "replaced");
}

/* The first rank's report takes @hashing, and then calls a few trifling operators. */
static const char *
write_reports (const char *folder, int hashing)
{
  Trace ranks[] = { begin_rank (0, 2), begin_rank (1, 2) };

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = ranks[0].host, report;

      for (int rank = 0; rank < 2; rank++)
        operate (&ranks[rank], "aten::mm", 20000 + step);
      report = ranks[0].host;
      ranks[0].host += hashing + 1;
      for (int i = 0; hashing > 0 && i < 5; i++)
        operate (&ranks[0], "aten::clone", 2);
      add (&ranks[0], "python_function", "train.py(36): report", report, ranks[0].host++);
      reduce (&ranks[0], &ranks[1], "float", 100);
      for (int rank = 0; rank < 2; rank++)
        mark (&ranks[rank], "ProfilerStep#", step, start);
    }
  return finish_ranks (ranks, 2, folder);
}

static void
test_code_of_one_rank_is_one_finding (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_reports ("before", 0), write_reports ("after", 12000));

  lks_assert_at (report, FIRST ("mechanisms"), "[imbalance, host-code]");
  lks_assert_at (report, FIRST ("source"), "train.py(36): report");
  assert_near (report, FIRST ("time_ns"), 12);
}

/* In the fourth step, the first rank saves for @saving after the last collective. */
static const char *
write_checkpoint (const char *folder, int saving)
{
  Trace ranks[] = { begin_rank (0, 2), begin_rank (1, 2) };

  for (int step = 0; step < 8; step++)
    {
      int starts[] = { ranks[0].host, ranks[1].host };

      for (int rank = 0; rank < 2; rank++)
        operate (&ranks[rank], "aten::mm", 10000 + step);
      reduce (&ranks[0], &ranks[1], "float", 100);
      if (step == 3 && saving > 0)
        add (&ranks[0], "user_annotation", "save", ranks[0].host, ranks[0].host + saving);
      ranks[0].host += step == 3 ? saving : 0;
      for (int rank = 0; rank < 2; rank++)
        mark (&ranks[rank], "ProfilerStep#", step, starts[rank]);
    }
  return finish_ranks (ranks, 2, folder);
}

static void
test_stall_reaches_into_next_step (void)
{
  g_autoptr (LksTree) report =
      lks_test_diff_json (write_checkpoint ("before", 0), write_checkpoint ("after", 25000));

  lks_assert_at (report, FIRST ("mechanisms"), "[stall, imbalance, host-code]");
  assert_near (report, FIRST ("time_ns"), 25.0 / 8);
}

static void
pass_batch (Trace *from, Trace *to, gboolean is_pipelined)
{
  operate (from, "aten::mm", 5000);
  if (is_pipelined)
    operate (to, "aten::mm", 5000);
  hand_over (from, to, 0);
}

/* Two stages work on four batches, side by side or in turns. */
static const char *
write_schedule (const char *folder, gboolean is_pipelined)
{
  Trace ranks[] = { begin_rank (0, 2), begin_rank (1, 2) };

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = ranks[0].host;

      for (int i = 0; i < (is_pipelined ? 4 : 8); i++)
        pass_batch (&ranks[i % 2], &ranks[1 - i % 2], is_pipelined);
      for (int i = 0; is_pipelined && i < 4; i++)
        hand_over (&ranks[i % 2], &ranks[1 - i % 2], 0);
      for (int rank = 0; rank < 2; rank++)
        {
          operate (&ranks[rank], "aten::add", 100 + step);
          mark (&ranks[rank], "ProfilerStep#", step, start);
        }
    }
  return finish_ranks (ranks, 2, folder);
}

static void
test_stages_that_take_turns (void)
{
  const char *together = write_schedule ("together", TRUE),
             *apart = write_schedule ("apart", FALSE);
  g_autoptr (LksTree) slower = lks_test_diff_json (together, apart);
  g_autoptr (LksTree) faster = lks_test_diff_json (apart, together);

  lks_assert_at (slower, FIRST ("mechanisms"), "[overlap]");
  lks_assert_contains (lks_test_text_at (slower, FIRST ("text")), "more of it in turns");
  lks_assert_contains (lks_test_text_at (slower, FIRST ("remedy")), "schedule");
  assert_near (slower, FIRST ("time_ns"), 20);
  lks_assert_contains (lks_test_text_at (faster, FIRST ("text")), "side by side");
}

/* Each rank makes so many @products and some small work. The first one's core takes @percent. */
static const char *
write_products (const char *folder, const int *products, int percent)
{
  Trace ranks[] = { begin_rank (0, 2), begin_rank (1, 2) };

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = ranks[0].host;

      for (int rank = 0; rank < 2; rank++)
        {
          for (int i = 0; i < 12; i++)
            operate (&ranks[rank], lks_test_keep (g_strdup_printf ("aten::small%c", 'a' + i)),
                     2000 + step);
          for (int i = 0; i < products[rank]; i++)
            operate (&ranks[rank], "aten::mm", 20 * (rank == 0 ? percent : 100));
        }
      reduce (&ranks[0], &ranks[1], "float", 100);
      for (int rank = 0; rank < 2; rank++)
        mark (&ranks[rank], "ProfilerStep#", step, start);
    }
  return finish_ranks (ranks, 2, folder);
}

static void
test_work_of_one_rank_or_of_all (void)
{
  const char *light = write_products ("light", STEPS (20, 20), 100);
  g_autoptr (LksTree) all =
      lks_test_diff_json (write_products ("heavy", STEPS (40, 40), 115), light);
  g_autoptr (LksTree) one =
      lks_test_diff_json (light, write_products ("uneven", STEPS (20, 30), 100));

  lks_assert_at (all, FIRST ("mechanisms"), "[calls]");
  assert_near (all, FIRST ("time_ns"), -52);
  lks_assert_at (one, FIRST ("mechanisms"), "[imbalance, calls]");
  lks_assert_contains (lks_test_text_at (one, FIRST ("remedy")), "why the ranks do other work");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);

  g_test_add_func ("/rank-findings/buckets-without-sizes", test_buckets_without_sizes);
  g_test_add_func ("/rank-findings/layers-move-between-stages", test_layers_move_between_stages);
  g_test_add_func ("/rank-findings/open-sends-hide-nothing", test_open_sends_hide_nothing);
  g_test_add_func ("/rank-findings/unnamed-subgroups", test_unnamed_subgroups);
  g_test_add_func ("/rank-findings/stall-of-one-run", test_stall_of_one_run);
  g_test_add_func ("/rank-findings/batches-that-name-no-peer", test_batches_that_name_no_peer);
  g_test_add_func ("/rank-findings/added-scalars-are-no-buckets",
                   test_added_scalars_are_no_buckets);
  g_test_add_func ("/rank-findings/code-of-one-rank-is-one-finding",
                   test_code_of_one_rank_is_one_finding);
  g_test_add_func ("/rank-findings/stall-reaches-into-next-step",
                   test_stall_reaches_into_next_step);
  g_test_add_func ("/rank-findings/stages-that-take-turns", test_stages_that_take_turns);
  g_test_add_func ("/rank-findings/work-of-one-rank-or-of-all", test_work_of_one_rank_or_of_all);
  g_test_add_func ("/rank-findings/buckets-in-some-steps", test_buckets_in_some_steps);
  g_test_add_func ("/rank-findings/edit-to-all-ranks-comes-first",
                   test_edit_to_all_ranks_comes_first);
  return g_test_run ();
}
