/* SPDX-License-Identifier: MIT */

#include "analysis/metrics/lks-metrics-private.h"

#include "formats/metrics/lks-counter-reading.h"

#include <math.h>

/* The chosen dispatches of one part. */
typedef struct
{
  const LksWorkloadPart *part;
  const GArray *rows; /* NULL for all */
  guint32 length;
} Stretch;

/* What a name stands for. */
typedef struct
{
  LksOperand value;
  LksFault fault;
} Binding;

struct _LksBindings
{
  const LksWorkload *workload;
  LksNormalization normalization;
  GArray *stretches;
  gsize n_dispatches;
  const char *level;     /* of the formula that is being evaluated */
  GHashTable *variables; /* of Binding, by name */
  GHashTable *means;     /* by level and name */
};

static void
binding_free (gpointer data)
{
  g_free (((Binding *) data)->value.vector);
  g_free (data);
}

/* The workload has the kernel of @scope, if there is one. */
LksBindings *
lks_bindings_new (const LksWorkload *workload, LksMetricScope scope)
{
  LksBindings *self = g_new0 (LksBindings, 1);
  const char *kernel =
      scope.kernel != NULL ? lks_workload_find_kernel (workload, scope.kernel)->name : NULL;

  self->workload = workload;
  self->normalization = scope.normalization;
  self->stretches = lks_array_new (sizeof (Stretch));
  self->variables = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, binding_free);
  self->means = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  LKS_FOR_EACH (LksWorkloadPart, part, workload->parts)
    {
      Stretch stretch = { part, g_hash_table_lookup (part->rows, kernel), 0 };

      if (kernel != NULL && stretch.rows == NULL)
        continue;
      stretch.length = stretch.rows != NULL ? stretch.rows->len : part->table->rows->len;
      self->n_dispatches += stretch.length;
      g_array_append_val (self->stretches, stretch);
    }
  return self;
}

void
lks_bindings_free (LksBindings *self)
{
  g_hash_table_unref (self->means);
  g_hash_table_unref (self->variables);
  g_array_unref (self->stretches);
  g_free (self);
}

gsize
lks_bindings_count_dispatches (const LksBindings *self)
{
  return self->n_dispatches;
}

static guint32
get_row (const Stretch *stretch, guint32 i)
{
  return stretch->rows != NULL ? *LKS_AT (stretch->rows, guint32, i) : i;
}

/* Only the difference of the two times means anything, so every dispatch starts at 0. */
static gboolean
copy_times (const Stretch *stretch, const LksCounters *table, gboolean is_end, double *values)
{
  gboolean has_any = FALSE;

  for (guint32 i = 0; i < stretch->length; i++)
    {
      guint32 row = get_row (stretch, i);
      double duration =
          row < table->rows->len ? LKS_AT (table->rows, LksDispatch, row)->duration : NAN;

      has_any |= !isnan (duration);
      values[i] = is_end ? duration : 0 * duration;
    }
  return has_any;
}

static gboolean
copy_column (const Stretch *stretch, const LksCounterColumn *column, double *values)
{
  guint32 n_stored = column != NULL ? column->values->len : 0;

  if (stretch->rows == NULL && n_stored >= stretch->length && n_stored > 0)
    memcpy (values, column->values->data, stretch->length * sizeof (double));
  else
    for (guint32 i = 0; i < stretch->length; i++)
      values[i] = column != NULL ? lks_counter_column_get (column, get_row (stretch, i)) : NAN;
  return n_stored > 0;
}

/* With a level, every name reads that pass. Where passes are not kept apart they read the one
 * table, which has the accumulated counter under the level's name. */
static LksGap
copy_counter (LksBindings *self, const Stretch *stretch, const char *name, double *values)
{
  const char *level = self->level;
  const LksCounters *table =
      level != NULL ? g_hash_table_lookup (stretch->part->levels, level) : NULL;
  gboolean is_level_counter = g_ascii_strcasecmp (name, LKS_LEVEL_COUNTER) == 0;
  LksLaunchColumn launch = lks_launch_column_from_name (name);
  g_autofree char *own_name = level != NULL && table == NULL && is_level_counter
                                  ? g_strconcat (level, LKS_LEVEL_SUFFIX, NULL)
                                  : NULL;

  if (table == NULL)
    table = stretch->part->table;
  if (launch == LKS_LAUNCH_START || launch == LKS_LAUNCH_END)
    return copy_times (stretch, table, launch == LKS_LAUNCH_END, values) ? LKS_GAP_NONE
                                                                         : LKS_GAP_COUNTER;
  if (launch < LKS_N_LAUNCH_COLUMNS)
    name = lks_launch_column_get_names (launch)[0];
  if (copy_column (stretch, lks_counters_find (table, own_name != NULL ? own_name : name), values))
    return LKS_GAP_NONE;
  return own_name != NULL ? LKS_GAP_PASS : LKS_GAP_COUNTER;
}

