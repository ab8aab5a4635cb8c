/* SPDX-License-Identifier: MIT */

#include "ui/tables/lks-table-columns.h"

#include "ui/tables/lks-table-cells.h"

#include <glib/gi18n.h>

typedef struct
{
  guint32 field;
  guint32 *probed_field;
} Probe;

/* A column has no say in where its title goes. The newest title is the last in the header. */
void
lks_table_columns_align_last_title (GtkColumnView *view)
{
  GtkWidget *title = gtk_widget_get_last_child (gtk_widget_get_first_child (GTK_WIDGET (view)));
  GtkWidget *contents = title != NULL ? gtk_widget_get_first_child (title) : NULL;

  if (contents != NULL)
    gtk_widget_set_halign (contents, GTK_ALIGN_END);
}

/* GTK 4.8 does not say which column is sorted. Asking its sorter to compare anything runs this. */
static int
note_probe (gconstpointer a, gconstpointer b, gpointer data)
{
  const Probe *probe = data;

  *probe->probed_field = probe->field;
  return GTK_ORDERING_SMALLER;
}

/* By the first column from that of @field on, or else by the very first. */
void
lks_table_columns_sort (GtkColumnView *view, guint32 field, gboolean descending)
{
  GListModel *columns = gtk_column_view_get_columns (view);
  guint n_columns = g_list_model_get_n_items (columns);

  for (guint i = 0; n_columns > 0 && i <= n_columns; i++)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, i % n_columns);

      if (i == n_columns ||
          GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (column), "field")) >= field)
        {
          gtk_column_view_sort_by_column (view, column,
                                          descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
          return;
        }
    }
}

/* Replaces the columns with one for each bit of @fields. */
void
lks_table_columns_fill (GtkColumnView *view,
                        const LksTable *table,
                        guint32 fields,
                        guint32 *probed_field)
{
  GListModel *columns = gtk_column_view_get_columns (view);

  gtk_column_view_sort_by_column (view, NULL, GTK_SORT_ASCENDING);
  while (g_list_model_get_n_items (columns) > 0)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, 0);

      gtk_column_view_remove_column (view, column);
    }

  for (guint32 i = 0; i < table->n_fields; i++)
    {
      g_autoptr (GtkColumnViewColumn) column = NULL;
      g_autoptr (GtkCustomSorter) sorter = NULL;

      if (!(fields & 1U << i))
        continue;

      column = gtk_column_view_column_new (_ (table->fields[i].title),
                                           lks_table_cells_new_factory (view, i));
      sorter = gtk_custom_sorter_new (
          note_probe, g_memdup2 (&(Probe){ i, probed_field }, sizeof (Probe)), g_free);
      gtk_column_view_column_set_expand (
          column, (table->fields[i].flags &
                   (LKS_FIELD_COMPARED | LKS_FIELD_SYMBOL | LKS_FIELD_PROSE)) != 0);
      g_object_set_data (G_OBJECT (column), "field", GUINT_TO_POINTER (i));
      gtk_column_view_column_set_sorter (column, GTK_SORTER (sorter));
      gtk_column_view_append_column (view, column);
      if (table->fields[i].unit != LKS_UNIT_TEXT)
        lks_table_columns_align_last_title (view);
    }
}
