/* SPDX-License-Identifier: MIT */

#include "ui/config/lks-config-page.h"

#include "compare/metrics/lks-metric-tree.h"
#include "document/lks-config-choice.h"
#include "document/lks-config-tree.h"
#include "export/lks-config-phrases.h"
#include "export/lks-csv-writer.h"
#include "export/lks-delta-files.h"
#include "export/tables/lks-config-table.h"
#include "export/tables/lks-metric-tables.h"
#include "render/lks-labels.h"
#include "ui/config/lks-config-expansion.h"
#include "ui/config/lks-config-rows.h"
#include "ui/config/lks-folder-picker.h"
#include "ui/config/lks-metric-bar.h"
#include "ui/widgets/lks-row-feed.h"
#include "ui/widgets/lks-widgets.h"
#include "ui/window/lks-files.h"

#include <glib/gi18n.h>

/* With more changes than this, the tree starts collapsed. */
#define MAX_STOPS_EXPANDED 400

struct _LksConfigPage
{
  LksPage parent_instance;

  GtkBox *filter_box;
  GtkToggleButton *shows_volatile;
  GtkToggleButton *shows_renumbered;
  LksFolderPicker *picker;
  LksMetricBar *metric_bar;
  GtkWidget *delta_button;
  GtkStack *stack;
  AdwStatusPage *nothing;
  GtkColumnView *view;
  GtkSingleSelection *selection;
  LksDetails *details;

  GtkToggleButton *filters[LKS_STATUS_MOVED + 1];
  LksConfigChoice *choice;
  LksConfigTree *tree;
  LksRowFeed *feed;
  GCancellable *searching;
  gboolean awaits_moves; /* the next values are those of a kernel that was asked about */
};

G_DEFINE_FINAL_TYPE (LksConfigPage, lks_config_page, LKS_TYPE_PAGE)

static const LksConfigNode *
get_selected (LksConfigPage *self)
{
  GtkTreeListRow *row = gtk_single_selection_get_selected_item (self->selection);

  return row != NULL ? lks_config_row_get_node (row) : NULL;
}

static void
on_selected (LksConfigPage *self)
{
  if (self->choice != NULL)
    lks_config_details_show (self->details, self->choice->metrics,
                             get_selected (self) != NULL ? get_selected (self)
                                                         : self->choice->root);
}

static GListModel *
list_children (gpointer item, gpointer data)
{
  return lks_config_tree_list_children (lks_item_get_owner (item), lks_item_get_pointer (item));
}

static GtkTreeListModel *
get_model (LksConfigPage *self)
{
  return (GtkTreeListModel *) lks_row_feed_get_rows (self->feed);
}

/* A model is expanded before the view has it, which spares the view every step on the way. With
 * @keeps_view, the rows that are open and selected stay so, if any is open. */
static void
show_tree (LksConfigPage *self, LksExpansion expansion, gboolean keeps_view)
{
  GListModel *top = lks_config_tree_list_children (self->tree, self->choice->root);
  g_autoptr (GtkTreeListModel) model =
      top != NULL ? gtk_tree_list_model_new (top, FALSE, FALSE, list_children, NULL, NULL) : NULL;
  g_autoptr (GHashTable) expanded =
      keeps_view && get_model (self) != NULL ? lks_config_list_expanded (get_model (self)) : NULL;
  g_autofree char *selected =
      get_selected (self) != NULL ? lks_config_get_address (get_selected (self)) : NULL;
  gboolean is_filtered =
      lks_page_get_search (self) != NULL || lks_config_node_count_changes (self->choice->root) > 0;
  guint position = GTK_INVALID_LIST_POSITION;

  if (model != NULL && expanded != NULL && g_hash_table_size (expanded) > 0)
    position = lks_config_expand_again (model, expanded, selected);
  else if (model != NULL)
    lks_config_expand (model, expansion);
  lks_row_feed_set_rows (self->feed, (GListModel *) model);
  gtk_stack_set_visible_child_name (self->stack, model != NULL ? "tree" : "nothing");
  adw_status_page_set_title (self->nothing,
                             is_filtered ? _ ("Nothing Passes the Filters") : _ ("No Differences"));
  if (position != GTK_INVALID_LIST_POSITION)
    lks_row_feed_select (self->feed, position);
  on_selected (self);
}

