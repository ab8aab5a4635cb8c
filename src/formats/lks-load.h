/* Reads a folder or a single file into a run.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-progress.h"
#include "formats/lks-folder.h"
#include "model/lks-fragment.h"
#include "model/lks-run.h"

LksRun *
lks_load (const char *path, LksProgress *progress, GCancellable *cancellable, GError **error);

LksRun *lks_load_by_rules (const char *path,
                           const LksRules *rules,
                           LksProgress *progress,
                           GCancellable *cancellable,
                           GError **error);

GPtrArray *
lks_load_list (const char *path, LksListing *listing, LksScratch **scratch, GError **error);
LksFragment *lks_load_file (LksFile *file,
                            const LksListing *listing,
                            LksStrings *strings,
                            LksProgress *progress);
