/* SPDX-License-Identifier: MIT */

#include "analysis/metrics/lks-metrics-private.h"

#include "base/lks-number.h"
#include "base/lks-text.h"

static void
metric_free (gpointer data)
{
  LksMetric *metric = data;

  g_array_unref (metric->cells);
  g_clear_pointer (&metric->inputs, g_array_unref);
  g_free (metric);
}

LksMetric *
lks_metrics_add (LksMetrics *self, const LksMetricLabel *label, gint64 table_id)
{
  LksMetric *metric = g_new (LksMetric, 1);

  *metric = (LksMetric){ .label = *label,
                         .table_id = table_id,
                         .import = lks_metric_get_import (label),
                         .whole = lks_metric_unit_get_whole (label->unit),
                         .cells = lks_array_new (sizeof (LksMetricCell)) };
  metric->label.field = NULL;
  g_ptr_array_add (self->metrics, metric);
  return metric;
}

/* 17.2.3 is in table 1702. */
static gint64
find_table_id (const char *id)
{
  const char *end = "";
  gint64 panel = id != NULL ? lks_parse_digits (id, &end) : LKS_UNKNOWN;
  gint64 table = *end == '.' ? lks_parse_digits (end + 1, NULL) : LKS_UNKNOWN;

  return panel >= 0 && panel < G_MAXINT && table >= 0 && table < 100 ? 100 * panel + table
                                                                     : LKS_UNKNOWN;
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  return lks_text_compare_naturally ((*(LksMetric *const *) a)->label.id,
                                     (*(LksMetric *const *) b)->label.id);
}

static gboolean
is_minor (const LksMetric *metric)
{
  return metric->import == LKS_IMPORT_MINOR;
}

/* Metrics that were asked for by name repeat those of the sections, unless there are none. */
static void
settle_imports (LksMetrics *self, gboolean skips_minor)
{
  gboolean has_main = FALSE;
  GPtrArray *all = self->metrics;

  LKS_FOR_EACH_POINTER (LksMetric, metric, all)
    has_main |= !is_minor (metric);
  self->metrics = g_ptr_array_new_with_free_func (metric_free);
  LKS_FOR_EACH_POINTER (LksMetric, metric, all)
    {
      if (!has_main)
        metric->import =
            lks_metric_get_import (&(LksMetricLabel){ .table = "", .name = metric->label.name });
      if (skips_minor && is_minor (metric))
        metric_free (metric);
      else
        g_ptr_array_add (self->metrics, metric);
    }
  g_free (g_ptr_array_free (all, FALSE));
}

static void
add_stored (LksMetrics *self, const LksWorkload *workload, LksMetricScope scope)
{
  g_autoptr (GArray) means = lks_workload_list_means (workload, scope.kernel);
  g_autoptr (GHashTable) by_id = g_hash_table_new (NULL, NULL);

  LKS_FOR_EACH (LksColumnMean, mean, means)
    {
      const LksMetricLabel *label = mean->label;
      LksMetric *metric;

      if (label == NULL)
        continue;
      metric = label->id != NULL ? g_hash_table_lookup (by_id, label->id) : NULL;
      if (metric == NULL)
        {
          metric = lks_metrics_add (self, label, find_table_id (label->id));
          g_hash_table_insert (by_id, (gpointer) label->id, metric);
        }
      *(LksMetricCell *) lks_array_grow (metric->cells) =
          (LksMetricCell){ .field = label->field,
                           .role = lks_field_role_from_title (label->field),
                           .value = mean->mean,
                           .gap = isnan (mean->mean) ? LKS_GAP_NOT_STORED : LKS_GAP_NONE };
    }
  if (!g_hash_table_contains (by_id, NULL))
    g_ptr_array_sort (self->metrics, compare_ids);
  settle_imports (self, scope.skips_minor);
}

/* There are none if the workload lacks the kernel, or needs panels and has none. */
LksMetrics *
lks_metrics_new (const LksWorkload *workload, LksMetricScope scope, GCancellable *cancellable)
{
  LksMetrics *self = g_new (LksMetrics, 1);

  *self = (LksMetrics){ g_ptr_array_new_with_free_func (metric_free), lks_strings_new () };
  if (scope.kernel != NULL && lks_workload_find_kernel (workload, scope.kernel) == NULL)
    return self;
  if (workload->kind != LKS_COUNTERS_RAW)
    add_stored (self, workload, scope);
  else if (workload->panels != NULL)
    lks_metrics_add_panels (self, workload, scope, cancellable);
  return self;
}

void
lks_metrics_free (LksMetrics *self)
{
  g_ptr_array_unref (self->metrics);
  lks_strings_free (self->strings);
  g_free (self);
}

const LksMetricCell *
lks_metric_find_cell (const LksMetric *self, LksFieldRole role)
{
  LKS_FOR_EACH (LksMetricCell, cell, self->cells)
    if (cell->role == role)
      return cell;
  return NULL;
}

/* 1 for all of it. A metric that is a share itself is its own. NAN if there is no peak. */
double
lks_metric_get_share_of_peak (const LksMetric *self)
{
  const LksMetricCell *share = lks_metric_find_cell (self, LKS_ROLE_SHARE_OF_PEAK);
  const LksMetricCell *value = lks_metric_find_cell (self, LKS_ROLE_MAIN);
  const LksMetricCell *peak = lks_metric_find_cell (self, LKS_ROLE_PEAK);
  double whole = self->whole > 0 ? self->whole : peak != NULL ? peak->value : NAN;
  double result = share != NULL && !isnan (share->value) ? share->value / 100
                  : value != NULL                        ? value->value / whole
                                                         : NAN;

  return isfinite (result) ? result : NAN;
}

/* The rows of a table about each channel of a cache are named by their numbers. */
gboolean
lks_metric_is_channel (const LksMetric *self)
{
  return self->label.name[strspn (self->label.name, "0123456789")] == '\0';
}
