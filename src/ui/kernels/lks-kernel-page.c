/* SPDX-License-Identifier: MIT */

#include "ui/kernels/lks-kernel-page.h"

#include "export/lks-csv-writer.h"
#include "export/tables/lks-kernel-table.h"
#include "render/lks-histogram.h"
#include "ui/kernels/lks-kernel-details.h"
#include "ui/tables/lks-table-view.h"
#include "ui/widgets/lks-plot.h"
#include "ui/widgets/lks-query-bar.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

/* If less of the time than this pairs by name, as between two vendors, the page starts by operator.
 */
#define MIN_NAMED_SHARE 0.5

/* So many names change only where a compiler has numbered them anew. */
#define MAX_NAMED_CHANGES 1000

struct _LksKernelPage
{
  LksPage parent_instance;

  LksQueryBar *query_bar;
  GtkDropDown *grouping;
  GtkToggleButton *changes_only;
  LksTableView *table;
  GtkPaned *paned;
  LksDetails *details;
  LksPlot *plot;

  LksQueryReport *report;
};

static const LksTableKind all_kernels = { N_ ("Kernels"), lks_shown_kernel_table_new,
                                          LKS_CHART_NONE, FALSE };
static const LksTableKind changed_kernels = { N_ ("Kernels"), lks_changed_kernel_table_new,
                                              LKS_CHART_NONE, FALSE };

G_DEFINE_FINAL_TYPE (LksKernelPage, lks_kernel_page, LKS_TYPE_PAGE)

static const LksPlotKind histogram = { .paint = lks_histogram_paint };

static void
show_group (LksKernelPage *self, const LksKernelGroup *group)
{
  lks_page_select_work (self, (LksWork){ LKS_NONE, group != NULL ? group->name : NULL });
  lks_plot_show (self->plot, &histogram, group);
  gtk_widget_set_visible (GTK_WIDGET (self->plot), group != NULL);
  if (self->report != NULL)
    lks_kernel_details_show (self->details, self->report->kernels,
                             lks_comparison_get_results (lks_page_get_comparison (self))->metrics,
                             group);
  if (group != NULL)
    lks_canvas_announce (LKS_CANVAS (self->plot), lks_details_get_text (self->details));
}

static void
on_row_selected (LksKernelPage *self, LksItem *item)
{
  LksRow row = { .subject = NULL };

  if (item != NULL)
    lks_table_item_get_row (item, &row);
  show_group (self, row.subject);
}

/* The kernel that is chosen stays so in another step, rank or grouping. */
static void
follow (LksPage *page, LksWork work, gboolean is_asked)
{
  LksKernelPage *self = LKS_KERNEL_PAGE (page);
  const LksKernelGroup *group;

  if (self->report == NULL)
    return;
  group = lks_work_find_group (work, self->report->time, self->report->kernels);
  if (group == NULL && is_asked)
    lks_page_notify_user (self, _ ("It launches no kernel in these steps"));
  else if (is_asked && !group->is_change)
    gtk_toggle_button_set_active (self->changes_only, FALSE);
  if (lks_table_view_get_table (self->table) != NULL)
    lks_table_view_select (self->table, group != NULL ? group->name : NULL);
}

static void
show_table (LksKernelPage *self)
{
  if (self->report != NULL)
    lks_table_view_show (self->table, self->report,
                         gtk_toggle_button_get_active (self->changes_only) ? &changed_kernels
                                                                           : &all_kernels);
}

static void
on_report_changed (LksKernelPage *self)
{
  LksQueryReport *report = lks_comparison_get_report (lks_page_get_comparison (self));
  gboolean has_work = report != NULL && report->kernels->has_work;

  if (report == self->report)
    return;
  g_clear_pointer (&self->report, lks_query_report_unref);
  self->report = report != NULL ? lks_query_report_ref (report) : NULL;
  show_group (self, NULL);
  show_table (self);
  if (report != NULL)
    gtk_drop_down_set_selected (self->grouping, report->query->grouping);
  lks_page_set_n_changes (self, has_work ? report->kernels->n_changes : 0);
}

