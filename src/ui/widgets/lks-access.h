/* Names the parts of stock widgets that GTK leaves nameless for assistive technology.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

void lks_access_name_parts (GtkWidget *widget);
void lks_access_attach (GtkWindow *window);
void lks_access_name_focused_row (GtkWindow *window);

G_END_DECLS
