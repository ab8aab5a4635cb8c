/* The vocabulary's answers about the types of one run, each looked up once. For one thread.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-vocabulary.h"
#include "model/lks-run.h"

typedef struct _LksMeanings LksMeanings;

LksMeanings *lks_meanings_new (void);
void lks_meanings_free (LksMeanings *self);
LksMeaning lks_meanings_get (LksMeanings *self, const LksEventType *type);
LksClass lks_meanings_classify (LksMeanings *self, const LksEventType *type);
LksClass lks_meanings_classify_work (LksMeanings *self, const LksRank *rank, const LksEvent *work);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksMeanings, lks_meanings_free)
