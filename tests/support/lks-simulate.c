/* Every rank runs the same program, so the ranks advance together, call by call. A host puts work
 * on a compute stream and a communication stream, and blocks only when it asks to or when its
 * launch queue is full.
 *
 * SPDX-License-Identifier: MIT
 */

#include "support/lks-simulate.h"

#include <glib/gstdio.h>
#include <math.h>

#define MAX_RANKS 4
#define MAX_DEPTH 8
#define OPERATORS_PER_LAYER 6

/* About three steps. A real queue is longer, and so is a real step. */
#define QUEUE_LENGTH 48
#define STEPS_BEFORE_CAPTURE 8
#define STEPS_TO_MEASURE 64

#define STEP_NOISE 0.02
#define CALL_NOISE 0.04
#define LAUNCH_TIME 5
#define LAUNCH_LATENCY 4

/* What an amount of 1 means: so many steps of delay, or a kernel or link so many times slower. */
#define MAX_DELAY 12
#define MAX_FACTOR 30

enum
{
  MAIN_THREAD = 100,
  AUTOGRAD_THREAD,
};

typedef enum
{
  COMPUTE,
  COMMUNICATION,
  N_STREAMS
} Stream;

typedef struct
{
  double now;
  double free_at[N_STREAMS];
  double queue[QUEUE_LENGTH]; /* when each of the last launches leaves it */
  double opened[MAX_DEPTH];
  GString *trace; /* NULL where only the time is wanted */
} Rank;

typedef struct
{
  const LksSimulatedJob *job;
  GRand *random;
  Rank ranks[MAX_RANKS];
  double pace;
  guint thread;
  guint depth;
  guint n_launches;
  guint n_operators; /* in this step */
  guint first_captured_launch;
  GPtrArray *early_work; /* of Work */
} Simulation;

/* Device work that was launched before the capture, and may still run in it. */
typedef struct
{
  guint rank;
  double start;
  char text[];
} Work;

/* Log-normal, by Box and Muller. */
static double
draw_factor (GRand *random, double spread)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (random)));

  return exp (spread * radius * cos (2 * G_PI * g_rand_double (random)));
}

static double
vary (Simulation *self, double time)
{
  return time * self->pace * draw_factor (self->random, CALL_NOISE);
}

static double
get_amount (const Simulation *self, LksPlant plant)
{
  return self->job->plant == plant ? self->job->amount : 0;
}

static double
get_factor (const Simulation *self, LksPlant plant)
{
  return 1 + MAX_FACTOR * get_amount (self, plant);
}

/* Roughly a step, as the unit of delays. */
static double
get_scale (const LksSimulatedJob *job)
{
  return job->n_layers * MAX (4 * job->kernel_time, OPERATORS_PER_LAYER * job->host_time);
}

static double
get_delay (const Simulation *self, LksPlant plant)
{
  return MAX_DELAY * get_scale (self->job) * get_amount (self, plant);
}

static void
format_event (GString *text,
              const char *category,
              const char *name,
              guint track,
              double start,
              double end,
              const char *arguments)
{
  gint64 from = llround (start * 1000), length = llround (end * 1000) - from;

  g_string_append_printf (
      text,
      "\n{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"pid\":%d,\"tid\":%u,"
      "\"ts\":%" G_GINT64_FORMAT ".%03d,\"dur\":%" G_GINT64_FORMAT ".%03d,\"args\":{%s}},",
      category, name, track >= MAIN_THREAD ? MAIN_THREAD : 0, track, from / 1000,
      (int) (from % 1000), length / 1000, (int) (length % 1000), arguments);
}

static void
spend (Simulation *self, double time)
{
  for (Rank *rank = self->ranks; rank < self->ranks + self->job->n_ranks; rank++)
    rank->now += vary (self, time);
}

static void
enter (Simulation *self)
{
  g_assert_cmpuint (self->depth, <, MAX_DEPTH);
  for (Rank *rank = self->ranks; rank < self->ranks + self->job->n_ranks; rank++)
    rank->opened[self->depth] = rank->now++;
  self->depth++;
}

