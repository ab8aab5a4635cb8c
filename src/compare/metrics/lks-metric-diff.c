/* SPDX-License-Identifier: MIT */

#include "compare/metrics/lks-metric-diff.h"

#include "base/lks-text.h"
#include "compare/metrics/lks-metric-tree.h"

#include <glib/gi18n.h>
#include <math.h>

/* Where a kernel has no metrics, so many counters stand in for them. */
#define MAX_NAMED_COUNTERS 12

/* Two names that start with so many letters in common may be of one kernel. */
#define LEAST_SHARED_LETTERS 4

/* A move is worth naming if it is this much of the peak, and this much of the larger value. */
#define LEAST_MOVE 0.02
#define LEAST_RELATIVE_MOVE 0.1

/* An amount with no peak, such as a bandwidth, ranks like a share that moved this much less. */
#define WEIGHT_WITHOUT_PEAK 0.1

/* A value from another formula may have moved for that reason alone. */
#define WEIGHT_OF_OTHER_FORMULA 0.5

static double
get_time_change (const LksLaunchPair *pair)
{
  double change = 0;

  LKS_FOR_EACH_SIDE (side)
    if (pair->sides[side] != NULL && pair->sides[side]->duration > 0)
      change = fabs (change - pair->sides[side]->duration);
  return change;
}

static int
compare_kernels (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (get_time_change (b), get_time_change (a));
}

static gboolean
look_alike (const LksWorkloadKernel *a, const LksWorkloadKernel *b)
{
  g_autofree char *x = lks_text_shorten_symbol (a->name);
  g_autofree char *y = lks_text_shorten_symbol (b->name);

  return strncmp (x, y, LEAST_SHARED_LETTERS) == 0;
}

/* A kernel is often renamed as it is tuned. That is taken to be so if just one went and one came,
 * and they are alike in name or there is no other. */
static void
pair_renamed (GArray *pairs)
{
  LksLaunchPair *lone[LKS_N_SIDES] = { NULL };

  LKS_FOR_EACH (LksLaunchPair, pair, pairs)
    LKS_FOR_EACH_SIDE (side)
      if (pair->sides[!side] == NULL)
        {
          if (lone[side] != NULL)
            return;
          lone[side] = pair;
        }
  if (lone[LKS_BASELINE] == NULL || lone[LKS_CANDIDATE] == NULL ||
      (pairs->len > LKS_N_SIDES && !look_alike (lone[LKS_BASELINE]->sides[LKS_BASELINE],
                                                lone[LKS_CANDIDATE]->sides[LKS_CANDIDATE])))
    return;
  lone[LKS_BASELINE]->sides[LKS_CANDIDATE] = lone[LKS_CANDIDATE]->sides[LKS_CANDIDATE];
  g_array_remove_index (pairs, lone[LKS_CANDIDATE] - LKS_AT (pairs, LksLaunchPair, 0));
}

static GArray *
pair_kernels (LksWorkload *const workloads[LKS_N_SIDES])
{
  GArray *pairs = lks_array_new (sizeof (LksLaunchPair));

  LKS_FOR_EACH_SIDE (side)
    for (guint i = 0; workloads[side] != NULL && i < workloads[side]->kernels->len; i++)
      {
        LksLaunchPair pair;

        pair.sides[side] = workloads[side]->kernels->pdata[i];
        pair.sides[!side] = lks_workload_find_kernel (workloads[!side], pair.sides[side]->name);
        if (side == LKS_BASELINE || pair.sides[LKS_BASELINE] == NULL)
          g_array_append_val (pairs, pair);
      }
  pair_renamed (pairs);
  g_array_sort (pairs, compare_kernels);
  return pairs;
}

