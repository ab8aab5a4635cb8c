/* SPDX-License-Identifier: MIT */

#include "ui/divergence/lks-divergence-page.h"

#include "base/lks-text.h"
#include "export/lks-report.h"
#include "export/lks-source-phrases.h"
#include "ui/divergence/lks-rules-button.h"
#include "ui/divergence/lks-series-view.h"
#include "ui/divergence/lks-source-rows.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

struct _LksDivergencePage
{
  LksPage parent_instance;

  GtkWidget *ignore;
  GtkWidget *reveal;
  GtkToggleButton *changes_only;
  GtkButton *not_compared;
  LksRulesButton *rules;
  LksSeriesView *series;
  GtkListView *source_view;
  GtkSingleSelection *sources;
  GtkStack *stack;
  GtkColumnView *view;
  GtkSingleSelection *rows;
  AdwStatusPage *nothing;
  LksDetails *details;
};

G_DEFINE_FINAL_TYPE (LksDivergencePage, lks_divergence_page, LKS_TYPE_PAGE)

static LksSource *
get_source (LksDivergencePage *self)
{
  LksItem *item = gtk_single_selection_get_selected_item (self->sources);

  return item != NULL ? lks_item_get_pointer (item) : NULL;
}

static const LksSourceRow *
get_row (LksDivergencePage *self)
{
  LksItem *item = gtk_single_selection_get_selected_item (self->rows);

  return item != NULL && lks_item_get_owner (item) == get_source (self)
             ? lks_source_item_get_row (item)
             : NULL;
}

static void
show_details (LksDivergencePage *self)
{
  const LksSource *source = get_source (self);
  const LksSourceRow *row = get_row (self);
  const LksDifference *difference =
      row != NULL && row->difference != LKS_NONE
          ? LKS_AT (source->differences, LksDifference, row->difference)
          : NULL;
  g_autofree char *state = NULL;
  g_autofree char *place = difference != NULL ? lks_phrase_place (source, difference) : NULL;
  g_auto (LksRowWords) cells = row != NULL ? lks_word_row (source, row) : (LksRowWords){ 0 };
  g_auto (LksDifferenceWords) words =
      difference != NULL ? lks_word_difference (source, difference) : (LksDifferenceWords){ 0 };
  g_autoptr (GPtrArray) notes = NULL;

  if (source == NULL)
    return;
  gtk_widget_set_sensitive (self->ignore, row != NULL && row->field != NULL);
  gtk_widget_set_sensitive (self->reveal, row != NULL && row->pair != LKS_NONE);
  state = difference == NULL ? lks_phrase_source_state (source)
                             : g_strdup_printf (source->has_more ? _ ("Difference %u of over %u")
                                                                 : _ ("Difference %u of %u"),
                                                row->difference + 1, source->differences->len);
  place = place != NULL ? place : lks_phrase_source_name (source);
  lks_details_begin (self->details, place, state,
                     difference != NULL ? row->status : LKS_STATUS_SAME);
  if (words.sentence != NULL)
    lks_details_add_note (self->details, words.sentence);
  else if (row != NULL && row->unmasked[LKS_BASELINE] != NULL)
    lks_details_add_texts (self->details, row->texts, row->unmasked,
                           (const char *const *) cells.places);
  else if (row != NULL && !row->is_gap)
    lks_details_add_texts (
        self->details,
        (const char *const *) (difference != NULL && row->status == LKS_STATUS_CHANGED
                                   ? words.texts
                                   : cells.texts),
        NULL, (const char *const *) cells.places);
  notes = lks_phrase_source_notes (source);
  LKS_FOR_EACH_POINTER (char, note, notes)
    lks_details_add_note (self->details, note);
}

static gboolean
is_stop (const LksSource *source, const LksSourceRow *row, const char *search)
{
  g_auto (LksRowWords) words = { 0 };

  if (search == NULL)
    return row->difference != LKS_NONE;
  words = lks_word_row (source, row);
  return lks_text_matches (words.texts[0], search) || lks_text_matches (words.texts[1], search) ||
         lks_text_matches (row->field, search);
}

/* With a little of what follows in view. */
static void
scroll_to (LksDivergencePage *self, guint position)
{
  if (gtk_column_view_get_model (self->view) == NULL)
    return;
  lks_list_scroll_to (self->view,
                      MIN (position + 2, g_list_model_get_n_items (G_LIST_MODEL (self->rows)) - 1));
  lks_list_scroll_to (self->view, position);
}

static gboolean
select_stop (LksDivergencePage *self, int direction, const char *search)
{
  guint n_rows = g_list_model_get_n_items (G_LIST_MODEL (self->rows));

  for (guint i = 0, position = gtk_single_selection_get_selected (self->rows); i < n_rows; i++)
    {
      g_autoptr (LksItem) item = g_list_model_get_item (
          G_LIST_MODEL (self->rows), position = lks_step_around (position, direction, n_rows));

      if (!is_stop (lks_item_get_owner (item), lks_source_item_get_row (item), search))
        continue;
      gtk_single_selection_set_selected (self->rows, position);
      scroll_to (self, position);
      return TRUE;
    }
  return FALSE;
}

