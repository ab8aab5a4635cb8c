/* SPDX-License-Identifier: MIT */

#include "ui/memory/lks-memory-page.h"

#include "export/lks-csv-writer.h"
#include "export/lks-memory-phrases.h"
#include "export/tables/lks-memory-table.h"
#include "ui/memory/lks-memory-canvas.h"
#include "ui/memory/lks-memory-rows.h"
#include "ui/widgets/lks-tree-rows.h"
#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>
#include <math.h>

/* A call path starts open for as long as one row holds this share of the whole. */
#define OPEN_SHARE 0.5

struct _LksMemoryPage
{
  LksPage parent_instance;

  GtkDropDown *alignment;
  GtkDropDown *grouping;
  GtkToggleButton *changes_only;
  GtkLabel *findings;
  LksMemoryCanvas *canvas;
  GtkWidget *peaks_pane;
  GtkListView *peaks;
  GtkSingleSelection *peak_selection;
  GtkLabel *moment;
  GtkWidget *to_peaks;
  GtkWidget *to_timeline;
  GtkColumnView *owners;
  GtkSingleSelection *owner_selection;
  LksDetails *details;

  LksMemoryDiff *diff;
  const LksMemoryPair *pair; /* or NULL */
  LksLiveMemory *live;       /* may still be that of another pair or moment */
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (LksMemoryPage, lks_memory_page, LKS_TYPE_PAGE)

static const LksOwner *
get_selected_owner (LksMemoryPage *self)
{
  return lks_tree_row_get_node (gtk_single_selection_get_selected_item (self->owner_selection));
}

static void
show_details (LksMemoryPage *self)
{
  const LksQueryReport *report = lks_comparison_get_report (lks_page_get_comparison (self));
  const LksOwner *owner = get_selected_owner (self);

  if (self->live == NULL)
    return;
  lks_memory_details_show (self->details, self->live, owner);
  lks_page_select_work (self, owner != NULL && report != NULL
                                  ? lks_work_of_frame (lks_owner_get_frame (owner), report->time)
                                  : LKS_NO_WORK);
}

static gboolean
shows_changes_only (LksMemoryPage *self)
{
  return gtk_toggle_button_get_active (self->changes_only) &&
         !isnan (lks_owner_get_change (self->live->root));
}

static GListModel *
list_children (gpointer item, gpointer changes_only)
{
  return lks_live_memory_list_owners (lks_item_get_owner (item), lks_item_get_pointer (item),
                                      GPOINTER_TO_INT (changes_only));
}

static gconstpointer
get_parent (gconstpointer owner)
{
  return ((const LksOwner *) owner)->parent;
}

static double
weigh (const LksOwner *owner)
{
  return isnan (lks_owner_get_change (owner)) ? (double) MAX (owner->bytes[0], owner->bytes[1])
                                              : fabs (lks_owner_get_change (owner));
}

static void
open_main_path (LksMemoryPage *self, const LksOwner *root)
{
  const LksOwner *owner = root;

  do
    owner = owner->children->pdata[0];
  while (owner->children->len > 0 && weigh (owner) > OPEN_SHARE * weigh (root));
  lks_tree_uncover (self->owners, owner, get_parent);
}

static void
show_owners (LksMemoryPage *self)
{
  GListModel *top = self->live != NULL ? lks_live_memory_list_owners (self->live, self->live->root,
                                                                      shows_changes_only (self))
                                       : NULL;
  g_autoptr (GtkTreeListModel) model =
      top != NULL ? gtk_tree_list_model_new (top, FALSE, FALSE, list_children,
                                             GINT_TO_POINTER (shows_changes_only (self)), NULL)
                  : NULL;

  gtk_single_selection_set_model (self->owner_selection, (GListModel *) model);
  if (model != NULL && self->live->grouping == LKS_OWNERS_BY_CALLS)
    open_main_path (self, self->live->root);
  show_details (self);
}

static void
on_found (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (LksLiveMemory) live = lks_live_memory_find_finish (result);
  LksMemoryPage *self = data;

  /* If it was cancelled, the page may be gone. */
  if (live == NULL)
    return;
  g_clear_pointer (&self->live, lks_live_memory_unref);
  self->live = g_steal_pointer (&live);
  gtk_single_selection_set_model (self->owner_selection, NULL);
  show_owners (self);
  lks_canvas_announce (LKS_CANVAS (self->canvas), lks_details_get_text (self->details));
}

static void
cancel (LksMemoryPage *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
}

/* That which is chosen, or else the peak; the candidate's for choice. FALSE if no trace covers it.
 */
static gboolean
find_traced_moment (LksMemoryPage *self, LksMoment *moment)
{
  gint64 times[LKS_N_SIDES];

  if (self->pair == NULL)
    return FALSE;
  lks_memory_canvas_get_times (self->canvas, times);
  for (int side = LKS_CANDIDATE; side >= LKS_BASELINE; side--)
    if (times[side] != LKS_UNKNOWN && lks_memory_pair_is_traced (self->diff, self->pair, side))
      {
        *moment = (LksMoment){ side, self->pair->pairing.sides[side]->rank, times[side] };
        return TRUE;
      }
  return FALSE;
}

static void
share_moment (LksMemoryPage *self)
{
  LksMoment moment;

  if (find_traced_moment (self, &moment))
    lks_selection_set_moment (lks_page_get_selection (self), moment);
}

static void
on_to_timeline (LksMemoryPage *self)
{
  share_moment (self);
  if (gtk_widget_get_visible (self->to_timeline))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.show-page", "s", "timeline");
}

static void
on_curve_clicked (LksMemoryPage *self, int n_presses)
{
  if (n_presses == 2)
    on_to_timeline (self);
}

static void
find_owners (LksMemoryPage *self)
{
  LksLiveMemory question = { .diff = self->diff, .pair = self->pair };
  gboolean is_chosen;

  cancel (self);
  if (self->pair == NULL)
    return;
  question.grouping = gtk_drop_down_get_selected (self->grouping);
  is_chosen = lks_memory_canvas_get_times (self->canvas, question.times);
  gtk_label_set_text (self->moment, is_chosen ? _ ("Live at this moment")
                                    : lks_memory_diff_has_both_sides (self->diff)
                                        ? _ ("Live at each run’s peak")
                                        : _ ("Live at the peak"));
  gtk_widget_set_visible (self->to_peaks, is_chosen);
  gtk_widget_set_visible (self->to_timeline, find_traced_moment (self, &(LksMoment){ 0 }));
  self->cancellable = g_cancellable_new ();
  lks_live_memory_find_async (&question, self->cancellable, on_found, self);
}

static void
on_moment_chosen (LksMemoryPage *self)
{
  find_owners (self);
  share_moment (self);
}

static void
on_back_to_peaks (LksMemoryPage *self)
{
  lks_memory_canvas_choose (self->canvas, LKS_BASELINE, LKS_UNKNOWN);
  find_owners (self);
}

static void
show_curves (LksMemoryPage *self)
{
  lks_memory_canvas_show (self->canvas, self->pair, gtk_drop_down_get_selected (self->alignment));
  find_owners (self);
}

static void
show_findings (LksMemoryPage *self)
{
  g_autoptr (GPtrArray) lines = lks_phrase_memory_notes (self->diff, self->pair);
  g_autofree char *text = NULL;
  int n_findings = 0;

  LKS_FOR_EACH (LksMemoryFinding, finding, self->pair->findings)
    g_ptr_array_insert (lines, n_findings++, lks_phrase_memory_finding (self->diff, finding));
  if (lines->len == 0)
    g_ptr_array_add (lines, lks_phrase_memory_calm (self->pair));
  g_ptr_array_add (lines, NULL);
  text = g_strjoinv ("\n", (char **) lines->pdata);
  gtk_label_set_text (self->findings, text);
}

static void
on_peak_selected (LksMemoryPage *self)
{
  LksItem *item = gtk_single_selection_get_selected_item (self->peak_selection);

  self->pair = item != NULL ? lks_item_get_pointer (item) : NULL;
  if (self->pair != NULL)
    show_findings (self);
  show_curves (self);
}

/* The device that is chosen stays so when other steps are. */
static guint
find_again (const LksMemoryDiff *diff, const LksMemoryPair *earlier)
{
  for (guint i = 0; earlier != NULL && i < diff->pairs->len; i++)
    {
      const LksMemoryPair *pair = diff->pairs->pdata[i];

      if (memcmp (pair->pairing.sides, earlier->pairing.sides, sizeof pair->pairing.sides) == 0)
        return i;
    }
  return 0;
}

static void
on_report_changed (LksMemoryPage *self)
{
  LksResults *results = lks_comparison_get_results (lks_page_get_comparison (self));
  LksMemoryDiff *diff = results != NULL && results->report != NULL ? results->report->memory : NULL;
  g_autoptr (LksMemoryDiff) earlier = NULL;
  g_autoptr (LksList) list = NULL;
  guint position;

  /* While a query has no answer, the last one stays. */
  if (diff == self->diff || (diff == NULL && results != NULL && self->diff != NULL &&
                             lks_results_are_of (results, self->diff->runs)))
    return;
  position = diff != NULL ? find_again (diff, self->pair) : 0;
  earlier = g_steal_pointer (&self->diff);
  gtk_single_selection_set_model (self->peak_selection, NULL);
  on_peak_selected (self);
  g_clear_pointer (&self->live, lks_live_memory_unref);
  show_owners (self);

  if (diff != NULL)
    {
      self->diff = lks_memory_diff_ref (diff);
      list = lks_list_new ();
      lks_list_set_pointers (list, diff->pairs, lks_memory_diff_ref (diff),
                             (GDestroyNotify) lks_memory_diff_unref);
      lks_memory_show_side_columns (self->owners, diff);
      gtk_widget_set_visible (self->peaks_pane, diff->pairs->len > 1);
      gtk_widget_set_visible (GTK_WIDGET (self->changes_only),
                              lks_memory_diff_has_both_sides (diff));
      gtk_single_selection_set_model (self->peak_selection, G_LIST_MODEL (list));
      gtk_single_selection_set_selected (self->peak_selection, position);
    }
  lks_page_set_n_changes (self, diff != NULL ? diff->findings->len : 0);
}

/* A change of the peak is seen at both peaks, and anything else at its own moment. */
static void
on_reveal (LksMemoryPage *self, guint index)
{
  const LksMemoryFinding *finding = self->diff->findings->pdata[index];
  guint position = find_again (self->diff, finding->pair);

  gtk_single_selection_set_selected (self->peak_selection, position);
  lks_list_scroll_to (self->peaks, position);
  lks_memory_canvas_choose (self->canvas, finding->side,
                            finding->time != finding->pair->sides[finding->side]->peak.time
                                ? finding->time
                                : LKS_UNKNOWN);
  find_owners (self);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.show-page", "s", "memory");
}

static void
attach (LksPage *page, LksComparison *comparison)
{
  lks_page_listen (page, "report-changed", G_CALLBACK (on_report_changed));
  g_signal_connect_object (lks_comparison_get_selection (comparison), "reveal-memory",
                           G_CALLBACK (on_reveal), page, G_CONNECT_SWAPPED);
}

/* Matches at any depth, or else the changes at the top. */
static void
list_stops (LksMemoryPage *self, const LksOwner *parent, GPtrArray *stops)
{
  const char *search = lks_page_get_search (self);

  LKS_FOR_EACH_POINTER (LksOwner, owner, parent->children)
    {
      g_autofree char *name = lks_phrase_frame (lks_owner_get_frame (owner));

      if (shows_changes_only (self) && !owner->holds_change)
        continue;
      if (search != NULL ? lks_text_matches (name, search) : owner->holds_change)
        g_ptr_array_add (stops, owner);
      if (search != NULL)
        list_stops (self, owner, stops);
    }
}

static gboolean
step (LksPage *page, int direction)
{
  LksMemoryPage *self = LKS_MEMORY_PAGE (page);
  g_autoptr (GPtrArray) stops = g_ptr_array_new ();
  guint position = G_MAXUINT;

  if (self->live != NULL)
    list_stops (self, self->live->root, stops);
  if (stops->len == 0)
    return FALSE;
  g_ptr_array_find (stops, get_selected_owner (self), &position);
  lks_tree_select (self->owners, stops->pdata[lks_step_around (position, direction, stops->len)],
                   get_parent);
  return TRUE;
}

static GBytes *
export_view (LksPage *page, const char *suffix, GError **error)
{
  LksMemoryPage *self = LKS_MEMORY_PAGE (page);
  g_autoptr (LksTable) table = NULL;

  if (self->pair == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("No memory was recorded"));
      return NULL;
    }
  if (strcmp (suffix, "csv") != 0)
    return lks_memory_canvas_export (self->canvas, suffix, error);
  table = self->live != NULL ? lks_owner_table_new (self->live->pair, self->live->root)
                             : lks_owner_table_new (self->pair, self->pair->owners);
  return g_string_free_to_bytes (lks_table_to_csv (table));
}

