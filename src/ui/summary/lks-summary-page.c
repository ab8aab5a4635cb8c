/* SPDX-License-Identifier: MIT */

#include "ui/summary/lks-summary-page.h"

#include "base/lks-text.h"
#include "export/lks-phrases.h"
#include "render/lks-image.h"
#include "render/lks-summary-charts.h"
#include "ui/widgets/lks-plot.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>
#include <math.h>

struct _LksSummaryPage
{
  LksPage parent_instance;

  GtkLabel *verdict;
  GtkLabel *evidence;
  GtkLabel *caveats;
  GtkSpinButton *warmup;
  GtkDropDown *rank;
  GtkWidget *timing;
  LksPlot *plot;
  GtkWidget *no_findings;
  GtkListBox *findings;

  LksResults *results;
  LksSummaryCharts charts;
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (LksSummaryPage, lks_summary_page, LKS_TYPE_PAGE)

static LksSelection *
get_selection (LksSummaryPage *self)
{
  return lks_comparison_get_selection (lks_page_get_comparison (self));
}

static void
on_rank_chosen (LksSummaryPage *self)
{
  static const LksPlotKind kind = { lks_summary_charts_paint, lks_summary_charts_locate,
                                    lks_summary_charts_describe };

  if (self->is_updating || self->results == NULL)
    return;
  self->charts = (LksSummaryCharts){ self->results->summary, self->results->report,
                                     gtk_drop_down_get_selected (self->rank) - 1 };
  lks_plot_show (self->plot, &kind, &self->charts);
}

static void
on_warmup_changed (LksSummaryPage *self)
{
  g_autoptr (LksQuery) query = NULL;

  if (self->is_updating || self->results == NULL)
    return;
  query = lks_query_copy (lks_selection_get_query (get_selection (self)));
  query->warmup = gtk_spin_button_get_value_as_int (self->warmup);
  lks_selection_set_query (get_selection (self), query);
}

static void
on_finding_activated (LksSummaryPage *self, GtkListBoxRow *row)
{
  const LksCause *cause =
      LKS_AT (self->results->summary->causes, LksCause, gtk_list_box_row_get_index (row));
  const char *page = cause->kind == LKS_CAUSE_COLLECTIVES || cause->kind == LKS_CAUSE_OVERLAP
                         ? "communication"
                     : cause->kind >= LKS_CAUSE_DIVERGENCE ? lks_cause_kind_to_string (cause->kind)
                                                           : "kernels";
  g_autoptr (LksQuery) query = lks_query_copy (lks_selection_get_query (get_selection (self)));

  if (cause->pair != LKS_NONE)
    {
      lks_selection_reveal_pair (get_selection (self), cause->pair);
      return;
    }
  if (strcmp (page, "kernels") == 0)
    {
      query->grouping = cause->grouping;
      lks_selection_set_kernel (get_selection (self), cause->kernel);
      lks_selection_set_query (get_selection (self), query);
    }
  gtk_widget_activate_action (GTK_WIDGET (self), "win.show-page", "s", page);
}

static GtkWidget *
create_finding (const LksCause *cause)
{
  g_autofree char *time = lks_format_change (cause->time, LKS_UNIT_TIME);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 14));
  GtkWidget *amount = g_object_new (GTK_TYPE_LABEL, "label", isnan (cause->time) ? "" : time,
                                    "width-chars", 9, "xalign", 1.0, "css-classes",
                                    (const char *const[]){ "heading", "numeric", NULL }, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  lks_widget_set_tone (amount, lks_tone_of_trend (LKS_COMPARE (cause->time, 0)));
  gtk_box_append (box, amount);
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", cause->text, "xalign", 0.0, "hexpand",
                                     TRUE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic",
                                     "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, cause->text,
                                  -1);
  return row;
}

static void
show_choices (LksSummaryPage *self)
{
  const LksCommDiff *diff = self->results->report->diff;
  g_autoptr (GPtrArray) labels = g_ptr_array_new_with_free_func (g_free);
  guint n_steps = G_MAXUINT;

  g_ptr_array_add (labels, g_strdup (_ ("Mean of the ranks")));
  LKS_FOR_EACH (LksRankPair, rank, diff->ranks)
    g_ptr_array_add (labels, g_strdup_printf (_ ("Rank %d"), rank->number));
  LKS_FOR_EACH_SIDE (side)
    n_steps = diff->runs[side] != NULL ? MIN (n_steps, diff->runs[side]->steps->len) : n_steps;

  self->is_updating = TRUE;
  lks_drop_down_fill (self->rank, labels, 0);
  gtk_widget_set_visible (GTK_WIDGET (self->rank), diff->ranks->len > 1 && diff->query->rank < 0);
  gtk_spin_button_set_range (self->warmup, 0, MAX (n_steps, 1) - 1);
  gtk_spin_button_set_value (self->warmup, diff->query->warmup);
  self->is_updating = FALSE;
  on_rank_chosen (self);
}

