/* SPDX-License-Identifier: MIT */

#include "ui/graphs/lks-graph-page.h"

#include "compare/step-graph/lks-step-links.h"
#include "layout/lks-layout.h"
#include "render/lks-image.h"
#include "ui/graphs/lks-graph-canvas.h"
#include "ui/graphs/lks-graph-chooser.h"
#include "ui/graphs/lks-graph-rows.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

/* How many of a stub's nodes one click shows. */
#define OPENED_AT_ONCE 30

/* More mapping arrows than this bury the graph, so they start switched off. */
#define MAX_WELCOME_MAPPINGS 40

struct _LksGraphPage
{
  LksPage parent_instance;

  LksGraphChooser *chooser;
  GtkWidget *pair_pane;
  GtkLabel *pair_heading;
  GtkListView *pair_list;
  GtkSingleSelection *pair_selection;
  GtkLabel *change_heading;
  GtkLabel *change_hint;
  GtkListView *change_list;
  GtkSingleSelection *change_selection;
  GtkToggleButton *split;
  GtkToggleButton *changes_only;
  GtkToggleButton *mappings;
  GtkToggleButton *times;
  GtkSpinButton *context;
  LksGraphCanvas *canvas;
  GtkWidget *notice;
  GtkLabel *notice_text;
  GtkWidget *notice_cancel;
  LksDetails *details;

  LksItem *item; /* the selected pair */
  LksList *changes;
  GArray *listed; /* the merged nodes in the list of changes */
  GArray *opened;
  guint32 node;   /* the selected one */
  guint32 anchor; /* the one to look at once the layout is done */
  GCancellable *layout;
  gboolean needs_layout;
  gboolean is_asked; /* to show the selected work, which has to wait for the graph */
};

G_DEFINE_FINAL_TYPE (LksGraphPage, lks_graph_page, LKS_TYPE_PAGE)

static const LksGraphPair *
get_pair (LksGraphPage *self)
{
  return self->item != NULL ? lks_item_get_pointer (self->item) : NULL;
}

static void
show_notice (LksGraphPage *self, const char *text, gboolean can_cancel)
{
  gtk_label_set_text (self->notice_text, text != NULL ? text : "");
  gtk_widget_set_visible (self->notice, text != NULL);
  gtk_widget_set_visible (self->notice_cancel, can_cancel);
}

static void
stop_layout (LksGraphPage *self)
{
  g_cancellable_cancel (self->layout);
  g_clear_object (&self->layout);
}

static void
on_layout_cancelled (LksGraphPage *self)
{
  stop_layout (self);
  show_notice (self, _ ("Layout was cancelled. “Changes Only” with less context is quicker."),
               FALSE);
}

static void
on_laid_out (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LksScene) scene = lks_layout_finish (result, &error);
  LksGraphPage *self = data;

  /* That includes the page being gone. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_clear_object (&self->layout);
  lks_graph_canvas_set_scene (self->canvas, scene);
  if (scene == NULL)
    {
      show_notice (self, error->message, FALSE);
      return;
    }

  show_notice (self, scene->fallback_reason, FALSE);

  lks_graph_canvas_select (self->canvas, self->node);
  if (self->anchor != LKS_NONE)
    lks_graph_canvas_reveal (self->canvas, self->anchor);
}

/* Nothing is laid out for a page that nobody looks at. */
static void
lay_out (LksGraphPage *self)
{
  const LksGraphPair *pair = get_pair (self);
  LksFoldOptions options = { gtk_spin_button_get_value_as_int (self->context),
                             gtk_toggle_button_get_active (self->mappings),
                             gtk_toggle_button_get_active (self->changes_only), self->opened };

  stop_layout (self);
  self->needs_layout = pair != NULL && !gtk_widget_get_mapped (GTK_WIDGET (self));
  if (pair == NULL || self->needs_layout)
    return;

  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->context)),
                          options.is_forced || pair->diff->nodes->len > LKS_FOLD_THRESHOLD);
  show_notice (self, _ ("Laying out…"), TRUE);
  self->layout = g_cancellable_new ();
  lks_layout_async (lks_item_get_owner (self->item), pair->diff, &options, self->layout,
                    on_laid_out, self);
}

