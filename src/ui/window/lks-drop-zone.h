/* One of the two cards of the empty window: invites a side, and shows how loading it goes.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-profile.h"

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_DROP_ZONE (lks_drop_zone_get_type ())
G_DECLARE_FINAL_TYPE (LksDropZone, lks_drop_zone, LKS, DROP_ZONE, AdwBin)

void lks_drop_zone_update (LksDropZone *self, LksSide side, LksProfile *profile);

G_END_DECLS
