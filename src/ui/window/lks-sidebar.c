/* SPDX-License-Identifier: MIT */

#include "ui/window/lks-sidebar.h"

#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

#define WIDTH 200

/* In a narrower window the titles give way, so that the pages' bars fit. */
#define ROOMY_WINDOW 1160

struct _LksSidebar
{
  AdwBin parent_instance;

  GtkListBox *list;
  LksPageStack *pages;
  gboolean is_narrow;
};

G_DEFINE_FINAL_TYPE (LksSidebar, lks_sidebar, ADW_TYPE_BIN)

static void
update (LksSidebar *self)
{
  GPtrArray *blocked;
  GtkListBoxRow *chosen = NULL;

  blocked = lks_handlers_block (self, self->list, NULL);
  for (int i = 0; i < LKS_N_PAGES; i++)
    {
      const LksPageKind *kind = &lks_page_kinds[i];
      GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, i);
      GtkWidget *badge = gtk_widget_get_last_child (gtk_list_box_row_get_child (row));
      guint n_changes = lks_page_stack_count_changes (self->pages, kind);
      g_autofree char *count = g_strdup_printf ("%u", n_changes);

      gtk_widget_set_visible (gtk_widget_get_prev_sibling (badge), !self->is_narrow);
      lks_widget_set_tooltip (row, self->is_narrow ? _ (kind->title) : NULL);
      gtk_widget_set_visible (GTK_WIDGET (row), lks_page_stack_has_data (self->pages, kind));
      gtk_widget_set_visible (badge, n_changes > 0);
      gtk_label_set_text (GTK_LABEL (badge), count);
      if (kind == lks_page_stack_get_kind (self->pages))
        chosen = row;
    }
  gtk_list_box_select_row (self->list, chosen);
  lks_handlers_unblock (self, blocked);
}

static void
on_row_chosen (LksSidebar *self, GtkListBoxRow *row)
{
  if (row != NULL)
    lks_page_stack_prefer (self->pages, &lks_page_kinds[gtk_list_box_row_get_index (row)]);
}

static GtkWidget *
create_row (const LksPageKind *kind)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8));
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "visible", FALSE, NULL);

  gtk_box_append (box, g_object_new (GTK_TYPE_IMAGE, "icon-name", kind->icon, "accessible-role",
                                     GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", _ (kind->title), "xalign", 0.0,
                                     "hexpand", TRUE, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, "css-classes",
                                     (const char *const[]){ "badge", "numeric", NULL }, NULL));
  lks_widget_set_label (row, _ (kind->title));
  return row;
}

void
lks_sidebar_attach (LksSidebar *self, LksPageStack *pages)
{
  self->pages = pages;
  for (int i = 0; i < LKS_N_PAGES; i++)
    gtk_list_box_append (self->list, create_row (&lks_page_kinds[i]));
  g_signal_connect_object (pages, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
}

static void
follow_width (LksSidebar *self)
{
  GdkSurface *surface = gtk_native_get_surface (gtk_widget_get_native (GTK_WIDGET (self)));
  gboolean is_narrow = surface != NULL && gdk_surface_get_width (surface) < ROOMY_WINDOW;

  if (self->is_narrow == is_narrow)
    return;

  self->is_narrow = is_narrow;
  gtk_widget_set_size_request (GTK_WIDGET (self), is_narrow ? -1 : WIDTH, -1);
  update (self);
}

static void
lks_sidebar_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (lks_sidebar_parent_class)->realize (widget);

  g_signal_connect_object (gtk_native_get_surface (gtk_widget_get_native (widget)), "notify::width",
                           G_CALLBACK (follow_width), widget, G_CONNECT_SWAPPED);
  follow_width (LKS_SIDEBAR (widget));
}

/* The arrows go from page to page, and Tab goes on into the one that is shown. */
static gboolean
lks_sidebar_focus (GtkWidget *widget, GtkDirectionType direction)
{
  if (gtk_widget_get_focus_child (widget) != NULL &&
      (direction == GTK_DIR_TAB_FORWARD || direction == GTK_DIR_TAB_BACKWARD))
    return FALSE;
  return GTK_WIDGET_CLASS (lks_sidebar_parent_class)->focus (widget, direction);
}

static void
lks_sidebar_class_init (LksSidebarClass *klass)
{
  GTK_WIDGET_CLASS (klass)->focus = lks_sidebar_focus;
  GTK_WIDGET_CLASS (klass)->realize = lks_sidebar_realize;
}

static void
lks_sidebar_init (LksSidebar *self)
{
  self->list = GTK_LIST_BOX (gtk_list_box_new ());
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  lks_widget_set_label (self->list, _ ("Pages"));
  gtk_widget_set_size_request (GTK_WIDGET (self), WIDTH, -1);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->list));
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (on_row_chosen), self);
  g_signal_connect_swapped (self->list, "row-selected", G_CALLBACK (on_row_chosen), self);
}
