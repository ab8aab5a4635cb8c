/* Picks any two architectures, when a side has several.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-config-choice.h"

#include <gtk/gtk.h>

#define LKS_TYPE_FOLDER_PICKER (lks_folder_picker_get_type ())
G_DECLARE_FINAL_TYPE (LksFolderPicker, lks_folder_picker, LKS, FOLDER_PICKER, GtkBox)

void lks_folder_picker_set_diff (LksFolderPicker *self, const LksDiff *diff);
const char *lks_folder_picker_get_folder (LksFolderPicker *self, LksSide side);
gboolean lks_folder_picker_has_panels (LksFolderPicker *self);