static void
stop_searching (LksConfigPage *self)
{
  g_cancellable_cancel (self->searching);
  g_clear_object (&self->searching);
}

static LksConfigFilter
get_filter (LksConfigPage *self)
{
  LksConfigFilter filter = {
    .search = lks_page_get_search (self),
    .shows_volatile = gtk_toggle_button_get_active (self->shows_volatile),
    .shows_renumbered = gtk_toggle_button_get_active (self->shows_renumbered),
    .sorts_by_change = lks_metric_bar_get_sorts_by_change (self->metric_bar),
  };

  for (LksStatus status = 0; status <= LKS_STATUS_MOVED; status++)
    filter.statuses |= gtk_toggle_button_get_active (self->filters[status]) << status;
  return filter;
}

static void
take_tree (LksConfigPage *self, LksConfigTree *tree, gboolean keeps_view)
{
  gboolean is_search = lks_page_get_search (self) != NULL;
  gboolean shows_values = self->choice->metrics != NULL && !is_search;
  LksExpansion expansion;

  stop_searching (self);
  g_clear_pointer (&self->tree, lks_config_tree_unref);
  self->tree = tree;
  if (shows_values)
    expansion = self->choice->metrics->sheets->len > 1 ? LKS_EXPAND_NONE : LKS_EXPAND_FIRST;
  else if (lks_config_tree_get_stops (self->tree)->len > MAX_STOPS_EXPANDED)
    expansion = LKS_EXPAND_NONE;
  else
    expansion = is_search ? LKS_EXPAND_ALL : LKS_EXPAND_TO_CHANGES;
  show_tree (self, expansion, keeps_view && shows_values);
}

static void
filter_tree (LksConfigPage *self, gboolean keeps_view)
{
  LksConfigFilter filter = get_filter (self);

  if (self->choice != NULL)
    take_tree (self,
               lks_config_tree_new (self->choice->root, &filter,
                                    lks_config_choice_ref (self->choice),
                                    (GDestroyNotify) lks_config_choice_unref),
               keeps_view);
}

static void
refilter (LksConfigPage *self)
{
  filter_tree (self, TRUE);
}

static void
on_sorted (LksConfigPage *self)
{
  filter_tree (self, FALSE);
}

static void
on_expand (GtkWidget *widget, const char *action, GVariant *parameter)
{
  show_tree (LKS_CONFIG_PAGE (widget),
             strcmp (action, "page.expand-all") == 0 ? LKS_EXPAND_ALL : LKS_EXPAND_NONE, FALSE);
}

static void
on_activated (LksConfigPage *self, guint position)
{
  g_autoptr (GtkTreeListRow) row = g_list_model_get_item (G_LIST_MODEL (self->selection), position);

  gtk_tree_list_row_set_expanded (row, !gtk_tree_list_row_get_expanded (row));
}

static guint
count_nuance (const LksConfigNode *node, LksNuance nuance)
{
  guint count = node->nuance == nuance && (node->is_change || nuance == LKS_NUANCE_VOLATILE);

  LKS_FOR_EACH_POINTER (LksConfigNode, child, node->children)
    count += count_nuance (child, nuance);
  return count;
}

static void
show_counts (LksConfigPage *self)
{
  const LksConfigNode *root = self->choice->root;
  guint n_renumbered = count_nuance (root, LKS_NUANCE_RENUMBERED);
  g_autofree char *renumbered =
      g_strdup_printf ("%s  %u", lks_phrase_nuance (LKS_NUANCE_RENUMBERED), n_renumbered);

  for (LksStatus status = LKS_STATUS_ADDED; status <= LKS_STATUS_MOVED; status++)
    {
      g_autofree char *label = g_strdup_printf (
          "%s %s  %u", lks_status_get_symbol (status), lks_status_get_label (status),
          root->counts[status] - (status == LKS_STATUS_MOVED ? n_renumbered : 0));

      gtk_button_set_label (GTK_BUTTON (self->filters[status]), label);
    }
  gtk_button_set_label (GTK_BUTTON (self->shows_renumbered), renumbered);
  gtk_widget_set_visible (GTK_WIDGET (self->shows_renumbered), n_renumbered > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->shows_volatile),
                          count_nuance (root, LKS_NUANCE_VOLATILE) > 0);
  lks_page_set_n_changes (self, lks_config_node_count_changes (root));
}

