/* The CSV files of rocprofv3 and rocprofiler-compute: kernel traces, copies, and counters in wide
 * or long form.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-number.h"
#include "formats/kernels/lks-dispatch.h"
#include "formats/kernels/lks-rocprof-files.h"
#include "formats/metrics/lks-rocm-counters.h"

#include <glib/gi18n.h>

enum
{
  NAME,
  START,
  END,
  DISPATCH,
  GRID,
  GRID_Y,
  GRID_Z,
  BLOCK,
  BLOCK_Y,
  BLOCK_Z,
  REGISTERS,
  SHARED_MEMORY,
  COUNTER,
  STREAM,
  PROCESS,
  DEVICE,
  SOURCE_DEVICE,
  CORRELATION,
  N_COLUMNS
};

static const char *const spellings[N_COLUMNS][5] = {
  { "Kernel_Name", "KernelName", "Direction" },
  { "Start_Timestamp", "BeginNs" },
  { "End_Timestamp", "EndNs" },
  { "Dispatch_Id", "Index" },
  { "Grid_Size_X", "Grid_Size", "grd" },
  { "Grid_Size_Y" },
  { "Grid_Size_Z" },
  { "Workgroup_Size_X", "Workgroup_Size", "wgr" },
  { "Workgroup_Size_Y" },
  { "Workgroup_Size_Z" },
  { "VGPR_Count", "Arch_VGPR", "vgpr" },
  { "LDS_Block_Size", "LDS_Per_Workgroup", "lds" },
  { "Counter_Name" },
  { "Stream_Id", "Queue_Id", "queue-id" },
  { "Process_Id" },
  { "Agent_Id", "GPU_ID", "gpu-id", "Destination_Agent_Id" },
  { "Source_Agent_Id" },
  { "Correlation_Id" },
};

/* In the long form a dispatch has a row for each counter, with the times of that counter's pass. */
typedef struct
{
  LksEventType type;
  LksCapture *process;
  gint64 device;
  gint64 start;
  GArray *durations;
} Dispatch;

typedef struct
{
  LksReading *reading;
  LksCsv *csv;
  guint32 columns[N_COLUMNS];
  GPtrArray *dispatches;
  GHashTable *dispatches_by_key;
  guint n_untimed;
} Reader;

static const char *const *
find_header (const LksReading *reading)
{
  static const char *const headers[][4] = { { "Kernel_Name", "End_Timestamp", NULL },
                                            { "KernelName", "EndNs", NULL },
                                            { "Kernel_Name", "Counter_Value", NULL },
                                            { "Kernel_Name", "Workgroup_Size", NULL },
                                            { "Direction", "Source_Agent_Id", "End_Timestamp",
                                              NULL } };

  for (gsize i = 0; i < G_N_ELEMENTS (headers); i++)
    if (lks_csv_has_columns (reading->head, headers[i]))
      return headers[i];

  return NULL;
}

static void
dispatch_free (gpointer data)
{
  g_array_unref (((Dispatch *) data)->durations);
  g_free (data);
}

static gint64
get_number (Reader *self, int column)
{
  return lks_csv_get_fixed (self->csv, self->columns[column], 0);
}

static LksEventType
read_type (Reader *self)
{
  LksEventType type =
      lks_dispatch_type (self->reading, lks_csv_get_text (self->csv, self->columns[NAME]));

  for (int i = 0; i < 3; i++)
    {
      type.grid[i] = lks_kernel_number (get_number (self, GRID + i));
      type.block[i] = lks_kernel_number (get_number (self, BLOCK + i));
    }
  type.registers = lks_kernel_number (get_number (self, REGISTERS));
  type.shared_memory = lks_kernel_number (get_number (self, SHARED_MEMORY));
  return type;
}

/* Times may be absent, but not something else. */
static gboolean
is_dispatch (Reader *self)
{
  for (int column = START; column <= END; column++)
    if (lks_csv_get_text (self->csv, self->columns[column]).length > 0 &&
        get_number (self, column) == LKS_UNKNOWN)
      return FALSE;
  return lks_csv_get_text (self->csv, self->columns[NAME]).length > 0;
}

static LksSpan
read_span (Reader *self)
{
  LksSpan span = lks_csv_is_rounded (self->csv, self->columns[START])
                     ? LKS_SPAN_UNKNOWN
                     : lks_dispatch_span (get_number (self, START), get_number (self, END));

  self->n_untimed += span.start == LKS_UNKNOWN;
  return span;
}

static LksCapture *
get_process (Reader *self)
{
  return lks_dispatch_ensure_process (self->reading, 0, get_number (self, PROCESS));
}

/* Of "Agent 4" or "4". A copy is on the device that is not the host. */
static gint64
get_device (Reader *self, const LksEventType *type)
{
  int column = g_str_has_suffix (type->name, "_TO_HOST") && self->columns[SOURCE_DEVICE] != LKS_NONE
                   ? SOURCE_DEVICE
                   : DEVICE;
  LksSlice text = lks_csv_get_text (self->csv, self->columns[column]);

  while (text.length > 0 && !g_ascii_isdigit (text.data[0]))
    text = (LksSlice){ text.data + 1, text.length - 1 };
  return lks_parse_fixed (text, 0);
}

