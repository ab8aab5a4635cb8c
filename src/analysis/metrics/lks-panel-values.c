/* Fills in the tables of a workload's panels, cell by cell, as rocprofiler-compute does.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/metrics/lks-metrics-private.h"

#include "base/lks-number.h"
#include "base/lks-text.h"

/* Rows that one template may stand for. The largest device has 128 channels. */
#define MAX_TEMPLATE_ROWS 1024

/* How much of a broken formula is quoted. */
#define MAX_CULPRIT_BYTES 60

#define TEMPLATE_RANGES "placeholder_range"

typedef struct
{
  LksMetrics *metrics;
  LksMetricScope scope;
  LksBindings *bindings;
  GCancellable *cancellable;

  const LksPanel *panel;
  const LksTree *table;
  const char *table_title;
  GPtrArray *titles; /* of the table's columns after the first */
  guint n_rows;

  const char *placeholder; /* and what stands for it in this row, or NULL */
  const char *index;
} Filler;

/* These say something about a metric, and fill no column. */
static gboolean
is_annotation (const LksTree *field)
{
  return strcmp (field->key, "coll_level") == 0 || strcmp (field->key, "alias") == 0;
}

static const char *
replace (Filler *self, const char *text, const char *from, const char *to)
{
  GString *replaced;

  if (text == NULL || from == NULL || strstr (text, from) == NULL)
    return text;
  replaced = g_string_new (text);
  g_string_replace (replaced, from, to, 0);
  return lks_strings_take (self->metrics->strings, g_string_free (replaced, FALSE));
}

/* "(Req + $normUnit)" is "Req per wave". */
static const char *
expand_unit (Filler *self, const char *unit)
{
  const char *variable = unit != NULL ? strstr (unit, "$normUnit") : NULL;
  g_autofree char *words = NULL;

  if (variable == NULL)
    return unit;
  words = g_strstrip (g_strdelimit (g_strndup (unit, variable - unit), "(+", ' '));
  return lks_strings_take (self->metrics->strings,
                           g_strconcat (words, words[0] != '\0' ? " " : "",
                                        lks_normalization_get_unit (self->scope.normalization),
                                        NULL));
}

static void
note_inputs (Filler *self, LksMetric *metric, const GArray *steps, GHashTable *seen)
{
  LKS_FOR_EACH (LksFormulaStep, step, steps)
    if (step->op == LKS_OP_COUNTER || step->op == LKS_OP_VARIABLE)
      {
        gsize n_signs = step->op == LKS_OP_VARIABLE;
        const char *name = lks_strings_add_slice (
            self->metrics->strings,
            (LksSlice){ step->name.data - n_signs, step->name.length + n_signs });
        LksLaunchColumn column = lks_launch_column_from_name (name);

        /* Every dispatch is taken to start at 0, so its end is its duration. */
        if (column == LKS_LAUNCH_END)
          name = "End_Timestamp - Start_Timestamp";
        if (column != LKS_LAUNCH_START && g_hash_table_add (seen, (gpointer) name))
          *(LksMetricInput *) lks_array_grow (metric->inputs) =
              (LksMetricInput){ name, lks_bindings_get_mean (self->bindings, step, metric->level) };
      }
}

/* Upstream takes whatever is false in Python for no formula, and so a bare 0 too. */
static const char *
get_formula (const LksTree *field)
{
  if (lks_tree_is_null (field) || field->text == NULL || field->text[0] == '\0' ||
      strcmp (field->text, "None") == 0)
    return NULL;
  return field->style == LKS_TREE_PLAIN &&
                 (strcmp (field->text, "0") == 0 || g_ascii_strcasecmp (field->text, "false") == 0)
             ? NULL
             : field->text;
}

