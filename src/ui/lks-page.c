/* SPDX-License-Identifier: MIT */

#include "ui/lks-page.h"

#include "ui/lks-page-kinds.h"
#include "ui/widgets/lks-zoom-buttons.h"

#include <glib/gi18n.h>

#define BUTTON_ZOOM 1.5

typedef struct
{
  LksComparison *comparison;
  char *search;
  guint n_changes;

  LksWork work;        /* what is selected on this page */
  GMenu *links;        /* to the other pages that can show it */
  gboolean is_behind;  /* other work was selected while the page was out of view */
  gboolean is_in_step; /* the page follows the selection just now, or sets it */
} LksPagePrivate;

static guint counted_signal;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (LksPage, lks_page, ADW_TYPE_BIN)

static LksPagePrivate *
get_private (gpointer page)
{
  return lks_page_get_instance_private (LKS_PAGE (page));
}

static void
on_zoom (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LksCanvas *canvas = LKS_PAGE_GET_CLASS (widget)->get_canvas (LKS_PAGE (widget));

  if (canvas != NULL && strcmp (action, "page.fit") == 0)
    lks_canvas_fit (canvas);
  else if (canvas != NULL)
    lks_canvas_zoom (canvas, strcmp (action, "page.zoom-in") == 0 ? BUTTON_ZOOM : 1 / BUTTON_ZOOM);
}

static void
follow (LksPage *self, gboolean is_asked)
{
  LksPagePrivate *priv = get_private (self);

  if (priv->is_in_step || LKS_PAGE_GET_CLASS (self)->follow == NULL)
    return;
  priv->is_behind = !gtk_widget_get_mapped (GTK_WIDGET (self));
  if (priv->is_behind)
    return;

  priv->is_in_step = TRUE;
  LKS_PAGE_GET_CLASS (self)->follow (self, lks_selection_get_work (lks_page_get_selection (self)),
                                     is_asked);
  priv->is_in_step = FALSE;
}

/* Runs the follow method, now or when the page comes into view: for a page whose rows are new. */
void
lks_page_follow (gpointer page)
{
  follow (page, FALSE);
}

static void
lks_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (lks_page_parent_class)->map (widget);

  if (get_private (widget)->is_behind)
    lks_page_follow (widget);
}

static LksPage *
find_sibling (LksPage *self, const char *name)
{
  GtkWidget *parent = gtk_widget_get_parent (GTK_WIDGET (self));

  return GTK_IS_STACK (parent) ? (LksPage *) gtk_stack_get_child_by_name (GTK_STACK (parent), name)
                               : NULL;
}

static void
share_work (LksPage *self)
{
  LksPagePrivate *priv = get_private (self);

  priv->is_in_step = TRUE;
  lks_selection_set_work (lks_page_get_selection (self), priv->work);
  priv->is_in_step = FALSE;
}

static void
on_show_in (GtkWidget *widget, const char *action, GVariant *name)
{
  LksPage *other = find_sibling (LKS_PAGE (widget), g_variant_get_string (name, NULL));

  if (!lks_work_is_set (get_private (widget)->work))
    return;
  share_work (LKS_PAGE (widget));
  if (other != NULL)
    get_private (other)->is_behind = FALSE;
  gtk_widget_activate_action_variant (widget, "win.show-page", name);

  /* It may have been built just now. */
  other = find_sibling (LKS_PAGE (widget), g_variant_get_string (name, NULL));
  if (other != NULL)
    follow (other, TRUE);
}

/* A menu of the other pages on which what is selected here can be shown. It may be empty. */
GMenuModel *
lks_page_get_links (gpointer page)
{
  return G_MENU_MODEL (get_private (page)->links);
}

static void
list_links (LksPage *self)
{
  static const char *const links[][2] = {
    { "timeline", N_ ("Show in _Timeline") },
    { "calls", N_ ("Show in Ca_lls") },
    { "kernels", N_ ("Show in K_ernels") },
    { "graphs", N_ ("Show in _Graphs") },
  };
  LksPagePrivate *priv = get_private (self);

  g_menu_remove_all (priv->links);
  for (gsize i = 0; lks_work_is_set (priv->work) && i < G_N_ELEMENTS (links); i++)
    {
      const LksPageKind *kind = lks_page_kind_find (links[i][0]);
      g_autoptr (GTypeClass) klass = g_type_class_ref (kind->get_type ());
      g_autofree char *action = g_strconcat ("page.show-in::", links[i][0], NULL);

      if (find_sibling (self, kind->name) != self && LKS_PAGE_CLASS (klass)->follow != NULL &&
          kind->has_data (lks_comparison_get_results (priv->comparison)))
        g_menu_append (priv->links, _ (links[i][1]), action);
    }
  lks_details_offer_links (LKS_PAGE_GET_CLASS (self)->get_details (self),
                           G_MENU_MODEL (priv->links));
}

