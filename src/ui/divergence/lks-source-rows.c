/* SPDX-License-Identifier: MIT */

#include "ui/divergence/lks-source-rows.h"

#include "base/lks-text.h"
#include "compare/lks-word-diff.h"
#include "export/lks-source-phrases.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

#define MAX_PLACE_LENGTH 44
#define MAX_LINES 3

/* So many bytes fit in those lines before a difference, even in a small window. */
#define MAX_LEAD 60

enum
{
  COLUMN_PLACE,
  COLUMN_BASELINE,
  COLUMN_CANDIDATE,
  N_COLUMNS
};

static GtkWidget *
create_source (void)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                 "margin-top", 4, "margin-bottom", 4, NULL);
  GtkWidget *name = lks_label_new (NULL, NULL);

  gtk_label_set_ellipsize (GTK_LABEL (name), PANGO_ELLIPSIZE_MIDDLE);
  gtk_box_append (GTK_BOX (box), name);
  gtk_box_append (GTK_BOX (box), lks_label_new (NULL, "caption"));
  for (GtkWidget *label = name; label != NULL; label = gtk_widget_get_next_sibling (label))
    g_object_set (label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", 2, NULL);
  return box;
}

static void
bind_source (GtkWidget *box, gpointer item, gpointer data)
{
  const LksSource *source = lks_item_get_pointer (item);
  const LksDifference *first = lks_source_get_first (source);
  GtkWidget *caption = gtk_widget_get_last_child (box);
  g_autofree char *name = lks_phrase_source_name (source);
  g_autofree char *state = lks_phrase_source_caption (source);

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (box)), name);
  gtk_label_set_text (GTK_LABEL (caption), state);
  lks_widget_set_tooltip (box, name);
  lks_widget_set_tone (caption,
                       lks_status_to_string (first != NULL                  ? LKS_STATUS_CHANGED
                                             : lks_source_is_whole (source) ? LKS_STATUS_SAME
                                                                            : LKS_STATUS_REMOVED));
}

GtkListItemFactory *
lks_source_factory_new (void)
{
  return lks_factory_new (create_source, bind_source, NULL);
}

/* The list's owner is the source. */
const LksSourceRow *
lks_source_item_get_row (LksItem *item)
{
  return LKS_AT (((LksSource *) lks_item_get_owner (item))->rows, LksSourceRow,
                 lks_item_get_index (item));
}

static GtkWidget *
create_place (void)
{
  return g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, NULL);
}

static void
bind_place (GtkWidget *label, gpointer item, gpointer data)
{
  const LksSourceRow *row = lks_source_item_get_row (item);
  g_auto (LksRowWords) words = lks_word_row (lks_item_get_owner (item), row);
  const char *place =
      row->field != NULL ? row->field : words.places[words.places[LKS_BASELINE] == NULL];
  g_autofree char *name = lks_text_shorten (place != NULL ? place
                                            : row->is_gap ? "⋮"
                                                          : "",
                                            MAX_PLACE_LENGTH);
  g_autofree char *text = g_strconcat (lks_status_get_symbol (row->status),
                                       row->status != LKS_STATUS_SAME ? " " : "", name, NULL);

  g_object_set (label, "label", text, "margin-start", row->field != NULL ? 18 : 0, NULL);
  lks_widget_set_tooltip (label, row->field);
  lks_widget_set_tone (label, lks_status_to_string (row->status));
}

static GtkWidget *
create_text (void)
{
  GtkWidget *label = lks_label_new (NULL, "monospace");

  g_object_set (label, "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, NULL);
  return label;
}

/* Leaves out the start of a line whose first difference would otherwise be out of view. */
static void
show_marked (GtkLabel *label, const char *text, GArray *ranges, LksSide side)
{
  guint first = ranges->len > 0 ? LKS_AT (ranges, LksTextRange, 0)->start : 0;
  const char *kept =
      first > MAX_LEAD ? g_utf8_find_prev_char (text, text + first - MAX_LEAD / 2) : text;
  const char *mark = kept > text ? "…" : "";
  g_autofree char *shown = g_strconcat (mark, kept, NULL);

  LKS_FOR_EACH (LksTextRange, range, ranges)
    {
      range->start -= kept - text - strlen (mark);
      range->end -= kept - text - strlen (mark);
    }
  gtk_label_set_text (label, shown);
  lks_label_mark_ranges (label, ranges, side);
}

static void
bind_text (GtkWidget *label, gpointer item, gpointer data)
{
  const LksSourceRow *row = lks_source_item_get_row (item);
  LksSide side = GPOINTER_TO_UINT (data);
  gboolean differs = row->difference != LKS_NONE;
  g_auto (LksRowWords) words = lks_word_row (lks_item_get_owner (item), row);
  const char *const *compared =
      row->unmasked[LKS_BASELINE] != NULL ? row->unmasked : (const char *const *) words.texts;
  GArray *ranges[LKS_N_SIDES];

  /* What differs may be at the end of a line that a narrow column would cut short. */
  g_object_set (label, "single-line-mode", !differs, "wrap", differs, "lines",
                differs ? MAX_LINES : -1, NULL);
  lks_word_diff (differs && row->status == LKS_STATUS_CHANGED ? compared
                                                              : (const char *const[]){ "", "" },
                 ranges);
  show_marked (GTK_LABEL (label), words.texts[side] != NULL ? words.texts[side] : "", ranges[side],
               side);
  LKS_FOR_EACH_SIDE (each)
    g_array_unref (ranges[each]);
  lks_widget_set_tone (label, row->status != LKS_STATUS_CHANGED ? lks_status_to_string (row->status)
                                                                : NULL);
}

void
lks_source_add_columns (GtkColumnView *view)
{
  for (guint i = 0; i < N_COLUMNS; i++)
    {
      g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (
          _ ("Place"),
          i == COLUMN_PLACE
              ? lks_factory_new (create_place, bind_place, NULL)
              : lks_factory_new (create_text, bind_text, GUINT_TO_POINTER (i - COLUMN_BASELINE)));

      gtk_column_view_column_set_expand (column, i != COLUMN_PLACE);
      gtk_column_view_append_column (view, column);
    }
}

void
lks_source_update_columns (GtkColumnView *view, const LksSource *source)
{
  LKS_FOR_EACH_SIDE (side)
    {
      g_autoptr (GtkColumnViewColumn) column =
          g_list_model_get_item (gtk_column_view_get_columns (view), COLUMN_BASELINE + side);
      g_autofree char *title = lks_phrase_source_title (source, side);

      gtk_column_view_column_set_title (column, title);
    }
}