static void
choose_tree (LksConfigPage *self)
{
  LksComparison *comparison = lks_page_get_comparison (self);
  const LksResults *results = lks_comparison_get_results (comparison);

  g_clear_pointer (&self->choice, lks_config_choice_unref);
  self->choice = lks_config_choice_new (results->diff, results->metrics,
                                        lks_folder_picker_get_folder (self->picker, LKS_BASELINE),
                                        lks_folder_picker_get_folder (self->picker, LKS_CANDIDATE));
  lks_metric_bar_show (self->metric_bar, comparison, self->choice->metrics);
  show_counts (self);
}

static void
on_picked (LksConfigPage *self)
{
  GPtrArray *blocked;

  choose_tree (self);
  gtk_widget_set_visible (self->delta_button, lks_folder_picker_has_panels (self->picker));
  lks_row_feed_set_rows (self->feed, NULL);
  lks_config_arrange_columns (self->view, self->choice->metrics != NULL);

  blocked =
      lks_handlers_block (self, self->filters[LKS_STATUS_SAME], self->filters[LKS_STATUS_ADDED],
                          self->filters[LKS_STATUS_REMOVED], self->filters[LKS_STATUS_CHANGED],
                          self->filters[LKS_STATUS_MOVED], NULL);
  gtk_toggle_button_set_active (self->filters[LKS_STATUS_SAME],
                                !lks_diff_has_both_sides (self->choice->diff) &&
                                    self->choice->folders[LKS_BASELINE] == NULL);
  for (LksStatus status = LKS_STATUS_ADDED; status <= LKS_STATUS_MOVED; status++)
    gtk_toggle_button_set_active (self->filters[status], TRUE);
  lks_handlers_unblock (self, blocked);
  filter_tree (self, FALSE);
}

static void
on_runs_changed (LksConfigPage *self)
{
  lks_folder_picker_set_diff (self->picker,
                              lks_comparison_get_diff (lks_page_get_comparison (self)));
  on_picked (self);
}

static void
reveal (LksConfigPage *self, const LksConfigNode *node)
{
  g_autoptr (GtkTreeListRow) row =
      node != NULL && get_model (self) != NULL ? lks_config_uncover (get_model (self), node) : NULL;

  if (row != NULL)
    lks_row_feed_select (self->feed, gtk_tree_list_row_get_position (row));
}

/* Opens each of the chosen kernel's metrics that moved most, and ends on the one that moved
 * furthest.
 */
static void
reveal_moves (LksConfigPage *self)
{
  const LksMetricDiff *metrics = self->choice->metrics;
  const LksKernelMoves *moves =
      metrics != NULL ? lks_metric_diff_find_moves (metrics, metrics->query.kernel) : NULL;

  for (guint i = moves != NULL ? moves->n_moves : 0; i-- > 0;)
    reveal (self, lks_metric_tree_find (metrics->root, moves->moves[i]));
}

static void
on_answered (LksConfigPage *self)
{
  const LksResults *results = lks_comparison_get_results (lks_page_get_comparison (self));
  g_autoptr (LksMetricDiff) earlier = NULL;

  if (self->choice == NULL || self->choice->metrics == NULL || results->metrics == NULL ||
      self->choice->metrics == results->metrics)
    return;
  earlier = lks_metric_diff_ref (self->choice->metrics);
  choose_tree (self);
  filter_tree (self,
               g_strcmp0 (earlier->query.kernel, results->metrics->query.kernel) == 0 &&
                   lks_metric_query_has_same_panels (&earlier->query, &results->metrics->query));
  if (self->awaits_moves)
    reveal_moves (self);
  self->awaits_moves = FALSE;
}

/* Shows the metrics of @kernel, with those that moved most in view. */
static void
on_reveal_metrics (LksConfigPage *self, const char *kernel)
{
  if (self->choice == NULL || self->choice->metrics == NULL)
    return;
  self->awaits_moves = g_strcmp0 (self->choice->metrics->query.kernel, kernel) != 0;
  if (self->awaits_moves)
    lks_metric_bar_choose_kernel (self->metric_bar, kernel);
  else
    reveal_moves (self);
}

