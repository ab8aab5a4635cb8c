/* Offers to reload when a side has changed on disk.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-comparison.h"
#include "ui/window/lks-watch.h"

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_RELOAD_BAR (lks_reload_bar_get_type ())
G_DECLARE_FINAL_TYPE (LksReloadBar, lks_reload_bar, LKS, RELOAD_BAR, AdwBin)

void lks_reload_bar_attach (LksReloadBar *self, LksComparison *comparison);
LksWatch *lks_reload_bar_get_watch (LksReloadBar *self, LksSide side);

G_END_DECLS