/* Fills in all of @cell but its value, and returns that for the caller to free. */
static LksOperand
evaluate (Filler *self,
          LksMetric *metric,
          const LksTree *field,
          GHashTable *seen,
          LksMetricCell *cell)
{
  LksOperand result = { NAN, NULL };
  LksFault fault = { LKS_GAP_NO_FORMULA, lks_slice ("") };
  g_autoptr (GArray) steps = NULL;

  cell->formula = replace (self, get_formula (field), self->placeholder, self->index);
  if (cell->formula != NULL)
    {
      steps = lks_formula_parse (cell->formula, &fault);
      cell->meaning =
          lks_hash_mix (steps != NULL ? lks_formula_hash (steps) : lks_hash_text (cell->formula),
                        lks_hash_text (metric->level));
    }
  if (steps != NULL && !self->scope.skips_minor)
    note_inputs (self, metric, steps, seen);
  if (steps != NULL &&
      lks_bindings_evaluate (self->bindings, steps, metric->level, &result, &fault))
    return result;

  cell->gap = fault.gap;
  cell->culprit = lks_strings_add_slice (
      self->metrics->strings,
      (LksSlice){ fault.culprit.data, MIN (fault.culprit.length, MAX_CULPRIT_BYTES) });
  return result;
}

static void
add_cell (LksMetric *metric, LksMetricCell cell, const char *title, double value)
{
  cell.field = title;
  cell.role = lks_field_role_from_title (title);
  cell.value = value;
  if (isnan (value) && cell.gap == LKS_GAP_NONE)
    cell.gap = LKS_GAP_UNDEFINED;
  g_array_append_val (metric->cells, cell);
}

static void
add_box (Filler *self, LksMetric *metric, LksMetricCell cell, LksOperand *result)
{
  static const char *const titles[] = { "Min", "Q1", "Median", "Q3", "Max" };
  static const double shares[] = { 0, 0.25, 0.5, 0.75, 1 };
  double quantiles[G_N_ELEMENTS (shares)];

  lks_operand_get_quantiles (result, lks_bindings_count_dispatches (self->bindings), shares,
                             quantiles, G_N_ELEMENTS (shares));
  for (gsize i = 0; i < G_N_ELEMENTS (shares); i++)
    add_cell (metric, cell, titles[i], quantiles[i]);
}

static void
add_field (Filler *self,
           LksMetric *metric,
           const char *title,
           const LksTree *field,
           GHashTable *seen)
{
  LksMetricCell cell = { 0 };
  LksOperand result;

  /* Newer panels ask for the share of the peak with a plain "true". */
  if (field->text != NULL && g_ascii_strcasecmp (field->text, "true") == 0)
    {
      add_cell (metric, cell, title, 100 * lks_metric_get_share_of_peak (metric));
      return;
    }

  result = evaluate (self, metric, field, seen, &cell);
  if (strcmp (field->key, "expr") == 0)
    add_box (self, metric, cell, &result);
  else
    {
      cell.gap = result.vector != NULL ? LKS_GAP_NO_SUMMARY : cell.gap;
      add_cell (metric, cell, title, result.vector != NULL ? NAN : result.number);
    }
  g_free (result.vector);
}

static const char *
format_id (Filler *self, guint row)
{
  return lks_strings_take (self->metrics->strings, lks_panel_format_row_id (self->table, row));
}

/* A metric's entries fill the columns in order, whatever their keys. */
static void
add_metric (Filler *self, const LksTree *definition)
{
  g_autoptr (GPtrArray) fields = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = NULL;
  guint row = self->n_rows++;
  LksMetricLabel label = { .panel = lks_tree_get_text (self->panel->body, "title"),
                           .table = self->table_title,
                           .name = replace (self, definition->key, self->placeholder, self->index),
                           .description =
                               lks_panel_find_description (self->panel, definition->key) };
  LksMetric *metric;

  if (g_cancellable_is_cancelled (self->cancellable) ||
      (self->scope.skips_minor && lks_metric_get_import (&label) == LKS_IMPORT_MINOR))
    return;
  LKS_FOR_EACH_POINTER (LksTree, field, lks_tree_get_children (definition, LKS_TREE_MAP))
    if (!is_annotation (field) && fields->len < self->titles->len)
      {
        if (lks_field_role_from_title (self->titles->pdata[fields->len]) == LKS_ROLE_UNIT)
          label.unit = expand_unit (self, get_formula (field));
        g_ptr_array_add (fields, field);
      }

  label.id = format_id (self, row);
  metric = lks_metrics_add (self->metrics, &label, lks_tree_get_integer (self->table, "id"));
  metric->level = lks_tree_get_text (definition, "coll_level");
  metric->file = self->panel->file;
  metric->line = definition->line;
  metric->inputs = lks_array_new (sizeof (LksMetricInput));
  seen = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < fields->len; i++)
    if (lks_field_role_from_title (self->titles->pdata[i]) < LKS_ROLE_UNIT)
      add_field (self, metric, self->titles->pdata[i], fields->pdata[i], seen);
}