static void
leave (Simulation *self, const char *category, const char *name, const char *arguments)
{
  self->depth--;
  for (Rank *rank = self->ranks; rank < self->ranks + self->job->n_ranks; rank++)
    {
      rank->now++;
      if (rank->trace != NULL && self->n_launches >= self->first_captured_launch)
        format_event (rank->trace, category, name, self->thread, rank->opened[self->depth],
                      rank->now, arguments);
    }
}

static void
run_host (Simulation *self, const char *category, const char *name, double time)
{
  enter (self);
  spend (self, time);
  leave (self, category, name, "");
}

/* Fills @starts with when each rank's stream could begin the work. */
static void
enqueue (Simulation *self, const char *call, Stream stream, double starts[MAX_RANKS])
{
  char link[32];

  g_snprintf (link, sizeof link, "\"correlation\":%u", self->n_launches + 1);
  enter (self);
  spend (self, LAUNCH_TIME);
  for (Rank *rank = self->ranks; rank < self->ranks + self->job->n_ranks; rank++)
    {
      rank->now = MAX (rank->now, rank->queue[self->n_launches % QUEUE_LENGTH]);
      starts[rank - self->ranks] = MAX (rank->now + LAUNCH_LATENCY, rank->free_at[stream] + 1);
    }
  leave (self, "cuda_runtime", call, link);
}

static void
record_work (Simulation *self,
             Rank *rank,
             Stream stream,
             const char *name,
             double start,
             double end,
             const char *more)
{
  g_autofree char *arguments = NULL;
  g_autoptr (GString) early = NULL;
  guint track = 7 + stream;

  rank->free_at[stream] = rank->queue[self->n_launches % QUEUE_LENGTH] = end;
  if (rank->trace == NULL)
    return;

  if (self->n_launches < self->first_captured_launch)
    early = g_string_new (NULL);
  arguments = g_strdup_printf ("\"correlation\":%u,\"device\":0,\"stream\":%u%s",
                               self->n_launches + 1, track, more);
  format_event (early != NULL ? early : rank->trace,
                g_str_has_prefix (name, "Memcpy") ? "gpu_memcpy" : "kernel", name, track, start,
                end, arguments);
  if (early != NULL)
    {
      Work *work = g_malloc (sizeof (Work) + early->len + 1);

      work->rank = (guint) (rank - self->ranks);
      work->start = start;
      memcpy (work->text, early->str, early->len + 1);
      g_ptr_array_add (self->early_work, work);
    }
}

static void
launch (Simulation *self, const char *name, double time)
{
  gboolean is_copy = g_str_has_prefix (name, "Memcpy");
  double starts[MAX_RANKS] = { 0 };

  enqueue (self, is_copy ? "cudaMemcpyAsync" : "cudaLaunchKernel", COMPUTE, starts);
  for (Rank *rank = self->ranks; rank < self->ranks + self->job->n_ranks; rank++)
    {
      double start = starts[rank - self->ranks];

      record_work (self, rank, COMPUTE, name, start, start + vary (self, time),
                   is_copy ? ",\"bytes\":4096" : "");
    }
  self->n_launches++;
}

/* Starts after the compute that is queued, and overlaps what is queued later. */
static void
reduce_gradients (Simulation *self)
{
  double starts[MAX_RANKS] = { 0 }, end = 0;

  enter (self);
  enqueue (self, "cudaLaunchKernel", COMMUNICATION, starts);
  for (guint i = 0; i < self->job->n_ranks; i++)
    {
      starts[i] = MAX (starts[i], self->ranks[i].free_at[COMPUTE]);
      end = MAX (end, starts[i]);
    }
  end += vary (self, self->job->transit_time * get_factor (self, LKS_PLANT_SLOWER_LINK));
  for (Rank *rank = self->ranks; rank < self->ranks + self->job->n_ranks; rank++)
    record_work (self, rank, COMMUNICATION, "ncclDevKernel_AllReduce_Sum_f32_RING_LL",
                 starts[rank - self->ranks], end,
                 ",\"Collective name\":\"allreduce\",\"In msg nelems\":1048576,"
                 "\"Out msg nelems\":1048576,\"dtype\":\"Float\",\"Process Group Name\":\"0\"");
  self->n_launches++;
  leave (self, "cpu_op", "c10d::allreduce_", "");
}

