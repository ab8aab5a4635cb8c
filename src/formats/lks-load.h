/* Reads a folder or a single file into a run.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-progress.h"
#include "model/lks-run.h"

LksRun *
lks_load (const char *path, LksProgress *progress, GCancellable *cancellable, GError **error);