static void
on_options_changed (LksGraphPage *self)
{
  self->anchor = self->node;
  lay_out (self);
}

static void
on_split_toggled (LksGraphPage *self)
{
  lks_graph_canvas_set_split (self->canvas, gtk_toggle_button_get_active (self->split));
}

static void
on_times_toggled (LksGraphPage *self)
{
  lks_graph_canvas_set_colors_by_time (self->canvas, gtk_toggle_button_get_active (self->times));
}

static void
select_node (LksGraphPage *self, guint32 node)
{
  guint position = 0;
  GPtrArray *blocked;

  while (position < self->listed->len && *LKS_AT (self->listed, guint32, position) != node)
    position++;

  self->node = node;
  blocked = lks_handlers_block (self, self->change_selection, NULL);
  gtk_single_selection_set_selected (
      self->change_selection, position < self->listed->len ? position : GTK_INVALID_LIST_POSITION);
  lks_handlers_unblock (self, blocked);

  if (position < self->listed->len)
    lks_list_scroll_to (self->change_list, position);
  if (node != LKS_NONE && lks_graph_diff_is_of_steps (get_pair (self)->diff))
    lks_page_select_work (self, lks_step_graph_name_node (get_pair (self)->diff, node));
  else
    lks_page_select_work (self, LKS_NO_WORK);
  lks_graph_canvas_select (self->canvas, node);
  lks_graph_details_show (self->details, lks_item_get_owner (self->item), get_pair (self), node);
}

static void
go_to_node (LksGraphPage *self, guint32 node)
{
  select_node (self, node);
  self->anchor = self->node;
  if (lks_graph_canvas_reveal (self->canvas, self->node))
    return;

  g_array_append_val (self->opened, self->node);
  lay_out (self);
}

static void
on_change_selected (LksGraphPage *self)
{
  guint position = gtk_single_selection_get_selected (self->change_selection);

  if (position < self->listed->len)
    go_to_node (self, *LKS_AT (self->listed, guint32, position));
}

/* The step's graph may be yet to come, and then follows when it is there. */
static void
follow (LksPage *page, LksWork work, gboolean is_asked)
{
  LksGraphPage *self = LKS_GRAPH_PAGE (page);
  const LksTimeDiff *time = lks_graph_chooser_get_time (self->chooser);
  guint32 node;

  self->is_asked |= is_asked;
  if (is_asked)
    lks_graph_chooser_show_step (self->chooser);
  if (time == NULL || get_pair (self) == NULL || !lks_work_is_set (work) ||
      !lks_graph_diff_is_of_steps (get_pair (self)->diff))
    return;

  node = lks_step_graph_find_node (get_pair (self)->diff, work, time);
  if (node != LKS_NONE)
    go_to_node (self, node);
  else
    select_node (self, LKS_NONE);
  if (node == LKS_NONE && self->is_asked)
    lks_page_notify_user (self, _ ("It has no node in the graph of this step"));
  self->is_asked = FALSE;
}

static void
on_canvas_activated (LksGraphPage *self, guint32 index)
{
  const LksShownNode *shown =
      index != LKS_NONE ? LKS_AT (lks_graph_canvas_get_view (self->canvas)->scene->fold->nodes,
                                  LksShownNode, index)
                        : NULL;

  if (shown == NULL || shown->hidden == NULL)
    {
      select_node (self, shown != NULL ? shown->node : LKS_NONE);
      return;
    }

  g_array_append_vals (self->opened, shown->hidden->data, MIN (shown->hidden->len, OPENED_AT_ONCE));
  self->anchor = *LKS_AT (shown->hidden, guint32, 0);
  lay_out (self);
}

static guint
count_listed (const LksGraphPair *pair, const char *search)
{
  g_autoptr (GArray) nodes = lks_graph_diff_list_nodes (pair->diff, search);

  return nodes->len;
}

static char *
explain_no_match (LksGraphPage *self, const char *search)
{
  GListModel *pairs = G_LIST_MODEL (self->pair_selection);
  g_autofree char *shortened = lks_text_shorten (search, 40);

  for (guint i = 0; i < g_list_model_get_n_items (pairs); i++)
    {
      g_autoptr (LksItem) item = g_list_model_get_item (pairs, i);

      if (count_listed (lks_item_get_pointer (item), search) > 0)
        return g_strdup_printf (
            _ ("No node of this graph has “%s”. Press Enter to go to a graph that has it."),
            shortened);
    }
  return g_strdup_printf (_ ("No node of any graph has “%s”."), shortened);
}

