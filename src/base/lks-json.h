/* A streaming JSON reader for files that are huge and often not quite JSON.
 *
 * The caller pulls what it wants and skips the rest. Reading a value of the wrong type skips it.
 * After a syntax error every call does nothing, so loops end by themselves and the error is
 * checked once. A slice is valid until the next call.
 *
 * Accepted beyond the standard: raw control characters and unknown escapes in strings, NaN and
 * Infinity, a key with no value, a trailing comma, and numbers in quotes.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-input.h"
#include "base/lks-tree.h"

typedef struct _LksJson LksJson;

LksJson *lks_json_new (LksInput *input);
void lks_json_free (LksJson *self);
void lks_json_start_over (LksJson *self, LksSlice text);
void lks_json_expect_repeats (LksJson *self);

char lks_json_peek (LksJson *self);
gboolean lks_json_enter_object (LksJson *self);
gboolean lks_json_next_key (LksJson *self, LksSlice *key);
gboolean lks_json_enter_array (LksJson *self);
gboolean lks_json_next_item (LksJson *self);
LksSlice lks_json_read_text (LksJson *self);
gint64 lks_json_read_fixed (LksJson *self, int decimals);
LksSlice lks_json_read_raw (LksJson *self);
LksTree *lks_json_read_tree (LksJson *self);
void lks_json_skip (LksJson *self);
void lks_json_skip_members (LksJson *self);
void lks_json_expect_end (LksJson *self);

void lks_json_begin_record (LksJson *self);
gboolean lks_json_resume (LksJson *self, const char *const *first_keys);

/* Reads the items of a block, which is an array that has been entered. Runs on any thread. Returns
 * NULL if they had better be read in order. */
typedef gpointer (*LksJsonBlockFunc) (LksJson *block, guint worker, gpointer user_data);

/* Takes what that returned, one at a time and in the order of the file; or, unless @keeps, only
 * frees it. */
typedef void (*LksJsonMergeFunc) (gpointer result, gboolean keeps, gpointer user_data);

void lks_json_read_blocks (LksJson *self,
                           const char *const *first_keys,
                           LksJsonBlockFunc read,
                           LksJsonMergeFunc merge,
                           gpointer user_data);
guint64 lks_json_get_offset (const LksJson *self);

gboolean lks_json_resume_at_key (LksJson *self, const char *quoted_key);

const char *lks_json_get_error (LksJson *self);
gint64 lks_json_get_line (LksJson *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksJson, lks_json_free)