static void
synchronize (Simulation *self, const char *call)
{
  enter (self);
  for (Rank *rank = self->ranks; rank < self->ranks + self->job->n_ranks; rank++)
    rank->now = MAX (rank->now, rank->free_at[COMPUTE]) + LAUNCH_LATENCY;
  leave (self, "cuda_runtime", call, "");
}

static void
read_scalar (Simulation *self, const char *function)
{
  enter (self);
  enter (self);
  launch (self, "Memcpy DtoH (Device -> Pageable)", 3);
  synchronize (self, "cudaStreamSynchronize");
  leave (self, "cpu_op", "aten::item", "");
  leave (self, "python_function", function, "");
}

/* @share is of a matmul's time. */
static void
run_operator (Simulation *self, const char *name, const char *kernel, double share)
{
  guint rows = (guint) lround (1024 * get_factor (self, LKS_PLANT_LARGER_SHAPES));
  gboolean is_matmul = g_str_equal (name, "aten::mm");
  char shapes[128];

  g_snprintf (shapes, sizeof shapes, "\"Input Dims\":[[%u,1024]%s],\"Input type\":[\"float\"%s]",
              rows, is_matmul ? ",[1024,1024]" : "", is_matmul ? ",\"float\"" : "");
  enter (self);
  spend (self, self->job->host_time);
  launch (self, kernel, share * self->job->kernel_time * rows / 1024);
  leave (self, "cpu_op", name, shapes);

  if (self->n_operators++ <
      get_amount (self, LKS_PLANT_ADDED_SYNC) * OPERATORS_PER_LAYER * self->job->n_layers)
    read_scalar (self, "debug.py(9): check_finite");
}

static void
prepare_batch (Simulation *self)
{
  double scale = get_scale (self->job);

  run_host (self, "user_annotation", "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__",
            0.04 * scale + get_delay (self, LKS_PLANT_SLOW_LOADER));
  enter (self);
  spend (self, 0.01 * scale);
  self->ranks[self->job->n_ranks - 1].now += vary (self, get_delay (self, LKS_PLANT_LATE_RANK));
  leave (self, "python_function", "shards.py(30): open_shard", "");
  run_host (self, "python_function", "transforms.py(12): augment",
            0.02 * scale + get_delay (self, LKS_PLANT_SLOW_HOST_CODE));

  enter (self);
  launch (self, "Memcpy HtoD (Pinned -> Device)", 20);
  leave (self, "cpu_op", "aten::copy_", "");
}

static void
run_forward (Simulation *self)
{
  for (guint layer = 0; layer < self->job->n_layers; layer++)
    {
      char module[32];

      g_snprintf (module, sizeof module, "nn.Module: Layer_%u", layer);
      enter (self);
      run_operator (self, "aten::mm", "sgemm_128x64_tn", 1);
      run_operator (self, "aten::_softmax", "softmax_warp_forward",
                    0.4 * get_factor (self, LKS_PLANT_SLOWER_KERNEL));
      run_operator (self, "aten::gelu", "elementwise_kernel<gelu>", 0.3);
      leave (self, "python_function", module, "");
    }
}

static void
run_backward (Simulation *self)
{
  enter (self);
  self->thread = AUTOGRAD_THREAD;
  for (guint layer = 0; layer < self->job->n_layers; layer++)
    {
      enter (self);
      run_operator (self, "aten::gelu_backward", "elementwise_kernel<gelu_backward>", 0.3);
      leave (self, "cpu_op", "autograd::engine::evaluate_function: GeluBackward0", "");
      enter (self);
      run_operator (self, "aten::mm", "sgemm_128x64_nn", 1);
      run_operator (self, "aten::mm", "sgemm_128x64_nt", 1);
      if (self->job->n_ranks > 1)
        reduce_gradients (self);
      leave (self, "cpu_op", "autograd::engine::evaluate_function: MmBackward0", "");
    }
  self->thread = MAIN_THREAD;
  leave (self, "python_function", "torch/_tensor.py(570): backward", "");
}

