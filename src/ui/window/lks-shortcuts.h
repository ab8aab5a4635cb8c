/* The window that lists every key.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_SHORTCUTS (lks_shortcuts_get_type ())
G_DECLARE_FINAL_TYPE (LksShortcuts, lks_shortcuts, LKS, SHORTCUTS, AdwPreferencesWindow)

LksShortcuts *lks_shortcuts_new (GtkWindow *parent);

G_END_DECLS