/* The changes or, while searching, the matches. */
static void
list_nodes (LksGraphPage *self)
{
  const LksGraphPair *pair = get_pair (self);
  const char *text = lks_page_get_search (self);
  g_autofree char *heading = NULL;
  g_autofree char *hint = NULL;
  guint n_listed;
  GPtrArray *blocked;

  g_array_unref (self->listed);
  self->listed = pair != NULL ? lks_graph_diff_list_nodes (pair->diff, text)
                              : lks_array_new (sizeof (guint32));
  n_listed = self->listed->len;

  blocked = lks_handlers_block (self, self->change_selection, NULL);
  lks_list_set_indexes (self->changes, self->listed, n_listed,
                        pair != NULL ? lks_graph_diff_ref (pair->diff) : NULL,
                        (GDestroyNotify) lks_graph_diff_unref);
  lks_handlers_unblock (self, blocked);

  heading =
      g_strdup_printf (text != NULL ? ngettext ("%u Match", "%u Matches", n_listed)
                                    : ngettext ("%u Node Affected", "%u Nodes Affected", n_listed),
                       n_listed);
  gtk_label_set_text (self->change_heading, heading);

  hint = text != NULL && n_listed == 0 ? explain_no_match (self, text) : NULL;
  gtk_label_set_text (self->change_hint, hint != NULL ? hint : "");
  gtk_widget_set_visible (GTK_WIDGET (self->change_hint), hint != NULL);
}

static void
show_pair_options (LksGraphPage *self, const LksGraphDiff *diff)
{
  GPtrArray *blocked;
  guint n_mappings = 0;
  gboolean has_two_sides =
      !diff->is_pass && diff->graphs[LKS_BASELINE] != NULL && diff->graphs[LKS_CANDIDATE] != NULL;

  LKS_FOR_EACH (LksMergedEdge, edge, diff->edges)
    n_mappings += edge->edge->role == LKS_EDGE_MAPPING;

  blocked = lks_handlers_block (self, self->mappings, NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->mappings), n_mappings > 0);
  gtk_toggle_button_set_active (self->mappings, n_mappings <= MAX_WELCOME_MAPPINGS);
  gtk_widget_set_visible (GTK_WIDGET (self->times),
                          has_two_sides && lks_graph_diff_is_of_steps (diff));
  gtk_widget_set_sensitive (GTK_WIDGET (self->split), has_two_sides);
  gtk_toggle_button_set_active (self->split,
                                has_two_sides && gtk_toggle_button_get_active (self->split));
  lks_handlers_unblock (self, blocked);
}

/* It repeats the heading of the topmost list. */
static void
update_badge (LksGraphPage *self)
{
  const LksDiff *diff = lks_comparison_get_diff (lks_page_get_comparison (self));
  guint n_changes = lks_diff_count_changed_graphs (diff);

  if (get_pair (self) != NULL && lks_graph_diff_is_of_steps (get_pair (self)->diff))
    n_changes = count_listed (get_pair (self), NULL);
  else if (diff->graphs->len == 1)
    n_changes = MAX (n_changes, count_listed (diff->graphs->pdata[0], NULL));
  lks_page_set_n_changes (self, n_changes);
}

/* It has times to tell its largest change by. */
static void
open_step (LksGraphPage *self, const LksGraphPair *pair)
{
  if (lks_graph_diff_count_changed_nodes (pair->diff) == 0)
    return;
  self->anchor = lks_step_graph_find_start (pair->diff);
  g_array_append_val (self->opened, self->anchor);
}

