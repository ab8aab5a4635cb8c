/* One run's call tree, for all its ranks together: ranges, modules and Python functions, down to
 * operators. Backward work hangs under the layer whose forward operator it undoes.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/lks-meanings.h"
#include "analysis/steps/lks-steps.h"

#define LKS_ROOT_CALL 0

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

  double count;
  double host;    /* time */
  double blocked; /* the part of that time in which it waited for the device */
  double n_launches;
  double n_copies; /* among the launches */
  double n_graph_launches;
  double n_syncs;
} LksCall;

typedef struct
{
  LksStrings *strings;
  GArray *calls; /* of LksCall */
  GPtrArray
      *places; /* for each rank, a guint32 for each host event: the call that it is a part of */
} LksCalls;

LksCalls *lks_calls_new (const LksSteps *steps,
                         gboolean omits_frames,
                         LksMeanings *meanings,
                         GCancellable *cancellable);
void lks_calls_free (LksCalls *self);

static inline LksCall *
lks_calls_get (const LksCalls *self, guint32 call)
{
  return LKS_AT (self->calls, LksCall, call);
}

/* @event indexes the rank's host events, or is LKS_NONE. */
static inline guint32
lks_calls_find (const LksCalls *self, guint32 rank, guint32 event)
{
  return event != LKS_NONE ? ((const guint32 *) self->places->pdata[rank])[event] : LKS_ROOT_CALL;
}
