/* Small edits that every layer of a model repeats, on made-up traces with stacks.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/lks-one-stream.h"
#include "support/lks-trace.h"

#define N_STEPS 8
#define N_LAYERS 6
#define N_LAUNCHES 24

typedef struct
{
  int kernel;     /* how long each of a layer's kernels takes */
  int preparing;  /* host code before them */
  int hook;       /* host code after each layer */
  int n_more;     /* further launches in each layer */
  int own;        /* a kernel that each block launches by itself */
  gboolean reads; /* each layer reads a value from the device */
  int clipping;   /* the kernel of a library's function after the model */
  int saving;     /* host code in every third step */
} Job;

static void
end_function (Trace *trace, const char *name, int start)
{
  add (trace, "python_function", name, start, trace->host++);
}

static void
run_block (Trace *trace, Job job, int layer)
{
  int block = trace->host++, forward = trace->host++, inner = trace->host++;

  trace->host += job.preparing;
  for (int i = 0; i < N_LAUNCHES + job.n_more; i++)
    launch (trace, "aten::mm", "gemm", job.kernel);
  end_function (trace, lks_test_print ("nn.Module: Mlp_%d", layer), inner);
  if (job.own > 0)
    launch (trace, "aten::clamp", "clamp_kernel", job.own);
  if (job.reads)
    {
      int check = trace->host++, item = trace->host++;

      synchronize (trace);
      add (trace, "cpu_op", "aten::item", item, trace->host++);
      end_function (trace, "checks.py(7): check_range", check);
    }
  end_function (trace, "model.py(40): forward", forward);
  if (job.hook > 0)
    {
      int hook = trace->host;

      trace->host += job.hook;
      end_function (trace, "hooks.py(9): record", hook);
    }
  end_function (trace, lks_test_print ("nn.Module: Block_%d", layer), block);
}

static const char *
write_job (const char *name, Job job)
{
  Trace trace = begin ();

  for (int step = 0; step < N_STEPS; step++)
    {
      int start = trace.host++, train = trace.host++, call;

      for (int layer = 0; layer < N_LAYERS; layer++)
        run_block (&trace, job, layer);
      if (job.clipping > 0)
        {
          call = trace.host++;
          launch (&trace, "aten::_foreach_norm", "norm_kernel", job.clipping);
          end_function (&trace, "torch/nn/utils/clip_grad.py(20): clip_grad_norm_", call);
        }
      synchronize (&trace);
      if (job.saving > 0 && step % 3 == 2)
        {
          call = trace.host;
          trace.host += job.saving;
          end_function (&trace, "train.py(70): save_state", call);
        }
      trace.host += 1 + step;
      end_function (&trace, "train.py(10): train_step", train);
      mark (&trace, "ProfilerStep#", step, start);
    }
  return finish (&trace, name);
}

static LksTree *
compare (Job before, Job after)
{
  return lks_test_diff_json (write_job ("before.json", before), write_job ("after.json", after));
}

static void
assert_first (const LksTree *report, const char *mechanism, const char *words)
{
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")), words);
  lks_assert_at (report, FIRST ("mechanisms/0"), mechanism);
}

/* The device runs dry in the hooks, and stays so while the next layer is launched. */
static void
test_hook_takes_the_lead (void)
{
  g_autoptr (LksTree) report = compare ((Job){ .kernel = 12 }, (Job){ .kernel = 12, .hook = 200 });

  assert_first (report, "host-code", "hooks.py(9): record");
}

static void
test_few_more_launches (void)
{
  g_autoptr (LksTree) report = compare ((Job){ .kernel = 1 }, (Job){ .kernel = 1, .n_more = 3 });

  assert_first (report, "launches", "144 → 162");
}

static void
test_sync_in_every_layer (void)
{
  g_autoptr (LksTree) report = compare ((Job){ .kernel = 20, .preparing = 100 },
                                        (Job){ .kernel = 20, .preparing = 100, .reads = TRUE });

  assert_first (report, "sync", "checks.py(7): check_range, which is called in several places");
}

static void
test_code_in_some_steps (void)
{
  g_autoptr (LksTree) report =
      compare ((Job){ .kernel = 20 }, (Job){ .kernel = 20, .saving = 2500 });

  assert_first (report, "host-code", "train.py(70): save_state");
  lks_assert_contains (lks_test_text_at (report, FIRST ("text")), "It happens in 2 of 8 steps.");
}

static void
test_forward_of_the_block (void)
{
  g_autoptr (LksTree) report = compare ((Job){ .kernel = 20 }, (Job){ .kernel = 20, .own = 150 });

  assert_first (report, "calls", "model.py(40): forward");
}

static void
test_new_call_to_a_library (void)
{
  g_autoptr (LksTree) report =
      compare ((Job){ .kernel = 20 }, (Job){ .kernel = 20, .clipping = 700 });

  assert_first (report, "calls", "clip_grad_norm_, which is new");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/layer-findings/hook-takes-the-lead", test_hook_takes_the_lead);
  g_test_add_func ("/layer-findings/few-more-launches", test_few_more_launches);
  g_test_add_func ("/layer-findings/sync-in-every-layer", test_sync_in_every_layer);
  g_test_add_func ("/layer-findings/code-in-some-steps", test_code_in_some_steps);
  g_test_add_func ("/layer-findings/forward-of-the-block", test_forward_of_the_block);
  g_test_add_func ("/layer-findings/new-call-to-a-library", test_new_call_to_a_library);
  return g_test_run ();
}
