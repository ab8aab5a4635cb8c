/* What is live at one moment of each run, paired by owner.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/memory/lks-holdings.h"
#include "compare/lks-status.h"

typedef enum
{
  LKS_OWNERS_BY_OWNER,    /* then what a function called, or who called an operator */
  LKS_OWNERS_BY_CALLS,    /* from the outermost function down */
  LKS_OWNERS_BY_OPERATOR, /* and from there up */
} LksOwnerGrouping;

typedef struct _LksOwner LksOwner;

struct _LksOwner
{
  const LksFrame *frames[LKS_N_SIDES]; /* NULL where a side holds nothing here, and in the root */
  gint64 bytes[LKS_N_SIDES];           /* unknown where a side does not say who holds what */
  guint32 n_blocks[LKS_N_SIDES];
  gboolean holds_change; /* in itself, or below it where changes cancel out */
  LksOwner *parent;
  GPtrArray *children; /* the largest change first, or for one side, the largest */
};

/* Two accounts of memory, either of which may be NULL, and which of their lines are the same. */
typedef struct
{
  const LksMemory *sides[LKS_N_SIDES];
  GHashTable *moved_lines;
} LksOwnerPairing;

LksOwnerPairing lks_owner_pairing_begin (const LksMemory *baseline, const LksMemory *candidate);
void lks_owner_pairing_clear (LksOwnerPairing *self);

LksOwner *lks_owner_tree_new (const LksOwnerPairing *pairing,
                              const gint64 times[LKS_N_SIDES],
                              LksOwnerGrouping grouping);
void lks_owner_free (LksOwner *self);
double lks_owner_get_change (const LksOwner *self);
LksStatus lks_owner_get_status (const LksOwner *self);

/* The candidate's, if it has one. */
static inline const LksFrame *
lks_owner_get_frame (const LksOwner *self)
{
  return self->frames[self->frames[LKS_CANDIDATE] != NULL ? LKS_CANDIDATE : LKS_BASELINE];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksOwner, lks_owner_free)
