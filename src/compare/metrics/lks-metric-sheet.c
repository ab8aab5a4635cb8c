/* SPDX-License-Identifier: MIT */

#include "compare/metrics/lks-metric-sheet.h"

#include <math.h>

/* A share that moves by less than a tenth of a point has not moved, however small it was. */
#define LEAST_CHANGE_OF_SHARE 0.001

/* Two ways of adding the same numbers up may differ by this much. */
#define ROUNDING 1e-12

typedef struct
{
  const LksMetric *sides[LKS_N_SIDES];
  guint place; /* of its table */
} MetricPair;

typedef char *(*KeyFunc) (const LksMetric *metric);

/* Without an id, one name can come with two units. */
static char *
key_by_everything (const LksMetric *metric)
{
  return g_strdup_printf (
      "%" G_GINT64_FORMAT "\n%s\n%s\n%s", metric->table_id, metric->label.table, metric->label.name,
      metric->label.id == NULL && metric->label.unit != NULL ? metric->label.unit : "");
}

static char *
key_by_titles (const LksMetric *metric)
{
  if (lks_metric_is_channel (metric))
    return NULL;
  if (metric->label.id == NULL)
    return g_strjoin ("\n", metric->label.name, metric->label.unit, NULL);
  return g_strjoin ("\n", metric->label.table, metric->label.name, metric->label.panel, NULL);
}

static char *
key_by_table_id (const LksMetric *metric)
{
  return metric->table_id >= 0
             ? g_strdup_printf ("%" G_GINT64_FORMAT " %s", metric->table_id, metric->label.name)
             : NULL;
}

static char *
key_by_formula (const LksMetric *metric)
{
  const LksMetricCell *cell = lks_metric_find_cell (metric, LKS_ROLE_MAIN);

  return cell != NULL && cell->meaning != 0
             ? g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GUINT64_FORMAT, metric->table_id / 100,
                                cell->meaning)
             : NULL;
}

static char *
key_by_panel_id (const LksMetric *metric)
{
  return metric->table_id >= 0 && !lks_metric_is_channel (metric)
             ? g_strdup_printf ("%" G_GINT64_FORMAT " %s", metric->table_id / 100,
                                metric->label.name)
             : NULL;
}

/* Moves each lone candidate to the first lone baseline with its key. Baselines come first. */
static void
join_by (GArray *pairs, KeyFunc get_key)
{
  g_autoptr (GHashTable) waiting =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_queue_free);
  guint n_kept = 0;

  LKS_FOR_EACH (MetricPair, pair, pairs)
    {
      const LksMetric *before = pair->sides[LKS_BASELINE], *after = pair->sides[LKS_CANDIDATE];
      g_autofree char *key =
          before == NULL || after == NULL ? get_key (before != NULL ? before : after) : NULL;
      g_autofree char *folded = key != NULL ? g_ascii_strdown (key, -1) : NULL;
      GQueue *queue = key != NULL ? g_hash_table_lookup (waiting, folded) : NULL;

      if (before == NULL && queue != NULL && !g_queue_is_empty (queue))
        {
          ((MetricPair *) g_queue_pop_head (queue))->sides[LKS_CANDIDATE] = after;
          continue;
        }
      *LKS_AT (pairs, MetricPair, n_kept++) = *pair;
      if (after != NULL || key == NULL)
        continue;
      if (queue == NULL)
        g_hash_table_insert (waiting, g_steal_pointer (&folded), queue = g_queue_new ());
      g_queue_push_tail (queue, LKS_AT (pairs, MetricPair, n_kept - 1));
    }
  g_array_set_size (pairs, n_kept);
}

static const LksMetric *
get_first (const LksMetric *const sides[LKS_N_SIDES])
{
  return sides[sides[LKS_BASELINE] == NULL];
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  const MetricPair *x = a, *y = b;
  int order = LKS_COMPARE (get_first (x->sides)->table_id, get_first (y->sides)->table_id);

  return order != 0 ? order : LKS_COMPARE (x->place, y->place);
}

/* What only the candidate has goes to the end of its table. */
static void
sort_by_table (GArray *pairs)
{
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);

  LKS_FOR_EACH (MetricPair, pair, pairs)
    {
      const LksMetric *metric = get_first (pair->sides);

      if (metric->table_id != LKS_UNKNOWN)
        continue;
      if (!g_hash_table_contains (places, metric->label.table))
        g_hash_table_insert (places, (gpointer) metric->label.table,
                             GUINT_TO_POINTER (g_hash_table_size (places)));
      pair->place = GPOINTER_TO_UINT (g_hash_table_lookup (places, metric->label.table));
    }
  g_array_sort (pairs, compare_places);
}

