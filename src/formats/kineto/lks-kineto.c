/* PyTorch profiler traces: picks out the events that matter.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/kineto/lks-kineto-private.h"

#include "base/lks-limits.h"
#include "base/lks-number.h"
#include "base/lks-text.h"
#include "formats/kineto/lks-trace-events.h"

#include <glib/gi18n.h>

/* ROCm has been seen to record kernels that run on for seconds after the next has begun. */
#define MAX_OVERRUN_NS 1000000000
#define N_STREAM_SLOTS 64

typedef enum
{
  EVENT_LAUNCH = LKS_KINETO_N_ROLES,
  EVENT_STEP,
  EVENT_COMPUTE,
  EVENT_COPY,
  EVENT_OPERATOR,
  EVENT_RANGE,
  EVENT_OTHER,
} EventClass;

typedef struct
{
  LksReading *reading;
  GPtrArray *processes;
  GHashTable *processes_by_rank;
  LksKinetoProcess *latest;
  int latest_rank;
  guint n_negative;
  guint n_overruns;

  struct
  {
    guint64 stream;
    LksSpan span;
  } last_kernels[N_STREAM_SLOTS];

  gboolean has_events;

  /* The event being read. */
  int class;
  gint64 rank;
  gint64 correlation;
  gint64 step;
  const char *shapes;
  const char *shaped_type;
  gboolean is_blank; /* nothing was stored in the two below, other than a name */
  LksKernelType type;
  LksKinetoArguments arguments;
} Reader;

static void
process_free (gpointer data)
{
  LksKinetoProcess *process = data;

  for (int role = 0; role < LKS_KINETO_N_ROLES; role++)
    g_array_unref (process->events[role]);
  lks_launch_log_free (process->log);
  g_free (process);
}

/* Only a merged file names a rank on each event. */
static LksKinetoProcess *
ensure_process (Reader *reader, int rank)
{
  LksKinetoProcess *process =
      reader->latest != NULL && reader->latest_rank == rank
          ? reader->latest
          : g_hash_table_lookup (reader->processes_by_rank, GINT_TO_POINTER (rank));

  if (process == NULL)
    {
      process = g_new0 (LksKinetoProcess, 1);
      process->capture = lks_fragment_ensure_capture (reader->reading->fragment, rank);
      for (int role = 0; role < LKS_KINETO_N_ROLES; role++)
        process->events[role] = lks_array_new (sizeof (LksKinetoEvent));
      process->log = lks_launch_log_new (reader->reading, process->capture);
      g_ptr_array_add (reader->processes, process);
      g_hash_table_insert (reader->processes_by_rank, GINT_TO_POINTER (rank), process);
    }
  reader->latest_rank = rank;
  return reader->latest = process;
}

static int
classify (const LksTraceEvent *event)
{
  LksSlice category = { event->category->str, event->category->len };
  LksSlice name = { event->name->str, event->name->len };

  if (lks_slice_is (category, "kernel") || lks_slice_is (category, "Kernel"))
    return EVENT_COMPUTE;
  if (lks_slice_has_prefix (category, "gpu_mem") || lks_slice_has_prefix (category, "Mem"))
    return EVENT_COPY;
  if (lks_slice_is (category, "cuda_runtime") || lks_slice_is (category, "cuda_driver") ||
      lks_slice_is (category, "Runtime"))
    return EVENT_LAUNCH;

  /* Host ranges are repeated over the device's kernels under other categories. */
  if (!lks_slice_is (category, "cpu_op") && !lks_slice_is (category, "user_annotation") &&
      !lks_slice_is (category, "Operator") && category.length > 0)
    return EVENT_OTHER;

  if (lks_slice_has_prefix (name, "ProfilerStep#"))
    return EVENT_STEP;
  if (lks_slice_is (name, "record_param_comms"))
    return LKS_KINETO_PARAMETERS;
  if (lks_slice_has_prefix (name, "nccl:"))
    return LKS_KINETO_RANGE;
  if (lks_slice_has_prefix (name, "gloo:") || lks_slice_has_prefix (name, "mpi:"))
    return LKS_KINETO_HOST_WORK;
  if (lks_slice_has_prefix (name, "c10d::"))
    return LKS_KINETO_CALL;

  /* JAX marks Python frames so. Before 2023, a range had only its name to show for it. */
  if (lks_slice_has_prefix (name, "$"))
    return EVENT_OTHER;
  return lks_slice_is (category, "user_annotation") || memchr (name.data, '#', name.length) != NULL
             ? EVENT_RANGE
             : EVENT_OPERATOR;
}

