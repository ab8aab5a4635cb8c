/* SPDX-License-Identifier: MIT */

#include "ui/calls/lks-calls-page.h"

#include "document/lks-call-folder.h"
#include "export/lks-csv-writer.h"
#include "export/tables/lks-ledger-tables.h"
#include "ui/calls/lks-call-rows.h"
#include "ui/calls/lks-flame-canvas.h"
#include "ui/widgets/lks-tree-rows.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

/* When the tree is turned over, a row stays selected if it has this share of the time. */
#define MIN_KEPT_SHARE 0.01

struct _LksCallsPage
{
  LksPage parent_instance;

  GtkDropDown *direction;
  GtkDropDown *measure;
  GtkToggleButton *libraries;
  GtkWidget *copy_location;
  GtkWidget *use_as_step;
  GtkWidget *reset_step;
  LksFlameCanvas *canvas;
  GtkColumnView *calls;
  GtkSingleSelection *call_selection;
  GtkPaned *paned;
  LksDetails *details;

  LksQueryReport *report;
  LksCallTree *tree;         /* of that report, or NULL */
  GCancellable *cancellable; /* NULL until a tree is asked for */
};

G_DEFINE_FINAL_TYPE (LksCallsPage, lks_calls_page, LKS_TYPE_PAGE)

static const LksCallNode *
get_selected (LksCallsPage *self)
{
  return self->tree != NULL
             ? lks_tree_row_get_node (gtk_single_selection_get_selected_item (self->call_selection))
             : NULL;
}

static void
on_selected (LksCallsPage *self)
{
  const LksCallNode *node = get_selected (self);
  g_autofree char *location = node != NULL ? lks_call_tree_find_location (self->tree, node) : NULL;
  g_autofree char *marker = node != NULL ? lks_call_tree_make_marker (self->tree, node) : NULL;

  if (self->tree == NULL)
    return;
  gtk_widget_set_sensitive (self->copy_location, location != NULL);
  gtk_widget_set_sensitive (self->use_as_step, marker != NULL);
  lks_call_details_show (self->details, self->tree, node != NULL ? node : self->tree->root);
  lks_flame_canvas_select (self->canvas, node);
  lks_canvas_announce (LKS_CANVAS (self->canvas), lks_details_get_text (self->details));
  lks_page_select_work (self, node != NULL ? lks_call_node_get_work (node) : LKS_NO_WORK);
}

static gconstpointer
get_parent (gconstpointer node)
{
  return ((const LksCallNode *) node)->parent;
}

static void
select_node (LksCallsPage *self, const LksCallNode *node)
{
  lks_tree_select (self->calls, node, get_parent);
}

static void
follow (LksPage *page, LksWork work, gboolean is_asked)
{
  LksCallsPage *self = LKS_CALLS_PAGE (page);

  if (self->tree != NULL)
    select_node (self, lks_call_tree_find_work (self->tree, work));
}

static GListModel *
list_children (gpointer item, gpointer data)
{
  return lks_call_tree_list_children (lks_item_get_owner (item), lks_item_get_pointer (item));
}

static void
drop_tree (LksCallsPage *self)
{
  g_autoptr (LksCallTree) tree = g_steal_pointer (&self->tree);

  if (tree == NULL)
    return;
  lks_flame_canvas_show (self->canvas, NULL);
  gtk_single_selection_set_model (self->call_selection, NULL);
}

/* The way to the largest change starts open; or with none, the way that most of the time goes. */
static void
open_main_path (LksCallsPage *self)
{
  const LksCallNode *node = self->tree->root;

  if (self->tree->changes->len > 0)
    node = self->tree->changes->pdata[0];
  else if (!self->tree->options.is_bottom_up)
    while (node->children->len > 0 && node->width > 0.5)
      node = node->children->pdata[0];
  lks_tree_uncover (self->calls, node, get_parent);
}

