/* SPDX-License-Identifier: MIT */

#include "ui/communication/lks-matrix-bar.h"

#include "export/tables/lks-comm-tables.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>
#include <math.h>

struct _LksMatrixBar
{
  AdwBin parent_instance;

  GtkDropDown *entry;
  GtkDropDown *measure;
  GtkEditable *range;
  GtkCheckButton *self_links;

  LksComparison *comparison;
};

G_DEFINE_FINAL_TYPE (LksMatrixBar, lks_matrix_bar, ADW_TYPE_BIN)

/* Listing the entries goes through every link, so it waits until the bar is in view. */
static void
update (LksMatrixBar *self)
{
  GPtrArray *blocked;
  const LksQueryReport *report = gtk_widget_get_mapped (GTK_WIDGET (self))
                                     ? lks_comparison_get_report (self->comparison)
                                     : NULL;
  g_autoptr (GPtrArray) entries = report != NULL ? lks_matrix_list_entries (report->diff) : NULL;
  const LksQuery *query;
  guint selected = 0;

  if (report == NULL)
    return;

  query = report->query;
  g_ptr_array_insert (entries, 0, _ ("Total"));
  if (query->entry != NULL &&
      !g_ptr_array_find_with_equal_func (entries, query->entry, g_str_equal, &selected))
    {
      selected = entries->len;
      g_ptr_array_add (entries, query->entry);
    }

  blocked = lks_handlers_block (self, self->entry, self->measure, self->self_links, NULL);
  lks_drop_down_fill (self->entry, entries, selected);
  gtk_drop_down_set_selected (self->measure, query->measure);
  gtk_check_button_set_active (self->self_links, query->self_links);
  if (isinf (query->least) && isinf (query->most))
    gtk_editable_set_text (self->range, "");
  lks_handlers_unblock (self, blocked);
}

static void
on_chosen (LksMatrixBar *self)
{
  LksSelection *selection =
      self->comparison == NULL ? NULL : lks_comparison_get_selection (self->comparison);
  g_autoptr (LksQuery) query =
      selection != NULL ? lks_query_copy (lks_selection_get_query (selection)) : NULL;
  GtkStringObject *entry = gtk_drop_down_get_selected_item (self->entry);
  g_autoptr (GError) error = NULL;
  gboolean keeps_range;

  if (query == NULL)
    return;

  g_free (query->entry);
  query->entry = entry != NULL && gtk_drop_down_get_selected (self->entry) > 0
                     ? g_strdup (gtk_string_object_get_string (entry))
                     : NULL;
  query->self_links = gtk_check_button_get_active (self->self_links);
  keeps_range = query->measure == gtk_drop_down_get_selected (self->measure);
  query->measure = gtk_drop_down_get_selected (self->measure);

  if (lks_query_parse_range (query, keeps_range ? gtk_editable_get_text (self->range) : "", &error))
    lks_selection_set_query (selection, query);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.toast", "s", error->message);
}

static void
lks_matrix_bar_finalize (GObject *object)
{
  g_clear_object (&LKS_MATRIX_BAR (object)->comparison);

  G_OBJECT_CLASS (lks_matrix_bar_parent_class)->finalize (object);
}

static void
lks_matrix_bar_class_init (LksMatrixBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lks_matrix_bar_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, LKS_RESOURCE ("ui/lks-matrix-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksMatrixBar, entry);
  gtk_widget_class_bind_template_child (widget_class, LksMatrixBar, measure);
  gtk_widget_class_bind_template_child (widget_class, LksMatrixBar, range);
  gtk_widget_class_bind_template_child (widget_class, LksMatrixBar, self_links);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);
}

static void
lks_matrix_bar_init (LksMatrixBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  lks_drop_down_limit_width (self->entry, 20);
}

void
lks_matrix_bar_attach (LksMatrixBar *self, LksComparison *comparison)
{
  self->comparison = g_object_ref (comparison);
  g_signal_connect_object (comparison, "report-changed", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_after (self, "map", G_CALLBACK (update), NULL);
}
