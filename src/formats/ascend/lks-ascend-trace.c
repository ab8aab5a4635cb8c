/* trace_view.json and msprof_*.json: operators with their types and sizes, their tasks, kernels
 * and steps. The names of processes and threads may come last, so events wait for them.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/ascend/lks-ascend.h"

#include "base/lks-number.h"
#include "formats/kineto/lks-trace-events.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *name;
  guint64 process;
  guint64 thread;
  LksSpan span;
  const char *data_type;
  gint64 count;
} Event;

typedef struct
{
  LksReading *reading;
  LksCapture *capture;
  GArray *collectives; /* of Event, like the next three */
  GArray *misaligned_tasks;
  GArray *iterations;    /* of a whole graph on the device, with their numbers as counts */
  GArray *labels;        /* a process's name has no thread */
  GArray *runtime_calls; /* of LksAscendRuntimeCall */
  guint32 framework;     /* the process of its calls */
  gboolean has_tasks;

  /* A launch is a flow, which ends where its kernel starts. Both give a tag. */
  GHashTable *tags_by_flow;
  GHashTable *tags_by_start;

  /* The arguments of the event being read. */
  struct
  {
    const char *label;
    const char *data_type;
    gint64 count;
    gint64 size;
    gint64 sequence;
    gint64 iteration;
    gint64 connection;
    const char *shapes;
    gboolean is_kernel;
    gboolean uses_sdma;
    gboolean leaves_chip;
  } now;
} Reader;

#define RUNTIME_PREFIX "AscendCL@"

#define NO_THREAD G_MAXUINT64

/* msprof puts the number of the device into the lowest bits of each process id. */
#define DEVICE_BITS 31

static void
begin_event (gpointer data)
{
  Reader *reader = data;

  memset (&reader->now, 0, sizeof reader->now);
  reader->now.count = reader->now.size = reader->now.sequence = reader->now.iteration = LKS_UNKNOWN;
  reader->now.connection = LKS_UNKNOWN;
}

static gboolean
is_in (const LksTraceEvent *event, const char *category)
{
  return strcmp (event->category->str, category) == 0;
}

/* Device events have no category. */
static gboolean
wants_event (const LksTraceEvent *event, gpointer data)
{
  return event->category->len == 0 || event->name->len == 0 || is_in (event, "cpu_op") ||
         is_in (event, "python_function") || is_in (event, "async_npu") ||
         is_in (event, "Iteration Time") || g_str_has_prefix (event->name->str, "hcom") ||
         lks_trace_parse_step (event->name->str) != LKS_NO_STEP;
}

/* AI_CORE, MIX_AIV and the like; but not NOTIFY_WAIT. */
static gboolean
is_type_of_kernel (LksSlice type)
{
  return lks_slice_has_prefix (type, "AI") || lks_slice_contains (type, "_AI");
}

static void
read_argument (LksJson *json, LksSlice key, gpointer data)
{
  Reader *reader = data;
  LksStrings *strings = reader->reading->strings;

  if (lks_slice_is (key, "name"))
    reader->now.label = lks_strings_add_slice (strings, lks_json_read_text (json));
  else if (lks_slice_is (key, "data_type"))
    reader->now.data_type = lks_strings_add_slice (strings, lks_json_read_text (json));
  else if (lks_slice_is (key, "Sequence number"))
    reader->now.sequence = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "Input Dims"))
    reader->now.shapes = lks_reading_intern_shapes (reader->reading, lks_json_read_text (json));
  else if (lks_slice_is (key, "count"))
    reader->now.count = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "size(Byte)"))
    reader->now.size = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "transport type"))
    reader->now.uses_sdma = lks_slice_is (lks_json_read_text (json), "SDMA");
  else if (lks_slice_is (key, "link type"))
    reader->now.leaves_chip = !lks_slice_is (lks_json_read_text (json), "ON_CHIP");
  else if (lks_slice_is (key, "Task Type"))
    reader->now.is_kernel = is_type_of_kernel (lks_json_read_text (json));
  else if (lks_slice_is (key, "Iteration ID"))
    reader->now.iteration = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "connection_id"))
    reader->now.connection = lks_json_read_fixed (json, 0);
  else
    lks_json_skip (json);
}

