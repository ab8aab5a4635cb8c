/* One run's call tree, for all its ranks together: ranges, modules and Python functions, down to
 * operators. Backward work hangs under the layer whose forward operator it undoes.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/ledger/lks-blocking-launches.h"
#include "analysis/steps/lks-steps.h"

#define LKS_ROOT_CALL 0
#define LKS_BACKWARD_PASS "(backward)"

/* The figures are of the mean step of the mean rank, and leave out the calls below. */
typedef struct
{
  guint32 parent;    /* comes before it; LKS_NONE for the root */
  const char *name;  /* as first recorded, such as "train.py(12): main" */
  const char *label; /* the name without line numbers, folders, addresses and counters */
  LksRole role;
  LksMeaning meaning;
  LksMeaning context; /* what it and the calls around it mean */
  gboolean is_in_operator;
  guint32 rank; /* the index of one that makes it */

  double count;
  double host;    /* time */
  double blocked; /* the part of that time in which it waited for the device */
  double lent;    /* likewise, for the backward pass on another thread */
  double n_launches;
  double n_copies; /* among the launches */
  double n_graph_launches;
  double n_syncs;
  double n_recorded; /* forward operators that autograd recorded for a backward pass */
} LksCall;

typedef struct
{
  GArray *calls;        /* of LksCall */
  GHashTable *edges;    /* finds each by its parent and label */
  gboolean has_runtime; /* calls to it were recorded, so that no syncs means none */
  LksLaunching launching;
} LksCalls;

/* What the trees of a run's ranks have in common. */
typedef struct
{
  const LksSteps *steps;
  LksStrings *labels;
  gboolean omits_frames; /* Python's functions and modules, to match a run that has none */
} LksCallRules;

LksCalls *lks_calls_new (void);
void lks_calls_free (LksCalls *self);
guint32 *lks_calls_add_rank (LksCalls *self,
                             const LksCallRules *rules,
                             guint32 index,
                             const LksRank *rank,
                             LksMeanings *meanings);
guint32 *lks_calls_merge (LksCalls *self, const LksCalls *other);
guint32 *lks_calls_match (const LksCalls *self, const LksCalls *other);

/* It stands for the backward work of the layer above it, and is no event of the trace. */
static inline gboolean
lks_call_is_backward_pass (const LksCall *self)
{
  return strcmp (self->name, LKS_BACKWARD_PASS) == 0;
}

static inline LksCall *
lks_calls_get (const LksCalls *self, guint32 call)
{
  return LKS_AT (self->calls, LksCall, call);
}
