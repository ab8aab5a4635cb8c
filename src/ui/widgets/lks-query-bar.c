/* SPDX-License-Identifier: MIT */

#include "ui/widgets/lks-query-bar.h"

#include "ui/widgets/lks-widgets.h"

#include <glib/gi18n.h>

/* The first choice of every selector but the alignment's stands for all. */
struct _LksQueryBar
{
  AdwBin parent_instance;

  GtkDropDown *step;
  GtkDropDown *baseline_step;
  GtkDropDown *group;
  GtkDropDown *rank;
  GtkDropDown *collective_name;
  GtkDropDown *alignment;

  LksComparison *comparison;
  gboolean omits_communication;
};

G_DEFINE_FINAL_TYPE (LksQueryBar, lks_query_bar, ADW_TYPE_BIN)

static GPtrArray *
start_labels (const char *first)
{
  GPtrArray *labels = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (labels, g_strdup (first));
  return labels;
}

/* With one run only, its steps are the ones to choose from. */
static const LksRun *
get_stepping_run (const LksCommDiff *diff, LksSide side)
{
  return diff->runs[side] != NULL ? diff->runs[side] : diff->runs[LKS_OTHER_SIDE (side)];
}

static void
show_steps (GtkDropDown *drop_down, const LksCommDiff *diff, LksSide side)
{
  const LksRun *run = get_stepping_run (diff, side);
  g_autoptr (GPtrArray) labels =
      start_labels (side == LKS_CANDIDATE ? _ ("All steps") : _ ("vs. same steps"));
  guint selected = 0;

  LKS_FOR_EACH (LksStep, step, run->steps)
    {
      selected = step->number == diff->query->steps[side].first ? labels->len : selected;
      g_ptr_array_add (labels,
                       g_strdup_printf (side == LKS_CANDIDATE ? _ ("Step %d") : _ ("vs. step %d"),
                                        step->number));
    }
  lks_drop_down_fill (drop_down, labels, selected);
  gtk_widget_set_visible (GTK_WIDGET (drop_down),
                          run->steps->len > 1 &&
                              (side == LKS_CANDIDATE || (diff->runs[LKS_BASELINE] != NULL &&
                                                         diff->runs[LKS_CANDIDATE] != NULL)));
}

static void
show_groups (LksQueryBar *self, const LksCommDiff *diff)
{
  g_autoptr (GPtrArray) labels = start_labels (_ ("All groups"));
  gboolean has_both_runs = diff->runs[LKS_BASELINE] != NULL && diff->runs[LKS_CANDIDATE] != NULL;
  guint selected = 0;

  LKS_FOR_EACH (LksGroupPair, group, diff->groups)
    {
      selected = g_strcmp0 (group->name, diff->query->group) == 0 ? labels->len : selected;
      if (lks_is_paired (group->sides) || !has_both_runs)
        g_ptr_array_add (labels, g_strdup (group->name));
      else
        g_ptr_array_add (labels, g_strdup_printf (lks_latest_side (group->sides) == LKS_CANDIDATE
                                                      ? _ ("%s (candidate only)")
                                                      : _ ("%s (baseline only)"),
                                                  group->name));
    }
  lks_drop_down_fill (self->group, labels, selected);
}

static void
show_ranks (LksQueryBar *self, const LksCommDiff *diff)
{
  g_autoptr (GPtrArray) labels = start_labels (_ ("All ranks"));
  guint selected = 0;

  LKS_FOR_EACH (LksRankPair, rank, diff->ranks)
    {
      selected = rank->number == diff->query->rank ? labels->len : selected;
      g_ptr_array_add (labels, g_strdup_printf (_ ("Rank %d"), rank->number));
    }
  lks_drop_down_fill (self->rank, labels, selected);
}

static void
show_collectives (LksQueryBar *self, const LksQueryReport *report)
{
  g_autoptr (GPtrArray) labels = start_labels (_ ("All collectives"));
  guint selected = 0;

  LKS_FOR_EACH_POINTER (char, name, report->diff->collective_names)
    {
      selected = g_strcmp0 (name, report->query->collective_name) == 0 ? labels->len : selected;
      g_ptr_array_add (labels, g_strdup (name));
    }
  lks_drop_down_fill (self->collective_name, labels, selected);
}