static gboolean
fetch_counter (LksBindings *self, LksSlice name, LksOperand *value, LksFault *fault)
{
  g_autofree char *text = g_strndup (name.data, name.length);
  g_autofree double *values = g_new (double, self->n_dispatches + 1);
  LksGap gap = LKS_GAP_COUNTER;
  gsize n_copied = 0;

  LKS_FOR_EACH (Stretch, stretch, self->stretches)
    {
      LksGap own = copy_counter (self, stretch, text, values + n_copied);

      gap = gap != LKS_GAP_NONE ? own : gap;
      n_copied += stretch->length;
    }
  if (gap != LKS_GAP_NONE)
    *fault = (LksFault){ gap, gap == LKS_GAP_PASS ? lks_slice (self->level) : name };
  else
    value->vector = g_steal_pointer (&values);
  return gap == LKS_GAP_NONE;
}

static gboolean
evaluate_own (LksBindings *self, const char *text, const char *level, Binding *binding)
{
  g_autoptr (GArray) steps = lks_formula_parse (text, &binding->fault);

  return lks_bindings_evaluate (self, steps, level, &binding->value, &binding->fault);
}

static double
find_constant (LksBindings *self, const char *name)
{
  const char *setting = lks_workload_get_setting (self->workload, name);
  g_autofree char *peak = NULL;
  const LksCounterColumn *column;

  if (setting != NULL)
    return lks_parse_counter (lks_slice (setting), strchr (setting, '.') == NULL ? ',' : '.', 0);
  if (self->workload->peaks == NULL || !g_str_has_suffix (name, LKS_PEAK_SUFFIX))
    return NAN;
  peak = g_strndup (name, strlen (name) - strlen (LKS_PEAK_SUFFIX));
  column = lks_counters_find (self->workload->peaks, peak);
  return column != NULL ? lks_counter_column_get (column, 0) : NAN;
}

/* Takes @name. Variables read the merged passes, whatever the level of the metric. */
static const Binding *
bind_variable (LksBindings *self, char *name)
{
  Binding *binding = g_new0 (Binding, 1);
  const char *formula;

  binding->value.number = find_constant (self, name);
  if (isnan (binding->value.number))
    binding->fault = (LksFault){ LKS_GAP_VARIABLE, lks_slice (name) };
  for (guint i = 0;
       binding->fault.gap != LKS_GAP_NONE && (formula = lks_variable_get_formula (name, i)) != NULL;
       i++)
    {
      Binding attempt = { 0 };

      if (evaluate_own (self, formula, NULL, &attempt) || i == 0)
        *binding = attempt;
    }
  g_hash_table_insert (self->variables, name, binding);
  return binding;
}

static gboolean
fetch (const LksFormulaStep *step, gpointer data, LksOperand *value, LksFault *fault)
{
  LksBindings *self = data;
  g_autofree char *name = NULL;
  const Binding *binding;
  Binding divisor = { 0 };

  if (step->op == LKS_OP_COUNTER)
    return fetch_counter (self, step->name, value, fault);
  if (lks_slice_is (step->name, LKS_DIVISOR))
    {
      evaluate_own (self, lks_normalization_get_formula (self->normalization), self->level,
                    &divisor);
      *value = divisor.value;
      *fault = divisor.fault;
      return fault->gap == LKS_GAP_NONE;
    }

  name = g_strndup (step->name.data, step->name.length);
  binding = g_hash_table_lookup (self->variables, name);
  if (binding == NULL)
    binding = bind_variable (self, g_steal_pointer (&name));
  *value = binding->value;
  if (value->vector != NULL)
    value->vector = g_memdup2 (value->vector, (self->n_dispatches + 1) * sizeof (double));
  *fault = binding->fault;
  return fault->gap == LKS_GAP_NONE;
}

/* See lks_formula_run(). @level may be NULL. */
gboolean
lks_bindings_evaluate (LksBindings *self,
                       const GArray *steps,
                       const char *level,
                       LksOperand *result,
                       LksFault *fault)
{
  const char *outer_level = self->level;
  gboolean has_value;

  self->level = level;
  has_value = lks_formula_run (steps, self->n_dispatches, fetch, self, result, fault);
  self->level = outer_level;
  return has_value;
}

/* Of the counter or variable that @step names. NAN if there is none. */
double
lks_bindings_get_mean (LksBindings *self, const LksFormulaStep *step, const char *level)
{
  g_autofree char *key = g_strdup_printf ("%s %u %.*s", level != NULL ? level : "", step->op,
                                          (int) step->name.length, step->name.data);
  const double *known = g_hash_table_lookup (self->means, key);
  g_autoptr (GArray) steps = NULL;
  LksOperand mean = { NAN, NULL };
  LksFault fault;

  if (known != NULL)
    return *known;
  steps = lks_array_new (sizeof (LksFormulaStep));
  g_array_append_vals (steps, (LksFormulaStep[]){ *step, { .op = LKS_OP_AVG } }, 2);
  lks_bindings_evaluate (self, steps, level, &mean, &fault);
  g_hash_table_insert (self->means, g_steal_pointer (&key),
                       g_memdup2 (&mean.number, sizeof (double)));
  return mean.number;
}
