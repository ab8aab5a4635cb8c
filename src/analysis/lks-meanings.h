/* The vocabulary's answers about the types of one run, each looked up once. For one thread.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-parallel.h"
#include "formats/lks-vocabulary.h"
#include "model/lks-run.h"

#define LKS_RECENT_MEANINGS_BITS 12

typedef struct
{
  const LksEventType *type;
  LksMeaning meaning;
} LksKnownMeaning;

/* Each table goes from an interned name to its answer plus 1. */
typedef struct
{
  GHashTable *meanings[LKS_N_ROLES];
  GHashTable *classes[LKS_N_ROLES];
  LksKnownMeaning recent[1 << LKS_RECENT_MEANINGS_BITS];
} LksMeanings;

typedef struct
{
  LksMeanings *workers[LKS_MAX_WORKERS];
} LksMeaningsPool;

LksMeanings *lks_meanings_new (void);
void lks_meanings_free (LksMeanings *self);
LksMeaning lks_meanings_look_up (LksMeanings *self, const LksEventType *type);
LksClass lks_meanings_classify (LksMeanings *self, const LksEventType *type);
LksClass lks_meanings_classify_work (LksMeanings *self, const LksRank *rank, const LksEvent *work);

LksMeanings *lks_meanings_pool_get (LksMeaningsPool *self, guint worker);
void lks_meanings_pool_clear (LksMeaningsPool *self);

static inline guint
lks_meanings_get_slot (const LksEventType *type)
{
  return (guint) ((guint64) (guintptr) type * 0x9e3779b97f4a7c15U >>
                  (64 - LKS_RECENT_MEANINGS_BITS));
}

/* Asked for nearly every event. */
static inline LksMeaning
lks_meanings_get (LksMeanings *self, const LksEventType *type)
{
  const LksKnownMeaning *known = &self->recent[lks_meanings_get_slot (type)];

  return known->type == type ? known->meaning : lks_meanings_look_up (self, type);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksMeanings, lks_meanings_free)