static void
on_folded (GObject *source, GAsyncResult *result, gpointer data)
{
  LksCallTree *tree = lks_fold_calls_finish (result);
  LksCallsPage *self = data;
  g_autoptr (GtkTreeListModel) model = NULL;
  GListModel *top;
  gboolean has_turned;

  /* If it was cancelled, the page may be gone. */
  if (tree == NULL)
    return;
  has_turned = self->tree != NULL && self->tree->options.is_bottom_up != tree->options.is_bottom_up;
  drop_tree (self);
  top = lks_call_tree_list_children (tree, tree->root);
  if (top != NULL)
    model = gtk_tree_list_model_new (top, FALSE, FALSE, list_children, NULL, NULL);
  lks_call_columns_adapt (self->calls, tree);
  gtk_single_selection_set_model (self->call_selection, (GListModel *) model);
  self->tree = tree;
  lks_flame_canvas_show (self->canvas, tree);
  on_selected (self);
  lks_page_follow (self);

  /* A caller spends little by itself, and its row would take the view far from those that matter.
   */
  if (has_turned && get_selected (self) != NULL && get_selected (self)->width < MIN_KEPT_SHARE)
    {
      select_node (self, NULL);
      lks_canvas_fit (LKS_CANVAS (self->canvas));
    }
  if (get_selected (self) == NULL)
    open_main_path (self);
}

static void
cancel (LksCallsPage *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
}

/* A page that is not in view waits until it is. */
static void
fold (LksCallsPage *self)
{
  LksCallOptions options = { gtk_drop_down_get_selected (self->direction) == 1,
                             gtk_toggle_button_get_active (self->libraries),
                             gtk_drop_down_get_selected (self->measure) };

  cancel (self);
  if (self->report == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  self->cancellable = g_cancellable_new ();
  lks_fold_calls_async (self->report, options, self->cancellable, on_folded, self);
}

static void
on_map (LksCallsPage *self)
{
  if (self->cancellable == NULL)
    fold (self);
}

static void
on_report_changed (LksCallsPage *self)
{
  LksQueryReport *report = lks_comparison_get_report (lks_page_get_comparison (self));
  gboolean has_calls =
               report != NULL && report->time->calls != NULL && report->time->calls->pairs->len > 1,
           has_device = FALSE;
  guint n_changes = 0;

  if (has_calls && self->report != NULL && report->time == self->report->time)
    return;
  drop_tree (self);
  g_clear_pointer (&self->report, lks_query_report_unref);
  if (has_calls)
    {
      self->report = lks_query_report_ref (report);
      LKS_FOR_EACH (LksFinding, finding, report->findings)
        n_changes += report->time->is_comparable && finding->call != LKS_NONE &&
                     finding->call != LKS_ROOT_CALL;
      LKS_FOR_EACH_SIDE (side)
        has_device |= report->time->steps[side] != NULL && report->time->steps[side]->has_device;
      if (!has_device && gtk_drop_down_get_selected (self->measure) == LKS_CALL_DEVICE_TIME)
        gtk_drop_down_set_selected (self->measure, LKS_CALL_STEP_TIME);
      gtk_widget_set_visible (GTK_WIDGET (self->measure), has_device);
      gtk_widget_set_visible (GTK_WIDGET (self->libraries),
                              report->time->has_frames && !report->time->omits_frames);
      gtk_widget_set_visible (self->copy_location,
                              report->time->has_frames && !report->time->omits_frames);
      gtk_widget_set_visible (self->reset_step, report->query->step_marker != NULL);
    }
  fold (self);
  lks_page_set_n_changes (self, n_changes);
}

static void
set_marker (LksCallsPage *self, const char *marker)
{
  g_autoptr (LksQuery) query =
      lks_query_copy (lks_selection_get_query (lks_page_get_selection (self)));

  lks_query_set_step_marker (query, marker);
  lks_selection_set_query (lks_page_get_selection (self), query);
}

static void
on_use_as_step (LksCallsPage *self)
{
  g_autofree char *marker = get_selected (self) != NULL
                                ? lks_call_tree_make_marker (self->tree, get_selected (self))
                                : NULL;

  if (marker != NULL)
    set_marker (self, marker);
}

static void
on_reset_step (LksCallsPage *self)
{
  set_marker (self, NULL);
}

static void
on_copy_location (LksCallsPage *self)
{
  g_autofree char *location = get_selected (self) != NULL
                                  ? lks_call_tree_find_location (self->tree, get_selected (self))
                                  : NULL;
  g_autofree char *message = location != NULL ? g_strdup_printf (_ ("Copied %s"), location) : NULL;

  if (location == NULL)
    return;
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), location);
  lks_page_notify_user (self, message);
}

