/* SPDX-License-Identifier: MIT */

#include "formats/metrics/lks-ascend-counters.h"

#include "formats/metrics/lks-counter-reading.h"

struct _LksAscendCounters
{
  LksReading *reading;
  LksCsv *csv;
  LksCounters *table;
  GArray *positions; /* of guint32: where each of the table's columns is in the file */
  GHashTable *rows;  /* each kernel's latest, plus one */
};

/* A column is a metric if it is a share. Otherwise the label has no name. */
LksMetricLabel
lks_ascend_label_counter (const char *name)
{
  gboolean is_ratio = g_str_has_suffix (name, "_ratio") || g_str_has_suffix (name, "_rate");

  if (!is_ratio && strstr (name, "(%)") == NULL)
    return (LksMetricLabel){ 0 };
  return (LksMetricLabel){ .table = g_str_has_prefix (name, "aiv") ? "AI Vector Core" : "AI Core",
                           .name = name,
                           .field = "Value",
                           .unit = is_ratio ? "ratio" : "%" };
}

/* A rank's folder has its tasks twice: in kernel_details.csv, and in the PROF_ folder that this was
 * made from. Whether @table is the second of such a pair among @tables. */
gboolean
lks_ascend_repeats_tasks (const GPtrArray *tables, const LksCounters *table)
{
  const char *folder = strstr (table->file, "PROF_");

  for (guint i = 0; folder != NULL && i < tables->len; i++)
    {
      const char *other = ((const LksCounters *) tables->pdata[i])->file;

      if (strncmp (other, table->file, folder - table->file) == 0 &&
          g_str_has_prefix (other + (folder - table->file), "ASCEND_PROFILER_OUTPUT/"))
        return TRUE;
    }
  return FALSE;
}

LksAscendCounters *
lks_ascend_counters_begin (LksReading *reading, LksCsv *csv)
{
  LksAscendCounters *self = g_new (LksAscendCounters, 1);
  const GPtrArray *header = lks_csv_get_header (csv);

  *self = (LksAscendCounters){ reading, csv,
                               lks_counters_new (reading->fragment->file, LKS_COUNTERS_MEASURED),
                               lks_array_new (sizeof (guint32)), g_hash_table_new (NULL, NULL) };
  for (guint32 i = 0; i < header->len; i++)
    {
      const char *name =
          lks_strings_take (reading->strings, g_ascii_strdown (header->pdata[i], -1));
      LksMetricLabel label = lks_ascend_label_counter (name);

      if ((label.name == NULL && !g_str_has_prefix (name, "aiv") &&
           !g_str_has_prefix (name, "aic")) ||
          lks_counters_find (self->table, name) != NULL)
        continue;
      lks_counters_ensure (self->table, name, TRUE)->label = label;
      g_array_append_val (self->positions, i);
    }
  return self;
}

/* Adds the present row of the file. @kernel is interned, and @step may be negative. */
void
lks_ascend_counters_add_row (LksAscendCounters *self, const char *kernel, int step, gint64 duration)
{
  guint32 row, stored_step = step >= 0 ? (guint32) step + 1 : 0;

  if (self->positions->len == 0)
    return;
  row = GPOINTER_TO_UINT (g_hash_table_lookup (self->rows, kernel)) - 1;
  if (row == LKS_NONE || LKS_AT (self->table->rows, LksDispatch, row)->step != stored_step)
    {
      row = lks_counters_add_row (self->table,
                                  (LksDispatch){ .kernel = kernel, .step = stored_step });
      g_hash_table_insert (self->rows, (gpointer) kernel, GUINT_TO_POINTER (row + 1));
    }
  LKS_AT (self->table->rows, LksDispatch, row)->duration += (double) duration;
  LKS_AT (self->table->rows, LksDispatch, row)->n_launches++;
  for (guint i = 0; i < self->positions->len; i++)
    lks_counters_add (self->table, self->table->columns->pdata[i], row,
                      lks_csv_get_real (self->csv, *LKS_AT (self->positions, guint32, i)), 1);
}

/* Hands what was gathered to the fragment. */
void
lks_ascend_counters_end (LksAscendCounters *self)
{
  lks_reading_add_counters (self->reading, self->table);
  g_array_unref (self->positions);
  g_hash_table_unref (self->rows);
  g_free (self);
}
