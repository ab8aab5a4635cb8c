/* Progress that workers write and the main loop reads. NULL is accepted and counts nothing.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef struct _LksProgress LksProgress;

LksProgress *lks_progress_new (void);
LksProgress *lks_progress_ref (LksProgress *self);
void lks_progress_unref (LksProgress *self);
void lks_progress_expect (LksProgress *self, guint64 n_bytes);
void lks_progress_advance (LksProgress *self, guint64 n_bytes, const char *path);
char *lks_progress_read (LksProgress *self, guint64 *done, guint64 *total);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksProgress, lks_progress_unref)
