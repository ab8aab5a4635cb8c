/* SPDX-License-Identifier: MIT */

#include "ui/tables/lks-table-view.h"

#include "export/lks-csv-writer.h"
#include "ui/tables/lks-chart-canvas.h"
#include "ui/tables/lks-table-cells.h"
#include "ui/tables/lks-table-columns.h"
#include "ui/widgets/lks-row-feed.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

struct _LksTableView
{
  AdwBin parent_instance;

  GtkStack *stack;
  AdwStatusPage *nothing;
  GtkPaned *paned;
  LksChartCanvas *chart;
  GtkColumnView *view;
  GtkSingleSelection *selection;
  GtkDropDown *sorted_part;

  LksTableModel *model;
  LksRowFeed *feed;
  guint dismantler; /* the idle that removes the columns of the last kind */
  LksQueryReport *report;
  const LksTableKind *kind;
  const LksTableKind *column_kind; /* what the present columns were made for */
  guint32 column_fields;
  guint32 probed_field;
  gboolean is_stale;    /* the rows are of an earlier report, so their pairs mean nothing */
  gboolean wants_focus; /* on the first row of the new order */
};

enum
{
  SIGNAL_ROW_SELECTED,
  SIGNAL_PAIR_ACTIVATED,
  SIGNAL_LOADED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LksTableView, lks_table_view, ADW_TYPE_BIN)

static LksSortOrder
get_order (LksTableView *self)
{
  const LksTable *table = lks_table_model_get_table (self->model);
  LksSortOrder order = { LKS_NONE, gtk_drop_down_get_selected (self->sorted_part), FALSE };
  const LksField *field;

  self->probed_field = LKS_NONE;
  order.descending = gtk_sorter_compare (gtk_column_view_get_sorter (self->view), self,
                                         self->view) == GTK_ORDERING_LARGER;
  if (self->probed_field == LKS_NONE || self->column_kind != self->kind)
    return order;

  order.field = self->probed_field;
  field = &table->fields[order.field];
  if (!(field->flags & LKS_FIELD_COMPARED))
    order.part = LKS_PART_BASELINE;
  else if (field->unit == LKS_UNIT_TEXT)
    order.part = MIN (order.part, LKS_PART_CANDIDATE);
  return order;
}

static guint
count_rows (LksTableView *self)
{
  return self->is_stale ? 0 : g_list_model_get_n_items (lks_table_model_get_rows (self->model));
}

static void
load (LksTableView *self)
{
  if (self->report != NULL && self->dismantler == 0)
    lks_table_model_load (self->model, self->report, self->kind->make, get_order (self));
}

/* Headings do not take the focus, so keys stand in for a click on one. */
static gboolean
on_sort_key (GtkWidget *widget, GVariant *reverses, gpointer data)
{
  LksTableView *self = LKS_TABLE_VIEW (widget);
  LksSortOrder order = get_order (self);

  self->wants_focus = gtk_widget_get_focus_child (GTK_WIDGET (self->view)) != NULL;
  if (order.field == LKS_NONE)
    lks_table_columns_sort (self->view, 0, g_variant_get_boolean (reverses));
  else if (g_variant_get_boolean (reverses))
    lks_table_columns_sort (self->view, order.field, !order.descending);
  else
    lks_table_columns_sort (self->view, order.field + 1, order.descending);
  return TRUE;
}

static void
show_chart (LksTableView *self, const LksTable *table)
{
  switch (self->kind->chart)
    {
    case LKS_CHART_DURATIONS:
      lks_chart_canvas_show_bars (self->chart,
                                  (LksBarChart){ table, "rank", "elapse", "wait", "transit" });
      break;
    case LKS_CHART_PACKETS:
      lks_chart_canvas_show_bars (self->chart,
                                  (LksBarChart){ table, "packet_size", "count", NULL, NULL });
      break;
    case LKS_CHART_MATRIX:
      lks_chart_canvas_show_matrix (self->chart, table, self->report->query->measure);
      break;
    default:
      lks_chart_canvas_show_bars (self->chart, (LksBarChart){ 0 });
    }
}

static void
on_table_changed (LksTableView *self)
{
  GPtrArray *blocked;
  const LksTable *table = lks_table_model_get_table (self->model);
  guint32 fields = lks_table_model_get_used_fields (self->model);
  g_autofree char *empty_reason =
      g_markup_escape_text (table->empty_reason != NULL ? table->empty_reason : "", -1);

  self->is_stale = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->view), TRUE);

  if (self->column_kind != self->kind || self->column_fields != fields)
    {
      blocked = lks_handlers_block (self, gtk_column_view_get_sorter (self->view), NULL);
      lks_table_columns_fill (self->view, table, fields, &self->probed_field);
      lks_handlers_unblock (self, blocked);
    }
  if (self->column_kind != self->kind)
    lks_paned_place (self->paned, self->kind->chart == LKS_CHART_MATRIX ? 48 : 32);
  self->column_kind = self->kind;
  self->column_fields = fields;

  gtk_column_view_set_single_click_activate (self->view, self->kind->activates_on_click);
  show_chart (self, table);
  adw_status_page_set_description (self->nothing, empty_reason);
  gtk_stack_set_visible_child_name (self->stack, table->records->len > 0 ? "table" : "nothing");
}

