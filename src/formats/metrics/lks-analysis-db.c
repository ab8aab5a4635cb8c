/* The metrics that rocprofiler-compute has evaluated into its analysis database.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-number.h"
#include "formats/kernels/lks-dispatch.h"
#include "formats/metrics/lks-counter-reading.h"
#include "formats/metrics/lks-rocm-counters.h"

#include <glib/gi18n.h>

/* The values of several workloads cannot be averaged into those of one. */
#define OF_FIRST_WORKLOAD " WHERE workload_id = (SELECT min (workload_id) FROM compute_kernel)"

typedef struct
{
  LksReading *reading;
  LksDatabase *database;
  LksCounters *table;
  GHashTable *rows; /* by kernel, plus one */
} Reader;

static const char *
get_text (Reader *self, LksRows *rows, const char *column)
{
  LksSlice text = lks_rows_get_text (rows, column);

  return text.length > 0 ? lks_reading_intern (self->reading, text) : NULL;
}

static guint32
ensure_row (Reader *self, LksRows *rows)
{
  const char *kernel =
      lks_rows_has_column (rows, "kernel_name")
          ? lks_dispatch_get_name (self->reading, lks_rows_get_text (rows, "kernel_name"))
          : NULL;
  guint32 row = GPOINTER_TO_UINT (g_hash_table_lookup (self->rows, kernel)) - 1;

  if (row == LKS_NONE)
    {
      row = lks_counters_add_row (self->table, (LksDispatch){ .kernel = kernel });
      g_hash_table_insert (self->rows, (gpointer) kernel, GUINT_TO_POINTER (row + 1));
    }
  return row;
}

static void
read_dispatches (Reader *self)
{
  g_autoptr (LksRows) rows = lks_database_query (
      self->database, self->reading,
      "SELECT kernel_name, end_timestamp - start_timestamp AS duration FROM compute_dispatch "
      "JOIN compute_kernel USING (kernel_uuid)" OF_FIRST_WORKLOAD);

  while (lks_rows_next (rows))
    {
      guint32 row = ensure_row (self, rows);

      LKS_AT (self->table->rows, LksDispatch, row)->duration +=
          lks_rows_get_real (rows, "duration");
      LKS_AT (self->table->rows, LksDispatch, row)->n_launches++;
    }
}

static void
read_values (Reader *self, const char *view)
{
  g_autofree char *sql = g_strconcat ("SELECT * FROM ", view, OF_FIRST_WORKLOAD, NULL);
  g_autoptr (LksRows) rows = lks_database_query (
      self->database, self->reading, lks_database_has_view (self->database, view) ? sql : NULL);

  while (lks_rows_next (rows) && !self->table->is_over_limit)
    {
      LksMetricLabel label = { .id = get_text (self, rows, "metric_id"),
                               .name = get_text (self, rows, "metric_name"),
                               .field = get_text (self, rows, "value_name") };
      g_autofree char *key = NULL;
      LksCounterColumn *column;

      if (label.id == NULL || label.name == NULL || label.field == NULL)
        continue;
      key = g_strjoin ("\n", label.id, label.field, NULL);
      column = lks_counters_find (self->table, key);
      if (column == NULL)
        {
          column = lks_counters_ensure (self->table, lks_strings_add (self->reading->strings, key),
                                        FALSE);
          label.panel = get_text (self, rows, "table_name");
          label.table =
              lks_reading_intern (self->reading, lks_rows_get_text (rows, "sub_table_name"));
          label.unit = get_text (self, rows, "unit");
          label.description = get_text (self, rows, "description");
          column->label = label;
        }
      lks_counters_set (self->table, column, ensure_row (self, rows),
                        lks_rows_get_real (rows, "value"));
    }
}

static void
note_other_workloads (Reader *self)
{
  g_autoptr (LksRows) rows =
      lks_database_query (self->database, self->reading,
                          "SELECT count (DISTINCT workload_id) AS n FROM compute_kernel");

  if (lks_rows_next (rows) && lks_rows_get_fixed (rows, "n", 0) > 1)
    lks_reading_warn (self->reading, 0,
                      _ ("The database holds several workloads; metrics are those of the first"));
}

void
lks_rocm_metrics_read_analysis (LksReading *reading, LksDatabase *database)
{
  g_autoptr (GHashTable) rows = g_hash_table_new (NULL, NULL);
  Reader self = { reading, database,
                  lks_counters_new (reading->fragment->file, LKS_COUNTERS_EVALUATED), rows };

  read_dispatches (&self);
  read_values (&self, "compute_workload_metric_view");
  read_values (&self, "compute_kernel_metric_view");
  note_other_workloads (&self);
  lks_reading_add_counters (reading, self.table);
}