static void
show_verdict (LksSummaryPage *self)
{
  const LksSummary *summary = self->results->summary;
  g_autofree char *verdict = lks_phrase_verdict (self->results);
  g_autofree char *evidence = lks_phrase_verdict_evidence (self->results);
  g_autoptr (GString) caveats = g_string_new (NULL);

  gtk_label_set_text (self->verdict, verdict);
  lks_widget_set_tone (
      self->verdict, summary->pace >= LKS_PACE_SLOWER ? lks_pace_to_string (summary->pace) : NULL);
  gtk_label_set_text (self->evidence, evidence);
  LKS_FOR_EACH_POINTER (char, caveat, summary->caveats)
    g_string_append_printf (caveats, "%s⚠ %s", caveats->len > 0 ? "\n" : "", caveat);
  gtk_label_set_text (
      self->caveats,
      caveats->len > 0
          ? caveats->str
          : _ ("✓ The runs are comparable: no difference in ranks, devices or profiler options, and no missing data."));
  gtk_widget_set_visible (GTK_WIDGET (self->caveats),
                          lks_diff_has_both_sides (self->results->diff));
  gtk_widget_set_visible (self->timing,
                          summary->step_times[0]->len + summary->step_times[1]->len > 0);
}

static void
on_report_changed (LksSummaryPage *self)
{
  LksResults *results = lks_comparison_get_results (lks_page_get_comparison (self));
  GtkListBoxRow *row;

  lks_plot_show (self->plot, NULL, NULL);
  while ((row = gtk_list_box_get_row_at_index (self->findings, 0)) != NULL)
    gtk_list_box_remove (self->findings, GTK_WIDGET (row));
  g_clear_pointer (&self->results, lks_results_unref);
  if (lks_results_get_ranks (results) == NULL)
    {
      lks_page_set_summary (self, FALSE, 0);
      return;
    }
  self->results = lks_results_ref (results);
  show_verdict (self);
  show_choices (self);
  LKS_FOR_EACH (LksCause, cause, results->summary->causes)
    gtk_list_box_append (self->findings, create_finding (cause));
  gtk_widget_set_visible (GTK_WIDGET (self->findings), results->summary->causes->len > 0);
  gtk_widget_set_visible (self->no_findings, results->summary->causes->len == 0);
  lks_page_set_summary (self, TRUE, results->summary->causes->len);
}

static void
attach (LksPage *page, LksComparison *comparison)
{
  g_signal_connect_object (comparison, "report-changed", G_CALLBACK (on_report_changed), page,
                           G_CONNECT_SWAPPED);
}

static gboolean
step (LksPage *page, int direction)
{
  LksSummaryPage *self = LKS_SUMMARY_PAGE (page);
  GArray *causes = self->results->summary->causes;
  GtkWidget *focus = gtk_widget_get_focus_child (GTK_WIDGET (self->findings));
  guint position =
      focus != NULL ? (guint) gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (focus)) : G_MAXUINT;

  for (guint i = 0; i < causes->len; i++)
    {
      position = lks_step_around (position, direction, causes->len);
      if (lks_page_get_search (page) != NULL &&
          !lks_text_matches (LKS_AT (causes, LksCause, position)->text, lks_page_get_search (page)))
        continue;
      gtk_window_set_focus_visible (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), TRUE);
      return gtk_widget_grab_focus (
          GTK_WIDGET (gtk_list_box_get_row_at_index (self->findings, (int) position)));
    }
  return FALSE;
}

static char *
copy (LksPage *page)
{
  LksSummaryPage *self = LKS_SUMMARY_PAGE (page);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s\n%s\n", gtk_label_get_text (self->verdict),
                   gtk_label_get_text (self->evidence));
  LKS_FOR_EACH (LksCause, cause, self->results->summary->causes)
    g_string_append_printf (text, "%s\n", cause->text);
  return g_string_free (text, FALSE);
}

static const char *const *
get_export_suffixes (LksPage *page)
{
  return lks_image_suffixes;
}

static GBytes *
export_view (LksPage *page, const char *suffix, GError **error)
{
  return lks_plot_export (LKS_SUMMARY_PAGE (page)->plot, suffix, error);
}

static void
lks_summary_page_finalize (GObject *object)
{
  g_clear_pointer (&LKS_SUMMARY_PAGE (object)->results, lks_results_unref);
  G_OBJECT_CLASS (lks_summary_page_parent_class)->finalize (object);
}

static void
lks_summary_page_class_init (LksSummaryPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  LksPageClass *page_class = LKS_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lks_summary_page_finalize;
  page_class->attach = attach;
  page_class->step = step;
  page_class->copy = copy;
  page_class->get_export_suffixes = get_export_suffixes;
  page_class->export = export_view;

  g_type_ensure (LKS_TYPE_PLOT);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               LKS_RESOURCE ("ui/lks-summary-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksSummaryPage, verdict);
  gtk_widget_class_bind_template_child (widget_class, LksSummaryPage, evidence);
  gtk_widget_class_bind_template_child (widget_class, LksSummaryPage, caveats);
  gtk_widget_class_bind_template_child (widget_class, LksSummaryPage, warmup);
  gtk_widget_class_bind_template_child (widget_class, LksSummaryPage, rank);
  gtk_widget_class_bind_template_child (widget_class, LksSummaryPage, timing);
  gtk_widget_class_bind_template_child (widget_class, LksSummaryPage, plot);
  gtk_widget_class_bind_template_child (widget_class, LksSummaryPage, no_findings);
  gtk_widget_class_bind_template_child (widget_class, LksSummaryPage, findings);
  gtk_widget_class_bind_template_callback (widget_class, on_finding_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_rank_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_warmup_changed);
}

static void
lks_summary_page_init (LksSummaryPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  lks_drop_down_limit_width (self->rank, 24);
}
