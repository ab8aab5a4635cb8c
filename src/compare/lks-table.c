/* SPDX-License-Identifier: MIT */

#include "compare/lks-table.h"

#include <math.h>

/* Enough rows to tell an empty column from a sparse one. */
#define MAX_SAMPLED_ROWS 5000

/* A cell is marked if it changed by more than this share of the larger value. */
#define NOTABLE_SHARE 0.05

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
                  NULL,   NULL };
  return self;
}

void
lks_table_free (LksTable *self)
{
  g_clear_pointer (&self->labels, g_hash_table_unref);
  lks_strings_free (self->strings);
  g_array_unref (self->records);
  g_free (self);
}

static void
clear_row (const LksTable *self, LksRow *row)
{
  for (guint i = 0; i < self->n_fields; i++)
    row->cells[i] = (LksCell){ .numbers = { NAN, NAN } };
  row->status = LKS_STATUS_SAME;
  row->is_neutral = FALSE;
  row->pair = LKS_NONE;
  row->subject = NULL;
}

static void
copy_stored_row (const LksTable *table, gconstpointer record, LksRow *row)
{
  memcpy (row, record, g_array_get_element_size (table->records));
}

/* For few rows that are costly to work out: each record is the row itself. */
LksTable *
lks_table_new_stored (const LksField *fields, guint n_fields)
{
  return lks_table_new (fields, n_fields, sizeof (LksRow), copy_stored_row, NULL);
}

/* Returns an empty row, valid until the next is added. */
LksRow *
lks_table_add_row (LksTable *self)
{
  LksRow *row = lks_array_grow (self->records);

  clear_row (self, row);
  return row;
}

static gconstpointer
get_record (const LksTable *self, guint index)
{
  return self->records->data + (gsize) index * g_array_get_element_size (self->records);
}

void
lks_table_get_row (const LksTable *self, guint index, LksRow *row)
{
  clear_row (self, row);
  self->fill (self, get_record (self, index), row);
}

/* 1 for slower, -1 for faster, and 0 if the field is neither or the change is slight. */
int
lks_field_get_trend (const LksField *self, const LksCell *cell)
{
  double change = lks_cell_get_number (cell, LKS_PART_DIFFERENCE);
  int sign = (self->flags & LKS_FIELD_COST) == LKS_FIELD_COST         ? 1
             : (self->flags & LKS_FIELD_BENEFIT) == LKS_FIELD_BENEFIT ? -1
                                                                      : 0;

  return fabs (change) > NOTABLE_SHARE * fmax (fabs (cell->numbers[LKS_BASELINE]),
                                               fabs (cell->numbers[LKS_CANDIDATE]))
             ? sign * LKS_COMPARE (change, 0)
             : 0;
}

guint
lks_table_find_field (const LksTable *self, const char *id)
{
  for (guint i = 0; i < self->n_fields; i++)
    if (strcmp (self->fields[i].id, id) == 0)
      return i;
  g_return_val_if_reached (0);
}

gboolean
lks_cell_has (const LksCell *self, LksSide side)
{
  return !isnan (self->numbers[side]) || self->texts[side] != NULL;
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
          if (lks_cell_has (&row.cells[i], side))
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

/* Sorts the rows, stably. */
void
lks_table_reorder (LksTable *self, guint field, LksPart part, gboolean descending)
{
  guint n_rows = self->records->len;
  g_autofree SortKey *keys = g_new (SortKey, n_rows + 1);
  GArray *sorted =
      g_array_sized_new (FALSE, TRUE, g_array_get_element_size (self->records), n_rows);
  LksRow row;

  for (guint i = 0; i < n_rows; i++)
    {
      lks_table_get_row (self, i, &row);
      keys[i] = (SortKey){ lks_cell_get_number (&row.cells[field], part),
                           part != LKS_PART_DIFFERENCE ? row.cells[field].texts[part] : NULL, i };
    }

  g_qsort_with_data (keys, (int) n_rows, sizeof *keys, compare_keys, GINT_TO_POINTER (descending));
  for (guint i = 0; i < n_rows; i++)
    g_array_append_vals (sorted, get_record (self, keys[i].index), 1);
  g_array_unref (self->records);
  self->records = sorted;
}
