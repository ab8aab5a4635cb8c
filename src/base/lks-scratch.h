/* A folder in our own cache, which goes away with its owner.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef struct _LksScratch LksScratch;

LksScratch *lks_scratch_new (GError **error);
void lks_scratch_free (LksScratch *self);
const char *lks_scratch_get_path (const LksScratch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksScratch, lks_scratch_free)