static void
begin_event (gpointer data)
{
  Reader *reader = data;

  reader->has_events = TRUE;
  reader->class = EVENT_OTHER;
  reader->rank = reader->correlation = reader->step = LKS_UNKNOWN;
  reader->shapes = reader->shaped_type = NULL;
  reader->type.name = NULL;

  /* Most events are host operators, which leave the rest as it is. */
  if (reader->is_blank)
    return;
  reader->is_blank = TRUE;
  reader->type = lks_kernel_type_blank (NULL, LKS_WORK_COMPUTE);
  reader->arguments = (LksKinetoArguments){
    .n_in = LKS_UNKNOWN,
    .n_out = LKS_UNKNOWN,
    .group_size = LKS_UNKNOWN,
    .rank_start = LKS_UNKNOWN,
    .rank_stride = LKS_UNKNOWN,
    .group_peer = LKS_UNKNOWN,
    .global_peer = LKS_UNKNOWN,
    .sequence = LKS_UNKNOWN,
  };
}

static gboolean
wants_event (const LksTraceEvent *event, gpointer data)
{
  Reader *reader = data;

  reader->class = classify (event);
  return reader->class != EVENT_OTHER;
}

static const char *
read_interned (Reader *reader, LksJson *json)
{
  LksSlice text = lks_json_read_text (json);

  return text.length > 0 && !lks_slice_is (text, "null")
             ? lks_reading_intern (reader->reading, text)
             : NULL;
}

/* The elements of the first input in "[[3,4],[]]", which may itself be a list of shapes. */
static gint64
count_elements (const char *shapes)
{
  gint64 product = 1, sum = 0;
  int depth = 0;

  if (shapes == NULL)
    return 1;
  for (const char *p = shapes; *p != '\0'; p++)
    {
      if (g_ascii_isdigit (*p) &&
          __builtin_mul_overflow (product, lks_parse_digits (p, &p), &product))
        return LKS_UNKNOWN;
      if (*p == '\0' || product < 0)
        break;
      if (*p == ']' && p[-1] != ']')
        {
          sum = lks_add_known (sum, product);
          product = 1;
        }
      depth += (*p == '[') - (*p == ']');
      if (*p == ']' && depth <= 1)
        return sum;
    }
  return LKS_UNKNOWN;
}

static void
read_first_type (Reader *reader, LksJson *json)
{
  if (!lks_json_enter_array (json))
    return;
  for (gboolean first = TRUE; lks_json_next_item (json); first = FALSE)
    if (first)
      reader->shaped_type = lks_data_type_normalize (read_interned (reader, json));
    else
      lks_json_skip (json);
}

static void
read_triple (LksJson *json, gint32 numbers[3])
{
  if (lks_json_enter_array (json))
    for (int i = 0; lks_json_next_item (json); i++)
      numbers[MIN (i, 2)] = lks_kernel_number (lks_json_read_fixed (json, 0));
}