static void
on_grouping_chosen (LksKernelPage *self)
{
  g_autoptr (LksQuery) query = NULL;

  if (self->report == NULL ||
      gtk_drop_down_get_selected (self->grouping) == self->report->query->grouping)
    return;
  query = lks_query_copy (lks_selection_get_query (lks_page_get_selection (self)));
  query->grouping = gtk_drop_down_get_selected (self->grouping);
  lks_selection_set_query (lks_page_get_selection (self), query);
}

static void
on_runs_changed (LksKernelPage *self)
{
  const LksQueryReport *report = lks_comparison_get_report (lks_page_get_comparison (self));
  g_autoptr (LksQuery) query =
      lks_query_copy (lks_selection_get_query (lks_page_get_selection (self)));

  if (report != NULL && query->grouping == LKS_GROUP_BY_NAME && report->time->is_comparable &&
      (report->kernels->paired_share < MIN_NAMED_SHARE ||
       report->kernels->n_changes > MAX_NAMED_CHANGES))
    {
      query->grouping = LKS_GROUP_BY_OPERATOR;
      lks_selection_set_query (lks_page_get_selection (self), query);
    }
}

static void
attach (LksPage *page, LksComparison *comparison)
{
  lks_query_bar_attach (LKS_KERNEL_PAGE (page)->query_bar, comparison);
  lks_page_listen (page, "changed", G_CALLBACK (on_runs_changed));
  lks_page_listen (page, "report-changed", G_CALLBACK (on_report_changed));
}

static gboolean
step (LksPage *page, int direction)
{
  return lks_table_view_step (LKS_KERNEL_PAGE (page)->table, direction, lks_page_get_search (page));
}

static GBytes *
export_view (LksPage *page, const char *suffix, GError **error)
{
  LksKernelPage *self = LKS_KERNEL_PAGE (page);
  const LksTable *shown = lks_table_view_get_table (self->table);
  g_autoptr (LksTable) table = NULL;

  if (strcmp (suffix, "csv") != 0)
    return lks_plot_export (self->plot, suffix, error);
  if (shown == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PENDING, _ ("The table is not ready"));
      return NULL;
    }
  table = lks_kernel_table_new_for_export (shown);
  return g_string_free_to_bytes (lks_table_to_csv (table));
}

static void
lks_kernel_page_dispose (GObject *object)
{
  g_clear_pointer (&LKS_KERNEL_PAGE (object)->report, lks_query_report_unref);
  G_OBJECT_CLASS (lks_kernel_page_parent_class)->dispose (object);
}

static void
lks_kernel_page_class_init (LksKernelPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  LksPageClass *page_class = LKS_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lks_kernel_page_dispose;
  page_class->attach = attach;
  page_class->step = step;
  page_class->follow = follow;
  page_class->export = export_view;

  g_type_ensure (LKS_TYPE_PLOT);
  g_type_ensure (LKS_TYPE_QUERY_BAR);
  g_type_ensure (LKS_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               LKS_RESOURCE ("ui/lks-kernel-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksKernelPage, query_bar);
  gtk_widget_class_bind_template_child (widget_class, LksKernelPage, grouping);
  gtk_widget_class_bind_template_child (widget_class, LksKernelPage, changes_only);
  gtk_widget_class_bind_template_child (widget_class, LksKernelPage, table);
  gtk_widget_class_bind_template_child (widget_class, LksKernelPage, details);
  gtk_widget_class_bind_template_child (widget_class, LksKernelPage, paned);
  gtk_widget_class_bind_template_child (widget_class, LksKernelPage, plot);
  gtk_widget_class_bind_template_callback (widget_class, lks_page_follow);
  gtk_widget_class_bind_template_callback (widget_class, on_grouping_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback (widget_class, show_table);
}

static void
lks_kernel_page_init (LksKernelPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  lks_paned_start_at (self->paned, 62);
  lks_query_bar_omit_communication (self->query_bar);
}