/* For a page to say what is selected on it, whenever that changes. The other pages then follow,
 * unless it is nothing, or this page is out of view or is itself following. */
void
lks_page_select_work (gpointer page, LksWork work)
{
  LksPagePrivate *priv = get_private (page);

  lks_work_assign (&priv->work, work);
  list_links (page);
  if (!priv->is_in_step && lks_work_is_set (work) && gtk_widget_get_mapped (page))
    share_work (page);
}

static LksDetails *
get_template_details (LksPage *self)
{
  return LKS_DETAILS (
      gtk_widget_get_template_child (GTK_WIDGET (self), G_OBJECT_TYPE (self), "details"));
}

static LksCanvas *
get_template_canvas (LksPage *self)
{
  return LKS_CANVAS (
      gtk_widget_get_template_child (GTK_WIDGET (self), G_OBJECT_TYPE (self), "canvas"));
}

static const char *const *
get_usual_suffixes (LksPage *self)
{
  static const char *const suffixes[] = { "csv", "svg", "pdf", "png", NULL };

  return suffixes;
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
  LksPageClass *klass = LKS_PAGE_GET_CLASS (self);

  if (klass->take_focus == NULL || !klass->take_focus (self))
    focus_content (GTK_WIDGET (self));
}

static void
lks_page_finalize (GObject *object)
{
  g_clear_object (&get_private (object)->comparison);
  g_free (get_private (object)->search);
  g_object_unref (get_private (object)->links);
  lks_work_clear (&get_private (object)->work);

  G_OBJECT_CLASS (lks_page_parent_class)->finalize (object);
}

static void
lks_page_class_init (LksPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lks_page_finalize;
  widget_class->focus = lks_page_focus;
  widget_class->map = lks_page_map;
  klass->copy = copy_details;
  klass->get_details = get_template_details;
  klass->get_canvas = get_template_canvas;
  klass->get_export_suffixes = get_usual_suffixes;

  /* For the templates of the pages. */
  g_type_ensure (LKS_TYPE_DETAILS);
  g_type_ensure (LKS_TYPE_ZOOM_BUTTONS);

  gtk_widget_class_install_action (widget_class, "page.zoom-in", NULL, on_zoom);
  gtk_widget_class_install_action (widget_class, "page.zoom-out", NULL, on_zoom);
  gtk_widget_class_install_action (widget_class, "page.fit", NULL, on_zoom);
  gtk_widget_class_install_action (widget_class, "page.show-in", "s", on_show_in);
  counted_signal = g_signal_new ("counted", LKS_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
lks_page_init (LksPage *self)
{
  get_private (self)->work = LKS_NO_WORK;
  get_private (self)->links = g_menu_new ();
}

void
lks_page_attach (LksPage *self, LksComparison *comparison)
{
  get_private (self)->comparison = g_object_ref (comparison);
  g_signal_connect_object (lks_page_get_selection (self), "notify::work",
                           G_CALLBACK (lks_page_follow), self, G_CONNECT_SWAPPED);
  get_private (self)->is_behind =
      lks_work_is_set (lks_selection_get_work (lks_page_get_selection (self))) ||
      lks_selection_get_moment (lks_page_get_selection (self)) != NULL;
  LKS_PAGE_GET_CLASS (self)->attach (self, comparison);
}

/* Calls @handler with the page now, and whenever the comparison emits @signal. */
void
lks_page_listen (LksPage *self, const char *signal, GCallback handler)
{
  g_signal_connect_object (get_private (self)->comparison, signal, handler, self,
                           G_CONNECT_SWAPPED);
  ((void (*) (LksPage *)) handler) (self);
}

LksComparison *
lks_page_get_comparison (gpointer page)
{
  return get_private (page)->comparison;
}

LksSelection *
lks_page_get_selection (gpointer page)
{
  return lks_comparison_get_selection (lks_page_get_comparison (page));
}

void
lks_page_set_search (LksPage *self, const char *text)
{
  LksPagePrivate *priv = get_private (self);

  if (g_strcmp0 (priv->search, text) == 0)
    return;
  g_free (priv->search);
  priv->search = g_strdup (text);
  if (LKS_PAGE_GET_CLASS (self)->search != NULL)
    LKS_PAGE_GET_CLASS (self)->search (self);
}

/* NULL while nothing is searched for. Valid until the next call of the search method. */
const char *
lks_page_get_search (gpointer page)
{
  return get_private (page)->search;
}

/* For the badge in the sidebar. */
void
lks_page_set_n_changes (gpointer page, guint n_changes)
{
  get_private (page)->n_changes = n_changes;
  g_signal_emit (page, counted_signal, 0);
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
