/* For a GtkColumnView with a single selection on a tree of LksItems, whose root has no row.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <gtk/gtk.h>

/* NULL for the root. */
typedef gconstpointer (*LksParentFunc) (gconstpointer node);

gconstpointer lks_tree_row_get_node (GtkTreeListRow *row);
GtkWidget *lks_tree_name_new (void);
void lks_tree_add_column (GtkColumnView *view,
                          const char *title,
                          int width,
                          GtkListItemFactory *factory);
void lks_tree_show_column (GtkColumnView *view, guint index, int width, gboolean is_shown);
guint lks_tree_uncover (GtkColumnView *view, gconstpointer node, LksParentFunc get_parent);
void lks_tree_select (GtkColumnView *view, gconstpointer node, LksParentFunc get_parent);
void lks_tree_toggle_row (GtkColumnView *view, guint position);