/* The tree with metrics has settings of its own. */
static const LksConfigNode *
find_twin (const LksConfigNode *root, const LksConfigNode *node)
{
  const LksConfigNode *parent = node->parent != NULL ? find_twin (root, node->parent) : NULL;

  if (node->parent == NULL)
    return root;
  for (guint i = 0; parent != NULL && i < parent->children->len; i++)
    if (g_strcmp0 (((LksConfigNode *) parent->children->pdata[i])->key, node->key) == 0)
      return parent->children->pdata[i];
  return NULL;
}

static void
on_reveal_setting (LksConfigPage *self)
{
  g_autoptr (GPtrArray) settings =
      self->choice != NULL && self->choice->folders[LKS_BASELINE] == NULL
          ? lks_summary_list_settings (self->choice->diff)
          : NULL;

  if (settings != NULL && settings->len > 0)
    reveal (self, find_twin (self->choice->root, settings->pdata[0]));
}

static gboolean
step (LksPage *page, int direction)
{
  LksConfigPage *self = LKS_CONFIG_PAGE (page);
  GPtrArray *stops = (GPtrArray *) lks_config_tree_get_stops (self->tree);
  guint position = G_MAXUINT;

  if (stops->len == 0)
    return FALSE;

  g_ptr_array_find (stops, get_selected (self), &position);
  reveal (self, stops->pdata[lks_step_around (position, direction, stops->len)]);
  return TRUE;
}

static void
attach (LksPage *page, LksComparison *comparison)
{
  lks_page_listen (page, "changed", G_CALLBACK (on_runs_changed));
  lks_page_listen (page, "report-changed", G_CALLBACK (on_answered));
  g_signal_connect_object (lks_comparison_get_selection (comparison), "reveal-metrics",
                           G_CALLBACK (on_reveal_metrics), page, G_CONNECT_SWAPPED);
  g_signal_connect_object (lks_comparison_get_selection (comparison), "reveal-setting",
                           G_CALLBACK (on_reveal_setting), page, G_CONNECT_SWAPPED);
}

static void
on_searched (GObject *source, GAsyncResult *result, gpointer page)
{
  LksConfigTree *tree = lks_config_tree_new_finish (result);

  /* A search is cancelled by any other tree, and before the page goes away. */
  if (tree != NULL)
    take_tree (page, tree, FALSE);
}

/* On a worker, so that typing goes on meanwhile. */
static void
search (LksPage *page)
{
  LksConfigPage *self = LKS_CONFIG_PAGE (page);
  LksConfigFilter filter = get_filter (self);

  stop_searching (self);
  self->searching = g_cancellable_new ();
  lks_config_tree_new_async (self->choice->root, &filter, lks_config_choice_ref (self->choice),
                             (GDestroyNotify) lks_config_choice_unref, self->searching, on_searched,
                             self);
}

static LksDetails *
get_details (LksPage *page)
{
  return LKS_CONFIG_PAGE (page)->details;
}

static const char *const *
get_export_suffixes (LksPage *page)
{
  static const char *const suffixes[] = { "csv", NULL };
  return suffixes;
}

static LksTree *
list_panels (const LksConfigChoice *choice, LksSide side, GError **error)
{
  const LksRun *run = choice->diff->runs[choice->diff->runs[side] != NULL ? side : !side];
  g_autoptr (GPtrArray) folders = lks_config_list_folders (run);

  if (choice->folders[side] != NULL || folders->len == 1)
    return lks_delta_list_folder (
        run, choice->folders[side] != NULL ? choice->folders[side] : folders->pdata[0], error);

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                       _ ("A delta is between two architectures; pick them first"));
  return NULL;
}

static GBytes *
export_delta (GObject *page, const char *suffix, GError **error)
{
  const LksConfigChoice *choice = LKS_CONFIG_PAGE (page)->choice;
  g_autoptr (LksTree) base = list_panels (choice, LKS_BASELINE, error);
  g_autoptr (LksTree) target = base != NULL ? list_panels (choice, LKS_CANDIDATE, error) : NULL;
  GString *delta = target != NULL ? lks_delta_write (base, target, TRUE, NULL, error) : NULL;

  return delta != NULL ? g_string_free_to_bytes (delta) : NULL;
}

