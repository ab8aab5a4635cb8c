/* A thread-safe pool of interned strings. Each is valid UTF-8 and lives as long as the pool.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef struct _LksStrings LksStrings;

LksStrings *lks_strings_new (void);
void lks_strings_free (LksStrings *self);
const char *lks_strings_add (LksStrings *self, const char *text);
const char *lks_strings_add_slice (LksStrings *self, LksSlice text);
const char *lks_strings_take (LksStrings *self, char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksStrings, lks_strings_free)