static void
attach (LksPage *page, LksComparison *comparison)
{
  lks_page_listen (page, "report-changed", G_CALLBACK (on_report_changed));
}

static void
list_matches (const LksCallNode *parent, const char *search, GPtrArray *matches)
{
  LKS_FOR_EACH_POINTER (LksCallNode, node, parent->children)
    {
      if (lks_text_matches (node->name, search))
        g_ptr_array_add (matches, node);
      list_matches (node, search, matches);
    }
}

static gboolean
step (LksPage *page, int direction)
{
  LksCallsPage *self = LKS_CALLS_PAGE (page);
  g_autoptr (GPtrArray) stops = g_ptr_array_new ();
  guint position = G_MAXUINT;

  if (self->tree != NULL && lks_page_get_search (self) != NULL)
    list_matches (self->tree->root, lks_page_get_search (self), stops);
  else if (self->tree != NULL)
    g_ptr_array_extend (stops, self->tree->changes, NULL, NULL);
  if (stops->len == 0)
    return FALSE;
  g_ptr_array_find (stops, get_selected (self), &position);
  select_node (self, stops->pdata[lks_step_around (position, direction, stops->len)]);
  return TRUE;
}

static GBytes *
export_view (LksPage *page, const char *suffix, GError **error)
{
  LksCallsPage *self = LKS_CALLS_PAGE (page);
  g_autoptr (LksTable) table = NULL;

  if (self->tree == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PENDING, _ ("The table is not ready"));
      return NULL;
    }
  if (strcmp (suffix, "csv") != 0)
    return lks_flame_canvas_export (self->canvas, suffix, error);
  table = lks_calls_table_new (self->report);
  return g_string_free_to_bytes (lks_table_to_csv (table));
}

static void
lks_calls_page_dispose (GObject *object)
{
  LksCallsPage *self = LKS_CALLS_PAGE (object);

  cancel (self);
  drop_tree (self);
  g_clear_pointer (&self->report, lks_query_report_unref);
  G_OBJECT_CLASS (lks_calls_page_parent_class)->dispose (object);
}

static void
lks_calls_page_class_init (LksCallsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  LksPageClass *page_class = LKS_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lks_calls_page_dispose;
  page_class->attach = attach;
  page_class->step = step;
  page_class->follow = follow;
  page_class->export = export_view;

  g_type_ensure (LKS_TYPE_FLAME_CANVAS);
  gtk_widget_class_set_template_from_resource (widget_class, LKS_RESOURCE ("ui/lks-calls-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksCallsPage, direction);
  gtk_widget_class_bind_template_child (widget_class, LksCallsPage, measure);
  gtk_widget_class_bind_template_child (widget_class, LksCallsPage, libraries);
  gtk_widget_class_bind_template_child (widget_class, LksCallsPage, copy_location);
  gtk_widget_class_bind_template_child (widget_class, LksCallsPage, use_as_step);
  gtk_widget_class_bind_template_child (widget_class, LksCallsPage, reset_step);
  gtk_widget_class_bind_template_child (widget_class, LksCallsPage, canvas);
  gtk_widget_class_bind_template_child (widget_class, LksCallsPage, calls);
  gtk_widget_class_bind_template_child (widget_class, LksCallsPage, call_selection);
  gtk_widget_class_bind_template_child (widget_class, LksCallsPage, details);
  gtk_widget_class_bind_template_child (widget_class, LksCallsPage, paned);
  gtk_widget_class_bind_template_callback (widget_class, fold);
  gtk_widget_class_bind_template_callback (widget_class, lks_tree_toggle_row);
  gtk_widget_class_bind_template_callback (widget_class, on_copy_location);
  gtk_widget_class_bind_template_callback (widget_class, on_map);
  gtk_widget_class_bind_template_callback (widget_class, on_reset_step);
  gtk_widget_class_bind_template_callback (widget_class, on_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_use_as_step);
  gtk_widget_class_bind_template_callback (widget_class, select_node);
}

static void
lks_calls_page_init (LksCallsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  lks_paned_start_at (self->paned, 53);
  lks_call_columns_add (self->calls);
}
