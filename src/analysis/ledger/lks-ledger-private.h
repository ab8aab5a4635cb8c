/* The stages of lks_ledger_new().
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/ledger/lks-ledger.h"

typedef struct
{
  LksLedger *ledger;
  LksMeanings *meanings;
  GHashTable *leaves; /* the index of each plus 1, by what identifies it */
  GCancellable *cancellable;
} LksBookkeeper;

/* A part of the waiting at one collective. */
typedef struct
{
  guint32 leaf;
  double share;
} LksWaitShare;

typedef struct _LksBlames LksBlames;

guint32 lks_bookkeeper_ensure_leaf (LksBookkeeper *self, LksLeaf leaf);
GArray *lks_bookkeeper_sweep (LksBookkeeper *keeper, guint32 index);

LksBlames *lks_blames_new (LksBookkeeper *keeper);
void lks_blames_free (LksBlames *self);
const LksWaitShare *lks_blames_get (LksBlames *self, guint32 meeting, guint *n_blames);

static inline LksLeaf
lks_leaf_blank (LksTime part, guint32 call)
{
  return (LksLeaf){ .call = call, .late_rank = LKS_NONE, .part = part, .cause = part };
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksBlames, lks_blames_free)