static void
read_collective_argument (Reader *reader, LksJson *json, LksSlice key)
{
  LksKinetoArguments *arguments = &reader->arguments;

  if (lks_slice_is (key, "Input type"))
    read_first_type (reader, json);
  else if (lks_slice_is (key, "Collective name"))
    arguments->collective = read_interned (reader, json);
  else if (lks_slice_is (key, "dtype"))
    arguments->data_type = lks_data_type_normalize (read_interned (reader, json));
  else if (lks_slice_is (key, "Process Group Name"))
    arguments->group_name = read_interned (reader, json);
  else if (lks_slice_is (key, "Process Group Description"))
    arguments->group_role = read_interned (reader, json);
  else if (lks_slice_is (key, "Process Group Ranks"))
    arguments->group_ranks = read_interned (reader, json);
  else if (lks_slice_is (key, "In msg nelems"))
    arguments->n_in = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "Out msg nelems"))
    arguments->n_out = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "Group size"))
    arguments->group_size = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "Global rank start"))
    arguments->rank_start = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "Global rank stride"))
    arguments->rank_stride = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "Rank"))
    arguments->group_peer = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "Src Rank") || lks_slice_is (key, "Dst Rank"))
    arguments->global_peer = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "Seq"))
    arguments->sequence = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "In split size"))
    arguments->in_splits = read_interned (reader, json);
  else
    lks_json_skip (json);
}

static void
read_device_argument (Reader *reader, LksJson *json, LksSlice key)
{
  reader->is_blank = FALSE;
  if (lks_slice_is (key, "grid"))
    read_triple (json, reader->type.grid);
  else if (lks_slice_is (key, "block"))
    read_triple (json, reader->type.block);
  else if (lks_slice_is (key, "registers per thread"))
    reader->type.registers = lks_kernel_number (lks_json_read_fixed (json, 0));
  else if (lks_slice_is (key, "shared memory"))
    reader->type.shared_memory = lks_kernel_number (lks_json_read_fixed (json, 0));
  else
    read_collective_argument (reader, json, key);
}

static void
read_argument (LksJson *json, LksSlice key, gpointer data)
{
  Reader *reader = data;

  if (lks_slice_is (key, "correlation"))
    reader->correlation = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "rank"))
    reader->rank = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "step_num"))
    reader->step = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "Input Dims") || lks_slice_is (key, "Input dims"))
    reader->shapes = lks_reading_intern_shapes (reader->reading, lks_json_read_raw (json));
  else if (reader->class == EVENT_OPERATOR || reader->class == EVENT_LAUNCH)
    lks_json_skip (json);
  else
    read_device_argument (reader, json, key);
}

static void
keep_event (Reader *reader, LksKinetoProcess *process, const LksTraceEvent *event, gint64 duration)
{
  LksKinetoEvent kept = { reader->type.name,   lks_thread_shorten (event->thread),
                          event->start,        duration,
                          reader->correlation, reader->arguments };

  /* The inputs of record_param_comms include scalars that are not the message. */
  if (reader->class != LKS_KINETO_PARAMETERS && kept.arguments.n_in == LKS_UNKNOWN)
    {
      kept.arguments.n_in = reader->shapes != NULL || reader->shaped_type != NULL
                                ? count_elements (reader->shapes)
                                : LKS_UNKNOWN;
      kept.arguments.data_type = reader->shaped_type;
    }
  g_array_append_val (process->events[reader->class], kept);
}

static void
check_overrun (Reader *reader, guint64 stream, LksSpan span)
{
  gsize slot = stream % N_STREAM_SLOTS;
  LksSpan last = reader->last_kernels[slot].span;

  reader->n_overruns += reader->last_kernels[slot].stream == stream && last.start <= span.start &&
                        last.end - span.start >= MAX_OVERRUN_NS;
  reader->last_kernels[slot].stream = stream;
  reader->last_kernels[slot].span = span;
}

/* The profiler writes zeros for a kernel whose times it has lost. */
static void
add_kernel (Reader *reader, LksKinetoProcess *process, LksSpan span)
{
  LksKernelType *type = &reader->type;

  reader->is_blank = FALSE;
  type->work = reader->class == EVENT_COPY ? LKS_WORK_COPY
               : reader->arguments.collective != NULL
                   ? LKS_WORK_COMMUNICATION
                   : lks_reading_find_work (reader->reading, type->name);
  lks_launch_log_add_kernel (process->log, type,
                             span.end != 0 || span.start != 0 ? span : LKS_SPAN_UNKNOWN,
                             reader->correlation);
  if (type->work == LKS_WORK_COMMUNICATION)
    reader->class = LKS_KINETO_KERNEL;
}

