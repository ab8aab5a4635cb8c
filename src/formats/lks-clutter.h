/* What jobs leave in a run's folder that says nothing about its profile.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-problems.h"
#include "model/lks-inventory.h"

/* Each returns whether the file is to be passed over, and if so sets @use to why. */
gboolean lks_clutter_find_by_name (const char *name, gboolean is_folder, LksUse *use);
gboolean lks_clutter_find_by_head (LksSlice head, LksUse *use);

gboolean lks_clutter_lies_with_checkpoints (const char *relative_path);
gboolean lks_path_is_excluded (const char *relative_path, const char *const *globs);
void lks_clutter_explain_unread_profiles (const LksInventory *inventory, GPtrArray *problems);
