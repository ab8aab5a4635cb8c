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

GPtrArray *lks_load_list (const char *path,
                          gboolean *is_single_file,
                          LksScratch **scratch,
                          GPtrArray *problems,
                          GCancellable *cancellable,
                          GError **error);
LksFragment *lks_load_file (const LksFile *file,
                            gboolean is_single_file,
                            LksStrings *strings,
                            LksProgress *progress,
                            GCancellable *cancellable);