static void
run_optimizer (Simulation *self)
{
  for (Rank *rank = self->ranks; rank < self->ranks + self->job->n_ranks; rank++)
    rank->free_at[COMPUTE] = MAX (rank->free_at[COMPUTE], rank->free_at[COMMUNICATION]);
  enter (self);
  enter (self);
  spend (self, self->job->host_time);
  launch (self, "multi_tensor_apply_kernel<adam>", 0.5 * self->job->kernel_time);
  leave (self, "cpu_op", "aten::_fused_adam_", "");
  leave (self, "user_annotation", "Optimizer.step#Adam.step", "");
}

/* @hindrance, if any, is a function that takes @delay in this step alone. */
static void
run_step (Simulation *self, guint number, double drift, const char *hindrance, double delay)
{
  char mark[32];

  self->pace = drift * draw_factor (self->random, STEP_NOISE);
  self->n_operators = 0;
  if (self->job->has_marks)
    enter (self);
  enter (self);

  prepare_batch (self);
  if (hindrance != NULL)
    run_host (self, "python_function", hindrance, delay);
  if (self->job->plant == LKS_PLANT_ONCE_IN_FOUR && number % 4 == 0)
    run_host (self, "python_function", "report.py(44): write_metrics",
              get_delay (self, LKS_PLANT_ONCE_IN_FOUR));
  run_forward (self);
  run_backward (self);
  run_optimizer (self);
  if (self->job->syncs)
    read_scalar (self, "train.py(71): log_loss");

  leave (self, "python_function", "train.py(80): train_step", "");
  g_snprintf (mark, sizeof mark, "ProfilerStep#%u", number);
  if (self->job->has_marks)
    leave (self, "user_annotation", mark, "");
}

/* Some jobs are bound by the host. @to_come is what will be planted, which may need peers. */
LksSimulatedJob
lks_simulated_job_draw (GRand *random, LksPlant to_come)
{
  gboolean needs_peers = to_come == LKS_PLANT_LATE_RANK || to_come == LKS_PLANT_SLOWER_LINK;
  LksSimulatedJob job = { 0 };

  job.n_ranks = (guint) g_rand_int_range (random, needs_peers ? 2 : 1, needs_peers ? 5 : 3);
  job.n_layers = (guint) g_rand_int_range (random, 2, 4);
  job.kernel_time = g_rand_double_range (random, 300, 3000);
  job.host_time = job.kernel_time * g_rand_double_range (random, 0.25, 0.8);
  job.transit_time = job.kernel_time * g_rand_double_range (random, 0.5, 2);
  job.syncs = g_rand_boolean (random);
  job.has_marks = g_rand_int_range (random, 0, 4) > 0;
  return job;
}

/* The mean step of a long run without drift or strays, as the device lives it. */
double
lks_simulated_job_get_step (const LksSimulatedJob *job)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (0);
  Simulation self = { .job = job, .random = random, .thread = MAIN_THREAD };
  double start = 0;

  for (guint step = 0; step < STEPS_BEFORE_CAPTURE + STEPS_TO_MEASURE; step++)
    {
      if (step == STEPS_BEFORE_CAPTURE)
        start = self.ranks[0].free_at[COMPUTE];
      run_step (&self, step, 1, NULL, 0);
    }
  return (self.ranks[0].free_at[COMPUTE] - start) / STEPS_TO_MEASURE;
}

/* Plants just enough to make the mean step longer by the share @slowdown, since queues and overlap
 * hide a part. Returns the share reached: a job has only so many places for a sync. */
double
lks_simulated_job_plant (LksSimulatedJob *job, LksPlant plant, double slowdown)
{
  double before = lks_simulated_job_get_step (job), low = 0, high = 1;

  job->plant = plant;
  for (int i = 0; i < 11; i++)
    {
      job->amount = (low + high) / 2;
      if (lks_simulated_job_get_step (job) < before * (1 + slowdown))
        low = job->amount;
      else
        high = job->amount;
    }
  job->amount = high;
  return lks_simulated_job_get_step (job) / before - 1;
}

