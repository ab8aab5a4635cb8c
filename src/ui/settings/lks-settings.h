/* What is kept from one launch to the next. Without the schema, defaults hold and nothing is kept.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-selection.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

GSettings *lks_settings_get (void);
void lks_settings_track_window (GtkWindow *window);
void lks_settings_add_rules (LksRules *rules);
void lks_settings_remember_panels (const char *folder);
void lks_settings_apply_to (LksSelection *selection);

G_END_DECLS
