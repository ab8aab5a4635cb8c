/* The vendors' names for counters, variables and metrics.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-counters.h"
#include "model/lks-metric-query.h"

/* What rocprofiler-compute calls the file of all passes, and the counter that a pass of its own
 * accumulates for a metric with a "coll_level". */
#define LKS_MERGED_PASSES "pmc_perf"
#define LKS_LEVEL_COUNTER "SQ_ACCUM_PREV_HIRES"
#define LKS_LEVEL_SUFFIX "_ACCUM"

/* Variables that formulas use. */
#define LKS_PEAK_SUFFIX "_empirical_peak"
#define LKS_DIVISOR "denom"

/* The columns that describe a dispatch. */
typedef enum
{
  LKS_LAUNCH_GRID,
  LKS_LAUNCH_WORKGROUP,
  LKS_LAUNCH_LDS,
  LKS_LAUNCH_SCRATCH,
  LKS_LAUNCH_VGPR,
  LKS_LAUNCH_AGPR,
  LKS_LAUNCH_SGPR,
  LKS_LAUNCH_START,
  LKS_LAUNCH_END,
  LKS_N_LAUNCH_COLUMNS
} LksLaunchColumn;

typedef enum
{
  LKS_ROLE_OTHER,
  LKS_ROLE_MAIN, /* the value that stands for its metric */
  LKS_ROLE_PEAK,
  LKS_ROLE_SHARE_OF_PEAK,
  LKS_ROLE_UNIT,
  LKS_ROLE_WORDS,
} LksFieldRole;

/* Whether a metric is among the few that explain a kernel's time. */
typedef enum
{
  LKS_IMPORT_MINOR,
  LKS_IMPORT_KEY,
  LKS_IMPORT_SPILL,
} LksImport;

const char *const *lks_launch_column_get_names (LksLaunchColumn column);
LksLaunchColumn lks_launch_column_from_name (const char *name);
const char *const *lks_variable_get_synonyms (const char *name);
const char *lks_variable_get_formula (const char *name, guint choice);
const char *lks_normalization_get_formula (LksNormalization normalization);
const char *lks_normalization_get_unit (LksNormalization normalization);
gboolean lks_architectures_share_ids (const char *a, const char *b);
LksFieldRole lks_field_role_from_title (const char *title);
double lks_metric_unit_get_whole (const char *unit);
LksImport lks_metric_get_import (const LksMetricLabel *label);
