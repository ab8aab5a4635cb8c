/* SPDX-License-Identifier: MIT */

#include "export/tables/lks-metric-tables.h"

#include <glib/gi18n.h>
#include <math.h>

#define PRECISE (LKS_FIELD_COMPARED | LKS_FIELD_PRECISE)

enum
{
  KERNEL,
  ID,
  TABLE,
  METRIC,
  FIELD,
  UNIT,
  VALUE,
  STATUS,
  FORMULA_DIFFERS,
  SIZE_DIFFERS,
  OWN_ID,
  GAP,
  OWN_UNIT,
  N_METRIC_FIELDS
};

static const LksField metric_fields[N_METRIC_FIELDS] = {
  { "kernel", N_ ("Kernel"), LKS_UNIT_TEXT, LKS_FIELD_SYMBOL },
  { "metric_id", N_ ("Number"), LKS_UNIT_TEXT, 0 },
  { "table", N_ ("Table"), LKS_UNIT_TEXT, 0 },
  { "metric", N_ ("Metric"), LKS_UNIT_TEXT, 0 },
  { "field", N_ ("Field"), LKS_UNIT_TEXT, 0 },
  { "unit", N_ ("Unit"), LKS_UNIT_TEXT, 0 },
  { "value", N_ ("Value"), LKS_UNIT_COUNT, PRECISE },
  { "status", N_ ("Status"), LKS_UNIT_TEXT, 0 },
  { "formula_differs", N_ ("Other formula"), LKS_UNIT_COUNT, 0 },
  { "size_differs", N_ ("Other size"), LKS_UNIT_COUNT, 0 },
  { "id", N_ ("Number"), LKS_UNIT_TEXT, LKS_FIELD_COMPARED },
  { "gap", N_ ("Why it is empty"), LKS_UNIT_TEXT, LKS_FIELD_COMPARED },
  { "own_unit", N_ ("Unit"), LKS_UNIT_TEXT, LKS_FIELD_COMPARED },
};

static const LksField counter_fields[] = {
  { "kernel", N_ ("Kernel"), LKS_UNIT_TEXT, LKS_FIELD_SYMBOL },
  { "counter", N_ ("Counter"), LKS_UNIT_TEXT, 0 },
  { "mean", N_ ("Mean"), LKS_UNIT_COUNT, PRECISE },
};

typedef struct
{
  const LksMetricSheet *sheet;
  const LksValuePair *pair;
} MetricRecord;

typedef struct
{
  const char *kernel;
  LksCounterMeans counter;
} CounterRecord;

/* For programs, such as "no counter: SQ_WAVES". NULL if the cell has a value. */
char *
lks_metric_cell_format_gap (const LksMetricCell *cell)
{
  static const char *const names[] = {
    [LKS_GAP_NO_FORMULA] = "no formula", [LKS_GAP_SYNTAX] = "bad formula",
    [LKS_GAP_NESTING] = "too deep",      [LKS_GAP_FUNCTION] = "bad function",
    [LKS_GAP_COUNTER] = "no counter",    [LKS_GAP_VARIABLE] = "no variable",
    [LKS_GAP_PASS] = "no pass",          [LKS_GAP_NO_SUMMARY] = "not one number",
    [LKS_GAP_UNDEFINED] = "undefined",   [LKS_GAP_NOT_STORED] = "not stored",
  };

  return cell->culprit != NULL && cell->culprit[0] != '\0'
             ? g_strjoin (": ", names[cell->gap], cell->culprit, NULL)
             : g_strdup (names[cell->gap]);
}

static void
fill_metric (const LksTable *table, gconstpointer data, LksRow *row)
{
  const LksMetricDiff *diff = table->source;
  const MetricRecord *record = data;
  const LksValuePair *pair = record->pair;
  const LksMetricLabel *label = &lks_value_pair_get_metric (pair)->label;

  row->status = lks_metric_diff_get_status (diff, pair);
  row->cells[KERNEL].texts[0] = lks_launch_pair_get_name (&record->sheet->kernel);
  row->cells[ID].texts[0] = label->id;
  row->cells[TABLE].texts[0] = label->table;
  row->cells[METRIC].texts[0] = label->name;
  row->cells[FIELD].texts[0] = lks_value_pair_get_cell (pair)->field;
  row->cells[UNIT].texts[0] = label->unit;
  lks_value_pair_get_values (pair, row->cells[VALUE].numbers);
  row->cells[STATUS].texts[0] = lks_status_to_string (row->status);
  row->cells[FORMULA_DIFFERS].numbers[0] = lks_value_pair_differs_in_formula (pair);
  row->cells[SIZE_DIFFERS].numbers[0] = lks_launch_pair_differs_in_size (&record->sheet->kernel);
  LKS_FOR_EACH_SIDE (side)
    {
      const LksMetricCell *cell = pair->cells[side];

      if (cell == NULL)
        continue;
      row->cells[OWN_ID].texts[side] = pair->metrics[side]->label.id;
      row->cells[OWN_UNIT].texts[side] = pair->metrics[side]->label.unit;
      if (cell->gap != LKS_GAP_NONE)
        row->cells[GAP].texts[side] =
            lks_strings_take (table->strings, lks_metric_cell_format_gap (cell));
    }
}

LksTable *
lks_metrics_table_new (const LksMetricDiff *diff)
{
  LksTable *table =
      lks_table_new (metric_fields, N_METRIC_FIELDS, sizeof (MetricRecord), fill_metric, diff);

  table->empty_reason = _ ("Neither side has hardware metrics");
  for (guint i = 0; diff != NULL && i < diff->sheets->len; i++)
    {
      const LksMetricSheet *sheet = diff->sheets->pdata[i];

      LKS_FOR_EACH (LksValuePair, pair, sheet->values)
        *(MetricRecord *) lks_array_grow (table->records) = (MetricRecord){ sheet, pair };
    }
  return table;
}

static void
fill_counter (const LksTable *table, gconstpointer data, LksRow *row)
{
  const CounterRecord *record = data;

  row->cells[0].texts[0] = record->kernel;
  row->cells[1].texts[0] = record->counter.name;
  LKS_FOR_EACH_SIDE (side)
    row->cells[2].numbers[side] = record->counter.means[side];
}

static void
add_counters (LksTable *table, const LksMetricDiff *diff, const LksLaunchPair *kernel)
{
  g_autoptr (GArray) counters = lks_pair_counters (diff->workloads, *kernel);

  LKS_FOR_EACH (LksCounterMeans, counter, counters)
    *(CounterRecord *) lks_array_grow (table->records) =
        (CounterRecord){ lks_launch_pair_get_name (kernel), *counter };
}

/* Of each kernel, or of the chosen one. */
LksTable *
lks_counters_table_new (const LksMetricDiff *diff)
{
  LksTable *table = lks_table_new (counter_fields, G_N_ELEMENTS (counter_fields),
                                   sizeof (CounterRecord), fill_counter, diff);

  table->empty_reason = _ ("Neither side has hardware counters");
  if (diff != NULL && lks_metric_diff_get_chosen (diff) != NULL)
    add_counters (table, diff, lks_metric_diff_get_chosen (diff));
  else if (diff != NULL)
    LKS_FOR_EACH (LksLaunchPair, kernel, diff->kernels)
      add_counters (table, diff, kernel);
  return table;
}
