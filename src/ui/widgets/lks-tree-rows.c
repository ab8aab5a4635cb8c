/* SPDX-License-Identifier: MIT */

#include "ui/widgets/lks-tree-rows.h"

#include "document/lks-list.h"
#include "ui/tables/lks-table-columns.h"
#include "ui/widgets/lks-widgets.h"

/* NULL if @row is. */
gconstpointer
lks_tree_row_get_node (GtkTreeListRow *row)
{
  g_autoptr (LksItem) item = row != NULL ? gtk_tree_list_row_get_item (row) : NULL;

  return item != NULL ? lks_item_get_pointer (item) : NULL;
}

/* An expander with a label in it. */
GtkWidget *
lks_tree_name_new (void)
{
  return g_object_new (GTK_TYPE_TREE_EXPANDER, "child",
                       g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                                     PANGO_ELLIPSIZE_MIDDLE, "single-line-mode", TRUE, NULL),
                       NULL);
}

/* The first takes the spare width, and the others are for figures. Takes @factory. */
void
lks_tree_add_column (GtkColumnView *view, const char *title, int width, GtkListItemFactory *factory)
{
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (title, factory);
  gboolean is_first = g_list_model_get_n_items (gtk_column_view_get_columns (view)) == 0;

  gtk_column_view_column_set_fixed_width (column, width);
  gtk_column_view_column_set_expand (column, is_first);
  gtk_column_view_append_column (view, column);
  if (!is_first)
    lks_table_columns_align_last_title (view);
}

/* GTK 4.8 keeps room for the fixed width of a hidden column. */
void
lks_tree_show_column (GtkColumnView *view, guint index, int width, gboolean is_shown)
{
  g_autoptr (GtkColumnViewColumn) column =
      g_list_model_get_item (gtk_column_view_get_columns (view), index);

  gtk_column_view_column_set_fixed_width (column, is_shown ? width : -1);
  gtk_column_view_column_set_visible (column, is_shown);
}

static GtkTreeListRow *
uncover (GtkTreeListModel *model, gconstpointer node, LksParentFunc get_parent)
{
  gboolean is_top = get_parent (get_parent (node)) == NULL;
  g_autoptr (GtkTreeListRow) parent =
      !is_top ? uncover (model, get_parent (node), get_parent) : NULL;

  if (parent != NULL)
    gtk_tree_list_row_set_expanded (parent, TRUE);
  for (guint i = 0; is_top || parent != NULL; i++)
    {
      g_autoptr (GtkTreeListRow) row = is_top ? gtk_tree_list_model_get_child_row (model, i)
                                              : gtk_tree_list_row_get_child_row (parent, i);

      if (row == NULL || lks_tree_row_get_node (row) == node)
        return g_steal_pointer (&row);
    }
  return NULL;
}

/* Opens all that is above @node, which may be NULL, and scrolls to it. Returns its position. */
guint
lks_tree_uncover (GtkColumnView *view, gconstpointer node, LksParentFunc get_parent)
{
  GListModel *model =
      gtk_single_selection_get_model (GTK_SINGLE_SELECTION (gtk_column_view_get_model (view)));
  g_autoptr (GtkTreeListRow) row = model != NULL && node != NULL && get_parent (node) != NULL
                                       ? uncover (GTK_TREE_LIST_MODEL (model), node, get_parent)
                                       : NULL;

  if (row == NULL)
    return GTK_INVALID_LIST_POSITION;
  lks_list_scroll_to (view, gtk_tree_list_row_get_position (row));
  return gtk_tree_list_row_get_position (row);
}

/* Selects nothing if @node has no row. */
void
lks_tree_select (GtkColumnView *view, gconstpointer node, LksParentFunc get_parent)
{
  gtk_single_selection_set_selected (GTK_SINGLE_SELECTION (gtk_column_view_get_model (view)),
                                     lks_tree_uncover (view, node, get_parent));
}

/* A handler for GtkColumnView::activate. */
void
lks_tree_toggle_row (GtkColumnView *view, guint position)
{
  g_autoptr (GtkTreeListRow) row =
      g_list_model_get_item (G_LIST_MODEL (gtk_column_view_get_model (view)), position);

  gtk_tree_list_row_set_expanded (row, !gtk_tree_list_row_get_expanded (row));
}