static void
announce_rows (LksTableView *self)
{
  g_signal_emit (self, signals[SIGNAL_LOADED], 0);
  if (self->wants_focus)
    {
      gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
      gtk_widget_child_focus (GTK_WIDGET (self->view), GTK_DIR_TAB_FORWARD);
    }
  self->wants_focus = FALSE;
}

static void
on_rows_changing (LksTableView *self, guint position, guint n_removed)
{
  if (n_removed > 0)
    lks_table_cells_retire (self->view);
}

static void
on_rows_changed (LksTableView *self, guint position, guint n_removed, guint n_added)
{
  if (n_added > 0)
    announce_rows (self);
}

static void
on_rewritten (LksTableView *self)
{
  self->is_stale = FALSE;
  show_chart (self, lks_table_model_get_table (self->model));
  gtk_single_selection_set_selected (self->selection, GTK_INVALID_LIST_POSITION);
  lks_table_cells_refresh (self->view);
  lks_list_scroll_to (self->view, 0);
  announce_rows (self);
}

static void
on_selected (LksTableView *self)
{
  lks_chart_canvas_select (self->chart, gtk_single_selection_get_selected (self->selection));
  g_signal_emit (self, signals[SIGNAL_ROW_SELECTED], 0,
                 self->is_stale ? NULL : gtk_single_selection_get_selected_item (self->selection));
}

static void
on_chart_moved (LksTableView *self, int direction)
{
  guint n_rows = count_rows (self);

  if (direction != 0 && n_rows > 0)
    lks_row_feed_select (
        self->feed,
        lks_step_around (gtk_single_selection_get_selected (self->selection), direction, n_rows));
  else
    gtk_single_selection_set_selected (self->selection, GTK_INVALID_LIST_POSITION);
}

static void
on_activated (LksTableView *self, guint position)
{
  g_autoptr (LksItem) item = g_list_model_get_item (G_LIST_MODEL (self->selection), position);
  LksRow row;

  lks_table_item_get_row (item, &row);
  if (row.pair != LKS_NONE && !self->is_stale)
    g_signal_emit (self, signals[SIGNAL_PAIR_ACTIVATED], 0, row.pair);
}

/* A column at a time, since the widgets of all of them take too long to free in one go. */
static gboolean
dismantle (gpointer data)
{
  LksTableView *self = data;
  g_autoptr (GtkColumnViewColumn) column =
      g_list_model_get_item (gtk_column_view_get_columns (self->view), 0);

  if (column != NULL)
    {
      gtk_column_view_remove_column (self->view, column);
      return G_SOURCE_CONTINUE;
    }
  lks_list_clear (LKS_LIST (lks_table_model_get_rows (self->model)));
  self->dismantler = 0;
  load (self);
  return G_SOURCE_REMOVE;
}

/* Rows of the same kind stay until the new ones come, which can often take over their widgets. */
void
lks_table_view_show (LksTableView *self, LksQueryReport *report, const LksTableKind *kind)
{
  if (self->report == report && self->kind == kind)
    return;

  self->is_stale = TRUE;
  gtk_single_selection_set_selected (self->selection, GTK_INVALID_LIST_POSITION);
  if (self->kind != kind && self->kind != NULL && self->dismantler == 0)
    {
      lks_table_model_cancel (self->model);
      gtk_widget_set_visible (GTK_WIDGET (self->view), FALSE);
      self->column_kind = NULL;
      self->dismantler = g_idle_add (dismantle, self);
    }
  g_clear_pointer (&self->report, lks_query_report_unref);
  self->report = lks_query_report_ref (report);
  self->kind = kind;
  load (self);
}

static gboolean
is_named (LksTableView *self, guint position, const char *name)
{
  LksRow row;

  lks_table_get_row (lks_table_model_get_table (self->model), position, &row);
  return g_strcmp0 (row.cells[0].texts[0], name) == 0;
}

/* NULL while the rows are not ready. */
const LksTable *
lks_table_view_get_table (LksTableView *self)
{
  return self->is_stale ? NULL : lks_table_model_get_table (self->model);
}

/* The first row that starts with @name, unless the selected one does; or else the very first. */
void
lks_table_view_select (LksTableView *self, const char *name)
{
  guint n_rows = count_rows (self), position = gtk_single_selection_get_selected (self->selection);

  if (n_rows == 0 || (position < n_rows && is_named (self, position, name)))
    return;
  for (position = 0; name != NULL && position < n_rows && !is_named (self, position, name);)
    position++;
  lks_row_feed_select (self->feed, position % n_rows);
}

