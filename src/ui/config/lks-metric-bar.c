/* SPDX-License-Identifier: MIT */

#include "ui/config/lks-metric-bar.h"

#include "base/lks-text.h"
#include "export/lks-metric-phrases.h"
#include "ui/settings/lks-settings.h"
#include "ui/widgets/lks-widgets.h"
#include "ui/window/lks-files.h"

#include <glib/gi18n.h>

#define KERNEL_CHARACTERS 28

struct _LksMetricBar
{
  GtkBox parent_instance;

  GtkDropDown *kernel;
  GtkDropDown *normalization;
  GtkSpinButton *threshold;
  GtkToggleButton *sorts_by_change;
  GtkWidget *panels_button;
  GtkWidget *notice;
  GtkLabel *notice_label;

  LksComparison *comparison;
  LksMetricDiff *diff; /* NULL while the widgets are being made to show it */
};

G_DEFINE_FINAL_TYPE (LksMetricBar, lks_metric_bar, GTK_TYPE_BOX)

static guint sorted_signal;

static LksQuery *
copy_query (LksMetricBar *self)
{
  return lks_query_copy (lks_selection_get_query (lks_comparison_get_selection (self->comparison)));
}

static void
ask (LksMetricBar *self, const LksQuery *query)
{
  lks_selection_set_query (lks_comparison_get_selection (self->comparison), query);
}

/* NULL is all of them. */
void
lks_metric_bar_choose_kernel (LksMetricBar *self, const char *name)
{
  g_autoptr (LksQuery) query = copy_query (self);

  g_free (query->metrics.kernel);
  query->metrics.kernel = g_strdup (name);
  ask (self, query);
}

static void
on_kernel (LksMetricBar *self)
{
  guint index = gtk_drop_down_get_selected (self->kernel) - 1;

  if (self->diff != NULL)
    lks_metric_bar_choose_kernel (
        self, index < self->diff->kernels->len
                  ? lks_launch_pair_get_name (LKS_AT (self->diff->kernels, LksLaunchPair, index))
                  : NULL);
}

static void
on_changed (LksMetricBar *self)
{
  g_autoptr (LksQuery) query = self->diff != NULL ? copy_query (self) : NULL;

  if (query == NULL)
    return;
  query->metrics.normalization = gtk_drop_down_get_selected (self->normalization);
  query->metrics.threshold = gtk_spin_button_get_value (self->threshold) / 100;
  ask (self, query);
}

static void
on_sorted (LksMetricBar *self)
{
  g_signal_emit (self, sorted_signal, 0);
}

static void
on_panels_chosen (GObject *source, const char *path)
{
  LksMetricBar *self = LKS_METRIC_BAR (source);
  g_autoptr (LksQuery) query = copy_query (self);

  g_free (query->metrics.panels);
  query->metrics.panels = g_strdup (path);
  ask (self, query);
  lks_settings_remember_panels (path);
}

static void
on_choose_panels (LksMetricBar *self)
{
  lks_files_choose (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))),
                    _ ("Choose the Folder of Panels"), TRUE, on_panels_chosen, self);
}

static void
show_kernels (LksMetricBar *self, const LksMetricDiff *diff)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new_with_free_func (g_free);
  const LksLaunchPair *chosen = lks_metric_diff_get_chosen (diff);
  guint selected = 0;

  g_ptr_array_add (labels, g_strdup (_ ("All Kernels")));
  LKS_FOR_EACH (LksLaunchPair, kernel, diff->kernels)
    {
      const char *name = lks_launch_pair_get_name (kernel);

      if (chosen != NULL && strcmp (name, lks_launch_pair_get_name (chosen)) == 0)
        selected = labels->len;
      g_ptr_array_add (labels, lks_text_demangle (name));
    }
  lks_drop_down_fill (self->kernel, labels, selected);
}

/* With no @diff the bar is hidden. */
void
lks_metric_bar_show (LksMetricBar *self, LksComparison *comparison, LksMetricDiff *diff)
{
  g_autofree char *missing = lks_phrase_missing_panels (diff);
  gboolean has_panels = FALSE;

  g_set_weak_pointer (&self->comparison, comparison);
  g_clear_pointer (&self->diff, lks_metric_diff_unref);
  gtk_widget_set_visible (GTK_WIDGET (self), diff != NULL);
  if (diff == NULL)
    return;

  LKS_FOR_EACH_SIDE (side)
    has_panels |= diff->workloads[side] != NULL && diff->workloads[side]->panels != NULL;
  show_kernels (self, diff);
  gtk_drop_down_set_selected (self->normalization, diff->query.normalization);
  gtk_spin_button_set_value (self->threshold, 100 * diff->query.threshold);
  gtk_widget_set_visible (GTK_WIDGET (self->normalization), has_panels && diff->can_normalize);
  gtk_widget_set_visible (self->panels_button, has_panels && missing == NULL);
  gtk_widget_set_visible (self->notice, missing != NULL);
  gtk_label_set_text (self->notice_label, missing != NULL ? missing : "");
  self->diff = lks_metric_diff_ref (diff);
}

gboolean
lks_metric_bar_get_sorts_by_change (LksMetricBar *self)
{
  return self->diff != NULL && gtk_toggle_button_get_active (self->sorts_by_change);
}

static void
lks_metric_bar_dispose (GObject *object)
{
  LksMetricBar *self = LKS_METRIC_BAR (object);

  g_clear_pointer (&self->diff, lks_metric_diff_unref);
  g_clear_weak_pointer (&self->comparison);

  G_OBJECT_CLASS (lks_metric_bar_parent_class)->dispose (object);
}

static void
lks_metric_bar_class_init (LksMetricBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lks_metric_bar_dispose;
  sorted_signal = g_signal_new ("sorted", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class, LKS_RESOURCE ("ui/lks-metric-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksMetricBar, kernel);
  gtk_widget_class_bind_template_child (widget_class, LksMetricBar, normalization);
  gtk_widget_class_bind_template_child (widget_class, LksMetricBar, threshold);
  gtk_widget_class_bind_template_child (widget_class, LksMetricBar, sorts_by_change);
  gtk_widget_class_bind_template_child (widget_class, LksMetricBar, panels_button);
  gtk_widget_class_bind_template_child (widget_class, LksMetricBar, notice);
  gtk_widget_class_bind_template_child (widget_class, LksMetricBar, notice_label);
  gtk_widget_class_bind_template_callback (widget_class, on_kernel);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_sorted);
  gtk_widget_class_bind_template_callback (widget_class, on_choose_panels);
}

static void
lks_metric_bar_init (LksMetricBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  lks_drop_down_limit_width (self->kernel, KERNEL_CHARACTERS);
}
