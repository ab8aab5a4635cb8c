/* SPDX-License-Identifier: MIT */

#include "formats/memory/lks-ascend-memory.h"

#include "base/lks-csv.h"
#include "base/lks-number.h"
#include "formats/ascend/lks-ascend.h"
#include "formats/memory/lks-memory-reading.h"

#include <glib/gi18n.h>

/* The tables' KB and MB are binary. */
#define KB 1024
#define MB 1048576

/* The framework's allocator is the one that is compared. The others are pools. */
static const char *const frameworks[] = { "PTA", "MindSpore", NULL };

/* Blocks of the graph engine, which has an allocator of its own. */
#define GRAPH_ENGINE_PREFIX "cann::"

static const char *const level_names[] = { "memory_record.csv", NULL };
static const char *const level_columns[] = { "Component", "Timestamp(us)", "Total Reserved(",
                                             NULL };
static const char *const block_columns[] = { "Name", "Size(KB)", "Allocation Time(us)", NULL };

/* Rows of any of the tables, on their way into the accounts of their devices. */
typedef struct
{
  LksReading *reading;
  LksMemoryForm form;
  LksMemory *memories[LKS_MAX_DEVICES];
  guint64 n_rows;
  gboolean has_levels;
  gboolean is_untimed;
} Table;

static LksMemory *
get_memory (Table *self, gint64 device)
{
  int number = (int) CLAMP (device, 0, LKS_MAX_DEVICES - 1);

  if (self->memories[number] == NULL)
    self->memories[number] = lks_reading_add_memory (self->reading, "npu", number, self->form);
  return self->memories[number];
}

static gboolean
count_row (Table *self)
{
  return lks_reading_check_memory_events (self->reading, ++self->n_rows);
}

static void
add_level (Table *self, gint64 device, LksLevel level)
{
  self->is_untimed |= level.time < 0;
  self->has_levels = TRUE;
  g_array_append_val (get_memory (self, device)->levels, level);
}

static void
add_component (Table *self, gint64 device, LksSlice name, LksLevel level, gboolean is_module)
{
  const char *component = lks_reading_intern (self->reading, name);

  if (!is_module && level.allocated >= 0 && g_strv_contains (frameworks, component))
    add_level (self, device, level);
  else if (!lks_ascend_is_total (name))
    lks_memory_note_pool (get_memory (self, device),
                          (LksPool){ component, level.allocated, level.reserved, is_module });
}

/* A block with no time of allocation is older than the recording. */
static void
add_block (Table *self, gint64 device, LksSlice name, gint64 size, LksSpan life)
{
  LksFrame frame = { .name = lks_reading_intern (self->reading, name), .role = LKS_FRAME_OPERATOR };

  if (life.start >= 0 && lks_is_block_size (size))
    *(LksBlock *) lks_array_grow (get_memory (self, device)->blocks) =
        (LksBlock){ { life.start, life.end >= 0 ? life.end : LKS_NEVER },
                    size,
                    name.length > 0 ? lks_reading_intern_frame (self->reading, frame)
                                    : lks_frame_get_stand_in (LKS_FRAME_NO_OPERATOR) };
}

static int
compare_levels (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksLevel *) a)->time, ((const LksLevel *) b)->time);
}

/* Rows come by component and thread. With no times, their order is all there is. */
static void
put_in_order (Table *self)
{
  LKS_FOR_EACH_POINTER (LksMemory, memory, self->reading->fragment->memory)
    {
      g_autoptr (GArray) levels = g_steal_pointer (&memory->levels);

      memory->levels = g_array_sized_new (FALSE, TRUE, sizeof (LksLevel), levels->len);
      if (self->is_untimed)
        memory->flags |= LKS_MEMORY_IS_UNTIMED;
      else
        lks_array_sort (levels, compare_levels);
      LKS_FOR_EACH (LksLevel, level, levels)
        lks_memory_add_level (memory, self->is_untimed ? 0 : level->time, level->allocated,
                              level->reserved);
    }
}

/* Nine decimals tell a byte of a megabyte. */
static gint64
get_size (LksCsv *csv, guint32 column, gint64 unit)
{
  int decimals = unit == MB ? 9 : 6;
  double size = lks_to_real (lks_csv_get_fixed (csv, column, decimals)) / (unit == MB ? 1e9 : 1e6) *
                (double) unit;

  return fabs (size) <= (double) LKS_MAX_MEMORY_SIZE ? llround (size) : LKS_UNKNOWN;
}