static void
add_flow (Reader *reader, const LksTraceEvent *event)
{
  LksEventType type = lks_event_type_blank (
      lks_reading_intern (reader->reading, lks_slice (event->name->str)), LKS_ROLE_RUNTIME);
  gpointer tag = g_hash_table_lookup (reader->tags_by_flow, &event->id);

  if (tag == NULL)
    g_hash_table_insert (reader->tags_by_flow, g_memdup2 (&event->id, sizeof event->id),
                         tag = GUINT_TO_POINTER (g_hash_table_size (reader->tags_by_flow) + 1));
  if (event->phase == 'f')
    g_hash_table_insert (reader->tags_by_start, g_memdup2 (&event->start, sizeof event->start),
                         tag);
  else
    lks_reading_add_event (reader->reading, reader->capture, &type,
                           (LksSpan){ event->start, event->start }, (guint32) event->process,
                           (guint32) event->thread)
        ->tag = GPOINTER_TO_UINT (tag);
}

static void
add_kernel (Reader *reader, const LksTraceEvent *event, LksSpan span)
{
  const char *name =
      lks_reading_intern (reader->reading, (LksSlice){ event->name->str, event->name->len });
  LksEventType type = lks_event_type_blank (name, lks_reading_find_role (reader->reading, name));

  lks_reading_add_event (reader->reading, reader->capture, &type, span,
                         (guint32) (event->process & DEVICE_BITS), (guint32) event->thread)
      ->tag = lks_event_tag (reader->now.connection);
}

static void
keep_runtime_call (Reader *reader, const LksTraceEvent *event, LksSpan span)
{
  const char *name = event->name->str;

  name += g_str_has_prefix (name, RUNTIME_PREFIX) ? strlen (RUNTIME_PREFIX) : 0;
  *(LksAscendRuntimeCall *) lks_array_grow (reader->runtime_calls) =
      (LksAscendRuntimeCall){ lks_reading_intern (reader->reading, lks_slice (name)), span,
                              (guint32) event->process, (guint32) event->thread,
                              reader->now.connection };
}

/* MindSpore names it after its node, as in "Default/AllReduce-op534_0". Its process decides. */
static gboolean
is_collective_of_graph (Reader *reader, const LksTraceEvent *event)
{
  const char *node = strrchr (event->name->str, '/');

  return !reader->now.is_kernel && event->category->len == 0 && node != NULL &&
         strstr (node, "-op") != NULL;
}