LksSimulatedRun
lks_simulated_run_draw (GRand *random, double drift_spread)
{
  LksSimulatedRun run = { .seed = g_rand_int (random) };

  run.n_steps = (guint) g_rand_int_range (random, 12, 25);
  run.n_warmup = (guint) g_rand_int_range (random, 0, 3);
  run.n_strays = (const guint[]){ 0, 0, 1, 2 }[g_rand_int_range (random, 0, 4)];
  run.drift = draw_factor (random, drift_spread);
  return run;
}

static void
begin_capture (Simulation *self)
{
  self->first_captured_launch = self->n_launches;
  for (guint i = 0; i < self->early_work->len; i++)
    {
      const Work *work = self->early_work->pdata[i];

      if (work->start >= self->ranks[work->rank].now)
        g_string_append (self->ranks[work->rank].trace, work->text);
    }
}

static void
write_trace (const Simulation *self, guint rank, const char *folder)
{
  g_autofree char *path = g_strdup_printf ("%s/rank%u.pt.trace.json", folder, rank);
  GString *trace = self->ranks[rank].trace;

  g_string_truncate (trace, trace->len - 1);
  g_string_append (trace, "],\n\"record_shapes\":1,\"with_stack\":1");
  if (self->job->n_ranks > 1)
    {
      g_string_append_printf (
          trace,
          ",\"distributedInfo\":{\"backend\":\"nccl\",\"rank\":%u,\"world_size\":%u,"
          "\"pg_config\":[{\"pg_name\":\"0\",\"pg_desc\":\"default_pg\",\"ranks\":[0",
          rank, self->job->n_ranks);
      for (guint i = 1; i < self->job->n_ranks; i++)
        g_string_append_printf (trace, ",%u", i);
      g_string_append (trace, "]}]}");
    }
  g_string_append (trace, "}\n");
  g_assert_true (g_file_set_contents_full (path, trace->str, (gssize) trace->len,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

/* Writes a trace for each rank into @folder, which it makes. */
void
lks_simulate (const LksSimulatedJob *job, const LksSimulatedRun *run, const char *folder)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (run->seed);
  g_autoptr (GPtrArray) early_work = g_ptr_array_new_with_free_func (g_free);
  Simulation self = { .job = job,
                      .random = random,
                      .thread = MAIN_THREAD,
                      .first_captured_launch = G_MAXUINT,
                      .early_work = early_work };
  guint number = (guint) g_rand_int_range (random, 0, 100), n_strays = run->n_strays;
  double scale = get_scale (job), start = g_rand_double_range (random, 1e6, 1e9);

  for (Rank *rank = self.ranks; rank < self.ranks + job->n_ranks; rank++)
    {
      rank->now = start;
      rank->trace = g_string_new ("{\"schemaVersion\":1,\"traceEvents\":[");
    }

  for (guint i = 0; run->n_warmup == 0 && i < STEPS_BEFORE_CAPTURE; i++)
    run_step (&self, number++, run->drift, NULL, 0);
  begin_capture (&self);
  for (guint i = 0; i < run->n_warmup; i++)
    run_step (&self, number++, run->drift, "autotune.py(20): choose_kernels",
              scale * g_rand_double_range (random, 4, 12));
  for (guint left = run->n_steps; left > 0; left--)
    {
      gboolean is_stray = (guint) g_rand_int_range (random, 0, (gint32) left) < n_strays;

      if (is_stray)
        n_strays--;
      run_step (&self, number++, run->drift, is_stray ? "<built-in function collect>" : NULL,
                scale * g_rand_double_range (random, 0.4, 1.2));
    }
  synchronize (&self, "cudaDeviceSynchronize");

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  for (guint rank = 0; rank < job->n_ranks; rank++)
    {
      write_trace (&self, rank, folder);
      g_string_free (self.ranks[rank].trace, TRUE);
    }
}
