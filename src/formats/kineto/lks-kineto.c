/* PyTorch profiler traces: picks out the events that matter.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/kineto/lks-kineto-private.h"

#include "base/lks-limits.h"
#include "base/lks-number.h"
#include "formats/kineto/lks-trace-events.h"

#include <glib/gi18n.h>

typedef enum
{
  EVENT_LAUNCH = LKS_KINETO_N_ROLES,
  EVENT_STEP,
  EVENT_COMPUTE,
  EVENT_OTHER,
} EventClass;

typedef struct
{
  LksReading *reading;
  GPtrArray *processes;
  GHashTable *processes_by_rank;
  GHashTable *kernel_verdicts; /* by name: whether it communicates */
  guint n_negative;
  gboolean has_events;

  /* The event being read. */
  int class;
  gint64 rank;
  gint64 correlation;
  gint64 n_shaped;
  const char *shaped_type;
  LksKinetoArguments arguments;
} Reader;

/* A bare "reduce" or "gather" would match compute kernels too. */
static const char *const communication_fragments[] = {
  "nccl",
  "rcclGenericKernel",
  "msccl",
  "cross_device_reduce_",
  "quickreduce",
  "multimem_all_reduce",
  "one_shot_all_reduce",
  "two_shot_all_reduce",
  "oneshotAllreduce",
  "twoshotAllreduce",
  "deep_ep::",
};

static void
process_free (gpointer data)
{
  LksKinetoProcess *process = data;

  for (int role = 0; role < LKS_KINETO_N_ROLES; role++)
    g_array_unref (process->events[role]);
  g_array_unref (process->launches);
  g_free (process);
}

/* Only a merged file names a rank on each event. */
static LksKinetoProcess *
ensure_process (Reader *reader, int rank)
{
  LksKinetoProcess *process =
      g_hash_table_lookup (reader->processes_by_rank, GINT_TO_POINTER (rank));

  if (process == NULL)
    {
      process = g_new0 (LksKinetoProcess, 1);
      process->capture = lks_fragment_ensure_capture (reader->reading->fragment, rank);
      for (int role = 0; role < LKS_KINETO_N_ROLES; role++)
        process->events[role] = lks_array_new (sizeof (LksKinetoEvent));
      process->launches = lks_array_new (sizeof (LksKinetoLaunch));
      g_ptr_array_add (reader->processes, process);
      g_hash_table_insert (reader->processes_by_rank, GINT_TO_POINTER (rank), process);
    }
  return process;
}

static gboolean
kernel_communicates (Reader *reader, const char *name)
{
  gpointer verdict = NULL;

  if (g_hash_table_lookup_extended (reader->kernel_verdicts, name, NULL, &verdict))
    return verdict != NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (communication_fragments); i++)
    if (strcasestr (name, communication_fragments[i]) != NULL)
      verdict = GINT_TO_POINTER (TRUE);
  g_hash_table_insert (reader->kernel_verdicts, g_strdup (name), verdict);
  return verdict != NULL;
}

static int
classify (const LksTraceEvent *event)
{
  LksSlice category = { event->category->str, event->category->len };
  LksSlice name = { event->name->str, event->name->len };

  if (lks_slice_is (category, "kernel") || lks_slice_is (category, "Kernel"))
    return EVENT_COMPUTE;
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
  return EVENT_OTHER;
}

static void
begin_event (gpointer data)
{
  Reader *reader = data;

  reader->has_events = TRUE;
  reader->class = EVENT_OTHER;
  reader->rank = reader->correlation = reader->n_shaped = LKS_UNKNOWN;
  reader->shaped_type = NULL;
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
             ? lks_strings_add_slice (reader->reading->strings, text)
             : NULL;
}

/* The elements of a shape such as [3, 4], or of a list of shapes. */
static gint64
read_element_count (LksJson *json)
{
  gint64 product = 1, sum = LKS_UNKNOWN;

  if (!lks_json_enter_array (json))
    return LKS_UNKNOWN;

  while (lks_json_next_item (json))
    {
      if (lks_json_peek (json) == '[')
        sum = lks_add_known (sum, read_element_count (json));
      else if (__builtin_mul_overflow (product, lks_json_read_fixed (json, 0), &product) ||
               product < 0)
        product = LKS_UNKNOWN;
    }
  return sum != LKS_UNKNOWN ? sum : product;
}

