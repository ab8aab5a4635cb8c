/* SPDX-License-Identifier: MIT */

#include "ui/widgets/lks-access.h"

#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

#define MAX_NAME_LENGTH 1000

static void
name_after (GtkWidget *part, GtkWidget *whole)
{
  gtk_accessible_update_relation (GTK_ACCESSIBLE (part), GTK_ACCESSIBLE_RELATION_LABELLED_BY, whole,
                                  NULL, -1);
}

/* Names the parts of stock widgets that GTK leaves nameless. */
void
lks_access_name_parts (GtkWidget *widget)
{
  GtkWidget *parent = gtk_widget_get_parent (widget);

  if ((GTK_IS_BUTTON (widget) && GTK_IS_DROP_DOWN (parent)) ||
      (GTK_IS_LIST_VIEW (widget) && GTK_IS_COLUMN_VIEW (parent)))
    name_after (widget, parent);
  else if (GTK_IS_BUTTON (widget) && gtk_widget_get_ancestor (widget, GTK_TYPE_SEARCH_BAR) != NULL)
    lks_widget_set_label (widget, _ ("Close the Search"));
  /* GTK 4.8 would say the label twice, and once with its underscore. */
  else if (GTK_IS_BUTTON (widget) && gtk_button_get_use_underline (GTK_BUTTON (widget)))
    gtk_accessible_reset_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL);
  else if (GTK_IS_CHECK_BUTTON (widget) && GTK_IS_LABEL (gtk_widget_get_last_child (widget)))
    lks_widget_set_label (widget,
                          gtk_label_get_text (GTK_LABEL (gtk_widget_get_last_child (widget))));

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    lks_access_name_parts (child);
}

static void
append_words (GString *text, GtkWidget *widget)
{
  if (!gtk_widget_get_visible (widget) || text->len > MAX_NAME_LENGTH)
    return;
  if (GTK_IS_LABEL (widget) && gtk_label_get_text (GTK_LABEL (widget))[0] != '\0')
    g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "",
                            gtk_label_get_text (GTK_LABEL (widget)));

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    append_words (text, child);
}

/* Rows are reused all through a scroll, so one is named only as it takes the focus. */
void
lks_access_name_focused_row (GtkWindow *window)
{
  GtkWidget *row = gtk_window_get_focus (window);
  g_autoptr (GString) text = g_string_new (NULL);

  while (row != NULL && !GTK_IS_LIST_VIEW (gtk_widget_get_parent (row)))
    row = gtk_widget_get_parent (row);
  if (row == NULL)
    return;

  append_words (text, row);
  lks_widget_set_label (row, text->str);
}

/* Once, when @window has its widgets. */
void
lks_access_attach (GtkWindow *window)
{
  lks_access_name_parts (GTK_WIDGET (window));
  g_signal_connect (window, "notify::focus-widget", G_CALLBACK (lks_access_name_focused_row), NULL);
}