static gboolean
find_by_part (const LksWorkload *workload,
              const char *part,
              const LksWorkloadKernel **found,
              GError **error)
{
  for (guint i = 0; workload != NULL && i < workload->kernels->len; i++)
    {
      const LksWorkloadKernel *kernel = workload->kernels->pdata[i];

      if (!lks_text_matches (kernel->name, part))
        continue;
      if (*found != NULL)
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                       _ ("“%s” is in the names of several kernels, such as “%s” and “%s”"), part,
                       (*found)->name, kernel->name);
          return FALSE;
        }
      *found = kernel;
    }
  return TRUE;
}

/* Each side looks for a part of a name on its own, which can pair a kernel that was renamed. */
static gboolean
choose_kernel (const LksMetricDiff *self, LksLaunchPair *chosen, GError **error)
{
  g_autofree char *name = lks_workload_clean_name (self->query.kernel);

  LKS_FOR_EACH (LksLaunchPair, pair, self->kernels)
    LKS_FOR_EACH_SIDE (side)
      if (pair->sides[side] != NULL && strcmp (pair->sides[side]->name, name) == 0)
        {
          *chosen = *pair;
          return TRUE;
        }
  LKS_FOR_EACH_SIDE (side)
    if (!find_by_part (self->workloads[side], name, &chosen->sides[side], error))
      return FALSE;
  if (lks_launch_pair_get_name (chosen) != NULL)
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
               _ ("No kernel with counters has “%s” in its name"), name);
  return FALSE;
}

static GPtrArray *
make_sheets (const LksMetricDiff *self, LksLaunchPair chosen, GCancellable *cancellable)
{
  GPtrArray *sheets = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_metric_sheet_free);
  LksMetricScope scope = { .normalization = self->normalization };
  gboolean is_one = TRUE;

  LKS_FOR_EACH_SIDE (side)
    is_one &=
        self->workloads[side] == NULL || lks_workload_has_overall_metrics (self->workloads[side]);
  if (is_one || self->query.kernel != NULL)
    g_ptr_array_add (sheets, lks_metric_sheet_new (self->workloads, chosen, scope, cancellable));
  else
    LKS_FOR_EACH (LksLaunchPair, kernel, self->kernels)
      if (!g_cancellable_is_cancelled (cancellable))
        g_ptr_array_add (sheets,
                         lks_metric_sheet_new (self->workloads, *kernel, scope, cancellable));
  return sheets;
}

/* 0 unless it is worth naming. */
static double
rate_move (const LksValuePair *pair)
{
  const LksMetric *metric = lks_value_pair_get_metric (pair);
  double values[LKS_N_SIDES], shares[LKS_N_SIDES], relative, rating;

  lks_value_pair_get_values (pair, values);
  relative = lks_values_get_distance (values, 0);
  if (!pair->is_headline || metric->import == LKS_IMPORT_MINOR || relative == 0)
    return 0;
  if (metric->import == LKS_IMPORT_SPILL)
    return relative >= LEAST_RELATIVE_MOVE ? relative : 0;

  LKS_FOR_EACH_SIDE (side)
    shares[side] = lks_metric_get_share_of_peak (pair->metrics[side]);
  rating = isnan (shares[0] + shares[1]) ? WEIGHT_WITHOUT_PEAK * relative
                                         : MIN (lks_values_get_distance (shares, 1), relative);
  if (rating < LEAST_MOVE || !lks_values_differ (values, metric->whole, LEAST_RELATIVE_MOVE))
    return 0;
  return lks_value_pair_differs_in_formula (pair) ? WEIGHT_OF_OTHER_FORMULA * rating : rating;
}

/* Tables repeat each other, and one number may go under two names. */
static gboolean
is_named_already (const LksKernelMoves *self, const LksValuePair *pair)
{
  for (guint i = 0; i < self->n_moves; i++)
    if (strcmp (self->moves[i]->metrics[0]->label.name, pair->metrics[0]->label.name) == 0 ||
        (self->moves[i]->cells[0]->value == pair->cells[0]->value &&
         self->moves[i]->cells[1]->value == pair->cells[1]->value))
      return TRUE;
  return FALSE;
}