static void
end_event (const LksTraceEvent *event, gpointer data)
{
  Reader *reader = data;
  gint64 duration = MAX (event->duration, 0);
  LksKinetoProcess *process;
  LksSpan span;

  if (event->phase != 'X' || event->start == LKS_UNKNOWN)
    return;

  process = ensure_process (reader, lks_reading_check_rank (reader->reading, reader->rank));
  reader->n_negative += event->duration < 0 && event->duration != LKS_UNKNOWN;

  span = (LksSpan){ event->start, event->start + duration };
  if (reader->class == EVENT_LAUNCH)
    {
      lks_launch_log_add_launch (process->log, reader->correlation, event->thread, event->start,
                                 strstr (event->name->str, "LaunchKernel") != NULL);
      return;
    }
  reader->type.name =
      lks_reading_intern (reader->reading, (LksSlice){ event->name->str, event->name->len });
  if (reader->class == EVENT_STEP || reader->step >= 0)
    lks_capture_mark_step (process->capture,
                           reader->step >= 0 ? lks_kernel_number (reader->step)
                                             : lks_trace_parse_step (event->name->str),
                           span);
  else if (reader->class == EVENT_COMPUTE || reader->class == EVENT_COPY)
    {
      check_overrun (
          reader, lks_hash_mix (lks_hash_mix (reader->rank, event->process), event->thread), span);
      add_kernel (reader, process, span);
    }
  else if (reader->class == EVENT_OPERATOR || reader->class == EVENT_RANGE ||
           reader->class == LKS_KINETO_CALL)
    lks_launch_log_add_host (process->log, reader->type.name, reader->shapes,
                             reader->class == EVENT_RANGE, event->thread, span);
  if (reader->class < LKS_KINETO_N_ROLES)
    keep_event (reader, process, event, duration);
}

static const LksTraceHandler handler = { begin_event, wants_event, read_argument, end_event };

/* Returns the members other than the events. */
static LksTree *
read_document (Reader *reader, LksJson *json)
{
  LksTree *metadata = lks_tree_new (LKS_TREE_MAP);
  LksSlice key;

  if (lks_json_peek (json) == '[')
    lks_trace_read_events (reader->reading, json, &handler, reader);
  else if (lks_json_enter_object (json))
    while (lks_json_next_key (json, &key))
      {
        g_autofree char *name = g_utf8_make_valid (key.data, (gssize) key.length);

        if (strcmp (name, "traceEvents") == 0)
          lks_trace_read_events (reader->reading, json, &handler, reader);
        else if (strcmp (name, "stackFrames") == 0 || strcmp (name, "samples") == 0)
          lks_json_skip (json);
        else
          lks_tree_set (metadata, name, lks_json_read_tree (json));
      }

  lks_reading_finish_json (reader->reading, json);
  return metadata;
}

/* Each of thousands of ranks lists all the others. As a setting, "0-4095" says as much. */
static void
abridge_groups (LksReading *reading, const LksTree *configs)
{
  LKS_FOR_EACH_POINTER (LksTree, config, lks_tree_get_children (configs, LKS_TREE_LIST))
    {
      g_autoptr (GArray) members = lks_array_new (sizeof (int));
      g_autofree char *ranges = NULL;

      lks_reading_list_ranks (reading, members, lks_tree_get (config, "ranks"));
      if (members->len == 0)
        continue;
      ranges = lks_format_ranges (LKS_AT (members, int, 0), members->len);
      lks_tree_set (config, "ranks", lks_tree_new_scalar (lks_slice (ranges), LKS_TREE_PLAIN))
          ->line = config->line;
    }
}

