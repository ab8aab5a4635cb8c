/* Hides what differs between any two runs of a program in a line of its log.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-rules.h"

typedef struct _LksMasks LksMasks;

LksMasks *lks_masks_new (const LksRules *rules, gboolean is_log);
void lks_masks_free (LksMasks *self);
void lks_masks_list (LksMasks *self, GPtrArray *names);
guint64 lks_masks_hash (LksMasks *self, LksSlice text);
char *lks_masks_blank (LksMasks *self, const char *text);
gboolean lks_masks_agree (LksMasks *self, LksSlice a, LksSlice b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksMasks, lks_masks_free)
