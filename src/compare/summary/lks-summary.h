/* The answer: whether the candidate is slower, whether that means anything, and why. Immutable.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-divergence.h"
#include "compare/lks-diff.h"
#include "compare/lks-query-report.h"

typedef enum
{
  LKS_PACE_UNKNOWN,
  LKS_PACE_SAME,
  LKS_PACE_SLOWER,
  LKS_PACE_FASTER
} LksPace;

typedef enum
{
  LKS_CAUSE_STRAGGLER,
  LKS_CAUSE_PUNCTUAL,
  LKS_CAUSE_KERNEL,
  LKS_CAUSE_COMPUTE,
  LKS_CAUSE_IDLE,
  LKS_CAUSE_COLLECTIVES,
  LKS_CAUSE_BANDWIDTH,
  LKS_CAUSE_OVERLAP,
  LKS_CAUSE_DIVERGENCE,
  LKS_CAUSE_GRAPHS,
  LKS_CAUSE_CONFIG,
  LKS_N_CAUSES,
} LksCauseKind;

/* One finding. Its evidence is the pair of operators if it has one, and otherwise follows from its
 * kind. */
typedef struct
{
  LksCauseKind kind;
  char *text;
  double time; /* what it adds to a step, or NAN */
  int rank;    /* or -1 */
  guint32 pair;
  const char *kernel;   /* the name of a group of kernels, or NULL */
  LksGrouping grouping; /* that the name belongs to */
} LksCause;

typedef struct
{
  LksPace pace;
  GArray *step_times[LKS_N_SIDES]; /* of gint64 */
  gint64 medians[LKS_N_SIDES];
  gint64 low; /* the interval of the change, or unknown */
  gint64 high;
  GPtrArray *caveats; /* sentences: why the two may not be comparable */
  GArray *causes;     /* of LksCause, by the time they explain */
} LksSummary;

LksSummary *lks_summary_new (const LksDiff *diff,
                             const LksQueryReport *report,
                             const LksDivergence *divergence);
void lks_summary_free (LksSummary *self);
double lks_summary_get_change (const LksSummary *self);
const char *lks_pace_to_string (LksPace pace);
const char *lks_cause_kind_to_string (LksCauseKind kind);