static void
lks_memory_page_dispose (GObject *object)
{
  LksMemoryPage *self = LKS_MEMORY_PAGE (object);

  if (self->diff != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->peak_selection, self);
      lks_memory_canvas_show (self->canvas, NULL, LKS_AXIS_STEPS);
    }
  cancel (self);
  self->pair = NULL;
  g_clear_pointer (&self->live, lks_live_memory_unref);
  g_clear_pointer (&self->diff, lks_memory_diff_unref);
  G_OBJECT_CLASS (lks_memory_page_parent_class)->dispose (object);
}

static void
lks_memory_page_class_init (LksMemoryPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  LksPageClass *page_class = LKS_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lks_memory_page_dispose;
  page_class->attach = attach;
  page_class->step = step;
  page_class->export = export_view;

  g_type_ensure (LKS_TYPE_MEMORY_CANVAS);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               LKS_RESOURCE ("ui/lks-memory-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, alignment);
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, grouping);
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, changes_only);
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, findings);
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, canvas);
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, peaks_pane);
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, peaks);
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, peak_selection);
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, moment);
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, to_peaks);
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, to_timeline);
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, owners);
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, owner_selection);
  gtk_widget_class_bind_template_child (widget_class, LksMemoryPage, details);
  gtk_widget_class_bind_template_callback (widget_class, find_owners);
  gtk_widget_class_bind_template_callback (widget_class, on_back_to_peaks);
  gtk_widget_class_bind_template_callback (widget_class, on_curve_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_moment_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_to_timeline);
  gtk_widget_class_bind_template_callback (widget_class, lks_tree_toggle_row);
  gtk_widget_class_bind_template_callback (widget_class, on_peak_selected);
  gtk_widget_class_bind_template_callback (widget_class, show_curves);
  gtk_widget_class_bind_template_callback (widget_class, show_details);
  gtk_widget_class_bind_template_callback (widget_class, show_owners);
}

static void
lks_memory_page_init (LksMemoryPage *self)
{
  g_autoptr (GtkListItemFactory) factory = lks_memory_peak_factory_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_list_view_set_factory (self->peaks, factory);
  lks_memory_add_owner_columns (self->owners);
}
