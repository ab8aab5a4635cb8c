/* A folder in our own cache, which goes away with its owner, or else with the process.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef struct _LksScratch LksScratch;

LksScratch *lks_scratch_new (GError **error);
void lks_scratch_free (LksScratch *self);
GSubprocess *lks_scratch_spawn (LksScratch *self, const char *const *argv, GError **error);
void lks_scratch_yield_to_signal (void);
const char *lks_scratch_get_path (const LksScratch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksScratch, lks_scratch_free)
