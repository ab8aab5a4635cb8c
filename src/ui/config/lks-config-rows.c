/* SPDX-License-Identifier: MIT */

#include "ui/config/lks-config-rows.h"

#include "compare/lks-word-diff.h"
#include "document/lks-list.h"
#include "export/lks-phrases.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

/* A cell starts this many bytes before the first difference in a long value. */
#define LEAD_IN 12

const LksConfigNode *
lks_config_row_get_node (GtkTreeListRow *row)
{
  g_autoptr (LksItem) item = gtk_tree_list_row_get_item (row);

  return item != NULL ? lks_item_get_pointer (item) : NULL;
}

static GtkWidget *
create_name (void)
{
  return g_object_new (GTK_TYPE_TREE_EXPANDER, "child", lks_label_new (NULL, NULL), NULL);
}

static void
bind_name (GtkWidget *expander, gpointer row, gpointer data)
{
  const LksConfigNode *node = lks_config_row_get_node (row);
  GtkWidget *label = gtk_tree_expander_get_child (GTK_TREE_EXPANDER (expander));
  g_autofree char *title = lks_text_shorten (node->title, 200);

  gtk_tree_expander_set_list_row (GTK_TREE_EXPANDER (expander), row);
  gtk_label_set_text (GTK_LABEL (label), title);
  gtk_widget_set_css_classes (
      label,
      (const char *[]){ node->parent->parent == NULL || node->kind == LKS_CONFIG_PANEL ? "heading"
                                                                                       : "body",
                        NULL });
}

static GtkWidget *
create_status (void)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 7);

  for (LksStatus status = 0; status <= LKS_STATUS_MOVED; status++)
    gtk_box_append (GTK_BOX (box),
                    g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, "css-classes",
                                  (const char *const[]){ status == 0 ? "badge" : "numeric", NULL },
                                  NULL));
  return box;
}

/* The row's own status, and then the counts of what changed below it. */
static void
bind_status (GtkWidget *box, gpointer row, gpointer data)
{
  const LksConfigNode *node = lks_config_row_get_node (row);
  GtkWidget *label = gtk_widget_get_first_child (box);
  g_autofree char *own =
      g_strjoin (" ", lks_status_get_symbol (node->status),
                 node->nuance != LKS_NUANCE_NONE ? lks_nuance_get_label (node->nuance)
                                                 : lks_status_get_label (node->status),
                 NULL);

  gtk_label_set_text (GTK_LABEL (label), own);
  lks_widget_set_tone (label, lks_status_to_string (node->status));
  gtk_widget_set_visible (label, node->status != LKS_STATUS_SAME);

  for (LksStatus status = LKS_STATUS_ADDED; status <= LKS_STATUS_MOVED; status++)
    {
      guint count = node->counts[status] - (node->is_change && node->status == status);
      g_autofree char *text = g_strdup_printf ("%s%u", lks_status_get_symbol (status), count);

      label = gtk_widget_get_next_sibling (label);
      gtk_label_set_text (GTK_LABEL (label), text);
      lks_widget_set_tone (label, lks_status_to_string (status));
      gtk_widget_set_visible (label, count > 0);
    }
}

static GtkWidget *
create_value (void)
{
  return g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                       "max-width-chars", 1, "hexpand", TRUE, NULL);
}

/* Two long formulas often start alike, which would leave nothing to see in a narrow cell. */
static gsize
find_worthwhile_start (const LksConfigNode *node)
{
  const char *a = node->texts[LKS_BASELINE], *b = node->texts[LKS_CANDIDATE];
  gsize shared = 0;

  while (node->status == LKS_STATUS_CHANGED && a != NULL && b != NULL && a[shared] != '\0' &&
         a[shared] == b[shared])
    shared++;
  if (shared < 2 * (gsize) LEAD_IN)
    return 0;

  for (shared -= LEAD_IN; (a[shared] & 0xc0) == 0x80;)
    shared--;
  return shared;
}

static void
bind_value (GtkWidget *label, gpointer row, gpointer side)
{
  const LksConfigNode *node = lks_config_row_get_node (row);
  const char *value = node->texts[GPOINTER_TO_INT (side)];
  gsize start = find_worthwhile_start (node);
  g_autofree char *line = value != NULL ? lks_text_shorten (value + start, 400) : NULL;
  g_autofree char *text = g_strconcat (start > 0 ? "…" : "", line, NULL);

  gtk_label_set_text (GTK_LABEL (label), text);
  gtk_widget_set_css_classes (
      label, (const char *[]){ "monospace",
                               node->kind == LKS_CONFIG_METRIC || node->status == LKS_STATUS_SAME
                                   ? "dim-label"
                                   : NULL,
                               NULL });
}

static void
add_column (GtkColumnView *view, const char *title, GtkListItemFactory *factory, int width)
{
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (title, factory);

  gtk_column_view_column_set_resizable (column, TRUE);
  gtk_column_view_column_set_expand (column, width < 0);
  gtk_column_view_column_set_fixed_width (column, width);
  gtk_column_view_append_column (view, column);
}

void
lks_config_add_columns (GtkColumnView *view)
{
  add_column (view, _ ("Name"), lks_factory_new (create_name, bind_name, NULL), 340);
  add_column (view, _ ("Status"), lks_factory_new (create_status, bind_status, NULL), 170);
  LKS_FOR_EACH_SIDE (side)
    add_column (view, lks_side_get_label (side),
                lks_factory_new (create_value, bind_value, GINT_TO_POINTER (side)), -1);
}

static char *
format_fields (const LksConfigNode *metric, LksSide side)
{
  GString *text;

  if (metric->values[side] == NULL)
    return NULL;

  text = g_string_new (metric->texts[side]);
  LKS_FOR_EACH_POINTER (LksConfigNode, field, metric->children)
    if (field->texts[side] != NULL)
      g_string_append_printf (text, "\n%s: %s", field->title, field->texts[side]);
  return g_string_free (text, FALSE);
}

/* The root stands for nothing being selected. */
void
lks_config_details_show (LksDetails *details, const LksConfigNode *node)
{
  g_autofree char *counts = lks_phrase_counts (node->counts);
  g_autofree char *place = node->parent != NULL
                               ? lks_config_node_format_place (node->parent)
                               : g_strdup (_ ("Select a row to see both of its values"));
  char *texts[LKS_N_SIDES], *files[LKS_N_SIDES];

  lks_details_begin (details, node->parent != NULL ? node->title : counts,
                     place[0] != '\0' ? place : NULL, node->status);
  if (node->parent == NULL)
    return;

  LKS_FOR_EACH_SIDE (side)
    {
      texts[side] = node->kind == LKS_CONFIG_METRIC ? format_fields (node, side)
                                                    : g_strdup (node->texts[side]);
      files[side] = node->values[side] != NULL && node->files[side] != NULL
                        ? g_strdup_printf ("%s:%u", node->files[side], node->values[side]->line)
                        : NULL;
    }

  if (node->kind < LKS_CONFIG_METRIC)
    lks_details_add_note (details, counts);
  if (node->kind >= LKS_CONFIG_METRIC)
    lks_details_add_texts (details, (const char *const *) texts, NULL, (const char *const *) files);
  else
    LKS_FOR_EACH_SIDE (side)
      if (files[side] != NULL)
        {
          g_autofree char *note = g_strjoin (" · ", lks_side_get_label (side), files[side], NULL);

          lks_details_add_note (details, note);
        }
  lks_details_add_note (details, node->description);

  LKS_FOR_EACH_SIDE (side)
    {
      g_free (texts[side]);
      g_free (files[side]);
    }
}
