/* SPDX-License-Identifier: MIT */

#include "export/tables/lks-kernel-table.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

enum
{
  NAME,
  SHAPES,
  STATUS,
  COUNT,
  TOTAL,
  MEDIAN,
  STEP_COUNT,
  STEP_TIME,
  GFLOPS,
  N_FIELDS
};

static const LksField fields[N_FIELDS] = {
  { "name", N_ ("Name"), LKS_UNIT_TEXT, LKS_FIELD_SYMBOL },
  { "shapes", N_ ("Shapes"), LKS_UNIT_TEXT, 0 },
  { "status", N_ ("Status"), LKS_UNIT_TEXT, LKS_FIELD_KEYWORD },
  { "count", N_ ("Count"), LKS_UNIT_COUNT, LKS_FIELD_COMPARED },
  { "total", N_ ("Total"), LKS_UNIT_TIME, LKS_FIELD_COST | LKS_FIELD_EXACT },
  { "median", N_ ("Median"), LKS_UNIT_TIME, LKS_FIELD_COST | LKS_FIELD_EXACT },
  { "step_count", N_ ("Count per Step"), LKS_UNIT_RATE, LKS_FIELD_COMPARED },
  { "step", N_ ("Per Step"), LKS_UNIT_TIME, LKS_FIELD_COST | LKS_FIELD_EXACT },
  { "gflops", N_ ("GFLOP/s"), LKS_UNIT_RATE, LKS_FIELD_BENEFIT },
};

/* The window leads with the figures of a step. */
static const guint shown_order[N_FIELDS] = { NAME,   SHAPES, STATUS, STEP_TIME, STEP_COUNT,
                                             GFLOPS, MEDIAN, TOTAL,  COUNT };

static void
fill (const LksTable *table, gconstpointer record, LksRow *row)
{
  const LksKernelGroup *group = *(const LksKernelGroup *const *) record;

  row->subject = group;
  row->status = group->status;
  row->cells[NAME].texts[0] = group->name;
  row->cells[SHAPES].texts[0] = group->shapes;
  row->cells[STATUS].texts[0] =
      group->status != LKS_STATUS_SAME ? lks_status_to_string (group->status) : NULL;
  LKS_FOR_EACH_SIDE (side)
    {
      /* A side that has kernels, but not this one, spent no time on it. */
      if (group->sides[side].count == 0 && group->status == LKS_STATUS_SAME)
        continue;
      row->cells[COUNT].numbers[side] = group->sides[side].count;
      row->cells[STEP_COUNT].numbers[side] = group->sides[side].step_count;
      row->cells[STEP_TIME].numbers[side] =
          group->sides[side].count > 0 && group->sides[side].total == LKS_UNKNOWN
              ? NAN
              : group->sides[side].step_time;
      row->cells[TOTAL].numbers[side] =
          group->sides[side].count > 0 ? lks_to_real (group->sides[side].total) : 0;
      row->cells[GFLOPS].numbers[side] = lks_kernel_sum_get_gflops (&group->sides[side]);
      row->cells[MEDIAN].numbers[side] =
          lks_to_real (lks_kernel_sum_get_median (&group->sides[side]));
    }
}

static void
fill_shown (const LksTable *table, gconstpointer record, LksRow *row)
{
  LksRow plain = *row;

  fill (table, record, &plain);
  *row = plain;
  for (guint i = 0; i < N_FIELDS; i++)
    row->cells[i] = plain.cells[shown_order[i]];
}

static const LksField *
get_shown_fields (void)
{
  static LksField shown[N_FIELDS];
  static gsize is_made;

  if (g_once_init_enter (&is_made))
    {
      for (guint i = 0; i < N_FIELDS; i++)
        shown[i] = fields[shown_order[i]];
      g_once_init_leave (&is_made, TRUE);
    }
  return shown;
}

LksTable *
lks_kernel_table_new (const LksQueryReport *report)
{
  LksTable *table = lks_table_new (fields, N_FIELDS, sizeof (gpointer), fill, report);

  g_array_append_vals (table->records, report->kernels->groups->pdata,
                       report->kernels->groups->len);
  table->empty_reason = _ ("No kernels were recorded in the chosen steps and ranks");
  return table;
}

LksTable *
lks_shown_kernel_table_new (const LksQueryReport *report)
{
  LksTable *table = lks_kernel_table_new (report);

  table->fields = get_shown_fields ();
  table->fill = fill_shown;
  return table;
}

/* The rows of a table of the window, with the columns in the order that scripts rely on. */
LksTable *
lks_kernel_table_new_for_export (const LksTable *shown)
{
  LksTable *table = lks_table_new (fields, N_FIELDS, sizeof (gpointer), fill, shown->source);

  g_array_append_vals (table->records, shown->records->data, shown->records->len);
  return table;
}

LksTable *
lks_changed_kernel_table_new (const LksQueryReport *report)
{
  LksTable *table =
      lks_table_new (get_shown_fields (), N_FIELDS, sizeof (gpointer), fill_shown, report);

  LKS_FOR_EACH_POINTER (LksKernelGroup, group, report->kernels->groups)
    if (group->is_change)
      g_array_append_val (table->records, group);
  table->empty_reason = _ ("No kernel’s time has changed by much");
  return table;
}