static gboolean
is_stop (const LksTable *table, const LksRow *row, const char *search)
{
  for (guint i = 0; i < table->n_fields; i++)
    if (search != NULL ? lks_text_matches (row->cells[i].texts[0], search) ||
                             lks_text_matches (row->cells[i].texts[1], search)
                       : lks_field_get_trend (&table->fields[i], &row->cells[i]) != 0)
      return TRUE;
  return search == NULL && row->status != LKS_STATUS_SAME;
}

gboolean
lks_table_view_step (LksTableView *self, int direction, const char *search)
{
  const LksTable *table = lks_table_model_get_table (self->model);
  guint n_rows = count_rows (self);
  LksRow row;

  for (guint i = 0, position = gtk_single_selection_get_selected (self->selection); i < n_rows; i++)
    {
      lks_table_get_row (table, position = lks_step_around (position, direction, n_rows), &row);
      if (!is_stop (table, &row, search))
        continue;
      lks_row_feed_select (self->feed, position);
      return TRUE;
    }
  return FALSE;
}

const char *const *
lks_table_view_get_export_suffixes (LksTableView *self)
{
  static const char *const suffixes[] = { "csv", NULL }, *const with_chart[] = { "csv", "svg",
                                                                                 "pdf", "png",
                                                                                 NULL };

  return gtk_widget_get_mapped (GTK_WIDGET (self->chart)) ? with_chart : suffixes;
}

GBytes *
lks_table_view_export (LksTableView *self, const char *suffix, GError **error)
{
  const LksTable *table = lks_table_model_get_table (self->model);

  if (table == NULL || self->is_stale)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PENDING, _ ("The table is not ready"));
      return NULL;
    }
  return strcmp (suffix, "csv") == 0 ? g_string_free_to_bytes (lks_table_to_csv (table))
                                     : lks_chart_canvas_export (self->chart, suffix, error);
}

static void
lks_table_view_dispose (GObject *object)
{
  LksTableView *self = LKS_TABLE_VIEW (object);

  g_clear_pointer (&self->report, lks_query_report_unref);
  g_clear_object (&self->model);
  g_clear_handle_id (&self->dismantler, g_source_remove);

  G_OBJECT_CLASS (lks_table_view_parent_class)->dispose (object);
}

static void
lks_table_view_class_init (LksTableViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lks_table_view_dispose;

  signals[SIGNAL_ROW_SELECTED] =
      g_signal_new ("row-selected", LKS_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                    G_TYPE_NONE, 1, LKS_TYPE_ITEM);
  signals[SIGNAL_PAIR_ACTIVATED] =
      g_signal_new ("pair-activated", LKS_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                    G_TYPE_NONE, 1, G_TYPE_UINT);

  signals[SIGNAL_LOADED] = g_signal_new ("loaded", LKS_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                         NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_s, 0, on_sort_key, "b", FALSE);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_r, 0, on_sort_key, "b", TRUE);

  g_type_ensure (LKS_TYPE_CHART_CANVAS);
  gtk_widget_class_set_template_from_resource (widget_class, LKS_RESOURCE ("ui/lks-table-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksTableView, stack);
  gtk_widget_class_bind_template_child (widget_class, LksTableView, nothing);
  gtk_widget_class_bind_template_child (widget_class, LksTableView, paned);
  gtk_widget_class_bind_template_child (widget_class, LksTableView, chart);
  gtk_widget_class_bind_template_child (widget_class, LksTableView, view);
  gtk_widget_class_bind_template_child (widget_class, LksTableView, selection);
  gtk_widget_class_bind_template_child (widget_class, LksTableView, sorted_part);
  gtk_widget_class_bind_template_callback (widget_class, load);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_chart_moved);
  gtk_widget_class_bind_template_callback (widget_class, on_selected);
}

static void
lks_table_view_init (LksTableView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  gtk_drop_down_set_selected (self->sorted_part, LKS_PART_DIFFERENCE);
  self->model = lks_table_model_new ();
  /* Connected first, so that it runs before the list lets go of its widgets. */
  g_signal_connect_object (lks_table_model_get_rows (self->model), "items-changed",
                           G_CALLBACK (on_rows_changing), self, G_CONNECT_SWAPPED);
  self->feed = lks_row_feed_attach (self->view);
  lks_row_feed_set_rows (self->feed, lks_table_model_get_rows (self->model));
  g_signal_connect_object (lks_table_model_get_rows (self->model), "items-changed",
                           G_CALLBACK (on_rows_changed), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (self->model, "rewritten", G_CALLBACK (on_rewritten), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->model, "changed", G_CALLBACK (on_table_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_column_view_get_sorter (self->view), "changed", G_CALLBACK (load),
                           self, G_CONNECT_SWAPPED);
}
