/* SPDX-License-Identifier: MIT */

#include "ui/tables/lks-table-columns.h"

#include "document/lks-table-model.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_TEXT_LENGTH 36

typedef struct
{
  guint32 field;
  guint32 *probed_field;
} Probe;

static char *
format_side (const LksField *field, const LksCell *cell, LksSide side)
{
  if (field->unit != LKS_UNIT_TEXT)
    return lks_format_quantity (cell->numbers[side], field->unit);
  if (cell->texts[side] == NULL)
    return g_strdup (LKS_NO_VALUE);
  if (field->flags & LKS_FIELD_PROSE)
    return g_strdup (cell->texts[side]);
  if (field->flags & LKS_FIELD_SYMBOL)
    return lks_text_shorten_symbol (cell->texts[side]);
  return lks_text_shorten (field->flags & LKS_FIELD_KEYWORD ? _ (cell->texts[side])
                                                            : cell->texts[side],
                           MAX_TEXT_LENGTH);
}

/* A number's change and then its two sides; a text's two sides only if they differ. */
static char *
format_cell (const LksField *field, const LksCell *cell, const char *separator)
{
  g_autofree char *before = format_side (field, cell, LKS_BASELINE);
  g_autofree char *after = format_side (field, cell, LKS_CANDIDATE);
  g_autofree char *change =
      lks_format_change (lks_cell_get_number (cell, LKS_PART_DIFFERENCE), field->unit);

  if (!lks_cell_has (cell, LKS_BASELINE) && !lks_cell_has (cell, LKS_CANDIDATE))
    return g_strdup ("");
  if (!(field->flags & LKS_FIELD_COMPARED) ||
      (field->unit == LKS_UNIT_TEXT && strcmp (before, after) == 0))
    return g_steal_pointer (&before);
  if (field->unit == LKS_UNIT_TEXT)
    return lks_cell_has (cell, LKS_BASELINE) && lks_cell_has (cell, LKS_CANDIDATE)
               ? g_strconcat (after, separator, "← ", before, NULL)
               : g_strdup (lks_cell_has (cell, LKS_BASELINE) ? before : after);
  if (isnan (lks_cell_get_number (cell, LKS_PART_DIFFERENCE)))
    return g_strconcat (before, " → ", after, NULL);
  return g_strconcat (change, separator, before, " → ", after, NULL);
}

/* The first fields that have a value. */
char *
lks_table_row_describe (const LksTable *table,
                        const LksRow *row,
                        guint max_fields,
                        const char *separator)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < table->n_fields && max_fields > 0; i++)
    {
      g_autofree char *value = format_cell (&table->fields[i], &row->cells[i], "   ");

      if (value[0] != '\0')
        {
          g_string_append_printf (text, "%s%s: %s", text->len > 0 ? separator : "",
                                  _ (table->fields[i].title), value);
          max_fields--;
        }
    }
  return g_string_free (text, FALSE);
}

static GtkWidget *
create_cell (void)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                                 GTK_ALIGN_CENTER, "css-classes",
                                 (const char *const[]){ "numeric", NULL }, NULL);

  gtk_box_append (GTK_BOX (box), gtk_label_new (NULL));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "css-classes",
                                               (const char *const[]){ "second-line", NULL }, NULL));
  return box;
}

static void
bind_cell (GtkWidget *box, gpointer item, gpointer index)
{
  GtkWidget *first = gtk_widget_get_first_child (box), *second = gtk_widget_get_last_child (box);
  LksRow row;
  const LksField *field = &lks_table_item_get_row (item, &row)->fields[GPOINTER_TO_UINT (index)];
  const LksCell *cell = &row.cells[GPOINTER_TO_UINT (index)];
  g_autofree char *text = format_cell (field, cell, "\n");
  char *line_end = strchr (text, '\n');
  float alignment = field->unit == LKS_UNIT_TEXT ? 0 : 1;

  if (line_end != NULL)
    *line_end = '\0';
  g_object_set (first, "label", text, "xalign", alignment, "ellipsize",
                field->flags & LKS_FIELD_SYMBOL ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_NONE,
                "width-chars", field->flags & LKS_FIELD_SYMBOL ? 24 : -1, NULL);
  g_object_set (second, "label", line_end != NULL ? line_end + 1 : "", "xalign", alignment,
                "visible", line_end != NULL, NULL);
  lks_widget_set_tone (
      first, strcmp (field->id, "status") == 0 && row.status != LKS_STATUS_SAME
                 ? lks_status_to_string (row.status)
                 : lks_tone_of_trend (row.is_neutral ? 0 : lks_field_get_trend (field, cell)));
}

/* A column has no say in where its title goes. The newest title is the last in the header. */
static void
align_last_title_to_end (GtkColumnView *view)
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

      if (!(fields & 1U << i) || (table->fields[i].flags & LKS_FIELD_PROSE))
        continue;

      column = gtk_column_view_column_new (
          _ (table->fields[i].title),
          lks_factory_new (create_cell, bind_cell, GUINT_TO_POINTER (i)));
      sorter = gtk_custom_sorter_new (
          note_probe, g_memdup2 (&(Probe){ i, probed_field }, sizeof (Probe)), g_free);
      gtk_column_view_column_set_expand (
          column, (table->fields[i].flags & (LKS_FIELD_COMPARED | LKS_FIELD_SYMBOL)) != 0);
      g_object_set_data (G_OBJECT (column), "field", GUINT_TO_POINTER (i));
      gtk_column_view_column_set_sorter (column, GTK_SORTER (sorter));
      gtk_column_view_append_column (view, column);
      if (table->fields[i].unit != LKS_UNIT_TEXT)
        align_last_title_to_end (view);
    }
}