/* An empty cell is only unknown. */
static gboolean
is_damaged (LksCsv *csv, guint32 column)
{
  return lks_csv_get_text (csv, column).length > 0 && get_size (csv, column, KB) < 0;
}

static gint64
get_time (LksCsv *csv, guint32 column)
{
  return lks_csv_is_rounded (csv, column) ? LKS_UNKNOWN
                                          : lks_csv_get_fixed (csv, column, LKS_MICROSECONDS);
}

/* From "NPU:4". */
static gint64
get_device (LksCsv *csv, guint32 column)
{
  LksSlice text = lks_csv_get_text (csv, column);
  const char *colon = memchr (text.data, ':', text.length);
  gsize skipped = colon != NULL ? colon + 1 - text.data : 0;

  return lks_parse_fixed ((LksSlice){ text.data + skipped, text.length - skipped }, 0);
}

static guint32
find_devices (LksCsv *csv)
{
  return lks_csv_find_any_column (csv, (const char *const[]){ "Device Type", "Device", NULL });
}

static void
finish_csv (Table *self, LksCsv *csv)
{
  put_in_order (self);
  lks_ascend_claim_folder (self->reading, LKS_NO_RANK);
  if (lks_csv_get_error (csv) != NULL)
    lks_reading_fail (self->reading, lks_csv_get_line (csv), "%s", lks_csv_get_error (csv));
}

static void
refuse_row (Table *self, LksCsv *csv)
{
  lks_reading_fail (self->reading, lks_csv_get_line (csv),
                    _ ("A row of memory has no usable size, and was left out"));
}

/* memory_record.csv, and npu_module_mem.csv, which has nothing allocated. */
static void
read_levels (LksReading *reading)
{
  g_autoptr (LksCsv) csv = lks_csv_new (reading->input, level_columns);
  Table table = { .reading = reading, .form = LKS_MEMORY_FROM_TOTALS };
  gboolean is_in_kb = lks_csv_find_column (csv, "Total Reserved(KB)") != LKS_NONE;
  guint32 names = lks_csv_find_column (csv, "Component"),
          times = lks_csv_find_column (csv, "Timestamp(us)"), devices = find_devices (csv);
  guint32 allocated =
              lks_csv_find_column (csv, is_in_kb ? "Total Allocated(KB)" : "Total Allocated(MB)"),
          reserved =
              lks_csv_find_column (csv, is_in_kb ? "Total Reserved(KB)" : "Total Reserved(MB)");

  while (lks_csv_next_row (csv) && count_row (&table))
    {
      LksLevel level = { get_time (csv, times),
                         lks_check_memory_size (get_size (csv, allocated, is_in_kb ? KB : MB)),
                         lks_check_memory_size (get_size (csv, reserved, is_in_kb ? KB : MB)) };

      /* The driver writes -1 for a module that it cannot measure. */
      if (allocated != LKS_NONE && (is_damaged (csv, allocated) || is_damaged (csv, reserved)))
        refuse_row (&table, csv);
      else
        add_component (&table, get_device (csv, devices), lks_csv_get_text (csv, names), level,
                       allocated == LKS_NONE);
    }
  if (!table.has_levels && lks_reading_is_named (reading, level_names))
    lks_reading_warn (reading, 0, _ ("The table has no rows of the framework’s allocator (PTA)"));
  finish_csv (&table, csv);
}

static gboolean
recognize_levels (const LksReading *reading)
{
  return lks_csv_has_columns (reading->head, level_columns);
}

const LksFormat lks_format_ascend_memory_levels = {
  N_ ("an Ascend table of memory"),
  recognize_levels,
  read_levels,
  level_names,
};

