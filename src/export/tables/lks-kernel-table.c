/* SPDX-License-Identifier: MIT */

#include "export/tables/lks-kernel-table.h"

#include "base/lks-number.h"
#include "export/lks-kernel-labels.h"

#include <glib/gi18n.h>

#define GIGA_IN_TERA 1000

/* Only the rows that changed most are told apart, since that demangles every name. */
#define MAX_LABELLED 500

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
  { "total", N_ ("Total"), LKS_UNIT_TIME, LKS_FIELD_COMPARED | LKS_FIELD_EXACT },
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
  plain.cells[NAME].label = g_hash_table_lookup (table->labels, plain.subject);
  *row = plain;
  for (guint i = 0; i < N_FIELDS; i++)
    row->cells[i] = plain.cells[shown_order[i]];
}

static void
fill_shown_in_teraflops (const LksTable *table, gconstpointer record, LksRow *row)
{
  fill_shown (table, record, row);
  for (guint i = 0; i < N_FIELDS; i++)
    LKS_FOR_EACH_SIDE (side)
      if (shown_order[i] == GFLOPS)
        row->cells[i].numbers[side] /= GIGA_IN_TERA;
}

/* An accelerator's speeds would have six digits in GFLOP/s. */
static LksTable *
shown_table_new (const LksQueryReport *report)
{
  static LksField shown[2][N_FIELDS];
  static gsize is_made;
  gboolean is_fast = FALSE;
  LksTable *table;

  if (g_once_init_enter (&is_made))
    {
      for (guint i = 0; i < N_FIELDS; i++)
        {
          shown[FALSE][i] = shown[TRUE][i] = fields[shown_order[i]];
          if (shown_order[i] == GFLOPS)
            shown[TRUE][i].title = N_ ("TFLOP/s");
        }
      g_once_init_leave (&is_made, TRUE);
    }
  LKS_FOR_EACH_POINTER (LksKernelGroup, group, report->kernels->groups)
    LKS_FOR_EACH_SIDE (side)
      is_fast |= lks_kernel_sum_get_gflops (&group->sides[side]) >= GIGA_IN_TERA;
  table = lks_table_new (shown[is_fast], N_FIELDS, sizeof (gpointer),
                         is_fast ? fill_shown_in_teraflops : fill_shown, report);
  table->labels = lks_label_kernels (report->kernels, MAX_LABELLED);
  return table;
}

static LksTable *
add_all (LksTable *table, const LksQueryReport *report)
{
  g_array_append_vals (table->records, report->kernels->groups->pdata,
                       report->kernels->groups->len);
  table->empty_reason = _ ("No kernels were recorded in the chosen steps and ranks");
  return table;
}

LksTable *
lks_kernel_table_new (const LksQueryReport *report)
{
  return add_all (lks_table_new (fields, N_FIELDS, sizeof (gpointer), fill, report), report);
}

LksTable *
lks_shown_kernel_table_new (const LksQueryReport *report)
{
  return add_all (shown_table_new (report), report);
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
  LksTable *table = shown_table_new (report);

  LKS_FOR_EACH_POINTER (LksKernelGroup, group, report->kernels->groups)
    if (group->is_change)
      g_array_append_val (table->records, group);
  table->empty_reason = _ ("No kernel’s time has changed by much");
  return table;
}
