/* Hides what differs between any two runs of a program in a line of its log, and lets numbers
 * differ within the tolerance.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-scanner.h"
#include "compare/divergence/lks-source.h"

typedef struct _LksMasks LksMasks;

LksMasks *lks_masks_new (const LksRules *rules, LksSyntax syntax);
void lks_masks_free (LksMasks *self);
void lks_masks_list (LksMasks *self, LksSource *source);
guint64 lks_masks_hash (LksMasks *self, LksSlice text);
char *lks_masks_blank (LksMasks *self, const char *text);
gboolean lks_masks_agree (LksMasks *self, LksSlice a, LksSlice b);
gboolean lks_masks_differ_in_numbers (LksMasks *self, LksSlice a, LksSlice b);

/* For two lines that are scanned anyway. Any other call makes the masks forget them. */
const LksScannedLine *lks_masks_scan (LksMasks *self, LksSide side, LksSlice text);
gboolean lks_masks_scanned_agree (LksMasks *self);
const LksTokenizer *lks_masks_get_tokenizer (const LksMasks *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksMasks, lks_masks_free)
