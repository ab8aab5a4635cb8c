/* SPDX-License-Identifier: MIT */

#include "formats/digest/lks-digest-counters.h"

#include "formats/metrics/lks-ascend-counters.h"
#include "model/lks-counters.h"

#include <math.h>

#define COLUMN(kind, Type, member)                                                                 \
  {                                                                                                \
    LKS_COLUMN_##kind, offsetof (Type, member), NULL                                               \
  }

/* One counter over the launches of one kernel, which is all that version 1 kept. */
typedef struct
{
  const char *kernel;
  const char *name;
  double sum;
  gint64 n_launches;
} Sum;

static const char *const kinds[] = { "raw", "peaks", "measured", "evaluated", NULL };

G_STATIC_ASSERT (G_N_ELEMENTS (kinds) == LKS_N_COUNTER_KINDS + 1);

static const LksColumn row_columns[] = { COLUMN (OPTIONAL_TEXT, LksDispatch, kernel),
                                         COLUMN (OPTIONAL_TEXT, LksDispatch, size),
                                         COLUMN (REAL, LksDispatch, duration),
                                         COLUMN (INDEX, LksDispatch, n_launches),
                                         COLUMN (INDEX, LksDispatch, step) };
static const LksColumn sum_columns[] = { COLUMN (TEXT, Sum, kernel), COLUMN (TEXT, Sum, name),
                                         COLUMN (REAL, Sum, sum),
                                         COLUMN (NUMBER, Sum, n_launches) };

static void
code_label (LksCodec *codec, LksMetricLabel *label)
{
  const char **const texts[] = { &label->id,    &label->panel, &label->table,      &label->name,
                                 &label->field, &label->unit,  &label->description };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    *texts[i] = lks_codec_text (codec, *texts[i]);
  lks_codec_require (codec, label->name == NULL || (label->table != NULL && label->field != NULL));
}

static void
code_column (LksCodec *codec, LksCounters *table, guint index)
{
  LksCounterColumn *column = codec->output != NULL ? table->columns->pdata[index] : NULL;
  const char *name = lks_codec_text (codec, column != NULL ? column->name : NULL);

  if (column == NULL)
    {
      if (!lks_codec_require (codec, name != NULL && lks_counters_find (table, name) == NULL))
        return;
      column = lks_counters_ensure (table, name, FALSE);
    }
  column->is_counter = (gboolean) lks_codec_integer (codec, column->is_counter, 0, 1);
  code_label (codec, &column->label);
  lks_codec_table (codec, column->values, &(LksColumn){ LKS_COLUMN_REAL, 0, NULL }, 1);
  lks_codec_require (codec, column->values->len <= table->rows->len);
  if (!lks_codec_integer (codec, column->counts != NULL, 0, 1))
    return;
  if (column->counts == NULL)
    column->counts = lks_array_new (sizeof (guint32));
  lks_codec_table (codec, column->counts, &(LksColumn){ LKS_COLUMN_INDEX, 0, NULL }, 1);
  lks_codec_require (codec, column->counts->len == column->values->len);
}

void
lks_digest_code_counters (LksCodec *codec, LksFragment *fragment)
{
  GPtrArray *tables = fragment->counter_tables;

  for (guint i = 0, n = lks_codec_count (codec, tables->len); i < n && !codec->is_damaged; i++)
    {
      LksCounters *table = codec->output != NULL ? tables->pdata[i] : NULL;

      if (table == NULL)
        g_ptr_array_add (tables, table = lks_counters_new (fragment->file, LKS_COUNTERS_RAW));
      table->kind = lks_codec_choice (codec, table->kind, kinds);
      lks_codec_table (codec, table->rows, row_columns, G_N_ELEMENTS (row_columns));
      LKS_FOR_EACH (LksDispatch, row, table->rows)
        lks_codec_require (codec, row->kernel != NULL || table->kind == LKS_COUNTERS_PEAKS ||
                                      table->kind == LKS_COUNTERS_EVALUATED);
      for (guint k = 0, n_columns = lks_codec_count (codec, table->columns->len);
           k < n_columns && !codec->is_damaged; k++)
        code_column (codec, table, k);
    }
}

/* For version 1. Sums give means, but are too little for formulas. */
void
lks_digest_read_counter_sums (LksCodec *codec, LksFragment *fragment)
{
  g_autoptr (GArray) sums = lks_array_new (sizeof (Sum));
  LksCounters *table;

  lks_codec_table (codec, sums, sum_columns, G_N_ELEMENTS (sum_columns));
  if (sums->len == 0 || codec->is_damaged)
    return;
  table = lks_counters_new (fragment->file, LKS_COUNTERS_MEASURED);
  g_ptr_array_add (fragment->counter_tables, table);
  for (guint i = 0; i < sums->len; i++)
    {
      const Sum *sum = LKS_AT (sums, Sum, i);
      LksCounterColumn *column = lks_counters_ensure (table, sum->name, TRUE);

      /* They are in order of kernel. */
      if (i == 0 || sum->kernel != sum[-1].kernel)
        lks_counters_add_row (table, (LksDispatch){ .kernel = sum->kernel, .duration = NAN });
      column->label = lks_ascend_label_counter (sum->name);
      lks_counters_add (table, column, table->rows->len - 1, sum->sum,
                        (guint32) CLAMP (sum->n_launches, 1, G_MAXINT32));
    }
}
