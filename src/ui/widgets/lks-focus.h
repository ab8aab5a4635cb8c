/* Keeps the keyboard's focus on widgets that exist.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <gtk/gtk.h>

void lks_focus_guard (GtkWindow *window);
