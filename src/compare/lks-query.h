/* What part of a comparison to look at, and how. The window and the command line share it.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/lks-grouping.h"
#include "base/lks-base.h"
#include "model/lks-metric-query.h"
#include "model/lks-rules.h"

typedef enum
{
  LKS_ALIGN_FIT,        /* both runs end together */
  LKS_ALIGN_STEP_START, /* each pair of steps starts together */
  LKS_ALIGN_COLLECTIVE, /* one collective ends together on every lane */
  LKS_ALIGN_RAW,        /* the clocks as recorded */
} LksAlignment;

/* What the matrix shows. */
typedef enum
{
  LKS_MEASURE_BANDWIDTH,
  LKS_MEASURE_SIZE,
  LKS_MEASURE_TIME,
  LKS_MEASURE_TRANSPORT,
} LksMeasure;

#define LKS_DEFAULT_NOISE 0.02 /* runs of one unchanged job differ by about this share */

/* Step numbers, inclusive. The first is -1 for all of them. */
typedef struct
{
  int first;
  int last;
} LksStepRange;

#define LKS_ALL_STEPS ((LksStepRange){ -1, -1 })

/* Strings are NULL and numbers -1 where nothing is chosen. */
typedef struct
{
  LksStepRange steps[LKS_N_SIDES]; /* the baseline's follow the candidate's unless chosen */
  int warmup;        /* how many of each side's first steps to leave out; -1 to find out */
  char *step_marker; /* a regular expression */
  char *step_kind;
  char *group;
  char *collective_name;
  int rank;
  char *rank_map;          /* "baseline=candidate,…" */
  gboolean omits_timeline; /* which takes a tenth of the memory */
  LksAlignment alignment;
  char *align_on; /* a collective's name, or a pair's number */
  char *entry;    /* of the matrix */
  gboolean self_links;
  LksMeasure measure;
  double least; /* the range of the measure to keep, in GB/s, MB or ms; infinite for all */
  double most;

  int expanded_rank; /* has its kernels on the timeline */
  LksGrouping grouping;
  gboolean graphs_kernels; /* in the step's graph, and not their operators */
  double noise;            /* a smaller share of a step is no change, however certain */
  LksRules rules;
  LksMetricQuery metrics; /* lks_query_equal() leaves it out, since nothing else depends on it */
} LksQuery;

LksQuery *lks_query_new (void);
LksQuery *lks_query_copy (const LksQuery *self);
void lks_query_free (LksQuery *self);
gboolean lks_query_has_same_scope (const LksQuery *a, const LksQuery *b);
gboolean lks_query_equal (const LksQuery *a, const LksQuery *b);
void lks_query_set_step_marker (LksQuery *self, const char *pattern);
gboolean lks_query_parse_range (LksQuery *self, const char *text, GError **error);
gboolean lks_step_range_parse (LksStepRange *self, const char *text, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksQuery, lks_query_free)
