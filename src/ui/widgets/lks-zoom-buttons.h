/* Zoom out, fit and zoom in, for the canvas of the page that they are on.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define LKS_TYPE_ZOOM_BUTTONS (lks_zoom_buttons_get_type ())
G_DECLARE_FINAL_TYPE (LksZoomButtons, lks_zoom_buttons, LKS, ZOOM_BUTTONS, GtkBox)

G_END_DECLS
