/* SPDX-License-Identifier: MIT */

#include "export/lks-metric-report.h"

#include "export/tables/lks-metric-tables.h"

#include <math.h>

static void
write_sides (LksJsonWriter *json, const double values[LKS_N_SIDES])
{
  LKS_FOR_EACH_SIDE (side)
    lks_json_write_precise (json, lks_side_to_string (side), values[side]);
}

static void
write_gaps (LksJsonWriter *json, const LksValuePair *pair)
{
  static const char *const keys[] = { "baseline_gap", "candidate_gap" };

  LKS_FOR_EACH_SIDE (side)
    {
      const LksMetricCell *cell = pair->cells[side];
      g_autofree char *gap = cell != NULL ? lks_metric_cell_format_gap (cell) : NULL;

      if (cell != NULL && !isfinite (cell->value))
        lks_json_write_string (json, keys[side], gap != NULL ? gap : "infinite");
    }
}

static void
write_value (LksJsonWriter *json, const LksMetricDiff *diff, const LksValuePair *pair)
{
  const LksMetricLabel *label = &lks_value_pair_get_metric (pair)->label;
  double values[LKS_N_SIDES];

  lks_value_pair_get_values (pair, values);
  lks_json_begin_inline (json, NULL, '{');
  lks_json_write_string (json, "metric_id", label->id);
  lks_json_write_string (json, "table", label->table);
  lks_json_write_string (json, "metric", label->name);
  lks_json_write_string (json, "field", lks_value_pair_get_cell (pair)->field);
  lks_json_write_string (json, "unit", label->unit);
  write_sides (json, values);
  lks_json_write_string (json, "status",
                         lks_status_to_string (lks_metric_diff_get_status (diff, pair)));
  lks_json_write_boolean (json, "formula_differs", lks_value_pair_differs_in_formula (pair));
  write_gaps (json, pair);
  lks_json_end (json, '}');
}

static void
write_launches (LksJsonWriter *json, const LksLaunchPair *kernel, LksSide side)
{
  if (kernel->sides[side] == NULL)
    {
      lks_json_write_null (json, lks_side_to_string (side));
      return;
    }
  lks_json_begin_inline (json, lks_side_to_string (side), '{');
  lks_json_write_string (json, "name", kernel->sides[side]->name);
  lks_json_write_integer (
      json, "launches",
      kernel->sides[side]->n_launches > 0 ? (gint64) kernel->sides[side]->n_launches : LKS_UNKNOWN);
  lks_json_write_real (json, "mean_ns", lks_launch_pair_get_mean_duration (kernel, side));
  lks_json_begin (json, "sizes", '[');
  LKS_FOR_EACH_POINTER (char, size, kernel->sides[side]->sizes)
    lks_json_write_string (json, NULL, size);
  lks_json_end (json, ']');
  lks_json_end (json, '}');
}

static void
write_kernel (LksJsonWriter *json, const LksMetricDiff *diff, const LksLaunchPair *kernel)
{
  const LksKernelMoves *moves =
      lks_metric_diff_find_moves (diff, lks_launch_pair_get_name (kernel));
  g_autoptr (GArray) counters = lks_pair_counters (diff->workloads, *kernel);

  lks_json_begin (json, NULL, '{');
  lks_json_write_string (json, "name", lks_launch_pair_get_name (kernel));
  LKS_FOR_EACH_SIDE (side)
    write_launches (json, kernel, side);
  lks_json_write_boolean (json, "size_differs", lks_launch_pair_differs_in_size (kernel));
  lks_json_begin (json, "moved_most", '[');
  for (guint i = 0; moves != NULL && i < moves->n_moves; i++)
    write_value (json, diff, moves->moves[i]);
  lks_json_end (json, ']');
  lks_json_begin (json, "counters", '[');
  LKS_FOR_EACH (LksCounterMeans, counter, counters)
    {
      lks_json_begin_inline (json, NULL, '{');
      lks_json_write_string (json, "counter", counter->name);
      write_sides (json, counter->means);
      lks_json_end (json, '}');
    }
  lks_json_end (json, ']');
  lks_json_end (json, '}');
}

static void
write_source (LksJsonWriter *json, const LksWorkload *workload, LksSide side)
{
  if (workload == NULL)
    {
      lks_json_write_null (json, lks_side_to_string (side));
      return;
    }
  lks_json_begin_inline (json, lks_side_to_string (side), '{');
  lks_json_write_string (json, "architecture", workload->architecture);
  lks_json_write_string (json, "panels",
                         workload->panels != NULL ? workload->panels->folder : NULL);
  lks_json_end (json, '}');
}

void
lks_json_write_metrics (LksJsonWriter *json, const LksMetricDiff *diff)
{
  if (diff == NULL)
    return;
  lks_json_begin (json, "metrics", '{');
  LKS_FOR_EACH_SIDE (side)
    write_source (json, diff->workloads[side], side);
  lks_json_write_string (json, "normalize", lks_normalization_list_names ()[diff->normalization]);

  lks_json_begin (json, "sheets", '[');
  LKS_FOR_EACH_POINTER (LksMetricSheet, sheet, diff->sheets)
    {
      lks_json_begin (json, NULL, '{');
      lks_json_write_string (json, "kernel", lks_launch_pair_get_name (&sheet->kernel));
      lks_json_begin (json, "values", '[');
      LKS_FOR_EACH (LksValuePair, pair, sheet->values)
        write_value (json, diff, pair);
      lks_json_end (json, ']');
      lks_json_end (json, '}');
    }
  lks_json_end (json, ']');

  lks_json_begin (json, "kernels", '[');
  if (lks_metric_diff_get_chosen (diff) != NULL)
    write_kernel (json, diff, lks_metric_diff_get_chosen (diff));
  else
    LKS_FOR_EACH (LksLaunchPair, kernel, diff->kernels)
      write_kernel (json, diff, kernel);
  lks_json_end (json, ']');
  lks_json_end (json, '}');
}