static void
show_source (LksDivergencePage *self)
{
  LksSource *source = get_source (self);
  g_autoptr (GArray) shown = lks_array_new (sizeof (guint32));
  g_autoptr (LksList) list = lks_list_new ();

  lks_series_view_show (self->series, source);
  if (source == NULL)
    return;
  for (guint32 i = 0; i < source->rows->len; i++)
    if (!gtk_toggle_button_get_active (self->changes_only) ||
        LKS_AT (source->rows, LksSourceRow, i)->status != LKS_STATUS_SAME)
      g_array_append_val (shown, i);
  lks_list_set_indexes (list, shown, shown->len, lks_source_ref (source),
                        (GDestroyNotify) lks_source_unref);
  gtk_single_selection_set_model (self->rows, G_LIST_MODEL (list));
  lks_source_update_columns (self->view, source);
  adw_status_page_set_icon_name (self->nothing,
                                 source->series->len == 0 ? "lks-divergence-symbolic" : NULL);
  gtk_stack_set_visible_child_name (self->stack, shown->len > 0 ? "rows" : "nothing");
  adw_status_page_set_title (self->nothing,
                             lks_source_is_whole (source) ? _ ("Equal") : _ ("Not Read Whole"));
  adw_status_page_set_description (
      self->nothing,
      lks_source_is_whole (source)
          ? _ ("What was compared and what was ignored is below")
          : _ ("No difference was found in the part that could be read; see the problems"));
  select_stop (self, 1, NULL);
  show_details (self);
}

/* Rows are costly to make, so a page that nobody looks at has none. */
static void
connect_lists (LksDivergencePage *self)
{
  gboolean is_shown = gtk_widget_get_mapped (GTK_WIDGET (self));

  gtk_list_view_set_model (self->source_view,
                           is_shown ? GTK_SELECTION_MODEL (self->sources) : NULL);
  gtk_column_view_set_model (self->view, is_shown ? GTK_SELECTION_MODEL (self->rows) : NULL);
}

static void
on_map (LksDivergencePage *self)
{
  gboolean was_connected = gtk_column_view_get_model (self->view) != NULL;

  connect_lists (self);
  if (!was_connected && get_row (self) != NULL)
    scroll_to (self, gtk_single_selection_get_selected (self->rows));
}

static void
count_not_compared (LksDivergencePage *self)
{
  const LksDiff *diff = lks_comparison_get_diff (lks_page_get_comparison (self));
  g_autofree char *label = NULL;
  guint n_files = 0;

  LKS_FOR_EACH_SIDE (side)
    if (diff != NULL && diff->runs[side] != NULL)
      n_files += diff->runs[side]->inventory->items->len -
                 lks_inventory_count (diff->runs[side]->inventory, LKS_USE_RECORDS);
  label = g_strdup_printf (ngettext ("%u Other File", "%u Other Files", n_files), n_files);
  gtk_button_set_label (self->not_compared, label);
  gtk_widget_set_visible (GTK_WIDGET (self->not_compared), n_files > 0);
}

static void
on_report_changed (LksDivergencePage *self)
{
  LksDivergence *divergence = lks_comparison_get_divergence (lks_page_get_comparison (self));
  gboolean is_choice =
      get_source (self) != NULL && (get_source (self)->differences->len > 0 ||
                                    gtk_single_selection_get_selected (self->sources) > 0);
  g_autofree char *chosen = is_choice ? lks_phrase_source_name (get_source (self)) : NULL;
  g_autoptr (LksList) list = lks_list_new ();
  guint n_sources = divergence != NULL ? divergence->sources->len : 0;

  connect_lists (self);
  count_not_compared (self);
  if (divergence != NULL)
    lks_list_set_pointers (list, divergence->sources, lks_divergence_ref (divergence),
                           (GDestroyNotify) lks_divergence_unref);
  gtk_single_selection_set_model (self->sources, G_LIST_MODEL (list));
  for (guint i = 0; i < n_sources; i++)
    {
      g_autofree char *name = lks_phrase_source_name (divergence->sources->pdata[i]);

      if (g_strcmp0 (name, chosen) == 0)
        gtk_single_selection_set_selected (self->sources, i);
    }
  show_source (self);
  lks_page_set_n_changes (self, divergence != NULL ? divergence->n_diverged : 0);
}

static void
on_runs_changed (LksDivergencePage *self)
{
  gtk_single_selection_set_model (self->sources, NULL);
}

