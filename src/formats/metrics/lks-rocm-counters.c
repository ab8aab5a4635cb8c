/* Counters in wide form (a row for each dispatch) and long form (a row for each value), and the
 * peaks of roofline.csv.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/metrics/lks-rocm-counters.h"

#include "base/lks-number.h"
#include "formats/kernels/lks-dispatch.h"
#include "formats/metrics/lks-counter-reading.h"
#include "formats/metrics/lks-metric-names.h"

#include <glib/gi18n.h>

/* Columns that say which dispatch a row is. Joining passes repeats them with a number. */
#define IDENTITY_PATTERN                                                                           \
  "^(|unnamed.*|guid|node|index|[pt]id|sig|obj|.*[-_](id|index)|.*name|.*timestamp|wave_size|"     \
  "(begin|end|dispatch|complete|duration)ns|.*_size_[xyz]|.*_segment_size|fbar)([_.][0-9]+)?$"

/* What tells dispatches apart in the long form. It has no padding. */
typedef struct
{
  const char *kernel;
  gint64 id;
  gint64 process;
  double sizes[LKS_LAUNCH_LDS + 1];
} Key;

typedef struct
{
  Key key;
  guint32 row;
  GArray *timings; /* of LksTiming: each pass has its own */
} Dispatch;

typedef struct
{
  guint32 position;
  LksCounterColumn *column;
} WideColumn;

struct _LksRocmCounters
{
  LksReading *reading;
  LksCounters *table;
  char decimal_mark;
  GHashTable *dispatches;

  GArray *wide_columns; /* NULL until the header is seen */
  guint32 launch_columns[LKS_N_LAUNCH_COLUMNS];
  guint32 id_column;
  guint32 name_column;
  guint32 value_column;
};

static guint
hash_key (gconstpointer key)
{
  return (guint) lks_hash_slice ((LksSlice){ key, sizeof (Key) });
}

static gboolean
keys_equal (gconstpointer a, gconstpointer b)
{
  return lks_slice_equal ((LksSlice){ a, sizeof (Key) }, (LksSlice){ b, sizeof (Key) });
}

static void
dispatch_free (gpointer data)
{
  g_array_unref (((Dispatch *) data)->timings);
  g_free (data);
}

/* Call it before anything is read from the file. */
LksRocmCounters *
lks_rocm_counters_begin (LksReading *reading)
{
  LksRocmCounters *self = g_new0 (LksRocmCounters, 1);

  self->reading = reading;
  self->table = lks_counters_new (reading->fragment->file, LKS_COUNTERS_RAW);
  self->decimal_mark = lks_find_decimal_mark (reading->head);
  self->dispatches = g_hash_table_new_full (hash_key, keys_equal, dispatch_free, NULL);
  return self;
}

/* Hands what was gathered to the fragment. */
void
lks_rocm_counters_end (LksRocmCounters *self)
{
  GHashTableIter iter;
  gpointer dispatch;

  for (g_hash_table_iter_init (&iter, self->dispatches);
       g_hash_table_iter_next (&iter, &dispatch, NULL);)
    LKS_AT (self->table->rows, LksDispatch, ((Dispatch *) dispatch)->row)->duration =
        lks_timings_get_median (((Dispatch *) dispatch)->timings);
  lks_reading_add_counters (self->reading, self->table);
  g_hash_table_unref (self->dispatches);
  g_clear_pointer (&self->wide_columns, g_array_unref);
  g_free (self);
}

/* @launch has the columns before LKS_LAUNCH_START. */
static guint32
add_dispatch (LksRocmCounters *self, const char *kernel, const double *launch, double duration)
{
  g_autofree char *size =
      g_strdup_printf ("%.0f × %.0f", ceil (launch[LKS_LAUNCH_GRID] / launch[LKS_LAUNCH_WORKGROUP]),
                       launch[LKS_LAUNCH_WORKGROUP]);
  gboolean has_size = launch[LKS_LAUNCH_GRID] > 0 && launch[LKS_LAUNCH_WORKGROUP] > 0;
  guint32 row = lks_counters_add_row (
      self->table,
      (LksDispatch){ kernel, has_size ? lks_reading_intern (self->reading, lks_slice (size)) : NULL,
                     duration, 1, 0 });

  for (LksLaunchColumn i = 0; i < LKS_LAUNCH_START; i++)
    lks_counters_set (self->table,
                      lks_counters_ensure (self->table, lks_launch_column_get_names (i)[0], FALSE),
                      row, launch[i]);
  return row;
}

