/* SPDX-License-Identifier: MIT */

#include "ui/tables/lks-table-cells.h"

#include "base/lks-symbol.h"
#include "document/lks-table-model.h"
#include "ui/widgets/lks-access.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_TEXT_LENGTH 36

/* GTK keeps 200 rows ready, and laying out all their text at once stalls the window. */
#define CELLS_A_FRAME 48

typedef struct
{
  GtkWidget *view;
  guint n_written; /* in this frame */
  guint tick;
  GPtrArray *retired; /* cells of rows that are gone */
} Pace;

typedef struct
{
  Pace *pace;
  guint32 field;
} Column;

typedef struct
{
  LksItem *item;
  guint32 field;
  gboolean is_stale;
} Contents;

static G_DEFINE_QUARK (lks_table_pace, pace)
static G_DEFINE_QUARK (lks_table_contents, contents)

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
    return cell->label != NULL ? g_strdup (cell->label) : lks_symbol_get_gist (cell->texts[side]);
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
write_cell (GtkWidget *box, LksItem *item, guint32 index)
{
  GtkWidget *first = gtk_widget_get_first_child (box), *second = gtk_widget_get_last_child (box);
  LksRow row;
  const LksField *field = &lks_table_item_get_row (item, &row)->fields[index];
  const LksCell *cell = &row.cells[index];
  g_autofree char *text = format_cell (field, cell, "\n");
  char *line_end = strchr (text, '\n');
  float alignment = field->unit == LKS_UNIT_TEXT ? 0 : 1;

  if (line_end != NULL)
    *line_end = '\0';
  g_object_set (first, "label", text, "xalign", alignment, "ellipsize",
                field->flags & LKS_FIELD_SYMBOL  ? PANGO_ELLIPSIZE_MIDDLE
                : field->flags & LKS_FIELD_PROSE ? PANGO_ELLIPSIZE_END
                                                 : PANGO_ELLIPSIZE_NONE,
                "max-width-chars", field->flags & LKS_FIELD_PROSE ? MAX_TEXT_LENGTH : -1,
                "width-chars", field->flags & LKS_FIELD_SYMBOL ? 24 : -1, NULL);
  g_object_set (second, "label", line_end != NULL ? line_end + 1 : "", "xalign", alignment,
                "visible", line_end != NULL, NULL);
  lks_widget_set_tone (
      first, strcmp (field->id, "status") == 0 && row.status != LKS_STATUS_SAME
                 ? lks_status_to_string (row.status)
                 : lks_tone_of_trend (row.is_neutral ? 0 : lks_field_get_trend (field, cell)));
}

static void
contents_free (gpointer data)
{
  g_object_unref (((Contents *) data)->item);
  g_free (data);
}

static void
catch_up (Pace *pace, GtkWidget *box, Contents *contents)
{
  if (!contents->is_stale || pace->n_written >= CELLS_A_FRAME)
    return;
  write_cell (box, contents->item, contents->field);
  contents->is_stale = FALSE;
  pace->n_written++;
}

static void
catch_up_if_shown (Pace *pace, GtkWidget *box, Contents *contents)
{
  if (gtk_widget_get_mapped (box))
    catch_up (pace, box, contents);
}

static void
mark_stale (Pace *pace, GtkWidget *box, Contents *contents)
{
  contents->is_stale = TRUE;
}

static void
for_each_cell (Pace *pace, GtkWidget *widget, void (*visit) (Pace *, GtkWidget *, Contents *))
{
  Contents *contents = g_object_get_qdata (G_OBJECT (widget), contents_quark ());

  if (contents != NULL)
    visit (pace, widget, contents);
  else
    for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
         child = gtk_widget_get_next_sibling (child))
      for_each_cell (pace, child, visit);
}

static void
retire (Pace *pace, GtkWidget *box, Contents *contents)
{
  g_ptr_array_add (pace->retired, g_object_ref (box));
}

static gboolean
on_frame (GtkWidget *view, GdkFrameClock *clock, gpointer data)
{
  Pace *pace = data;

  g_ptr_array_remove_range (pace->retired, 0, MIN (pace->retired->len, CELLS_A_FRAME));
  for_each_cell (pace, view, catch_up_if_shown);
  for_each_cell (pace, view, catch_up);
  if (pace->n_written == 0 && pace->retired->len == 0)
    pace->tick = 0;
  else if (gtk_widget_get_focus_child (view) != NULL)
    lks_access_name_focused_row (GTK_WINDOW (gtk_widget_get_root (view)));
  pace->n_written = 0;
  return pace->tick != 0;
}

static void
await_frame (Pace *pace)
{
  if (pace->tick == 0)
    pace->tick = gtk_widget_add_tick_callback (pace->view, on_frame, pace, NULL);
}

static void
bind_cell (GtkWidget *box, gpointer item, gpointer data)
{
  const Column *column = data;
  Contents *contents =
      g_memdup2 (&(Contents){ g_object_ref (item), column->field, TRUE }, sizeof (Contents));

  g_object_set_qdata_full (G_OBJECT (box), contents_quark (), contents, contents_free);
  await_frame (column->pace);
}

static void
pace_free (gpointer data)
{
  g_ptr_array_unref (((Pace *) data)->retired);
  g_free (data);
}

static Pace *
get_pace (GtkColumnView *view)
{
  if (g_object_get_qdata (G_OBJECT (view), pace_quark ()) == NULL)
    g_object_set_qdata_full (
        G_OBJECT (view), pace_quark (),
        g_memdup2 (&(Pace){ .view = GTK_WIDGET (view),
                            .retired = g_ptr_array_new_with_free_func (g_object_unref) },
                   sizeof (Pace)),
        pace_free);
  return g_object_get_qdata (G_OBJECT (view), pace_quark ());
}

GtkListItemFactory *
lks_table_cells_new_factory (GtkColumnView *view, guint32 field)
{
  Column *column = g_memdup2 (&(Column){ get_pace (view), field }, sizeof (Column));
  GtkListItemFactory *factory = lks_factory_new (create_cell, bind_cell, column);

  g_object_set_data_full (G_OBJECT (factory), "column", column, g_free);
  return factory;
}

/* For when the same items have come to stand for other rows. */
void
lks_table_cells_refresh (GtkColumnView *view)
{
  for_each_cell (get_pace (view), GTK_WIDGET (view), mark_stale);
  await_frame (get_pace (view));
}

/* Call it before the rows go, so that their cells are freed over several frames. */
void
lks_table_cells_retire (GtkColumnView *view)
{
  for_each_cell (get_pace (view), GTK_WIDGET (view), retire);
  await_frame (get_pace (view));
}