static void
choose_moves (LksKernelMoves *self)
{
  while (self->n_moves < LKS_MAX_MOVES)
    {
      double best = 0;

      LKS_FOR_EACH (LksValuePair, pair, self->sheet->values)
        if (rate_move (pair) > best && !is_named_already (self, pair))
          {
            best = rate_move (pair);
            self->moves[self->n_moves] = pair;
          }
      if (best == 0)
        return;
      self->n_moves++;
    }
}

static void
moves_clear (gpointer data)
{
  lks_metric_sheet_free (((LksKernelMoves *) data)->sheet);
  g_clear_pointer (&((LksKernelMoves *) data)->counters, g_array_unref);
}

/* A count that goes from 2 to 9 is noise, so larger counts weigh more. Single channels come last.
 */
static double
rate_counter (const LksCounterMeans *counter)
{
  return g_str_has_suffix (counter->name, "]")
             ? -1
             : lks_values_get_distance (counter->means, 0) *
                   log1p (fmax (fabs (counter->means[0]), fabs (counter->means[1])));
}

/* The few that changed most, in that order. A kernel can have thousands. */
static GArray *
choose_counters (const LksMetricDiff *self, LksLaunchPair kernel)
{
  g_autoptr (GArray) all = lks_pair_counters (self->workloads, kernel);
  g_autoptr (GArray) ratings = lks_array_new (sizeof (double));
  GArray *chosen = lks_array_new (sizeof (LksCounterMeans));

  LKS_FOR_EACH (LksCounterMeans, counter, all)
    {
      double rating = rate_counter (counter);
      guint place = ratings->len;

      while (place > 0 && *LKS_AT (ratings, double, place - 1) < rating)
        place--;
      if (place == MAX_NAMED_COUNTERS)
        continue;
      g_array_insert_val (ratings, place, rating);
      g_array_insert_val (chosen, place, *counter);
      g_array_set_size (ratings, MIN (ratings->len, MAX_NAMED_COUNTERS));
      g_array_set_size (chosen, ratings->len);
    }
  return chosen;
}

static GArray *
explain_kernels (const LksMetricDiff *self, GCancellable *cancellable)
{
  GArray *all = lks_array_new (sizeof (LksKernelMoves));

  g_array_set_clear_func (all, moves_clear);
  LKS_FOR_EACH (LksLaunchPair, kernel, self->kernels)
    if (!g_cancellable_is_cancelled (cancellable))
      {
        LksKernelMoves *moves = lks_array_grow (all);

        moves->sheet = lks_metric_sheet_new (self->workloads, *kernel,
                                             (LksMetricScope){ .skips_minor = TRUE }, cancellable);
        choose_moves (moves);
        if (moves->sheet->values->len == 0)
          moves->counters = choose_counters (self, *kernel);
      }
  return all;
}

static void
choose_normalization (LksMetricDiff *self)
{
  self->can_normalize = TRUE;
  LKS_FOR_EACH_SIDE (side)
    self->can_normalize &=
        self->workloads[side] == NULL || self->workloads[side]->kind == LKS_COUNTERS_RAW;
  self->normalization = self->can_normalize ? self->query.normalization : LKS_PER_KERNEL;
}

