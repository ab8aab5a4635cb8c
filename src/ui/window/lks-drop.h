/* Takes folders and files that are dropped on a widget.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <gtk/gtk.h>

/* @paths is empty if what was dropped is not on this machine or could not be read. */
typedef void (*LksDropFunc) (GtkWidget *widget, const char *const *paths, double x);

GtkDropTargetAsync *lks_drop_attach (GtkWidget *widget, LksDropFunc func);
