/* The timeline of one Session.run() in TensorFlow 1. Each device is a process that lists its
 * operations as the host ran them, and a GPU has further ones for its kernels and copies.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/kineto/lks-trace-events.h"

#include "base/lks-number.h"
#include "formats/work/lks-devices.h"
#include "model/lks-event-links.h"

#include <glib/gi18n.h>

/* An operation follows another if no more than this share of it lies beside that. */
#define MAX_OVERLAP 0.1

#define MAX_LANES 100

typedef enum
{
  LIST_OF_NOTHING, /* tensors, or a stream that the next two restate */
  LIST_OF_KERNELS,
  LIST_OF_COPIES,
  LIST_OF_OPERATIONS,
} List;

typedef struct
{
  List list;
  gint64 device;
} Process;

typedef struct
{
  const char *operation; /* such as "MatMul" */
  const char *node;      /* such as "dense/MatMul" */
  guint64 process;
  guint64 lane;
  LksSpan span;
  gint64 thread;
} Event;

typedef struct
{
  LksReading *reading;
  GHashTable *processes;
  GArray *events;
  const char *name; /* among the arguments of the event being read */
} Reader;

static void
begin_event (gpointer data)
{
  ((Reader *) data)->name = NULL;
}

static gboolean
wants_event (const LksTraceEvent *event, gpointer data)
{
  return event->category->len == 0 || strcmp (event->category->str, "Op") == 0;
}

static void
read_argument (LksJson *json, LksSlice key, gpointer data)
{
  Reader *reader = data;

  if (lks_slice_is (key, "name"))
    reader->name = lks_reading_intern (reader->reading, lks_json_read_text (json));
  else
    lks_json_skip (json);
}

/* Such as "/device:GPU:1/stream:all Compute". */
static Process
parse_label (const char *label)
{
  const char *gpu = strcasestr (label, "gpu:");

  return (Process){ g_str_has_suffix (label, "/stream:all Compute")    ? LIST_OF_KERNELS
                    : g_str_has_suffix (label, "/memcpy Compute")      ? LIST_OF_COPIES
                    : g_pattern_match_simple ("/job:* Compute", label) ? LIST_OF_OPERATIONS
                                                                       : LIST_OF_NOTHING,
                    gpu != NULL ? MAX (lks_parse_digits (gpu + strlen ("gpu:"), NULL), 0) : 0 };
}

static void
end_event (const LksTraceEvent *event, gpointer data)
{
  Reader *reader = data;

  if (event->phase == 'M' && reader->name != NULL && strcmp (event->name->str, "process_name") == 0)
    {
      Process process = parse_label (reader->name);

      g_hash_table_insert (reader->processes, GSIZE_TO_POINTER (event->process),
                           g_memdup2 (&process, sizeof process));
    }
  else if (event->phase == 'X' && event->start != LKS_UNKNOWN)
    *(Event *) lks_array_grow (reader->events) =
        (Event){ lks_reading_intern (reader->reading, lks_slice (event->name->str)),
                 reader->name,
                 event->process,
                 event->thread,
                 { event->start, event->start + MAX (event->duration, 0) },
                 0 };
}

static Process
get_process (const Reader *reader, const Event *event)
{
  const Process *process =
      g_hash_table_lookup (reader->processes, GSIZE_TO_POINTER (event->process));

  return process != NULL ? *process : (Process){ LIST_OF_NOTHING, 0 };
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const Event *) a)->span.start, ((const Event *) b)->span.start);
}

/* Lanes are no threads, and one operation waits for another across them. So the operations that
 * follow each other are one thread, which ends at @reach so far, and only the others keep their
 * lanes. */
static void
choose_thread (Event *operation, gint64 *reach)
{
  if (*reach > operation->span.start &&
      (double) (*reach - operation->span.start) >
          MAX_OVERLAP * (double) lks_span_get_length (operation->span))
    {
      operation->thread =
          (gint64) (1 + operation->process % MAX_LANES * MAX_LANES + operation->lane % MAX_LANES);
      return;
    }
  operation->span.start = MAX (operation->span.start, *reach);
  *reach = operation->span.end;
}

/* No launch is recorded, so one without length is put at the end of its operation, or where its
 * first kernel starts.  */
static guint32
add_launch (LksReading *reading,
            LksCapture *capture,
            const Event *operation,
            const Event *kernel,
            guint32 tag)
{
  LksEventType type =
      lks_event_type_blank (lks_reading_intern (reading, lks_slice ("launch")), LKS_ROLE_RUNTIME);
  gint64 time = MAX (operation->span.start, MIN (operation->span.end - 1, kernel->span.start));

  return lks_reading_add_event (reading, capture, &type, (LksSpan){ time, time }, 0,
                                operation->thread)
             ->tag = tag;
}