/* Releases call one column Avg, Mean or Value. */
static const LksMetricCell *
find_partner (const LksMetric *metric, const LksMetric *other, const LksMetricCell *cell)
{
  if (other == NULL)
    return NULL;
  if (cell->role != LKS_ROLE_OTHER && cell == lks_metric_find_cell (metric, cell->role))
    return lks_metric_find_cell (other, cell->role);
  LKS_FOR_EACH (LksMetricCell, each, other->cells)
    if (g_ascii_strcasecmp (each->field, cell->field) == 0)
      return each;
  return NULL;
}

static void
add_values (GArray *values, const MetricPair *pair)
{
  guint first = values->len, headline = LKS_NONE;

  LKS_FOR_EACH_SIDE (side)
    for (guint i = 0; pair->sides[side] != NULL && i < pair->sides[side]->cells->len; i++)
      {
        LksValuePair value = { .metrics = { pair->sides[0], pair->sides[1] } };

        value.cells[side] = LKS_AT (pair->sides[side]->cells, LksMetricCell, i);
        value.cells[!side] =
            find_partner (pair->sides[side], pair->sides[!side], value.cells[side]);
        if (side == LKS_CANDIDATE && value.cells[LKS_BASELINE] != NULL)
          continue;
        if (headline == LKS_NONE && value.cells[side]->role == LKS_ROLE_MAIN)
          headline = values->len;
        g_array_append_val (values, value);
      }
  for (guint i = first; i < values->len; i++)
    {
      LksValuePair *value = LKS_AT (values, LksValuePair, i);

      value->position = i - first;
      value->n_fields = values->len - first;
      value->is_headline = headline == LKS_NONE || headline == i;
    }
}

static gboolean
have_same_ids (LksWorkload *const workloads[LKS_N_SIDES])
{
  LKS_FOR_EACH_SIDE (side)
    if (workloads[side] == NULL || workloads[side]->architecture == NULL)
      return TRUE;
  return lks_architectures_share_ids (workloads[0]->architecture, workloads[1]->architecture);
}

/* Either workload may be NULL. The kernel of @scope is not looked at. */
LksMetricSheet *
lks_metric_sheet_new (LksWorkload *const workloads[LKS_N_SIDES],
                      LksLaunchPair kernel,
                      LksMetricScope scope,
                      GCancellable *cancellable)
{
  LksMetricSheet *self = g_new0 (LksMetricSheet, 1);
  g_autoptr (GArray) pairs = lks_array_new (sizeof (MetricPair));

  self->kernel = kernel;
  self->values = lks_array_new (sizeof (LksValuePair));
  LKS_FOR_EACH_SIDE (side)
    {
      scope.kernel = kernel.sides[side] != NULL ? kernel.sides[side]->name : NULL;
      if (workloads[side] == NULL || (scope.kernel == NULL && kernel.sides[!side] != NULL))
        continue;
      self->metrics[side] = lks_metrics_new (workloads[side], scope, cancellable);
      LKS_FOR_EACH_POINTER (LksMetric, metric, self->metrics[side]->metrics)
        ((MetricPair *) lks_array_grow (pairs))->sides[side] = metric;
    }

  join_by (pairs, key_by_everything);
  join_by (pairs, key_by_titles);
  if (have_same_ids (workloads))
    {
      join_by (pairs, key_by_table_id);
      join_by (pairs, key_by_formula);
      join_by (pairs, key_by_panel_id);
    }
  sort_by_table (pairs);
  LKS_FOR_EACH (MetricPair, pair, pairs)
    add_values (self->values, pair);
  return self;
}

void
lks_metric_sheet_free (LksMetricSheet *self)
{
  LKS_FOR_EACH_SIDE (side)
    g_clear_pointer (&self->metrics[side], lks_metrics_free);
  g_array_unref (self->values);
  g_free (self);
}

/* LksCounterMeans, in the files' order. With no kernel they are over all dispatches. */
GArray *
lks_pair_counters (LksWorkload *const workloads[LKS_N_SIDES], LksLaunchPair kernel)
{
  GArray *pairs = lks_array_new (sizeof (LksCounterMeans));
  g_autoptr (GHashTable) indexes = lks_counter_names_new ();

  LKS_FOR_EACH_SIDE (side)
    {
      g_autoptr (GArray) means = NULL;

      if (workloads[side] == NULL || (kernel.sides[side] == NULL && kernel.sides[!side] != NULL))
        continue;
      means = lks_workload_list_means (
          workloads[side], kernel.sides[side] != NULL ? kernel.sides[side]->name : NULL);
      LKS_FOR_EACH (LksColumnMean, mean, means)
        {
          guint index = GPOINTER_TO_UINT (g_hash_table_lookup (indexes, mean->name)) - 1;

          if (!mean->is_counter || isnan (mean->mean))
            continue;
          if (index == LKS_NONE)
            {
              index = pairs->len;
              *(LksCounterMeans *) lks_array_grow (pairs) =
                  (LksCounterMeans){ mean->name, mean->label != NULL, { NAN, NAN } };
              g_hash_table_insert (indexes, (gpointer) mean->name, GUINT_TO_POINTER (index + 1));
            }
          LKS_AT (pairs, LksCounterMeans, index)->means[side] = mean->mean;
        }
    }
  return pairs;
}

