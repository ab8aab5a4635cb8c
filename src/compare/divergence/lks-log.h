/* Reads the two sides of a log as a training loop writes them: whose line each is, at which step,
 * and what its named numbers are.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-masks.h"
#include "compare/divergence/lks-source.h"

typedef struct _LksLog LksLog;

typedef struct
{
  int rank; /* or -1 */
  int step; /* the last that this rank has named, or -1 */
} LksLogPlace;

LksLog *lks_log_new (const LksRules *rules, LksCursorFlags flags, LksMasks *text_masks);
void lks_log_free (LksLog *self);
gboolean lks_log_read (LksLog *self, LksSide side, LksSlice *line, LksLogPlace *place);
gboolean lks_log_has_series (const LksLog *self);
void lks_log_finish (LksLog *self, LksSource *source);

/* Records of JSON that these do not find to agree may still do so field by field. */
gboolean lks_log_last_agree (LksLog *self);
gboolean lks_log_agree (LksLog *self, LksSlice a, LksSlice b);
gboolean lks_log_differ_in_numbers (LksLog *self, LksSlice a, LksSlice b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksLog, lks_log_free)
