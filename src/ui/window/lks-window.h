/* The main window, which shows one comparison.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-comparison.h"

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_WINDOW (lks_window_get_type ())
G_DECLARE_FINAL_TYPE (LksWindow, lks_window, LKS, WINDOW, AdwApplicationWindow)

LksWindow *lks_window_new (GtkApplication *application);
LksComparison *lks_window_get_comparison (LksWindow *self);
void lks_window_show_page (LksWindow *self, const char *name);
void lks_window_open_example (LksWindow *self);

G_END_DECLS