/* NULL for all dispatches. */
const char *
lks_launch_pair_get_name (const LksLaunchPair *self)
{
  const LksWorkloadKernel *kernel = self->sides[self->sides[LKS_CANDIDATE] != NULL];

  return kernel != NULL ? kernel->name : NULL;
}

gboolean
lks_launch_pair_is_renamed (const LksLaunchPair *self)
{
  return self->sides[LKS_BASELINE] != NULL &&
         strcmp (self->sides[LKS_BASELINE]->name, lks_launch_pair_get_name (self)) != 0;
}

gboolean
lks_launch_pair_differs_in_size (const LksLaunchPair *self)
{
  const GPtrArray *sizes[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    {
      if (self->sides[side] == NULL || self->sides[side]->sizes->len == 0)
        return FALSE;
      sizes[side] = self->sides[side]->sizes;
    }
  for (guint i = 0; i < sizes[0]->len && i < sizes[1]->len; i++)
    if (strcmp (sizes[0]->pdata[i], sizes[1]->pdata[i]) != 0)
      return TRUE;
  return sizes[0]->len != sizes[1]->len;
}

/* NAN if it is unknown. */
double
lks_launch_pair_get_mean_duration (const LksLaunchPair *self, LksSide side)
{
  const LksWorkloadKernel *kernel = self->sides[side];

  return kernel != NULL && kernel->duration > 0 ? kernel->duration / (double) kernel->n_launches
                                                : NAN;
}

/* The baseline's, if it has one, since rocprofiler-compute numbers rows by the first workload. */
const LksMetric *
lks_value_pair_get_metric (const LksValuePair *self)
{
  return get_first (self->metrics);
}

const LksMetricCell *
lks_value_pair_get_cell (const LksValuePair *self)
{
  return self->cells[self->cells[LKS_BASELINE] == NULL];
}

void
lks_value_pair_get_values (const LksValuePair *self, double values[LKS_N_SIDES])
{
  LKS_FOR_EACH_SIDE (side)
    values[side] = self->cells[side] != NULL ? self->cells[side]->value : NAN;
}

gboolean
lks_value_pair_differs_in_formula (const LksValuePair *self)
{
  LKS_FOR_EACH_SIDE (side)
    if (self->cells[side] == NULL || self->cells[side]->meaning == 0)
      return FALSE;
  return self->cells[0]->meaning != self->cells[1]->meaning;
}

/* A value that only one side has is added or removed, whatever the other side's reason. */
LksStatus
lks_values_get_status (const double values[LKS_N_SIDES], double whole, double threshold)
{
  if (!isnan (values[LKS_BASELINE]) != !isnan (values[LKS_CANDIDATE]))
    return lks_status_of_lone (isnan (values[LKS_CANDIDATE]) ? LKS_BASELINE : LKS_CANDIDATE);
  return lks_values_differ (values, whole, threshold) ? LKS_STATUS_CHANGED : LKS_STATUS_SAME;
}

/* @whole is that of a share, or 0. A hit rate that falls from 99% to 97% has tripled its misses, so
 * a share is measured against the nearer of its ends. */
gboolean
lks_values_differ (const double values[LKS_N_SIDES], double whole, double threshold)
{
  double base = fabs (values[LKS_BASELINE]);
  double change = fabs (values[LKS_CANDIDATE] - values[LKS_BASELINE]);

  if (isinf (change))
    return TRUE;
  if (!(change > ROUNDING * base) || (threshold > 0 && change < LEAST_CHANGE_OF_SHARE * whole))
    return FALSE;
  return change > threshold * (base <= whole ? MIN (base, whole - base) : base);
}

/* How far apart they are, from 0 to 1: of the whole for shares, and otherwise of the larger. */
double
lks_values_get_distance (const double values[LKS_N_SIDES], double whole)
{
  double distance = fabs (values[LKS_CANDIDATE] - values[LKS_BASELINE]) /
                    fmax (whole, fmax (fabs (values[0]), fabs (values[1])));

  return isfinite (distance) ? MIN (distance, 1) : 0;
}
