/* All the counters of one run, joined, with the panels that give them meaning. Immutable, and
 * shared by reference.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/metrics/lks-panel-search.h"
#include "model/lks-counters.h"

/* Dispatches that have the same counters: a folder of passes, or a file of metrics. */
typedef struct
{
  const LksCounters *table;
  GHashTable *levels; /* by name: tables of single passes, whose rows line up with those above */
  GHashTable *rows;   /* by kernel: a GArray of guint32 */
} LksWorkloadPart;

typedef struct
{
  const char *name;
  guint64 n_launches;
  double duration;  /* of all launches, or NAN */
  GPtrArray *sizes; /* the different ones, sorted */
} LksWorkloadKernel;

/* Whose counters count. A negative rank or first step stands for all. */
typedef struct
{
  int rank;
  int first_step;
  int last_step;
} LksWorkloadScope;

#define LKS_WHOLE_WORKLOAD ((LksWorkloadScope){ -1, -1, -1 })

typedef struct
{
  LksRun *run;
  LksWorkloadScope scope;
  gboolean has_other_steps; /* than those of the scope, since its files name none */
  LksCounterKind kind;
  GArray *parts;      /* of LksWorkloadPart */
  GPtrArray *kernels; /* of LksWorkloadKernel, as first seen */
  GHashTable *kernels_by_name;

  /* For formulas; each may be NULL. */
  const char *architecture;
  const LksTree *system;
  const LksCounters *peaks;
  LksPanelSet *panels;

  GPtrArray *joined; /* of LksCounters */
  GPtrArray *problems;
} LksWorkload;

typedef struct
{
  const char *name;
  const LksMetricLabel *label; /* NULL unless it is a metric */
  gboolean is_counter;
  double mean;
} LksColumnMean;

LksWorkload *lks_workload_new (LksRun *run,
                               LksWorkloadScope scope,
                               const LksRun *other_run,
                               const char *chosen_panels,
                               const char *remembered_panels,
                               GCancellable *cancellable);
LksWorkload *lks_workload_ref (LksWorkload *self);
void lks_workload_unref (LksWorkload *self);
const LksWorkloadKernel *lks_workload_find_kernel (const LksWorkload *self, const char *name);
char *lks_workload_clean_name (const char *kernel);
const char *lks_workload_get_setting (const LksWorkload *self, const char *name);
gboolean lks_workload_has_overall_metrics (const LksWorkload *self);
GArray *lks_workload_list_means (const LksWorkload *self, const char *kernel);

LksCounters *lks_join_passes (const GPtrArray *passes);
