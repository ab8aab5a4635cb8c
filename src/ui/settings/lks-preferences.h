/* The preferences window. It needs the settings to be present.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_PREFERENCES (lks_preferences_get_type ())
G_DECLARE_FINAL_TYPE (LksPreferences, lks_preferences, LKS, PREFERENCES, AdwPreferencesWindow)

LksPreferences *lks_preferences_new (GtkWindow *parent);

G_END_DECLS