static void
end_event (const LksTraceEvent *event, gpointer data)
{
  Reader *reader = data;
  LksSlice name = { event->name->str, event->name->len };
  Event kept = {
    reader->now.label,     event->process,
    event->thread,         { event->start, lks_add_known (event->start, MAX (event->duration, 0)) },
    reader->now.data_type, reader->now.count
  };
  int step = lks_trace_parse_step (name.data);

  if (event->phase == 'M' && kept.name != NULL)
    {
      kept.thread = lks_slice_is (name, "process_name") ? NO_THREAD : kept.thread;
      g_array_append_val (reader->labels, kept);
    }
  if (event->start >= 0 && is_in (event, "async_npu"))
    add_flow (reader, event);
  if (event->phase != 'X' || event->start < 0)
    return;
  if (is_in (event, "cpu_op") || is_in (event, "python_function"))
    {
      reader->framework = (guint32) event->process;
      lks_ascend_add_call (reader->reading, reader->capture,
                           &(LksAscendCall){ name, is_in (event, "python_function"), kept.span,
                                             reader->framework, (guint32) event->thread,
                                             reader->now.shapes, reader->now.sequence });
    }
  else if (lks_slice_has_prefix (name, RUNTIME_PREFIX) || lks_slice_is (name, LKS_ASCEND_LAUNCH))
    keep_runtime_call (reader, event, kept.span);

  reader->has_tasks = reader->has_tasks || reader->now.size != LKS_UNKNOWN;

  if (step != LKS_NO_STEP)
    lks_capture_mark_step (reader->capture, step, kept.span);
  else if (is_in (event, "Iteration Time") && reader->now.iteration >= 0 &&
           reader->now.iteration <= G_MAXINT)
    {
      kept.count = reader->now.iteration;
      g_array_append_val (reader->iterations, kept);
    }
  else if (reader->now.uses_sdma && reader->now.leaves_chip &&
           lks_ascend_is_misaligned (name, reader->now.size))
    g_array_append_val (reader->misaligned_tasks, kept);
  else if (lks_ascend_is_collective (name) || is_collective_of_graph (reader, event))
    {
      kept.name = lks_strings_add_slice (reader->reading->strings, name);
      g_array_append_val (reader->collectives, kept);
    }
  else if (reader->now.is_kernel)
    add_kernel (reader, event, kept.span);
}

static const LksTraceHandler handler = { .begin = begin_event,
                                         .wants = wants_event,
                                         .argument = read_argument,
                                         .end = end_event,
                                         .wants_flows = TRUE };

static const char *
find_process_name (const Reader *reader, guint64 process)
{
  LKS_FOR_EACH (Event, label, reader->labels)
    if (label->process == process && label->thread == NO_THREAD)
      return label->name;
  return NULL;
}

/* A group's thread is followed by the threads of its tasks. */
static const Event *
find_group_thread (const Reader *reader, const Event *event)
{
  const Event *found = NULL;

  LKS_FOR_EACH (Event, label, reader->labels)
    if (label->process == event->process && label->thread <= event->thread &&
        g_str_has_prefix (label->name, "Group ") &&
        (found == NULL || label->thread > found->thread))
      found = label;
  return found;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const Event *) a)->span.start, ((const Event *) b)->span.start);
}

static gboolean
has_misaligned_task (const Reader *reader, const Event *op, guint *first_task)
{
  GArray *tasks = reader->misaligned_tasks;

  while (*first_task < tasks->len &&
         LKS_AT (tasks, Event, *first_task)->span.start < op->span.start)
    ++*first_task;

  for (guint i = *first_task;
       i < tasks->len && LKS_AT (tasks, Event, i)->span.start <= op->span.end; i++)
    if (find_group_thread (reader, LKS_AT (tasks, Event, i)) == find_group_thread (reader, op))
      return TRUE;
  return FALSE;
}

static gboolean
has_several_devices (const Reader *reader)
{
  const Event *first = NULL;

  LKS_FOR_EACH (Event, label, reader->labels)
    if (label->thread == NO_THREAD && strcmp (label->name, "Ascend Hardware") == 0)
      {
        if (first != NULL && first->process != label->process)
          return TRUE;
        first = label;
      }
  return FALSE;
}

/* Returns the device of each. */
static GArray *
add_collectives (Reader *reader)
{
  GArray *devices = lks_array_new (sizeof (gint64));
  gboolean tells_devices = has_several_devices (reader);
  guint first_task = 0;

  g_array_sort (reader->collectives, compare_starts);
  g_array_sort (reader->misaligned_tasks, compare_starts);

  LKS_FOR_EACH (Event, event, reader->collectives)
    {
      const char *process = find_process_name (reader, event->process);
      const Event *thread = find_group_thread (reader, event);
      g_auto (GStrv) words = thread != NULL ? g_strsplit (thread->name, " ", 3) : NULL;
      LksCollective *op;

      /* The device's own process shows the same operators again. A slice may name no process. */
      if (process != NULL ? strcmp (process, "HCCL") != 0 && strcmp (process, "Communication") != 0
                          : event->count == LKS_UNKNOWN)
        continue;

      op = lks_ascend_add_event (reader->reading, reader->capture, lks_slice (event->name),
                                 words != NULL ? words[1] : NULL, event->span);
      lks_collective_set_message (op, event->data_type, event->count);
      op->flags |=
          (reader->has_tasks ? LKS_COLLECTIVE_TASKS_KNOWN : 0) |
          (has_misaligned_task (reader, event, &first_task) ? LKS_COLLECTIVE_MISALIGNED : 0);
      *(gint64 *) lks_array_grow (devices) =
          tells_devices ? (gint64) (event->process & DEVICE_BITS) : LKS_UNKNOWN;
    }
  return devices;
}

