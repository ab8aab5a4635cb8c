/* The steps and ledgers of two runs, side by side, and the verdict that follows. Immutable.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-comm-diff.h"
#include "compare/time/lks-call-pairs.h"

/* "The same" is conclusive when the interval admits no larger change than this. */
#define LKS_CONCLUSIVE_SHARE 0.05

typedef enum
{
  LKS_PACE_UNKNOWN,
  LKS_PACE_SAME,
  LKS_PACE_SLOWER,
  LKS_PACE_FASTER
} LksPace;

/* One leaf of either side, described at the finest level that both sides have. */
typedef struct
{
  const LksLeaf *leaf;
  const char *op; /* the operator's name; NULL if either side ran this kernel without one */
  guint32 call;   /* among the pairs */
  LksClass class;
  LksSide side;
} LksPosting;

typedef struct
{
  /* These are NULL for a side without ranks. */
  LksSteps *steps[LKS_N_SIDES];
  LksLedger *ledgers[LKS_N_SIDES];

  LksCallPairs *calls;
  GArray *postings; /* of LksPosting: the baseline's leaves in order, and then the candidate's */

  double means[LKS_N_SIDES]; /* of the steady steps, or NAN */
  gboolean is_comparable;    /* both sides have steps, and the same sort of time */
  gboolean is_of_hosts;      /* both launch work that neither recorded, so there is no verdict */
  const char *lone_kinds[LKS_N_SIDES]; /* one that is left out since the other side lacks it */
  gboolean mix_differs;  /* kinds of step were weighed alike on both sides, or left out */
  gboolean omits_frames; /* since only one side has Python stacks */
  gboolean has_frames;

  LksPace pace;
  gboolean is_conclusive;
  double margin; /* of the change, at 95%; NAN if the steps are too few */
} LksTimeDiff;

LksTimeDiff *lks_time_diff_new (LksCut *cuts[LKS_N_SIDES],
                                const LksCommDiff *diff,
                                GCancellable *cancellable,
                                GError **error);
void lks_time_diff_account (LksTimeDiff *self, GCancellable *cancellable);
void lks_time_diff_free (LksTimeDiff *self);
double lks_time_diff_get_change (const LksTimeDiff *self);
double lks_time_diff_get_margin (const LksTimeDiff *self,
                                 const double *const values[LKS_N_SIDES],
                                 LksRisk risk);
const char *lks_pace_to_string (LksPace pace);

/* Whether there is only one run. */
static inline gboolean
lks_time_diff_is_alone (const LksTimeDiff *self)
{
  return self->steps[LKS_BASELINE] == NULL || self->steps[LKS_CANDIDATE] == NULL;
}

/* In the mean step. */
static inline double
lks_time_diff_add_up_part (const LksTimeDiff *self, LksSide side, LksTime part)
{
  double sum = 0;

  LKS_FOR_EACH (LksPosting, posting, self->postings)
    sum += posting->side == side && posting->leaf->part == part ? posting->leaf->time : 0;
  return sum;
}

/* Whether no side has steps, so that its whole capture stands for one. */
static inline gboolean
lks_time_diff_is_whole (const LksTimeDiff *self)
{
  LKS_FOR_EACH_SIDE (side)
    if (self->steps[side] != NULL && self->steps[side]->cut->source != LKS_STEPS_WHOLE)
      return FALSE;
  return TRUE;
}

gboolean lks_time_diff_has_contrary_capture (const LksTimeDiff *self, double lengths[LKS_N_SIDES]);
gboolean lks_time_diff_runs_kernels_of_pytorch (const LksTimeDiff *time);
gboolean lks_time_diff_has_operators (const LksTimeDiff *time);
gboolean lks_time_diff_has_processor_as_device (const LksTimeDiff *self);

/* Then one side's parts are of the host and the other's of a device. */
static inline gboolean
lks_time_diff_lacks_one_device (const LksTimeDiff *self)
{
  return self->steps[0] != NULL && self->steps[1] != NULL &&
         self->steps[0]->has_device != self->steps[1]->has_device;
}

static inline guint32
lks_time_diff_find_posting (const LksTimeDiff *self, LksSide side, guint32 leaf)
{
  return leaf + (side == LKS_CANDIDATE && self->ledgers[LKS_BASELINE] != NULL
                     ? self->ledgers[LKS_BASELINE]->leaves->len
                     : 0);
}

/* What it adds to the change. */
static inline double
lks_posting_get_change (const LksPosting *self)
{
  return self->side == LKS_CANDIDATE ? self->leaf->time : -self->leaf->time;
}
