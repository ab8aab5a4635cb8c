/* The steps of two runs as one tree of modules, ranges and operators, with its repeats folded.
 *
 * Both sides are paired first and folded together. Folded apart, 24 layers would not compare with
 * 23 and one that differs.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/graph/lks-step-work.h"
#include "compare/time/lks-call-pairs.h"

typedef struct
{
  const LksStepItem *sides[LKS_N_SIDES]; /* NULL where a side lacks it */
  guint32 scope; /* the innermost module or range, among the pairs of calls; or the root */
} LksItemPair;

/* An operator, or a group of parts. */
typedef struct
{
  GPtrArray *children; /* NULL for an operator */
  LksItemPair pair;    /* of a group, only the scope: LKS_NONE if it is just a repeat */
  guint32 last_scope;  /* of the last repeat */
  gboolean is_backward;
  guint repeats;
  double times[LKS_N_SIDES];
  guint64 hash;
} LksPart;

guint32 lks_call_pairs_find_scope (const LksCallPairs *calls, guint32 pair);
gboolean lks_step_items_agree (const LksStepItem *a, const LksStepItem *b);
GArray *lks_step_items_pair (GArray *const items[LKS_N_SIDES],
                             const LksCallPairs *calls,
                             GCancellable *cancellable);

LksPart *lks_step_outline_new (GArray *pairs, const LksCallPairs *calls);
void lks_part_free (LksPart *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksPart, lks_part_free)
