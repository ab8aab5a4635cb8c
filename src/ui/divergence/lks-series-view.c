/* SPDX-License-Identifier: MIT */

#include "ui/divergence/lks-series-view.h"

#include "export/lks-source-phrases.h"
#include "render/lks-series-chart.h"
#include "ui/widgets/lks-plot.h"
#include "ui/widgets/lks-widgets.h"

#define MAX_NAME_LENGTH 28

struct _LksSeriesView
{
  AdwBin parent_instance;

  GtkDropDown *series_choice;
  GtkLabel *series_story;
  LksPlot *series_plot;

  LksSource *source;
};

G_DEFINE_FINAL_TYPE (LksSeriesView, lks_series_view, ADW_TYPE_BIN)

static char *
describe (gconstpointer subject, guint index)
{
  const LksSeries *series = subject;

  return lks_phrase_series_point (series, LKS_AT (series->points, LksPoint, index));
}

/* NULL if there is none. */
static const LksSeries *
get_series (LksSeriesView *self)
{
  guint index = gtk_drop_down_get_selected (self->series_choice);

  return self->source != NULL && index < self->source->series->len
             ? self->source->series->pdata[index]
             : NULL;
}

static void
show_series (LksSeriesView *self)
{
  static const LksPlotKind kind = { lks_series_chart_paint, lks_series_chart_locate, describe };
  const LksSeries *series = get_series (self);
  g_autofree char *story = series != NULL ? lks_phrase_series (series) : NULL;

  gtk_label_set_text (self->series_story, story != NULL ? story : "");
  lks_plot_show (self->series_plot, &kind, series);
}

/* Hides itself if @source is NULL or has no series. New rules keep the choice within a file. */
void
lks_series_view_show (LksSeriesView *self, LksSource *source)
{
  g_autoptr (LksSource) earlier = self->source;
  const LksSeries *chosen =
      source != NULL && earlier != NULL && strcmp (source->subject, earlier->subject) == 0
          ? get_series (self)
          : NULL;
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  guint selected = 0;

  self->source = source != NULL ? lks_source_ref (source) : NULL;
  for (guint i = 0; source != NULL && i < source->series->len; i++)
    {
      const LksSeries *series = source->series->pdata[i];

      g_ptr_array_add (names, lks_phrase_series_name (series));
      if (chosen != NULL && series->rank == chosen->rank &&
          strcmp (series->name, chosen->name) == 0)
        selected = i;
    }
  lks_drop_down_fill (self->series_choice, names, selected);
  gtk_widget_set_visible (GTK_WIDGET (self), names->len > 0);
  show_series (self);
}

GBytes *
lks_series_view_export (LksSeriesView *self, const char *suffix, GError **error)
{
  return lks_plot_export (self->series_plot, suffix, error);
}

static void
lks_series_view_finalize (GObject *object)
{
  g_clear_pointer (&LKS_SERIES_VIEW (object)->source, lks_source_unref);

  G_OBJECT_CLASS (lks_series_view_parent_class)->finalize (object);
}

static void
lks_series_view_class_init (LksSeriesViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lks_series_view_finalize;

  g_type_ensure (LKS_TYPE_PLOT);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               LKS_RESOURCE ("ui/lks-series-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, LksSeriesView, series_choice);
  gtk_widget_class_bind_template_child (widget_class, LksSeriesView, series_story);
  gtk_widget_class_bind_template_child (widget_class, LksSeriesView, series_plot);
  gtk_widget_class_bind_template_callback (widget_class, show_series);
}

static void
lks_series_view_init (LksSeriesView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  lks_drop_down_limit_width (self->series_choice, MAX_NAME_LENGTH);
}