/* The trace shows CANN as a process of its own, although its calls are on the framework's threads.
 */
static void
join_framework (Reader *reader)
{
  LKS_FOR_EACH (LksAscendRuntimeCall, call, reader->runtime_calls)
    call->process = reader->framework;
  LKS_FOR_EACH (LksEvent, kernel, reader->capture->rank.device)
    kernel->tag =
        g_hash_table_contains (reader->tags_by_start, &kernel->span.start)
            ? GPOINTER_TO_UINT (g_hash_table_lookup (reader->tags_by_start, &kernel->span.start))
            : LKS_NONE;
}

static void
read_trace (LksReading *reading)
{
  g_autoptr (LksJson) json = lks_json_new (reading->input);
  g_autoptr (GArray) collectives = lks_array_new (sizeof (Event));
  g_autoptr (GArray) tasks = lks_array_new (sizeof (Event));
  g_autoptr (GArray) labels = lks_array_new (sizeof (Event));
  g_autoptr (GArray) iterations = lks_array_new (sizeof (Event));
  g_autoptr (GArray) runtime_calls = lks_array_new (sizeof (LksAscendRuntimeCall));
  g_autoptr (GArray) collective_devices = NULL;
  g_autoptr (GHashTable) tags_by_flow =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GHashTable) tags_by_start =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  Reader reader = { .reading = reading,
                    .tags_by_flow = tags_by_flow,
                    .tags_by_start = tags_by_start,
                    .capture = lks_fragment_ensure_capture (reading->fragment, LKS_NO_RANK),
                    .collectives = collectives,
                    .misaligned_tasks = tasks,
                    .iterations = iterations,
                    .runtime_calls = runtime_calls,
                    .labels = labels };

  lks_trace_read_events (reading, json, &handler, &reader);
  lks_reading_finish_json (reading, json);

  /* A framework's own step can run several graphs. */
  if (reader.capture->rank.steps->len == 0)
    LKS_FOR_EACH (Event, iteration, iterations)
      lks_capture_mark_step (reader.capture, (int) iteration->count, iteration->span);
  if (!lks_ascend_is_bare (reader.capture))
    join_framework (&reader);
  lks_ascend_add_runtime_calls (reading, reader.capture, runtime_calls);
  collective_devices = add_collectives (&reader);
  lks_ascend_finish (reading, reader.capture, collective_devices, FALSE);
  lks_ascend_claim_folder (reading, LKS_NO_RANK);
  reading->fragment->detail = LKS_DETAIL_TRACE;
}

static const char *const usual_names[] = { "trace_view.json", "msprof_*.json", NULL };

/* Only these traces write times as strings. */
static gboolean
recognize (const LksReading *reading)
{
  LksSlice head = reading->head;

  return lks_reading_get_first_character (reading) == '[' && lks_slice_contains (head, "\"ph\"") &&
         (lks_slice_contains (head, "\"ts\": \"") || lks_slice_contains (head, "\"ts\":\"") ||
          lks_slice_contains (head, "Ascend Hardware") ||
          lks_reading_is_named (reading, usual_names));
}

const LksFormat lks_format_ascend_trace = { N_ ("an Ascend trace"), recognize, read_trace,
                                            usual_names };
