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

gconstpointer lks_strings_add_record (LksStrings *self, gconstpointer record, gsize size);

/* One thread's memory of what it has interned, which spares it the pool's lock. Starts as zeros. */
#define LKS_CACHE_SLOTS 8192

typedef struct
{
  LksSlice texts[LKS_CACHE_SLOTS];
  gconstpointer records[LKS_CACHE_SLOTS];
} LksStringCache;

const char *lks_string_cache_add (LksStringCache *self, LksStrings *strings, LksSlice text);
gconstpointer lks_string_cache_add_record (LksStringCache *self,
                                           LksStrings *strings,
                                           gconstpointer record,
                                           gsize size,
                                           guint64 hash);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksStrings, lks_strings_free)