static void
on_export_delta (LksConfigPage *self)
{
  static const char *const suffixes[] = { "yaml", NULL };

  lks_files_export (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))),
                    lks_page_get_comparison (self), "delta", suffixes, export_delta, self);
}

static GBytes *export(LksPage *page, const char *suffix, GError **error)
{
  const LksConfigChoice *choice = LKS_CONFIG_PAGE (page)->choice;
  g_autoptr (LksTable) table = choice->metrics != NULL ? lks_metrics_table_new (choice->metrics)
                                                       : lks_config_table_new (choice->root);

  if (choice->metrics != NULL && table->records->len == 0)
    {
      lks_table_free (table);
      table = lks_counters_table_new (choice->metrics);
    }
  return g_string_free_to_bytes (lks_table_to_csv (table));
}

static void
lks_config_page_dispose (GObject *object)
{
  LksConfigPage *self = LKS_CONFIG_PAGE (object);

  stop_searching (self);
  g_clear_pointer (&self->tree, lks_config_tree_unref);
  g_clear_pointer (&self->choice, lks_config_choice_unref);

  G_OBJECT_CLASS (lks_config_page_parent_class)->dispose (object);
}

static void
lks_config_page_class_init (LksConfigPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  LksPageClass *page_class = LKS_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lks_config_page_dispose;

  page_class->attach = attach;
  page_class->search = search;
  page_class->step = step;
  page_class->get_details = get_details;
  page_class->get_export_suffixes = get_export_suffixes;
  page_class->export = export;

  g_type_ensure (LKS_TYPE_FOLDER_PICKER);
  g_type_ensure (LKS_TYPE_METRIC_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               LKS_RESOURCE ("ui/lks-config-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksConfigPage, filter_box);
  gtk_widget_class_bind_template_child (widget_class, LksConfigPage, stack);
  gtk_widget_class_bind_template_child (widget_class, LksConfigPage, nothing);
  gtk_widget_class_bind_template_child (widget_class, LksConfigPage, view);
  gtk_widget_class_bind_template_child (widget_class, LksConfigPage, selection);
  gtk_widget_class_bind_template_child (widget_class, LksConfigPage, details);
  gtk_widget_class_bind_template_child (widget_class, LksConfigPage, shows_volatile);
  gtk_widget_class_bind_template_child (widget_class, LksConfigPage, picker);
  gtk_widget_class_bind_template_child (widget_class, LksConfigPage, shows_renumbered);
  gtk_widget_class_bind_template_child (widget_class, LksConfigPage, metric_bar);
  gtk_widget_class_bind_template_child (widget_class, LksConfigPage, delta_button);
  gtk_widget_class_bind_template_callback (widget_class, on_export_delta);
  gtk_widget_class_bind_template_callback (widget_class, refilter);
  gtk_widget_class_bind_template_callback (widget_class, on_sorted);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_selected);
  gtk_widget_class_install_action (widget_class, "page.expand-all", NULL, on_expand);
  gtk_widget_class_install_action (widget_class, "page.collapse-all", NULL, on_expand);
}

static void
lks_config_page_init (LksConfigPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  lks_config_add_columns (self->view);
  self->feed = lks_row_feed_attach (self->view);

  for (LksStatus status = 0; status <= LKS_STATUS_MOVED; status++)
    {
      self->filters[status] =
          GTK_TOGGLE_BUTTON (gtk_toggle_button_new_with_label (_ ("Unchanged")));
      lks_widget_set_tone (self->filters[status],
                           status != LKS_STATUS_SAME ? lks_status_to_string (status) : NULL);
      g_signal_connect_swapped (self->filters[status], "toggled", G_CALLBACK (refilter), self);
      if (status != LKS_STATUS_SAME)
        gtk_box_append (self->filter_box, GTK_WIDGET (self->filters[status]));
    }
  gtk_box_append (self->filter_box, GTK_WIDGET (self->filters[LKS_STATUS_SAME]));
}
