/* Hardware counters and metrics as one file gives them: a row for each dispatch, and a column for
 * each counter. Texts are interned.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef enum
{
  LKS_COUNTERS_RAW,       /* what formulas read: one pass of a workload, or all of them merged */
  LKS_COUNTERS_PEAKS,     /* one row of what the device reached in benchmarks */
  LKS_COUNTERS_MEASURED,  /* metrics of launches, which only mean something kernel by kernel */
  LKS_COUNTERS_EVALUATED, /* a row of metrics for each kernel, and one with no kernel for all */
  LKS_N_COUNTER_KINDS
} LksCounterKind;

/* Where a value stands in the tree of panel, table and metric. */
typedef struct
{
  const char *id;    /* such as 2.1.0, or NULL */
  const char *panel; /* or NULL */
  const char *table;
  const char *name;
  const char *field;
  const char *unit;        /* or NULL */
  const char *description; /* or NULL */
} LksMetricLabel;

typedef struct
{
  const char *name;
  gboolean is_counter;  /* as against the size of a launch, or a derived metric */
  LksMetricLabel label; /* its name is NULL unless the column is a metric */
  GArray *values;       /* of double; NAN where unknown, as are the rows past its end */
  GArray *counts;       /* of guint32: how many launches each value is the sum of; NULL for one */
} LksCounterColumn;

/* One dispatch, or several of one kernel. */
typedef struct
{
  const char *kernel;
  const char *size; /* of the grid and the block, or NULL */
  double duration;  /* of all its launches, in nanoseconds, or NAN */
  guint32 n_launches;
  guint32 step; /* the profiler's number for it plus one, or 0 if the file does not say */
} LksDispatch;

typedef struct
{
  char *file;
  LksCounterKind kind;
  int rank;           /* negative if the file is of no rank in particular */
  GArray *rows;       /* of LksDispatch */
  GPtrArray *columns; /* of LksCounterColumn */
  GHashTable *columns_by_name;
  guint64 n_cells;
  guint64 n_values;
  gboolean is_over_limit; /* and so values were dropped */
} LksCounters;

/* A duration that counts @weight times. */
typedef struct
{
  double duration;
  guint64 weight;
} LksTiming;

LksCounters *lks_counters_new (const char *file, LksCounterKind kind);
void lks_counters_free (LksCounters *self);
guint32 lks_counters_add_row (LksCounters *self, LksDispatch dispatch);
LksCounterColumn *lks_counters_find (const LksCounters *self, const char *name);
LksCounterColumn *lks_counters_ensure (LksCounters *self, const char *name, gboolean is_counter);
void lks_counters_set (LksCounters *self, LksCounterColumn *column, guint32 row, double value);
void lks_counters_add (LksCounters *self,
                       LksCounterColumn *column,
                       guint32 row,
                       double sum,
                       guint32 count);
double lks_counter_column_get (const LksCounterColumn *self, guint32 row);
guint32 lks_counter_column_count (const LksCounterColumn *self, guint32 row);

GHashTable *lks_counter_names_new (void);
double lks_timings_get_median (GArray *timings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksCounters, lks_counters_free)
