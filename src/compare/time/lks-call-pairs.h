/* The call trees of two runs as one. A renamed call pairs by its place and its children.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/ledger/lks-ledger.h"
#include "compare/lks-status.h"

/* In the mean step of the mean rank, with all the calls below. */
typedef struct
{
  double count; /* of this call alone */
  double host;
  double blocked;
  double device; /* how long the work launched in it ran */
  double ledger; /* the time of the step that it owns */
  double n_launches;
  double n_syncs;
  double lent;
} LksCallTotals;

typedef struct
{
  guint32 parent; /* comes before it; LKS_NONE for the root */
  guint32 first_child;
  guint32 next_sibling;
  const LksCall *sides[LKS_N_SIDES]; /* NULL where a side lacks it */
  LksStatus status;                  /* CHANGED if it was renamed */
  LksCallTotals totals[LKS_N_SIDES];
} LksCallPair;

typedef struct
{
  GArray *pairs;                 /* of LksCallPair; the root is LKS_ROOT_CALL */
  guint32 *indexes[LKS_N_SIDES]; /* of the pair, for each call of that side */
} LksCallPairs;

LksCallPairs *lks_call_pairs_new (LksLedger *const ledgers[LKS_N_SIDES]);
void lks_call_pairs_free (LksCallPairs *self);
GPtrArray *lks_call_pairs_list_path (const LksCallPairs *self, guint32 pair);
gboolean lks_call_pairs_is_within (const LksCallPairs *self, guint32 pair, guint32 outer);
guint32 lks_call_pairs_find_function (const LksCallPairs *self, guint32 pair, LksMeaning avoided);

static inline LksCallPair *
lks_call_pairs_get (const LksCallPairs *self, guint32 pair)
{
  return LKS_AT (self->pairs, LksCallPair, pair);
}

static inline const LksCall *
lks_call_pair_get_latest (const LksCallPair *self)
{
  return self->sides[self->sides[LKS_CANDIDATE] != NULL ? LKS_CANDIDATE : LKS_BASELINE];
}