/* The first input is the message. */
static void
read_first_input (Reader *reader, LksJson *json, gboolean is_shape)
{
  if (!lks_json_enter_array (json))
    return;

  for (gboolean first = TRUE; lks_json_next_item (json); first = FALSE)
    {
      if (!first)
        lks_json_skip (json);
      else if (is_shape)
        reader->n_shaped = read_element_count (json);
      else
        reader->shaped_type = lks_data_type_normalize (read_interned (reader, json));
    }
}

static void
read_argument (LksJson *json, LksSlice key, gpointer data)
{
  Reader *reader = data;
  LksKinetoArguments *arguments = &reader->arguments;

  if (lks_slice_is (key, "correlation"))
    reader->correlation = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "rank"))
    reader->rank = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "Input Dims") || lks_slice_is (key, "Input dims"))
    read_first_input (reader, json, TRUE);
  else if (lks_slice_is (key, "Input type"))
    read_first_input (reader, json, FALSE);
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
keep_event (Reader *reader, LksKinetoProcess *process, const LksTraceEvent *event, gint64 duration)
{
  LksKinetoEvent kept = { lks_strings_add (reader->reading->strings, event->name->str),
                          event->thread,
                          event->start,
                          duration,
                          reader->correlation,
                          reader->arguments };

  /* The inputs of record_param_comms include scalars that are not the message. */
  if (reader->class != LKS_KINETO_PARAMETERS && kept.arguments.n_in == LKS_UNKNOWN)
    {
      kept.arguments.n_in = reader->n_shaped;
      kept.arguments.data_type = reader->shaped_type;
    }
  g_array_append_val (process->events[reader->class], kept);
}

static void
end_event (const LksTraceEvent *event, gpointer data)
{
  Reader *reader = data;
  gint64 duration = MAX (event->duration, 0);
  LksKinetoProcess *process;

  if (event->phase != 'X' || event->start == LKS_UNKNOWN)
    return;

  process = ensure_process (reader, lks_reading_check_rank (reader->reading, reader->rank));
  reader->n_negative += event->duration < 0 && event->duration != LKS_UNKNOWN;

  if (reader->class == EVENT_COMPUTE &&
      (reader->arguments.collective != NULL || kernel_communicates (reader, event->name->str)))
    reader->class = LKS_KINETO_KERNEL;

  if (reader->class < LKS_KINETO_N_ROLES)
    keep_event (reader, process, event, duration);
  else if (reader->class == EVENT_LAUNCH)
    *(LksKinetoLaunch *) lks_array_grow (process->launches) =
        (LksKinetoLaunch){ reader->correlation, event->start, event->thread };
  else if (reader->class == EVENT_STEP)
    lks_capture_mark_step (process->capture, lks_trace_parse_step (event->name->str),
                           (LksSpan){ event->start, event->start + duration });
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

static void
read_trace (LksReading *reading)
{
  g_autoptr (LksJson) json = lks_json_new (reading->input);
  g_autoptr (GPtrArray) processes = g_ptr_array_new_with_free_func (process_free);
  g_autoptr (GHashTable) processes_by_rank = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) kernel_verdicts =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Reader reader = { .reading = reading,
                    .processes = processes,
                    .processes_by_rank = processes_by_rank,
                    .kernel_verdicts = kernel_verdicts };
  g_autoptr (LksTree) metadata = read_document (&reader, json);
  const LksTree *distributed = lks_tree_get (metadata, "distributedInfo");
  int rank = lks_reading_check_rank (reading, lks_tree_get_integer (distributed, "rank"));
  gint64 world_size = lks_tree_get_integer (distributed, "world_size");
  gint64 base_time = lks_tree_get_integer (metadata, "baseTimeNanoseconds");

  reading->fragment->detail = LKS_DETAIL_TRACE;
  reading->fragment->world_size = (int) CLAMP (world_size, 0, LKS_LIMIT_RANK + 1);

  if (processes->len == 0 && reader.has_events && rank != LKS_NO_RANK)
    ensure_process (&reader, rank);
  if (processes->len == 0 && reading->fragment->problems->len == 0)
    lks_reading_warn (reading, 0, _ ("This trace has no PyTorch steps, kernels or collectives"));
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