static void
add_long_value (LksRocmCounters *self,
                Key key,
                const double *launch,
                double duration,
                LksSlice counter,
                double value)
{
  Dispatch *dispatch;
  GArray *timings;

  memcpy (key.sizes, launch, sizeof key.sizes);
  dispatch = g_hash_table_lookup (self->dispatches, &key);
  if (dispatch == NULL)
    {
      dispatch = g_new (Dispatch, 1);
      *dispatch = (Dispatch){ key, add_dispatch (self, key.kernel, launch, NAN),
                              lks_array_new (sizeof (LksTiming)) };
      g_hash_table_add (self->dispatches, dispatch);
    }

  timings = dispatch->timings;
  if (timings->len > 0 && LKS_AT (timings, LksTiming, timings->len - 1)->duration == duration)
    LKS_AT (timings, LksTiming, timings->len - 1)->weight++;
  else if (!isnan (duration))
    *(LksTiming *) lks_array_grow (timings) = (LksTiming){ duration, 1 };
  if (counter.length > 0)
    lks_counters_set (
        self->table,
        lks_counters_ensure (self->table, lks_reading_intern (self->reading, counter), TRUE),
        dispatch->row, value);
}

static gboolean
is_launch_column (const char *name)
{
  g_autofree char *stem = g_strdup (name);
  char *number = strrchr (stem, '_');

  if (number != NULL && number[1 + strspn (number + 1, "0123456789")] == '\0')
    *number = '\0';
  return lks_launch_column_from_name (stem) < LKS_N_LAUNCH_COLUMNS;
}

