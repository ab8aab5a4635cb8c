/* SPDX-License-Identifier: MIT */

#include "ui/lks-page.h"

#include "ui/widgets/lks-zoom-buttons.h"

#define BUTTON_ZOOM 1.5

typedef struct
{
  LksComparison *comparison;
  char *search;
  gboolean has_data;
  guint n_changes;
} LksPagePrivate;

static guint summary_changed_signal;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (LksPage, lks_page, ADW_TYPE_BIN)

static LksPagePrivate *
get_private (gpointer page)
{
  return lks_page_get_instance_private (LKS_PAGE (page));
}

static void
on_zoom (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LksPageClass *klass = LKS_PAGE_GET_CLASS (widget);
  LksCanvas *canvas = klass->get_canvas != NULL ? klass->get_canvas (LKS_PAGE (widget)) : NULL;

  if (canvas != NULL && strcmp (action, "page.fit") == 0)
    lks_canvas_fit (canvas);
  else if (canvas != NULL)
    lks_canvas_zoom (canvas, strcmp (action, "page.zoom-in") == 0 ? BUTTON_ZOOM : 1 / BUTTON_ZOOM);
}

static char *
copy_details (LksPage *self)
{
  return g_strdup (lks_details_get_text (LKS_PAGE_GET_CLASS (self)->get_details (self)));
}

/* Tab leaves a list at once. GTK would stop at each of its rows, which may be thousands. */
static gboolean
lks_page_focus (GtkWidget *widget, GtkDirectionType direction)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));
  GtkWidget *list = focus != NULL && gtk_widget_is_ancestor (focus, widget)
                        ? gtk_widget_get_ancestor (focus, GTK_TYPE_LIST_VIEW)
                        : NULL;
  gboolean leaves =
      list != NULL && (direction == GTK_DIR_TAB_FORWARD || direction == GTK_DIR_TAB_BACKWARD);
  gboolean has_moved;

  if (leaves)
    gtk_widget_set_can_focus (list, FALSE);
  has_moved = GTK_WIDGET_CLASS (lks_page_parent_class)->focus (widget, direction);
  if (leaves)
    gtk_widget_set_can_focus (list, TRUE);
  return has_moved;
}

static gboolean
focus_content (GtkWidget *widget)
{
  if (!gtk_widget_get_mapped (widget))
    return FALSE;
  if (LKS_IS_CANVAS (widget))
    return gtk_widget_grab_focus (widget);
  if (GTK_IS_COLUMN_VIEW (widget))
    return gtk_widget_get_focus_child (widget) != NULL ||
           gtk_widget_child_focus (widget, GTK_DIR_TAB_FORWARD);

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (focus_content (child))
      return TRUE;
  return FALSE;
}

/* Gives the keys to the first canvas or table in view. */
void
lks_page_take_focus (LksPage *self)
{
  focus_content (GTK_WIDGET (self));
}

static void
lks_page_finalize (GObject *object)
{
  g_clear_object (&get_private (object)->comparison);
  g_free (get_private (object)->search);

  G_OBJECT_CLASS (lks_page_parent_class)->finalize (object);
}

static void
lks_page_class_init (LksPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lks_page_finalize;
  widget_class->focus = lks_page_focus;
  klass->copy = copy_details;

  /* For the templates of the pages. */
  g_type_ensure (LKS_TYPE_DETAILS);
  g_type_ensure (LKS_TYPE_ZOOM_BUTTONS);

  gtk_widget_class_install_action (widget_class, "page.zoom-in", NULL, on_zoom);
  gtk_widget_class_install_action (widget_class, "page.zoom-out", NULL, on_zoom);
  gtk_widget_class_install_action (widget_class, "page.fit", NULL, on_zoom);
  summary_changed_signal = g_signal_new ("summary-changed", LKS_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0,
                                         NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
lks_page_init (LksPage *self)
{
}

void
lks_page_attach (LksPage *self, LksComparison *comparison)
{
  get_private (self)->comparison = g_object_ref (comparison);
  LKS_PAGE_GET_CLASS (self)->attach (self, comparison);
}

LksComparison *
lks_page_get_comparison (gpointer page)
{
  return get_private (page)->comparison;
}

void
lks_page_set_search (LksPage *self, const char *text)
{
  LksPagePrivate *priv = get_private (self);

  g_free (priv->search);

  priv->search = text[0] != '\0' ? g_strdup (text) : NULL;
  if (LKS_PAGE_GET_CLASS (self)->search != NULL)
    LKS_PAGE_GET_CLASS (self)->search (self);
}

/* NULL while nothing is searched for. Valid until the next call of the search method. */
const char *
lks_page_get_search (gpointer page)
{
  return get_private (page)->search;
}

/* A page without data is not listed. */
void
lks_page_set_summary (gpointer page, gboolean has_data, guint n_changes)
{
  get_private (page)->has_data = has_data;
  get_private (page)->n_changes = n_changes;
  g_signal_emit (page, summary_changed_signal, 0);
}

gboolean
lks_page_get_has_data (LksPage *self)
{
  return get_private (self)->has_data;
}

guint
lks_page_get_n_changes (LksPage *self)
{
  return get_private (self)->n_changes;
}

/* Shows plain text in a toast. */
void
lks_page_notify_user (gpointer page, const char *message)
{
  gtk_widget_activate_action (page, "win.toast", "s", message);
}
