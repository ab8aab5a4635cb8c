/* Asking where to read from and write to. Outcomes are shown with the action "win.toast".
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-comparison.h"

#include <gtk/gtk.h>

typedef GBytes *(*LksExportFunc) (GObject *source, const char *suffix, GError **error);

typedef void (*LksChosenFunc) (GObject *source, const char *path);

void lks_files_choose (GtkWindow *window,
                       const char *title,
                       gboolean is_folder,
                       LksChosenFunc chosen,
                       gpointer source);
void lks_files_choose_side (GtkWindow *window,
                            LksComparison *comparison,
                            LksSide side,
                            gboolean is_folder);
void lks_files_export (GtkWindow *window,
                       LksComparison *comparison,
                       const char *name,
                       const char *const *suffixes,
                       LksExportFunc export,
                       gpointer source);

void lks_files_export_report (GtkWindow *window, LksComparison *comparison);
