/* SPDX-License-Identifier: MIT */

#include "model/lks-counters.h"

#include <math.h>

/* Every counter of an MI300X on 150,000 dispatches. */
#define MAX_CELLS 400000000

/* A small file in which each dispatch has counters of its own must not fill the memory with gaps.
 */
#define GRACE_CELLS 8000000
#define MAX_CELLS_PER_VALUE 64

static guint
hash_name (gconstpointer name)
{
  guint hash = 5381;

  for (const char *c = name; *c != '\0'; c++)
    hash = hash * 33 + ((guchar) *c | 0x20);
  return hash;
}

static gboolean
names_equal (gconstpointer a, gconstpointer b)
{
  return a == b || g_ascii_strcasecmp (a, b) == 0;
}

/* A table by borrowed names, whose case does not count. */
GHashTable *
lks_counter_names_new (void)
{
  return g_hash_table_new (hash_name, names_equal);
}

static void
column_free (gpointer data)
{
  LksCounterColumn *column = data;

  g_array_unref (column->values);
  g_clear_pointer (&column->counts, g_array_unref);
  g_free (column);
}

LksCounters *
lks_counters_new (const char *file, LksCounterKind kind)
{
  LksCounters *self = g_new0 (LksCounters, 1);

  self->file = g_strdup (file);
  self->kind = kind;
  self->rank = -1;
  self->rows = lks_array_new (sizeof (LksDispatch));
  self->columns = g_ptr_array_new_with_free_func (column_free);
  self->columns_by_name = lks_counter_names_new ();
  return self;
}

void
lks_counters_free (LksCounters *self)
{
  g_hash_table_unref (self->columns_by_name);
  g_ptr_array_unref (self->columns);
  g_array_unref (self->rows);
  g_free (self->file);
  g_free (self);
}

guint32
lks_counters_add_row (LksCounters *self, LksDispatch dispatch)
{
  g_array_append_val (self->rows, dispatch);
  return self->rows->len - 1;
}

LksCounterColumn *
lks_counters_find (const LksCounters *self, const char *name)
{
  return g_hash_table_lookup (self->columns_by_name, name);
}

LksCounterColumn *
lks_counters_ensure (LksCounters *self, const char *name, gboolean is_counter)
{
  LksCounterColumn *column = lks_counters_find (self, name);

  if (column != NULL)
    return column;
  column = g_new0 (LksCounterColumn, 1);
  column->name = name;
  column->is_counter = is_counter;
  column->values = g_array_new (FALSE, FALSE, sizeof (double));
  g_ptr_array_add (self->columns, column);
  g_hash_table_insert (self->columns_by_name, (gpointer) name, column);
  return column;
}

static gboolean
make_room (LksCounters *self, LksCounterColumn *column, guint32 row)
{
  guint32 length = column->values->len;
  guint64 n_cells = self->n_cells + row + 1 - length;

  self->n_values++;
  if (row < length)
    return TRUE;
  if (n_cells > MIN (MAX_CELLS, GRACE_CELLS + MAX_CELLS_PER_VALUE * self->n_values))
    self->is_over_limit = TRUE;
  if (self->is_over_limit)
    return FALSE;

  self->n_cells = n_cells;
  g_array_set_size (column->values, row + 1);
  for (guint32 i = length; i <= row; i++)
    *LKS_AT (column->values, double, i) = NAN;
  return TRUE;
}

/* NAN sets nothing. */
void
lks_counters_set (LksCounters *self, LksCounterColumn *column, guint32 row, double value)
{
  if (!isnan (value) && make_room (self, column, row))
    *LKS_AT (column->values, double, row) = value;
}

/* For a row that stands for many launches. A column is filled either this way or the other. */
void
lks_counters_add (LksCounters *self,
                  LksCounterColumn *column,
                  guint32 row,
                  double sum,
                  guint32 count)
{
  double *cell;

  if (isnan (sum) || !make_room (self, column, row))
    return;
  if (column->counts == NULL)
    column->counts = lks_array_new (sizeof (guint32));
  if (column->counts->len < column->values->len)
    g_array_set_size (column->counts, column->values->len);
  cell = LKS_AT (column->values, double, row);
  *cell = isnan (*cell) ? sum : *cell + sum;
  *LKS_AT (column->counts, guint32, row) += count;
}

/* The sum over the launches that lks_counter_column_count() gives, or NAN. */
double
lks_counter_column_get (const LksCounterColumn *self, guint32 row)
{
  return row < self->values->len ? *LKS_AT (self->values, double, row) : NAN;
}

guint32
lks_counter_column_count (const LksCounterColumn *self, guint32 row)
{
  if (isnan (lks_counter_column_get (self, row)))
    return 0;
  return self->counts != NULL ? *LKS_AT (self->counts, guint32, row) : 1;
}

static int
compare_timings (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksTiming *) a)->duration, ((const LksTiming *) b)->duration);
}

/* Sorts @timings. NAN if there are none. */
double
lks_timings_get_median (GArray *timings)
{
  guint64 total = 0, passed = 0;
  double low = NAN;

  g_array_sort (timings, compare_timings);
  LKS_FOR_EACH (LksTiming, timing, timings)
    total += timing->weight;
  LKS_FOR_EACH (LksTiming, timing, timings)
    {
      passed += timing->weight;
      if (isnan (low) && 2 * passed >= total)
        low = timing->duration;
      if (2 * passed > total)
        return (low + timing->duration) / 2;
    }
  return NAN;
}