/* What still holds of @earlier, which may be NULL, is not worked out again. */
LksMetricDiff *
lks_metric_diff_new (LksRun *const runs[LKS_N_SIDES],
                     LksWorkload *const workloads[LKS_N_SIDES],
                     const LksMetricQuery *query,
                     const LksMetricDiff *earlier,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (LksMetricDiff) self = g_atomic_rc_box_new0 (LksMetricDiff);
  LksLaunchPair chosen = { 0 };

  LKS_FOR_EACH_SIDE (side)
    {
      self->runs[side] = runs[side] != NULL ? lks_run_ref (runs[side]) : NULL;
      self->workloads[side] = workloads[side] != NULL ? lks_workload_ref (workloads[side]) : NULL;
      earlier = earlier != NULL && earlier->workloads[side] == workloads[side] ? earlier : NULL;
    }
  lks_metric_query_copy (&self->query, query);
  choose_normalization (self);
  self->kernels = earlier != NULL ? g_array_ref (earlier->kernels) : pair_kernels (workloads);
  if (query->kernel != NULL && !choose_kernel (self, &chosen, error))
    return NULL;

  self->moves =
      earlier != NULL ? g_array_ref (earlier->moves) : explain_kernels (self, cancellable);
  self->moves_by_kernel = g_hash_table_new (g_str_hash, g_str_equal);
  LKS_FOR_EACH (LksKernelMoves, moves, self->moves)
    LKS_FOR_EACH_SIDE (side)
      if (moves->sheet->kernel.sides[side] != NULL)
        g_hash_table_insert (self->moves_by_kernel,
                             (gpointer) moves->sheet->kernel.sides[side]->name, moves);
  self->sheets = earlier != NULL && earlier->normalization == self->normalization &&
                         g_strcmp0 (earlier->query.kernel, query->kernel) == 0
                     ? g_ptr_array_ref (earlier->sheets)
                     : make_sheets (self, chosen, cancellable);
  self->root = lks_metric_tree_new (self);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

LksMetricDiff *
lks_metric_diff_ref (LksMetricDiff *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
diff_clear (gpointer data)
{
  LksMetricDiff *self = data;

  g_clear_pointer (&self->root, lks_config_node_free);
  g_clear_pointer (&self->moves_by_kernel, g_hash_table_unref);
  g_clear_pointer (&self->moves, g_array_unref);
  g_clear_pointer (&self->sheets, g_ptr_array_unref);
  g_clear_pointer (&self->kernels, g_array_unref);
  lks_metric_query_clear (&self->query);
  LKS_FOR_EACH_SIDE (side)
    {
      g_clear_pointer (&self->workloads[side], lks_workload_unref);
      g_clear_pointer (&self->runs[side], lks_run_unref);
    }
}

void
lks_metric_diff_unref (LksMetricDiff *self)
{
  g_atomic_rc_box_release_full (self, diff_clear);
}

/* The kernel that the query names, or NULL. */
const LksLaunchPair *
lks_metric_diff_get_chosen (const LksMetricDiff *self)
{
  return self->query.kernel != NULL ? &((LksMetricSheet *) self->sheets->pdata[0])->kernel : NULL;
}

/* NULL unless @kernel has counters. Either argument may be NULL. */
const LksKernelMoves *
lks_metric_diff_find_kernel (const LksMetricDiff *self, const char *kernel)
{
  return self != NULL && kernel != NULL ? g_hash_table_lookup (self->moves_by_kernel, kernel)
                                        : NULL;
}

/* Likewise, and also NULL unless some metric moved. */
const LksKernelMoves *
lks_metric_diff_find_moves (const LksMetricDiff *self, const char *kernel)
{
  const LksKernelMoves *moves = lks_metric_diff_find_kernel (self, kernel);

  return moves != NULL && moves->n_moves > 0 ? moves : NULL;
}

/* Whether that side is a workload whose panels were not found. Plain lists of counters need none.
 */
gboolean
lks_metric_diff_lacks_panels (const LksMetricDiff *self, LksSide side)
{
  const LksWorkload *workload = self->workloads[side];

  return workload != NULL && workload->kind == LKS_COUNTERS_RAW && workload->panels == NULL &&
         workload->architecture != NULL;
}

/* With one side only, nothing has changed. */
LksStatus
lks_metric_diff_get_status (const LksMetricDiff *self, const LksValuePair *pair)
{
  double values[LKS_N_SIDES];

  if (self->runs[LKS_BASELINE] == NULL || self->runs[LKS_CANDIDATE] == NULL)
    return LKS_STATUS_SAME;
  lks_value_pair_get_values (pair, values);
  return lks_values_get_status (values, lks_value_pair_get_metric (pair)->whole,
                                self->query.threshold);
}