static void
on_ignore (LksDivergencePage *self)
{
  LksSelection *selection = lks_comparison_get_selection (lks_page_get_comparison (self));
  g_autoptr (LksQuery) query = lks_query_copy (lks_selection_get_query (selection));
  g_autofree char *field = lks_path_strip_indexes (get_row (self)->field);
  g_autofree char *message = g_strdup_printf (_ ("Ignoring “%s”; undo that under Rules"), field);

  lks_rules_add (&query->rules.fields, field);
  lks_selection_set_query (selection, query);
  lks_page_notify_user (self, message);
}

static void
on_reveal (LksDivergencePage *self)
{
  if (get_row (self) != NULL && get_row (self)->pair != LKS_NONE)
    lks_selection_reveal_pair (lks_comparison_get_selection (lks_page_get_comparison (self)),
                               get_row (self)->pair);
}

static void
attach (LksPage *page, LksComparison *comparison)
{
  lks_rules_button_attach (LKS_DIVERGENCE_PAGE (page)->rules,
                           lks_comparison_get_selection (comparison));
  lks_page_listen (page, "changed", G_CALLBACK (on_runs_changed));
  lks_page_listen (page, "report-changed", G_CALLBACK (on_report_changed));
}

static gboolean
step (LksPage *page, int direction)
{
  LksDivergencePage *self = LKS_DIVERGENCE_PAGE (page);

  /* The plot has the focus at first, but it is a row that a screen reader should read next. */
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->series)) != NULL)
    gtk_widget_child_focus (GTK_WIDGET (self->view), GTK_DIR_TAB_FORWARD);
  return select_stop (self, direction, lks_page_get_search (page));
}

static LksDetails *
get_details (LksPage *page)
{
  return LKS_DIVERGENCE_PAGE (page)->details;
}

static const char *const *
get_export_suffixes (LksPage *page)
{
  static const char *const suffixes[] = { "txt", "json", NULL };
  static const char *const with_plot[] = { "txt", "json", "svg", "png", NULL };

  return gtk_widget_get_visible (GTK_WIDGET (LKS_DIVERGENCE_PAGE (page)->series)) ? with_plot
                                                                                  : suffixes;
}

static GBytes *
export_view (LksPage *page, const char *suffix, GError **error)
{
  const LksResults *results = lks_comparison_get_results (lks_page_get_comparison (page));

  if (strcmp (suffix, "svg") == 0 || strcmp (suffix, "png") == 0)
    return lks_series_view_export (LKS_DIVERGENCE_PAGE (page)->series, suffix, error);
  return g_string_free_to_bytes (strcmp (suffix, "json") == 0
                                     ? lks_divergence_to_json (results)
                                     : lks_divergence_to_prose (results, LKS_PROSE_TEXT));
}

static void
lks_divergence_page_class_init (LksDivergencePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  LksPageClass *page_class = LKS_PAGE_CLASS (klass);

  page_class->attach = attach;
  page_class->step = step;
  page_class->get_details = get_details;
  page_class->get_export_suffixes = get_export_suffixes;
  page_class->export = export_view;

  g_type_ensure (LKS_TYPE_RULES_BUTTON);
  g_type_ensure (LKS_TYPE_SERIES_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               LKS_RESOURCE ("ui/lks-divergence-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksDivergencePage, ignore);
  gtk_widget_class_bind_template_child (widget_class, LksDivergencePage, reveal);
  gtk_widget_class_bind_template_child (widget_class, LksDivergencePage, changes_only);
  gtk_widget_class_bind_template_child (widget_class, LksDivergencePage, not_compared);
  gtk_widget_class_bind_template_child (widget_class, LksDivergencePage, rules);
  gtk_widget_class_bind_template_child (widget_class, LksDivergencePage, series);
  gtk_widget_class_bind_template_child (widget_class, LksDivergencePage, source_view);
  gtk_widget_class_bind_template_child (widget_class, LksDivergencePage, sources);
  gtk_widget_class_bind_template_child (widget_class, LksDivergencePage, stack);
  gtk_widget_class_bind_template_child (widget_class, LksDivergencePage, view);
  gtk_widget_class_bind_template_child (widget_class, LksDivergencePage, rows);
  gtk_widget_class_bind_template_child (widget_class, LksDivergencePage, nothing);
  gtk_widget_class_bind_template_child (widget_class, LksDivergencePage, details);
  gtk_widget_class_bind_template_callback (widget_class, on_ignore);
  gtk_widget_class_bind_template_callback (widget_class, on_reveal);
  gtk_widget_class_bind_template_callback (widget_class, show_details);
  gtk_widget_class_bind_template_callback (widget_class, show_source);
}

static void
lks_divergence_page_init (LksDivergencePage *self)
{
  g_autoptr (GtkListItemFactory) factory = lks_source_factory_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_list_view_set_factory (self->source_view, factory);
  lks_source_add_columns (self->view);
  g_signal_connect_after (self, "map", G_CALLBACK (on_map), NULL);
}