static void
add_events (Reader *reader, LksCapture *capture)
{
  g_autoptr (GHashTable) latest = g_hash_table_new (NULL, NULL);
  guint32 n_launches = 0;
  gint64 reach = LKS_UNKNOWN;

  lks_array_sort (reader->events, compare_starts);
  LKS_FOR_EACH (Event, event, reader->events)
    {
      Process process = get_process (reader, event);
      const Event *operation = g_hash_table_lookup (latest, event->node);
      LksEventType type = lks_event_type_blank (event->operation, LKS_ROLE_OPERATOR);
      guint32 tag = 0;

      if (process.list == LIST_OF_OPERATIONS)
        {
          choose_thread (event, &reach);
          lks_reading_add_event (reader->reading, capture, &type, event->span, 0, event->thread);
          g_hash_table_insert (latest, (gpointer) event->node, event);
        }
      else if (process.list != LIST_OF_NOTHING)
        {
          type.role = process.list == LIST_OF_COPIES ? LKS_ROLE_COPY : LKS_ROLE_KERNEL;
          type.owner =
              process.list == LIST_OF_KERNELS && operation == NULL ? event->operation : NULL;
          if (operation != NULL && event->node != NULL)
            tag = add_launch (reader->reading, capture, operation, event, ++n_launches);
          lks_reading_add_event (reader->reading, capture, &type, event->span, process.device,
                                 2 * (gint64) (event->lane % G_MAXINT32) +
                                     (process.list == LIST_OF_COPIES))
              ->tag = tag;
        }
    }
}

/* On a processor, nothing shows which of the operations that run side by side hold up a step. */
static gboolean
has_kernels (const Reader *reader)
{
  LKS_FOR_EACH (Event, event, reader->events)
    if (get_process (reader, event).list == LIST_OF_KERNELS)
      return TRUE;
  return FALSE;
}

/* A file is one step, and programs name it so: "timeline_step_20.json". */
static int
find_step_number (const char *name)
{
  gint64 number = 0;

  for (const char *p = name; (p = strpbrk (p, "0123456789")) != NULL;)
    number = lks_parse_digits (p, &p);
  return MAX (lks_kernel_number (number), 0);
}

static LksSpan
measure (GArray *events)
{
  LksSpan all = LKS_SPAN_UNKNOWN;

  LKS_FOR_EACH (Event, event, events)
    lks_span_include (&all, event->span);
  return all;
}

static void
read_timeline (LksReading *reading)
{
  static const LksTraceHandler handler = {
    .begin = begin_event, .wants = wants_event, .argument = read_argument, .end = end_event
  };
  g_autoptr (LksJson) json = lks_json_new (reading->input);
  g_autoptr (GHashTable) processes = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GArray) events = lks_array_new (sizeof (Event));
  g_autoptr (GPtrArray) captures = NULL;
  Reader reader = { reading, processes, events, NULL };
  LksCapture *process;
  LksSlice key;

  lks_json_enter_object (json);
  while (lks_json_next_key (json, &key))
    if (lks_slice_is (key, "traceEvents"))
      lks_trace_read_events (reading, json, &handler, &reader);
    else
      lks_json_skip (json);
  lks_reading_finish_json (reading, json);
  if (!has_kernels (&reader))
    {
      lks_reading_warn (
          reading, 0,
          _ ("This timeline has no kernels, and is left out; TensorFlow records them only on a GPU, and only if it finds libcupti"));
      return;
    }
  process = lks_fragment_ensure_capture (reading->fragment, 0);
  add_events (&reader, process);
  lks_capture_mark_step (process, find_step_number (reading->name), measure (events));
  captures = lks_reading_link_process (reading, process, NULL);
  LKS_FOR_EACH_POINTER (LksCapture, capture, captures)
    lks_capture_place_in_steps (capture);
  reading->fragment->detail = LKS_DETAIL_TRACE;
}

static gboolean
recognize (const LksReading *reading)
{
  return lks_reading_get_first_character (reading) == '{' &&
         lks_slice_contains (reading->head, "\"traceEvents\"") &&
         lks_slice_contains (reading->head, "\"/job:") &&
         lks_slice_contains (reading->head, " Compute\"");
}

const LksFormat lks_format_tensorflow_timeline = { N_ ("a TensorFlow timeline"), recognize,
                                                   read_timeline, NULL };