/* @range says how many rows a template stands for. If that is unknown the first one shows why. */
static guint
count_template_rows (Filler *self, const LksTree *range)
{
  LksFault fault;
  LksOperand count = { NAN, NULL };
  g_autoptr (GArray) steps = range->text != NULL ? lks_formula_parse (range->text, &fault) : NULL;

  if (steps != NULL)
    lks_bindings_evaluate (self->bindings, steps, NULL, &count, &fault);
  g_free (count.vector);
  return count.number >= 1 ? (guint) MIN (count.number, MAX_TEMPLATE_ROWS) : 1;
}

static void
add_rows (Filler *self, const LksTree *definition, const LksTree *ranges)
{
  const LksTree *range = NULL;

  LKS_FOR_EACH_POINTER (LksTree, each, lks_tree_get_children (ranges, LKS_TREE_MAP))
    if (each->key[0] != '\0' && strstr (definition->key, each->key) != NULL)
      range = each;
  self->placeholder = range != NULL ? range->key : NULL;
  for (guint i = 0, n = range != NULL ? count_template_rows (self, range) : 1; i < n; i++)
    {
      g_autofree char *index = g_strdup_printf ("%u", i);

      self->index = index;
      add_metric (self, definition);
    }
}

static void
add_table (Filler *self, const LksTree *table)
{
  const GPtrArray *header = lks_tree_get_children (lks_tree_get (table, "header"), LKS_TREE_MAP);
  const LksTree *metrics = lks_tree_get (table, LKS_PANEL_METRICS);
  const LksTree *ranges = lks_tree_get (metrics, TEMPLATE_RANGES);
  const char *title = lks_tree_get_text (table, "title");

  title = title != NULL ? title : lks_tree_get_text (self->panel->body, "title");
  self->table = table;
  self->table_title = replace (self, title != NULL ? title : "", "per normUnit",
                               lks_normalization_get_unit (self->scope.normalization));
  self->n_rows = 0;
  g_ptr_array_set_size (self->titles, 0);
  for (guint i = 1; i < header->len; i++)
    {
      const LksTree *column = header->pdata[i];

      if (!is_annotation (column))
        g_ptr_array_add (self->titles, column->text != NULL ? column->text : column->key);
    }
  LKS_FOR_EACH_POINTER (LksTree, definition, lks_tree_get_children (metrics, LKS_TREE_MAP))
    if (definition != ranges)
      add_rows (self, definition, ranges);
}

void
lks_metrics_add_panels (LksMetrics *self,
                        const LksWorkload *workload,
                        LksMetricScope scope,
                        GCancellable *cancellable)
{
  g_autoptr (LksBindings) bindings = lks_bindings_new (workload, scope);
  g_autoptr (GPtrArray) titles = g_ptr_array_new ();
  Filler filler = { self, scope, bindings, cancellable, .titles = titles };

  LKS_FOR_EACH_POINTER (LksPanel, panel, workload->panels->panels)
    {
      g_autoptr (GPtrArray) tables = lks_panel_list_tables (panel);

      filler.panel = panel;
      LKS_FOR_EACH_POINTER (LksTree, table, tables)
        if (strcmp (table->key, LKS_PANEL_METRIC_TABLE) == 0)
          add_table (&filler, table);
    }
}
