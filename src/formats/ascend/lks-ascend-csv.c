/* The list of device tasks (kernel_details.csv, op_summary_*.csv), and the tables of steps.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/ascend/lks-ascend.h"

#include "base/lks-csv.h"
#include "base/lks-number.h"
#include "formats/kernels/lks-dispatch.h"
#include "formats/metrics/lks-ascend-counters.h"

#include <glib/gi18n.h>
#include <math.h>

static const char *const task_columns[] = { "Name", "Start Time(us)", "Duration(us)", NULL };
static const char *const step_columns[] = { "Step", "Computing", "Overlapped", NULL };

static guint32
find_either (LksCsv *csv, const char *name, const char *other)
{
  return MIN (lks_csv_find_column (csv, name), lks_csv_find_column (csv, other));
}

static void
finish (LksReading *reading, LksCsv *csv)
{
  reading->fragment->detail = LKS_DETAIL_KERNEL_LIST;
  if (lks_csv_get_error (csv) != NULL)
    lks_reading_fail (reading, lks_csv_get_line (csv), "%s", lks_csv_get_error (csv));
}

/* Of "DT_BF16;INT64". */
static const char *
read_first_type (LksReading *reading, LksSlice types)
{
  const char *end = memchr (types.data, ';', types.length);

  types.length = end != NULL ? (gsize) (end - types.data) : types.length;
  if (lks_slice_has_prefix (types, "DT_"))
    types = (LksSlice){ types.data + strlen ("DT_"), types.length - strlen ("DT_") };
  return types.length > 0 ? lks_reading_intern (reading, types) : NULL;
}

static void
read_tasks (LksReading *reading)
{
  g_autoptr (LksCsv) csv = lks_csv_new (reading->input, task_columns);
  LksCapture *capture = lks_fragment_ensure_capture (reading->fragment, LKS_NO_RANK);
  guint32 names = find_either (csv, "Name", "Op Name"),
          steps = lks_csv_find_column (csv, "Step Id");
  guint32 starts = find_either (csv, "Start Time(us)", "Task Start Time(us)"),
          durations = find_either (csv, "Duration(us)", "Task Duration(us)");

  guint32 types = find_either (csv, "Type", "OP Type"),
          shapes = lks_csv_find_column (csv, "Input Shapes"),
          blocks = find_either (csv, "Block Dim", "Block Num");
  guint32 devices = lks_csv_find_column (csv, "Device_id"),
          cores = find_either (csv, "Accelerator Core", "Task Type");
  guint32 streams = lks_csv_find_column (csv, "Stream ID"),
          data_types = lks_csv_find_column (csv, "Input Data Types");
  g_autoptr (GArray) collective_devices = lks_array_new (sizeof (gint64));
  g_autoptr (LksAscendCounters) ratios = lks_ascend_counters_begin (reading, csv);

  while (lks_csv_next_row (csv))
    {
      LksSlice name = lks_csv_get_text (csv, names), first = lks_csv_get_text (csv, 0);
      gint64 start = lks_csv_get_fixed (csv, starts, LKS_MICROSECONDS),
             duration = lks_csv_get_fixed (csv, durations, LKS_MICROSECONDS);
      gint64 device = lks_csv_get_fixed (csv, devices, 0);
      int step = lks_ascend_parse_step (lks_csv_get_text (csv, steps));

      /* Someone may have added the columns up in a spreadsheet. */
      if (first.length == strlen ("Total") && lks_ascend_is_total (first))
        continue;
      if (start < 0 || duration < 0 || lks_csv_is_rounded (csv, starts))
        lks_reading_fail (reading, lks_csv_get_line (csv),
                          _ ("A task has no usable start or duration, and was left out"));
      else if (lks_ascend_is_collective (name))
        {
          lks_ascend_add_event (reading, capture, name, NULL, (LksSpan){ start, start + duration })
              ->step = lks_capture_ensure_step (capture, step);
          g_array_append_val (collective_devices, device);
        }
      else
        {
          LksEventType type =
              lks_event_type_blank (lks_reading_intern (reading, name), LKS_ROLE_KERNEL);
          LksSlice owner = lks_csv_get_text (csv, types), core = lks_csv_get_text (csv, cores);

          type.role = lks_slice_is (core, "COMMUNICATION") || lks_slice_is (core, "HCCL")
                          ? LKS_ROLE_COLLECTIVE
                          : lks_reading_find_role (reading, type.name);
          type.owner = lks_ascend_intern_owner (reading, owner);
          type.shapes = lks_reading_intern_shapes (reading, lks_csv_get_text (csv, shapes));
          type.grid[0] = lks_kernel_number (lks_csv_get_fixed (csv, blocks, 0));

          /* Level 0 writes no blocks as 0. */
          type.grid[0] = type.grid[0] > 0 ? type.grid[0] : -1;
          type.data_type = read_first_type (reading, lks_csv_get_text (csv, data_types));
          lks_reading_add_event (reading, capture, &type, (LksSpan){ start, start + duration },
                                 MAX (device, 0), MAX (lks_csv_get_fixed (csv, streams, 0), 0))
              ->step = lks_capture_ensure_step (capture, step);
          lks_ascend_counters_add_row (ratios, type.name, step, duration);
        }
    }

  lks_ascend_finish (reading, capture, collective_devices, TRUE);
  lks_ascend_claim_folder (reading, LKS_NO_RANK);
  finish (reading, csv);
}

