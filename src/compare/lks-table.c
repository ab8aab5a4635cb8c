/* SPDX-License-Identifier: MIT */

#include "compare/lks-table.h"

#include <math.h>

/* Enough rows to tell an empty column from a sparse one. */
#define MAX_SAMPLED_ROWS 5000

typedef struct
{
  double number;
  const char *text;
  guint32 index;
} SortKey;

LksTable *
lks_table_new (const LksField *fields,
               guint n_fields,
               gsize record_size,
               LksFillFunc fill,
               gconstpointer source)
{
  LksTable *self = g_new (LksTable, 1);

  g_assert (n_fields <= LKS_MAX_FIELDS);

  *self =
      (LksTable){ fields, n_fields, lks_array_new (record_size), fill, source, lks_strings_new (),
                  NULL };
  return self;
}

void
lks_table_free (LksTable *self)
{
  lks_strings_free (self->strings);
  g_array_unref (self->records);
  g_free (self);
}

void
lks_table_get_row (const LksTable *self, guint index, LksRow *row)
{
  for (guint i = 0; i < self->n_fields; i++)
    row->cells[i] = (LksCell){ .numbers = { NAN, NAN } };
  row->status = LKS_STATUS_SAME;
  row->pair = LKS_NONE;
  self->fill (self, self->records->data + (gsize) index * g_array_get_element_size (self->records),
              row);
}

guint
lks_table_find_field (const LksTable *self, const char *id)
{
  for (guint i = 0; i < self->n_fields; i++)
    if (strcmp (self->fields[i].id, id) == 0)
      return i;
  g_return_val_if_reached (0);
}

double
lks_cell_get_number (const LksCell *self, LksPart part)
{
  return part == LKS_PART_DIFFERENCE ? self->numbers[LKS_CANDIDATE] - self->numbers[LKS_BASELINE]
                                     : self->numbers[part];
}

/* A bit for each field that has a value somewhere. */
guint32
lks_table_find_used_fields (const LksTable *self)
{
  guint32 used = 0;
  LksRow row;

  for (guint index = 0; index < self->records->len;
       index += 1 + self->records->len / MAX_SAMPLED_ROWS)
    {
      lks_table_get_row (self, index, &row);
      for (guint i = 0; i < self->n_fields; i++)
        LKS_FOR_EACH_SIDE (side)
          if (!isnan (row.cells[i].numbers[side]) || row.cells[i].texts[side] != NULL)
            used |= 1U << i;
    }
  return used;
}

/* Unknown values come last in either direction. */
static int
compare_keys (gconstpointer a, gconstpointer b, gpointer descending)
{
  const SortKey *x = a, *y = b;
  gboolean x_known = x->text != NULL || !isnan (x->number),
           y_known = y->text != NULL || !isnan (y->number);
  int order;

  if (!x_known || !y_known)
    return y_known - x_known;

  order = x->text != NULL && y->text != NULL ? lks_text_compare_naturally (x->text, y->text)
                                             : LKS_COMPARE (x->number, y->number);
  return descending != NULL ? -order : order;
}

/* Returns the indexes of the rows, as guint32, in order. Stable. */
GArray *
lks_table_sort (const LksTable *self, guint field, LksPart part, gboolean descending)
{
  guint n_rows = self->records->len;
  g_autofree SortKey *keys = g_new (SortKey, n_rows + 1);
  GArray *order = g_array_sized_new (FALSE, FALSE, sizeof (guint32), n_rows);
  LksRow row;

  for (guint i = 0; i < n_rows; i++)
    {
      lks_table_get_row (self, i, &row);
      keys[i] = (SortKey){ lks_cell_get_number (&row.cells[field], part),
                           part != LKS_PART_DIFFERENCE ? row.cells[field].texts[part] : NULL, i };
    }

  g_qsort_with_data (keys, (int) n_rows, sizeof *keys, compare_keys, GINT_TO_POINTER (descending));
  for (guint i = 0; i < n_rows; i++)
    g_array_append_val (order, keys[i].index);
  return order;
}