static void
read_header (LksRocmCounters *self, LksCsv *csv)
{
  g_autoptr (GRegex) identity =
      g_regex_new (IDENTITY_PATTERN, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  const GPtrArray *header = lks_csv_get_header (csv);
  gboolean is_trace = lks_csv_find_column (csv, "Kind") != LKS_NONE ||
                      strstr (self->reading->name, "_trace") != NULL;

  for (LksLaunchColumn i = 0; i < LKS_N_LAUNCH_COLUMNS; i++)
    self->launch_columns[i] = lks_csv_find_any_column (csv, lks_launch_column_get_names (i));
  self->id_column =
      lks_csv_find_any_column (csv, (const char *const[]){ "Dispatch_Id", "Index", NULL });
  self->name_column = lks_csv_find_column (csv, "Counter_Name");
  self->value_column = lks_csv_find_column (csv, "Counter_Value");

  self->wide_columns = lks_array_new (sizeof (WideColumn));
  for (guint32 i = 0; i < header->len && self->name_column == LKS_NONE && !is_trace; i++)
    if (!g_regex_match (identity, header->pdata[i], 0, NULL) &&
        !is_launch_column (header->pdata[i]) &&
        lks_counters_find (self->table, header->pdata[i]) == NULL)
      *(WideColumn *) lks_array_grow (self->wide_columns) = (WideColumn){
        i, lks_counters_ensure (self->table,
                                lks_strings_add (self->reading->strings, header->pdata[i]), TRUE)
      };
}

static double
get_number (LksRocmCounters *self, LksCsv *csv, guint32 column)
{
  return lks_parse_counter (lks_csv_get_text (csv, column), self->decimal_mark, 0);
}

/* Whole times can be too large for a double. Those with fractions were doubles to begin with. */
static double
read_duration (LksRocmCounters *self, LksCsv *csv)
{
  guint32 first = self->launch_columns[LKS_LAUNCH_START],
          last = self->launch_columns[LKS_LAUNCH_END];
  gint64 start = lks_csv_get_fixed (csv, first, 0), end = lks_csv_get_fixed (csv, last, 0);

  if (start == LKS_UNKNOWN || end < start)
    return NAN;
  if (lks_slice_contains (lks_csv_get_text (csv, first), ".") ||
      lks_slice_contains (lks_csv_get_text (csv, last), "."))
    return get_number (self, csv, last) - get_number (self, csv, first);
  return (double) (end - start);
}

/* Known from the first row on. */
gboolean
lks_rocm_counters_has_any (const LksRocmCounters *self)
{
  return self->wide_columns != NULL &&
         (self->name_column != LKS_NONE || self->wide_columns->len > 0);
}

/* @kernel is interned. */
void
lks_rocm_counters_add_row (LksRocmCounters *self, LksCsv *csv, const char *kernel)
{
  double launch[LKS_LAUNCH_START];
  guint32 row;

  if (self->wide_columns == NULL)
    read_header (self, csv);
  if (self->table->is_over_limit || !lks_rocm_counters_has_any (self))
    return;

  for (LksLaunchColumn i = 0; i < LKS_LAUNCH_START; i++)
    launch[i] = get_number (self, csv, self->launch_columns[i]);
  if (self->name_column != LKS_NONE)
    {
      add_long_value (self,
                      (Key){ .kernel = kernel, .id = lks_csv_get_fixed (csv, self->id_column, 0) },
                      launch, read_duration (self, csv), lks_csv_get_text (csv, self->name_column),
                      get_number (self, csv, self->value_column));
      return;
    }

  row = add_dispatch (self, kernel, launch, read_duration (self, csv));
  LKS_FOR_EACH (WideColumn, wide, self->wide_columns)
    lks_counters_set (self->table, wide->column, row, get_number (self, csv, wide->position));
}

static void
read_rocpd (LksReading *reading, LksDatabase *database)
{
  static const char *const launch_columns[LKS_LAUNCH_START] = {
    "grid_size",  "workgroup_size",   "lds_block_size", "scratch_size",
    "vgpr_count", "accum_vgpr_count", "sgpr_count",
  };
  g_autoptr (LksRocmCounters) self = lks_rocm_counters_begin (reading);
  g_autoptr (LksRows) rows =
      lks_database_query (database, reading, "SELECT * FROM counters_collection");

  for (gint64 n_rows = 0; lks_rows_next (rows) && !self->table->is_over_limit; n_rows++)
    {
      gint64 id = lks_rows_get_fixed (rows, "dispatch_id", 0);
      gint64 start = lks_rows_get_fixed (rows, "start", 0),
             end = lks_rows_get_fixed (rows, "end", 0);
      Key key = { .kernel =
                      lks_dispatch_get_name (reading, lks_rows_get_text (rows, "kernel_name")),
                  .id = id != LKS_UNKNOWN ? id : n_rows,
                  .process = lks_rows_get_fixed (rows, "pid", 0) };
      double launch[LKS_LAUNCH_START];

      for (LksLaunchColumn i = 0; i < LKS_LAUNCH_START; i++)
        launch[i] = lks_rows_get_real (rows, launch_columns[i]);
      add_long_value (self, key, launch, start >= 0 && end >= start ? (double) (end - start) : NAN,
                      lks_rows_get_text (rows, "counter_name"), lks_rows_get_real (rows, "value"));
    }
}

/* A rocpd database has counters, and an analysis database has metrics. */
void
lks_rocm_counters_read_database (LksReading *reading, LksDatabase *database)
{
  if (lks_database_has_view (database, "counters_collection"))
    read_rocpd (reading, database);
  else if (lks_database_has_view (database, "compute_kernel_metric_view"))
    lks_rocm_metrics_read_analysis (reading, database);
}

static const char *const roofline_columns[] = { "HBMBw", "L2Bw", NULL };

/* There is a row for each device, and they are alike. */
static void
read_roofline (LksReading *reading)
{
  char decimal_mark = lks_find_decimal_mark (reading->head);
  g_autoptr (LksCsv) csv = lks_csv_new (reading->input, roofline_columns);
  const GPtrArray *header = lks_csv_get_header (csv);
  LksCounters *table = lks_counters_new (reading->fragment->file, LKS_COUNTERS_PEAKS);
  guint32 row = lks_counters_add_row (table, (LksDispatch){ .duration = NAN });
  gboolean has_row = lks_csv_next_row (csv);

  for (guint32 i = 0; has_row && i < header->len; i++)
    lks_counters_set (
        table,
        lks_counters_ensure (table, lks_strings_add (reading->strings, header->pdata[i]), TRUE),
        row, lks_parse_counter (lks_csv_get_text (csv, i), decimal_mark, 0));
  if (lks_csv_get_error (csv) != NULL)
    lks_reading_warn (reading, lks_csv_get_line (csv), "%s", lks_csv_get_error (csv));
  lks_reading_add_counters (reading, table);
}

static gboolean
recognize_roofline (const LksReading *reading)
{
  return lks_csv_has_columns (reading->head, roofline_columns);
}

const LksFormat lks_format_roofline = { N_ ("the peaks that rocprofiler-compute measured"),
                                        recognize_roofline, read_roofline, NULL };
