/* SPDX-License-Identifier: MIT */

#include "ui/window/lks-sidebar.h"

#include "ui/lks-page.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

#define WIDTH 200

/* In a narrower window the titles give way, so that the pages' bars fit. */
#define ROOMY_WINDOW 1160
#include "ui/widgets/lks-widgets.h"

struct _LksSidebar
{
  AdwBin parent_instance;

  GtkListBox *list;
  GtkStack *pages;
  gboolean is_narrow;
  gboolean is_updating;
  char *preferred; /* shown whenever it has data */
};

G_DEFINE_FINAL_TYPE (LksSidebar, lks_sidebar, ADW_TYPE_BIN)

static GtkStackPage *
get_stack_page (LksSidebar *self, GtkListBoxRow *row)
{
  return gtk_stack_get_page (self->pages, g_object_get_data (G_OBJECT (row), "page"));
}

static void
update (LksSidebar *self)
{
  GtkListBoxRow *chosen = NULL;
  GtkListBoxRow *row;

  self->is_updating = TRUE;
  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->list, i)) != NULL; i++)
    {
      GtkStackPage *stack_page = get_stack_page (self, row);
      LksPage *page = LKS_PAGE (gtk_stack_page_get_child (stack_page));
      GtkWidget *badge = gtk_widget_get_last_child (gtk_list_box_row_get_child (row));
      g_autofree char *count = g_strdup_printf ("%u", lks_page_get_n_changes (page));

      gtk_widget_set_visible (gtk_widget_get_prev_sibling (badge), !self->is_narrow);
      lks_widget_set_tooltip (row, self->is_narrow ? gtk_stack_page_get_title (stack_page) : NULL);
      gtk_widget_set_visible (GTK_WIDGET (row), lks_page_get_has_data (page));
      gtk_widget_set_visible (badge, lks_page_get_n_changes (page) > 0);
      gtk_label_set_text (GTK_LABEL (badge), count);
      if (lks_page_get_has_data (page) &&
          (chosen == NULL ||
           g_strcmp0 (self->preferred, gtk_stack_page_get_name (stack_page)) == 0))
        chosen = row;
    }

  gtk_list_box_select_row (self->list, chosen);
  self->is_updating = FALSE;
  if (chosen != NULL)
    gtk_stack_set_visible_child (self->pages,
                                 gtk_stack_page_get_child (get_stack_page (self, chosen)));
}

void
lks_sidebar_prefer (LksSidebar *self, const char *page_name)
{
  g_free (self->preferred);

  self->preferred = g_strdup (page_name);
  update (self);
}

static void
on_row_chosen (LksSidebar *self, GtkListBoxRow *row)
{
  if (row != NULL && !self->is_updating)
    lks_sidebar_prefer (self, gtk_stack_page_get_name (get_stack_page (self, row)));
}

/* Every child of @pages is an LksPage. */
void
lks_sidebar_attach (LksSidebar *self, GtkStack *pages)
{
  self->pages = pages;

  for (GtkWidget *page = gtk_widget_get_first_child (GTK_WIDGET (pages)); page != NULL;
       page = gtk_widget_get_next_sibling (page))
    {
      GtkStackPage *stack_page = gtk_stack_get_page (pages, page);
      GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8));
      GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

      gtk_box_append (
          box, g_object_new (GTK_TYPE_IMAGE, "icon-name", gtk_stack_page_get_icon_name (stack_page),
                             "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
      gtk_box_append (box,
                      g_object_new (GTK_TYPE_LABEL, "label", gtk_stack_page_get_title (stack_page),
                                    "xalign", 0.0, "hexpand", TRUE, NULL));
      gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, "css-classes",
                                         (const char *const[]){ "badge", "numeric", NULL }, NULL));
      gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      gtk_stack_page_get_title (stack_page), -1);
      g_object_set_data (G_OBJECT (row), "page", page);
      gtk_list_box_append (self->list, row);
      g_signal_connect_object (page, "summary-changed", G_CALLBACK (update), self,
                               G_CONNECT_SWAPPED);
    }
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
lks_sidebar_finalize (GObject *object)
{
  g_free (LKS_SIDEBAR (object)->preferred);

  G_OBJECT_CLASS (lks_sidebar_parent_class)->finalize (object);
}

static void
lks_sidebar_class_init (LksSidebarClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lks_sidebar_finalize;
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