static void
on_pair_selected (LksGraphPage *self)
{
  /* The list of changes borrows from the old pair until it is replaced. */
  g_autoptr (LksItem) previous G_GNUC_UNUSED = g_steal_pointer (&self->item);

  g_set_object (&self->item, gtk_single_selection_get_selected_item (self->pair_selection));
  self->node = self->anchor = LKS_NONE;
  g_array_set_size (self->opened, 0);
  lks_graph_canvas_set_scene (self->canvas, NULL);
  list_nodes (self);

  if (get_pair (self) == NULL)
    {
      stop_layout (self);
      show_notice (self, _ ("Comparing…"), FALSE);
      return;
    }

  update_badge (self);
  show_pair_options (self, get_pair (self)->diff);
  select_node (self, LKS_NONE);
  if (lks_graph_diff_is_of_steps (get_pair (self)->diff))
    open_step (self, get_pair (self));
  lay_out (self);
  lks_page_follow (self);
}

/* The first pair after @from, in @direction, that has anything to list; else @from. */
static guint
find_pair (LksGraphPage *self, guint from, int direction)
{
  GListModel *pairs = G_LIST_MODEL (self->pair_selection);
  guint n_pairs = g_list_model_get_n_items (pairs);

  for (guint i = 0, position = from; i < n_pairs; i++)
    {
      g_autoptr (LksItem) item =
          g_list_model_get_item (pairs, position = lks_step_around (position, direction, n_pairs));

      if (count_listed (lks_item_get_pointer (item), lks_page_get_search (self)) > 0)
        return position;
    }
  return from;
}

static void
select_pair (LksGraphPage *self, guint position)
{
  gtk_single_selection_set_selected (self->pair_selection, position);
  lks_list_scroll_to (self->pair_list, position);
}

static char *
phrase_pair_heading (GListModel *pairs)
{
  guint n_pairs = g_list_model_get_n_items (pairs), n_differing = 0;

  for (guint i = 0; i < n_pairs; i++)
    {
      g_autoptr (LksItem) item = g_list_model_get_item (pairs, i);
      const LksGraphDiff *diff = ((const LksGraphPair *) lks_item_get_pointer (item))->diff;

      n_differing += !diff->is_pass && !lks_graph_diff_is_empty (diff);
    }
  if (n_differing == 0)
    return g_strdup_printf (ngettext ("%u Graph", "%u Graphs", n_pairs), n_pairs);
  return g_strdup_printf (
      ngettext ("%u of %u Graphs Differs", "%u of %u Graphs Differ", n_differing), n_differing,
      n_pairs);
}

static void
on_pairs_changed (LksGraphPage *self)
{
  guint n_pairs = g_list_model_get_n_items (G_LIST_MODEL (self->pair_selection));
  guint position = find_pair (self, GTK_INVALID_LIST_POSITION, 1);
  g_autofree char *heading = phrase_pair_heading (G_LIST_MODEL (self->pair_selection));

  gtk_label_set_text (self->pair_heading, heading);
  gtk_widget_set_visible (self->pair_pane, n_pairs > 1);
  if (position < n_pairs)
    select_pair (self, position);
}

static void
on_runs_changed (LksGraphPage *self)
{
  LksDiff *diff = lks_comparison_get_diff (lks_page_get_comparison (self));
  LksQueryReport *report = lks_comparison_get_report (lks_page_get_comparison (self));
  gboolean has_step = report != NULL && lks_step_graph_is_possible (report->time);

  lks_graph_chooser_set_diff (self->chooser, diff, has_step ? report : NULL);
  update_badge (self);
}

static void
attach (LksPage *page, LksComparison *comparison)
{
  lks_page_listen (page, "changed", G_CALLBACK (on_runs_changed));
  lks_page_listen (page, "report-changed", G_CALLBACK (on_runs_changed));
}

static void
search (LksPage *page)
{
  lks_graph_canvas_set_search (LKS_GRAPH_PAGE (page)->canvas, lks_page_get_search (page));
  list_nodes (LKS_GRAPH_PAGE (page));
}

/* Past the last of one graph comes the first of the next. */
static gboolean
step (LksPage *page, int direction)
{
  LksGraphPage *self = LKS_GRAPH_PAGE (page);
  guint position = gtk_single_selection_get_selected (self->change_selection);

  if (self->item == NULL)
    return FALSE;
  if (self->listed->len == 0 || position == (direction > 0 ? self->listed->len - 1 : 0))
    select_pair (self, find_pair (self, gtk_single_selection_get_selected (self->pair_selection),
                                  direction));
  if (self->listed->len == 0)
    return FALSE;

  gtk_single_selection_set_selected (
      self->change_selection,
      lks_step_around (gtk_single_selection_get_selected (self->change_selection), direction,
                       self->listed->len));
  return TRUE;
}