static gboolean
recognize_tasks (const LksReading *reading)
{
  return lks_csv_has_columns (reading->head, task_columns) &&
         !lks_reading_is_named (reading, (const char *const[]){ "task_time*", NULL });
}

const LksFormat lks_format_ascend_tasks = {
  N_ ("an Ascend list of kernels"),
  recognize_tasks,
  read_tasks,
  (const char *const[]){ "kernel_details.csv", "op_summary*.csv", NULL },
};

/* These say which ranks and steps there are, even where nothing else of a rank was kept. */
static void
read_steps (LksReading *reading)
{
  g_autoptr (LksCsv) csv = lks_csv_new (reading->input, step_columns);
  guint32 steps = lks_csv_find_column (csv, "Step"), types = lks_csv_find_column (csv, "Type"),
          indexes = lks_csv_find_column (csv, "Index"),
          computing = lks_csv_find_column (csv, "Computing"),
          exposed = lks_csv_find_column (csv, "Communication(Not Overlapped)"),
          idle = lks_csv_find_column (csv, "Free");

  while (lks_csv_next_row (csv))
    if (lks_ascend_parse_step (lks_csv_get_text (csv, steps)) == LKS_NO_STEP &&
        isnan (lks_csv_get_real (csv, computing)))
      lks_reading_warn (reading, lks_csv_get_line (csv),
                        _ ("A row has neither a step nor times, and was left out"));
    else
      lks_ascend_declare_step (
          reading, lks_csv_get_text (csv, steps), lks_csv_get_text (csv, types),
          lks_csv_get_fixed (csv, indexes, 0),
          (LksStatedSteps){ 1, lks_csv_get_fixed (csv, computing, LKS_MICROSECONDS),
                            lks_csv_get_fixed (csv, exposed, LKS_MICROSECONDS),
                            lks_csv_get_fixed (csv, idle, LKS_MICROSECONDS) });

  if (types == LKS_NONE)
    lks_ascend_claim_folder (reading, LKS_NO_RANK);
  finish (reading, csv);
}

static gboolean
recognize_steps (const LksReading *reading)
{
  return lks_csv_has_columns (reading->head, step_columns);
}

const LksFormat lks_format_ascend_steps = {
  N_ ("an Ascend table of steps"),
  recognize_steps,
  read_steps,
  (const char *const[]){ "*step_trace_time.csv", NULL },
};