static void
read_long_row (Reader *self, const LksEventType *type, LksSpan span)
{
  Dispatch wanted = { *type, get_process (self), get_device (self, type), span.start, NULL };
  char *key =
      g_strdup_printf ("%" G_GINT64_FORMAT " %p %p %" G_GINT64_FORMAT, get_number (self, DISPATCH),
                       (void *) lks_reading_intern_type (self->reading, type),
                       (void *) wanted.process, wanted.device);
  Dispatch *dispatch = g_hash_table_lookup (self->dispatches_by_key, key);

  if (dispatch == NULL)
    {
      wanted.durations = lks_array_new (sizeof (gint64));
      dispatch = g_memdup2 (&wanted, sizeof wanted);
      g_ptr_array_add (self->dispatches, dispatch);
    }
  g_hash_table_insert (self->dispatches_by_key, key, dispatch);
  if (span.start != LKS_UNKNOWN)
    *(gint64 *) lks_array_grow (dispatch->durations) = lks_span_get_length (span);
}

/* Omniperf keeps such a list beside its passes, under a name of its own. */
static gboolean
is_trace_of_first_rocprof (Reader *self, gboolean has_counters)
{
  return !has_counters && self->n_untimed == 0 &&
         lks_csv_find_column (self->csv, "DispatchNs") != LKS_NONE &&
         !lks_reading_is_named (self->reading, (const char *const[]){ "timestamps.csv", NULL });
}

/* A folder holds the same dispatches many times over, once for each pass of counters. */
static void
rank_among_passes (Reader *self, gboolean has_counters)
{
  LksFragment *fragment = self->reading->fragment;

  if (lks_csv_find_column (self->csv, "Kind") != LKS_NONE ||
      lks_rocprof_is_named_as_trace (self->reading))
    lks_rocprof_name_whole (self->reading);
  else if (lks_reading_is_named (self->reading, (const char *const[]){ "pmc_perf.csv", NULL }))
    fragment->pass = self->n_untimed == 0 ? LKS_PASS_MERGED : LKS_PASS_MERGED_UNTIMED;
  else if (is_trace_of_first_rocprof (self, has_counters))
    fragment->pass = LKS_PASS_TRACE;
  else
    fragment->pass = self->n_untimed == 0 ? LKS_PASS_SINGLE : LKS_PASS_UNTIMED;
  if (has_counters)
    lks_reading_add_trait (self->reading, LKS_TRAIT_PROFILER_OPTION, "counters");
}

static void
read_dispatches (LksReading *reading)
{
  g_autoptr (LksRocmCounters) by_dispatch = lks_rocm_counters_begin (reading);
  g_autoptr (LksCsv) csv = lks_csv_new (reading->input, find_header (reading));
  g_autoptr (GPtrArray) dispatches = g_ptr_array_new_with_free_func (dispatch_free);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Reader self = { reading, csv, { 0 }, dispatches, by_key, 0 };

  for (int i = 0; i < N_COLUMNS; i++)
    self.columns[i] = lks_csv_find_any_column (csv, spellings[i]);
  while (lks_csv_next_row (csv))
    {
      LksEventType type = read_type (&self);

      if (!is_dispatch (&self))
        {
          lks_reading_fail (
              reading, lks_csv_get_line (csv),
              _ ("A row has no kernel’s name, or times that are not plain numbers, and was left out"));
          continue;
        }

      lks_rocm_counters_add_row (by_dispatch, csv, type.name);
      if (self.columns[COUNTER] != LKS_NONE)
        {
          read_long_row (&self, &type, read_span (&self));
          continue;
        }
      lks_dispatch_add (reading, get_process (&self), &type, read_span (&self),
                        get_device (&self, &type), get_number (&self, STREAM))
          ->tag = lks_dispatch_tag (get_number (&self, CORRELATION));
    }
  LKS_FOR_EACH_POINTER (Dispatch, dispatch, dispatches)
    lks_dispatch_add (
        reading, dispatch->process, &dispatch->type,
        lks_dispatch_span (dispatch->start,
                           lks_add_known (dispatch->start,
                                          lks_median ((gint64 *) (void *) dispatch->durations->data,
                                                      dispatch->durations->len))),
        dispatch->device, 0);
  if (reading->fragment->captures->len == 0)
    lks_fragment_ensure_capture (reading->fragment, LKS_NO_RANK);
  lks_dispatch_finish (reading);
  rank_among_passes (&self, lks_rocm_counters_has_any (by_dispatch));
  if (lks_csv_get_error (csv) != NULL)
    lks_reading_fail (reading, lks_csv_get_line (csv), "%s", lks_csv_get_error (csv));
}

static gboolean
recognize (const LksReading *reading)
{
  return find_header (reading) != NULL;
}

const LksFormat lks_format_rocprof_csv = {
  N_ ("a ROCm list of kernels"), recognize, read_dispatches,
  (const char *const[]){ "pmc_perf.csv", "*kernel_trace.csv", NULL }
};