static LksDetails *
get_details (LksPage *page)
{
  return LKS_GRAPH_PAGE (page)->details;
}

static LksCanvas *
get_canvas (LksPage *page)
{
  return LKS_CANVAS (LKS_GRAPH_PAGE (page)->canvas);
}

static const char *const *
get_export_suffixes (LksPage *page)
{
  return lks_image_suffixes;
}

static GBytes *export(LksPage *page, const char *suffix, GError **error)
{
  const LksGraphView *shown = lks_graph_canvas_get_view (LKS_GRAPH_PAGE (page)->canvas);
  LksGraphView view;

  if (shown == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PENDING,
                           _ ("The graph has not been laid out"));
      return NULL;
    }

  view = lks_graph_view_for_export (shown);
  return lks_image_render (lks_image_format_from_suffix (suffix), view.width, view.height,
                           lks_graph_view_paint, &view, error);
}

static void
lks_graph_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (lks_graph_page_parent_class)->map (widget);

  if (LKS_GRAPH_PAGE (widget)->needs_layout)
    lay_out (LKS_GRAPH_PAGE (widget));
}

static void
lks_graph_page_dispose (GObject *object)
{
  LksGraphPage *self = LKS_GRAPH_PAGE (object);

  stop_layout (self);
  if (self->changes != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->pair_selection, self);
      g_signal_handlers_disconnect_by_data (self->change_selection, self);
    }
  g_clear_object (&self->changes);
  g_clear_object (&self->item);
  g_clear_pointer (&self->listed, g_array_unref);
  g_clear_pointer (&self->opened, g_array_unref);

  G_OBJECT_CLASS (lks_graph_page_parent_class)->dispose (object);
}

static void
lks_graph_page_class_init (LksGraphPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  LksPageClass *page_class = LKS_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lks_graph_page_dispose;
  widget_class->map = lks_graph_page_map;

  page_class->attach = attach;
  page_class->follow = follow;
  page_class->search = search;
  page_class->step = step;
  page_class->get_details = get_details;
  page_class->get_canvas = get_canvas;
  page_class->get_export_suffixes = get_export_suffixes;
  page_class->export = export;

  g_type_ensure (LKS_TYPE_GRAPH_CANVAS);
  g_type_ensure (LKS_TYPE_GRAPH_CHOOSER);
  gtk_widget_class_set_template_from_resource (widget_class, LKS_RESOURCE ("ui/lks-graph-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, chooser);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, pair_pane);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, pair_heading);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, change_hint);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, pair_list);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, pair_selection);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, change_heading);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, change_list);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, change_selection);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, split);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, changes_only);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, mappings);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, times);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, context);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, canvas);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, notice);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, notice_text);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, notice_cancel);
  gtk_widget_class_bind_template_child (widget_class, LksGraphPage, details);
  gtk_widget_class_bind_template_callback (widget_class, on_canvas_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_change_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_layout_cancelled);
  gtk_widget_class_bind_template_callback (widget_class, on_options_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_pair_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_split_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_times_toggled);
}

static void
lks_graph_page_init (LksGraphPage *self)
{
  g_autoptr (GtkListItemFactory) pair_factory = lks_graph_pair_factory_new ();
  g_autoptr (GtkListItemFactory) change_factory = lks_graph_change_factory_new ();

  self->changes = lks_list_new ();
  self->listed = lks_array_new (sizeof (guint32));
  self->opened = lks_array_new (sizeof (guint32));
  gtk_widget_init_template (GTK_WIDGET (self));

  gtk_list_view_set_factory (self->pair_list, pair_factory);
  gtk_list_view_set_factory (self->change_list, change_factory);
  gtk_single_selection_set_model (self->pair_selection,
                                  lks_graph_chooser_get_pairs (self->chooser));
  gtk_single_selection_set_model (self->change_selection, G_LIST_MODEL (self->changes));
  g_signal_connect_object (lks_graph_chooser_get_pairs (self->chooser), "items-changed",
                           G_CALLBACK (on_pairs_changed), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}
