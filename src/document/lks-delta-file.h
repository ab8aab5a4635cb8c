/* Reads a delta file and applies it to a folder of panels in memory.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-tree.h"

LksTree *lks_delta_file_apply (const char *path, const LksTree *base, GError **error);