/* operator_memory.csv. The totals at both ends of a block make a curve where there is no other. */
static void
read_blocks (LksReading *reading)
{
  static const char *const titles[][3] = {
    { "Allocation Time(us)", "Allocation Total Allocated(MB)", "Allocation Total Reserved(MB)" },
    { "Release Time(us)", "Release Total Allocated(MB)", "Release Total Reserved(MB)" },
  };
  g_autoptr (LksCsv) csv = lks_csv_new (reading->input, block_columns);
  Table table = { .reading = reading, .form = LKS_MEMORY_FROM_BLOCKS };
  guint32 names = lks_csv_find_column (csv, "Name"), sizes = lks_csv_find_column (csv, "Size(KB)"),
          devices = find_devices (csv), ends[2][3];

  for (int i = 0; i < 6; i++)
    ends[i / 3][i % 3] = lks_csv_find_column (csv, titles[i / 3][i % 3]);
  while (lks_csv_next_row (csv) && count_row (&table))
    {
      gint64 device = get_device (csv, devices), size = get_size (csv, sizes, KB);
      LksSlice name = lks_csv_get_text (csv, names);

      if (lks_slice_has_prefix (name, GRAPH_ENGINE_PREFIX) || lks_ascend_is_total (name))
        continue;
      if (size == LKS_UNKNOWN || is_damaged (csv, ends[0][1]) || is_damaged (csv, ends[1][1]))
        {
          refuse_row (&table, csv);
          continue;
        }
      add_block (&table, device, name, size,
                 (LksSpan){ get_time (csv, ends[0][0]), get_time (csv, ends[1][0]) });
      for (int i = 0; i < 2; i++)
        if (get_size (csv, ends[i][1], MB) >= 0)
          add_level (&table, device,
                     (LksLevel){ get_time (csv, ends[i][0]), get_size (csv, ends[i][1], MB),
                                 lks_check_memory_size (get_size (csv, ends[i][2], MB)) });
    }
  finish_csv (&table, csv);
}

static gboolean
recognize_blocks (const LksReading *reading)
{
  return lks_csv_has_columns (reading->head, block_columns);
}

const LksFormat lks_format_ascend_memory_blocks = {
  N_ ("an Ascend table of memory"),
  recognize_blocks,
  read_blocks,
  (const char *const[]){ "operator_memory.csv", NULL },
};

/* The rows of @table, each with the text that @id stands for in @names as "text". */
static LksRows *
query (Table *self, LksDatabase *database, const char *table, const char *id, const char *names)
{
  g_autofree char *sql =
      g_strdup_printf ("SELECT t.*, n.%s AS text FROM %s t LEFT JOIN %s n ON n.id = t.%s",
                       strcmp (names, "STRING_IDS") == 0 ? "value" : "name", table, names, id);
  gboolean is_there =
      lks_database_find_table (database, (const char *const[]){ table, NULL }) != NULL &&
      lks_database_find_table (database, (const char *const[]){ names, NULL }) != NULL;

  return lks_database_query (database, self->reading, is_there ? sql : NULL);
}

/* Columns were once named with underscores. */
static gint64
get_number (LksRows *rows, const char *column, const char *older_column)
{
  return lks_rows_get_fixed (rows, lks_rows_has_column (rows, column) ? column : older_column, 0);
}

static void
read_components (Table *self, LksRows *rows, gboolean is_module)
{
  const char *reserved = lks_rows_has_column (rows, "hbm") ? "hbm" : "totalreserved";

  while (lks_rows_next (rows) && count_row (self))
    add_component (
        self, get_number (rows, "deviceid", "device_id"), lks_rows_get_text (rows, "text"),
        (LksLevel){ get_number (rows, "timestamp", "time_stamp"),
                    lks_check_memory_size (get_number (rows, "totalallocated", "total_allocated")),
                    lks_check_memory_size (get_number (rows, reserved, "total_reserved")) },
        is_module);
  lks_rows_free (rows);
}

void
lks_ascend_read_memory_tables (LksReading *reading, LksDatabase *database)
{
  Table table = { .reading = reading, .form = LKS_MEMORY_FROM_DATABASE };
  g_autoptr (LksRows) rows = query (&table, database, "OP_MEMORY", "name", "STRING_IDS");

  /* The graph engine's blocks are on no stream. */
  while (lks_rows_next (rows) && count_row (&table))
    if (get_number (rows, "streamptr", "stream_ptr") != LKS_UNKNOWN)
      add_block (&table, get_number (rows, "deviceid", "device_id"),
                 lks_rows_get_text (rows, "text"), lks_rows_get_fixed (rows, "size", 0),
                 (LksSpan){ get_number (rows, "allocationtime", "allocation_time"),
                            get_number (rows, "releasetime", "release_time") });
  read_components (&table, query (&table, database, "MEMORY_RECORD", "component", "STRING_IDS"),
                   FALSE);
  read_components (&table, query (&table, database, "NPU_MEM", "type", "STRING_IDS"), FALSE);
  read_components (&table, query (&table, database, "NPU_MODULE_MEM", "moduleId", "ENUM_MODULE"),
                   TRUE);
  put_in_order (&table);
}
