/* A seeded model of a training job that writes PyTorch traces, and knows what it planted in them.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <glib.h>

typedef enum
{
  LKS_PLANT_NOTHING,
  LKS_PLANT_SLOWER_KERNEL, /* softmax */
  LKS_PLANT_SLOW_LOADER,
  LKS_PLANT_SLOW_HOST_CODE, /* augment */
  LKS_PLANT_ADDED_SYNC,     /* aten::item in check_finite */
  LKS_PLANT_LATE_RANK,      /* the last one, in open_shard */
  LKS_PLANT_SLOWER_LINK,
  LKS_PLANT_LARGER_SHAPES,
  LKS_PLANT_ONCE_IN_FOUR, /* write_metrics */
  LKS_N_PLANTS
} LksPlant;

/* The program and its machine. Times are in microseconds. */
typedef struct
{
  guint n_ranks;
  guint n_layers;
  double kernel_time;  /* of a matmul */
  double host_time;    /* before each launch */
  double transit_time; /* of an all-reduce */
  gboolean syncs;      /* the host waits for the device after each step, or else runs ahead */
  gboolean has_marks;
  LksPlant plant;
  double amount; /* of the plant, from 0 to 1 */
} LksSimulatedJob;

/* One capture of a job. */
typedef struct
{
  guint32 seed;
  guint n_steps;  /* after the warm-up */
  guint n_warmup; /* with none, the capture begins while the job is under way */
  guint n_strays;
  double drift; /* multiplies every time */
} LksSimulatedRun;

LksSimulatedJob lks_simulated_job_draw (GRand *random, LksPlant to_come);
double lks_simulated_job_plant (LksSimulatedJob *job, LksPlant plant, double slowdown);
double lks_simulated_job_get_step (const LksSimulatedJob *job);

LksSimulatedRun lks_simulated_run_draw (GRand *random, double drift_spread);
void lks_simulate (const LksSimulatedJob *job, const LksSimulatedRun *run, const char *folder);
