/* The comparisons that were opened last. A row opens its own with the action "win.open-pair".
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_RECENT_LIST (lks_recent_list_get_type ())
G_DECLARE_FINAL_TYPE (LksRecentList, lks_recent_list, LKS, RECENT_LIST, AdwBin)

void lks_recent_add (const char *baseline, const char *candidate);

G_END_DECLS