static void
on_report_changed (LksQueryBar *self)
{
  GPtrArray *blocked;
  const LksQueryReport *report = lks_comparison_get_report (self->comparison);
  gboolean has_groups;

  /* Lists of a thousand ranks are slow to fill, so that waits until they can be seen. */
  if (report == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  blocked = lks_handlers_block (self, self->step, self->baseline_step, self->group, self->rank,
                                self->collective_name, self->alignment, NULL);
  show_steps (self->step, report->diff, LKS_CANDIDATE);
  show_steps (self->baseline_step, report->diff, LKS_BASELINE);
  show_groups (self, report->diff);
  show_ranks (self, report->diff);
  show_collectives (self, report);
  has_groups = !self->omits_communication && report->diff->groups->len > 0;
  gtk_widget_set_visible (GTK_WIDGET (self->group), has_groups);
  gtk_widget_set_visible (GTK_WIDGET (self->collective_name), has_groups);
  gtk_widget_set_visible (GTK_WIDGET (self->rank), report->diff->ranks->len > 1);
  gtk_drop_down_set_selected (self->alignment, report->query->alignment);
  lks_handlers_unblock (self, blocked);
}

static LksStepRange
choose_step (const LksCommDiff *diff, LksSide side, guint choice)
{
  int number =
      choice > 0 ? LKS_AT (get_stepping_run (diff, side)->steps, LksStep, choice - 1)->number : -1;

  return (LksStepRange){ number, number };
}

static void
set_text (char **field, const char *text)
{
  g_free (*field);
  *field = g_strdup (text);
}

static void
on_chosen (LksQueryBar *self, GParamSpec *pspec, GtkDropDown *drop_down)
{
  const LksQueryReport *report =
      self->comparison == NULL ? NULL : lks_comparison_get_report (self->comparison);
  guint choice = gtk_drop_down_get_selected (drop_down);
  g_autoptr (LksQuery) query = NULL;
  const LksCommDiff *diff;

  if (report == NULL || choice == GTK_INVALID_LIST_POSITION)
    return;

  diff = report->diff;
  query = lks_query_copy (report->query);

  if (drop_down == self->alignment && choice == LKS_ALIGN_COLLECTIVE)
    {
      gtk_widget_activate_action (GTK_WIDGET (self), "page.align-on-selected", NULL);
      on_report_changed (self);
      return;
    }

  if (drop_down == self->step)
    query->steps[LKS_CANDIDATE] = choose_step (diff, LKS_CANDIDATE, choice);
  else if (drop_down == self->baseline_step)
    query->steps[LKS_BASELINE] = choose_step (diff, LKS_BASELINE, choice);
  else if (drop_down == self->group)
    set_text (&query->group,
              choice > 0 ? LKS_AT (diff->groups, LksGroupPair, choice - 1)->name : NULL);
  else if (drop_down == self->rank)
    query->rank = choice > 0 ? LKS_AT (diff->ranks, LksRankPair, choice - 1)->number : -1;
  else if (drop_down == self->collective_name)
    set_text (&query->collective_name,
              choice > 0 ? diff->collective_names->pdata[choice - 1] : NULL);
  else
    query->alignment = choice;

  /* What was chosen within the old step or group may not exist in the new one. */
  if (drop_down == self->step || drop_down == self->baseline_step || drop_down == self->group)
    set_text (&query->collective_name, NULL);
  if (query->alignment == LKS_ALIGN_COLLECTIVE)
    query->alignment = LKS_ALIGN_FIT;
  set_text (&query->align_on, NULL);

  lks_selection_set_query (lks_comparison_get_selection (self->comparison), query);
}

static void
lks_query_bar_finalize (GObject *object)
{
  g_clear_object (&LKS_QUERY_BAR (object)->comparison);

  G_OBJECT_CLASS (lks_query_bar_parent_class)->finalize (object);
}

static void
lks_query_bar_class_init (LksQueryBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lks_query_bar_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, LKS_RESOURCE ("ui/lks-query-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksQueryBar, step);
  gtk_widget_class_bind_template_child (widget_class, LksQueryBar, baseline_step);
  gtk_widget_class_bind_template_child (widget_class, LksQueryBar, group);
  gtk_widget_class_bind_template_child (widget_class, LksQueryBar, rank);
  gtk_widget_class_bind_template_child (widget_class, LksQueryBar, collective_name);
  gtk_widget_class_bind_template_child (widget_class, LksQueryBar, alignment);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);
}

static void
lks_query_bar_init (LksQueryBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  lks_drop_down_limit_width (self->group, 16);
  lks_drop_down_limit_width (self->collective_name, 18);
}

void
lks_query_bar_attach (LksQueryBar *self, LksComparison *comparison)
{
  self->comparison = g_object_ref (comparison);
  g_signal_connect_after (self, "map", G_CALLBACK (on_report_changed), NULL);
  g_signal_connect_object (comparison, "report-changed", G_CALLBACK (on_report_changed), self,
                           G_CONNECT_SWAPPED);
}

void
lks_query_bar_offer_alignment (LksQueryBar *self, gboolean offers)
{
  gtk_widget_set_visible (GTK_WIDGET (self->alignment), offers);
}

/* Leaves the steps and the rank. */
void
lks_query_bar_omit_communication (LksQueryBar *self)
{
  self->omits_communication = TRUE;
  lks_query_bar_offer_alignment (self, FALSE);
}
