/* The edits that turn one tree into another, order included. docs/config.md has the format.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-tree.h"

LksTree *lks_tree_patch_new (const LksTree *before, const LksTree *after);
LksTree *lks_tree_patch_apply (const LksTree *patch,
                               const LksTree *before,
                               const char *place,
                               GError **error);