static void
read_traits (LksReading *reading, const LksTree *metadata)
{
  static const char *const options[] = { "record_shapes", "with_stack", "profile_memory",
                                         "with_flops" };

  LKS_FOR_EACH_POINTER (
      LksTree, device,
      lks_tree_get_children (lks_tree_get (metadata, "deviceProperties"), LKS_TREE_LIST))
    lks_reading_add_trait (reading, LKS_TRAIT_DEVICE, lks_tree_get_text (device, "name"));
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    if (lks_tree_get_integer (metadata, options[i]) > 0)
      lks_reading_add_trait (reading, LKS_TRAIT_PROFILER_OPTION, options[i]);
}

static void
read_trace (LksReading *reading)
{
  g_autoptr (LksJson) json = lks_json_new (reading->input);
  g_autoptr (GPtrArray) processes = g_ptr_array_new_with_free_func (process_free);
  g_autoptr (GHashTable) processes_by_rank = g_hash_table_new (NULL, NULL);

  Reader reader = { .reading = reading,
                    .processes = processes,
                    .processes_by_rank = processes_by_rank };
  g_autoptr (LksTree) metadata = read_document (&reader, json);
  const LksTree *distributed = lks_tree_get (metadata, "distributedInfo");
  int rank = lks_reading_check_rank (reading, lks_tree_get_integer (distributed, "rank"));
  gint64 world_size = lks_tree_get_integer (distributed, "world_size");
  gint64 base_time = lks_tree_get_integer (metadata, "baseTimeNanoseconds");

  read_traits (reading, metadata);
  reading->fragment->detail = LKS_DETAIL_TRACE;
  lks_reading_set_world_size (reading, world_size);

  if (processes->len == 0 && reader.has_events && rank != LKS_NO_RANK)
    ensure_process (&reader, rank);
  if (processes->len == 0 && reading->fragment->problems->len == 0)
    lks_reading_warn (reading, 0, _ ("This trace has no PyTorch steps, kernels or collectives"));
  if (reader.n_overruns > 0)
    lks_reading_warn (
        reading, 0,
        ngettext (
            "%u kernel runs on for seconds after the next on its stream; trust medians over totals",
            "%u kernels run on for seconds after the next on their stream; trust medians over totals",
            reader.n_overruns),
        reader.n_overruns);
  if (reader.n_negative > 0)
    lks_reading_warn (reading, 0,
                      ngettext ("%u negative duration was taken as 0",
                                "%u negative durations were taken as 0", reader.n_negative),
                      reader.n_negative);

  LKS_FOR_EACH_POINTER (LksKinetoProcess, process, processes)
    {
      if (rank != LKS_NO_RANK &&
          (processes->len == 1 || process->capture->rank.number == LKS_NO_RANK))
        process->capture->rank.number = rank;
      lks_kineto_join (reading, process, lks_tree_get (distributed, "pg_config"),
                       MAX (base_time, 0));
    }

  abridge_groups (reading, lks_tree_get (distributed, "pg_config"));
  if (metadata->children->len > 0 && processes->len == 1 && reading->fragment->problems->len == 0)
    lks_reading_add_settings (reading, "trace metadata", g_steal_pointer (&metadata));
}

static gboolean
recognize (const LksReading *reading)
{
  LksSlice head = reading->head;
  char first = lks_reading_get_first_character (reading);

  if (first == '[')
    return lks_slice_contains (head, "\"ph\"") && lks_slice_contains (head, "\"ts\"");
  return first == '{' && (lks_slice_contains (head, "\"traceEvents\"") ||
                          lks_slice_contains (head, "\"distributedInfo\"") ||
                          lks_slice_contains (head, "\"deviceProperties\""));
}

const LksFormat lks_format_kineto = {
  N_ ("a PyTorch trace"),
  recognize,
  read_trace,
  (const char *const[]){ "*trace.json", "libkineto_activities_*.json", NULL },
};
