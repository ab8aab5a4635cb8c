/* SPDX-License-Identifier: MIT */

#include "formats/kineto/lks-kineto-reader.h"

#include "base/lks-number.h"
#include "formats/kineto/lks-xprof-work.h"
#include "formats/lks-vocabulary.h"

typedef enum
{
  EVENT_LAUNCH = LKS_KINETO_N_ROLES,
  EVENT_STEP,
  EVENT_COMPUTE,
  EVENT_COPY,
  EVENT_OPERATOR,
  EVENT_RANGE,
  EVENT_FRAME,
  EVENT_LABEL,
  EVENT_WAIT,
  EVENT_OVERHEAD,
  EVENT_MEMORY,
  EVENT_OTHER,
  EVENT_BY_THREAD,    /* of a process that is a device */
  EVENT_BY_OPERATION, /* of one that has no streams, and lists its operations */
} EventClass;

static void
process_free (gpointer data)
{
  LksKinetoProcess *process = data;

  for (int role = 0; role < LKS_KINETO_N_ROLES; role++)
    g_array_unref (process->events[role]);
  g_array_unref (process->memory);
  g_array_unref (process->overheads);
  g_free (process);
}

LksKinetoReader
lks_kineto_reader_new (LksReading *reading)
{
  return (LksKinetoReader){ .reading = reading,
                            .processes = g_ptr_array_new_with_free_func (process_free),
                            .processes_by_rank = g_hash_table_new (NULL, NULL),
                            .classes_by_process = g_hash_table_new (NULL, NULL),
                            .streams = g_hash_table_new (NULL, NULL) };
}

void
lks_kineto_reader_clear (LksKinetoReader *self)
{
  for (guint i = 0; i < LKS_MAX_WORKERS; i++)
    {
      if (self->workers[i] != NULL)
        lks_reading_clear (self->workers[i]);
      g_free (self->workers[i]);
    }
  g_ptr_array_unref (self->processes);
  g_hash_table_unref (self->processes_by_rank);
  g_hash_table_unref (self->classes_by_process);
  g_hash_table_unref (self->streams);
  g_clear_pointer (&self->xla, lks_xla_threads_free);
  lks_fragment_free (self->block);
}

/* Only a merged file names a rank on each event. */
LksKinetoProcess *
lks_kineto_ensure_process (LksKinetoReader *reader, int rank)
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
      process->memory = lks_array_new (sizeof (LksMemoryEvent));
      process->overheads = lks_array_new (sizeof (LksKinetoEvent));

      g_ptr_array_add (reader->processes, process);
      g_hash_table_insert (reader->processes_by_rank, GINT_TO_POINTER (rank), process);
    }
  reader->latest_rank = rank;
  return reader->latest = process;
}

static inline gboolean
ends_with (LksSlice text, const char *suffix)
{
  return text.length >= strlen (suffix) &&
         memcmp (text.data + text.length - strlen (suffix), suffix, strlen (suffix)) == 0;
}

static int
classify (const LksTraceEvent *event)
{
  LksSlice category = { event->category->str, event->category->len };
  LksSlice name = { event->name->str, event->name->len };

  if (event->phase == 'M')
    return EVENT_LABEL;

  /* The name may be yet to come. */
  if (event->phase == 'i' || lks_slice_is (category, "cpu_instant_event"))
    return name.length == 0 || lks_slice_is (name, "[memory]") ||
                   lks_slice_is (name, "[OutOfMemory]")
               ? EVENT_MEMORY
               : EVENT_OTHER;
  if (lks_slice_is (category, "python_function"))
    return EVENT_FRAME;
  if (lks_slice_is (category, "kernel") || lks_slice_is (category, "Kernel") ||
      lks_slice_is (category, "mtia_ccp_events"))
    return EVENT_COMPUTE;

  /* Each back end has its own prefix: cuda, xpu, mtia, privateuse1 and more. */
  if (ends_with (category, "_memcpy") || ends_with (category, "_memset") ||
      lks_slice_has_prefix (category, "Mem"))
    return EVENT_COPY;
  if (ends_with (category, "_runtime") || ends_with (category, "_driver") ||
      lks_slice_is (category, "Runtime"))
    return EVENT_LAUNCH;
  if (lks_slice_is (category, "cuda_sync"))
    return EVENT_WAIT;
  if (lks_slice_is (category, "overhead"))
    return EVENT_OVERHEAD;

  /* Host ranges are repeated over the device's kernels under other categories. */
  if (!lks_slice_is (category, "cpu_op") && !lks_slice_is (category, "user_annotation") &&
      !lks_slice_is (category, "Operator") && !lks_slice_is (category, "hpu_op") &&
      category.length > 0)
    return EVENT_OTHER;

  if (lks_slice_has_prefix (name, "ProfilerStep#"))
    return EVENT_STEP;
  if (lks_slice_is (name, "record_param_comms"))
    return LKS_KINETO_PARAMETERS;
  if (name.length > 0 &&
      lks_slice_has_prefix ((LksSlice){ name.data + 1, name.length - 1 }, "ccl:"))
    return LKS_KINETO_RANGE;
  if (lks_slice_has_prefix (name, "gloo:") || lks_slice_has_prefix (name, "mpi:"))
    return LKS_KINETO_HOST_WORK;
  if (lks_slice_has_prefix (name, "c10d::"))
    return LKS_KINETO_CALL;

  /* JAX marks Python frames so. Before 2023, a range had only its name to show for it. */
  if (lks_slice_has_prefix (name, "$"))
    return EVENT_FRAME;
  return lks_slice_is (category, "user_annotation") || memchr (name.data, '#', name.length) != NULL
             ? EVENT_RANGE
             : EVENT_OPERATOR;
}

static void
begin_event (gpointer data)
{
  LksKinetoReader *reader = data;

  reader->has_events = TRUE;
  reader->class = EVENT_OTHER;
  reader->rank = reader->correlation = reader->step = reader->sequence = reader->stream =
      LKS_UNKNOWN;
  reader->external_id = LKS_UNKNOWN;
  reader->label = reader->shapes = reader->strides = reader->shaped_type = NULL;
  reader->type.name = NULL;
  reader->memory = LKS_MEMORY_EVENT_BLANK;
  reader->xla_arguments = (LksXlaArguments){ FALSE, LKS_UNKNOWN, LKS_UNKNOWN };

  /* Most events are host operators, which leave the rest as it is. */
  if (reader->is_blank)
    return;
  reader->is_blank = TRUE;
  reader->wait = (LksStreamWait){ .awaited_stream = -1, .record_tag = LKS_NONE };
  reader->type = lks_event_type_blank (NULL, LKS_ROLE_KERNEL);
  reader->arguments = LKS_KINETO_NO_ARGUMENTS;
}

static gboolean
wants_event (const LksTraceEvent *event, gpointer data)
{
  LksKinetoReader *reader = data;

  reader->class = classify (event);
  return reader->class != EVENT_OTHER;
}

/* A frame's arguments say nothing, except for its rank in a merged file. */
static gboolean
wants_arguments (gpointer data)
{
  const LksKinetoReader *reader = data;

  return reader->class != EVENT_FRAME || !reader->is_known_unmerged;
}

static const char *
read_interned (LksKinetoReader *reader, LksJson *json)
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
read_first_type (LksKinetoReader *reader, LksJson *json)
{
  LksSlice types = lks_json_read_raw (json);
  const char *start = memchr (types.data, '"', types.length);
  const char *end =
      start != NULL ? memchr (start + 1, '"', types.data + types.length - start - 1) : NULL;

  if (end != NULL && end > start + 1)
    reader->shaped_type =
        lks_reading_intern (reader->reading, (LksSlice){ start + 1, end - start - 1 });
}

static void
read_triple (LksJson *json, gint32 numbers[3])
{
  if (lks_json_enter_array (json))
    for (int i = 0; lks_json_next_item (json); i++)
      numbers[MIN (i, 2)] = lks_kernel_number (lks_json_read_fixed (json, 0));
}

static void
read_collective_argument (LksKinetoReader *reader, LksJson *json, LksSlice key)
{
  LksKinetoArguments *arguments = &reader->arguments;

  if (lks_slice_is (key, "Collective name"))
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
read_device_argument (LksKinetoReader *reader, LksJson *json, LksSlice key)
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
  else if (lks_slice_is (key, "bytes"))
    reader->type.bytes = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "stream"))
    reader->stream = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "wait_on_stream"))
    reader->wait.awaited_stream = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "wait_on_cuda_event_record_corr_id"))
    reader->wait.record_tag = lks_event_tag (lks_json_read_fixed (json, 0));
  else if (lks_slice_is (key, "name"))
    reader->label = read_interned (reader, json);
  else
    read_collective_argument (reader, json, key);
}

static void
read_argument (LksJson *json, LksSlice key, gpointer data)
{
  LksKinetoReader *reader = data;

  /* Until its name or category is known, any event may be about memory. */
  if (reader->class >= EVENT_MEMORY && lks_memory_event_read_argument (&reader->memory, json, key))
    return;
  if (reader->xla != NULL && lks_xla_read_argument (&reader->xla_arguments, json, key))
    return;
  if (lks_slice_is (key, "correlation") || lks_slice_is (key, "correlation_id"))
    reader->correlation = lks_json_read_fixed (json, 0);
  else if (reader->class != EVENT_OPERATOR && lks_slice_is (key, "External id"))
    reader->external_id = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "rank"))
    reader->rank = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "step_num"))
    reader->step = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "Input Dims") || lks_slice_is (key, "Input dims"))
    reader->shapes = lks_reading_intern_shapes (reader->reading, lks_json_read_raw (json));
  else if (lks_slice_is (key, "Input Strides"))
    reader->strides = lks_reading_intern_shapes (reader->reading, lks_json_read_raw (json));
  else if (lks_slice_is (key, "Input type"))
    read_first_type (reader, json);
  else if (lks_slice_is (key, "Sequence number"))
    reader->sequence = lks_json_read_fixed (json, 0);
  else if (reader->xla != NULL &&
           lks_xprof_read_argument (reader->reading, &reader->type, json, key))
    reader->is_blank = FALSE;
  else if (reader->class == EVENT_OPERATOR || reader->class == EVENT_LAUNCH ||
           reader->class == EVENT_FRAME)
    lks_json_skip (json);
  else
    read_device_argument (reader, json, key);
}

static void
keep_event (LksKinetoReader *reader, LksKinetoProcess *process, const LksEvent *event, LksSpan span)
{
  LksKinetoEvent kept = { event->type->name,     event->track, span.start,
                          span.end - span.start, event->tag,   reader->arguments };

  /* The inputs of record_param_comms include scalars that are not the message. */
  if (reader->class != LKS_KINETO_PARAMETERS && kept.arguments.n_in == LKS_UNKNOWN)
    {
      kept.arguments.n_in =
          reader->shapes != NULL || lks_data_type_normalize (reader->shaped_type) != NULL
              ? count_elements (reader->shapes)
              : LKS_UNKNOWN;
      kept.arguments.data_type = lks_data_type_normalize (reader->shaped_type);
    }
  g_array_append_val (process->events[reader->class], kept);
}

/* A name in place of a number has become a hash. */
static gint64
get_number (guint64 id)
{
  return (gint64) (id >> 56 == 0 ? id : id >> 8);
}

/* -1 if its name says nothing. */
static int
get_process_class (const LksKinetoReader *reader, const LksTraceEvent *event)
{
  return GPOINTER_TO_INT (
             g_hash_table_lookup (reader->classes_by_process, GSIZE_TO_POINTER (event->process))) -
         1;
}

/* The profiler writes zeros for a kernel whose times it has lost. */
static LksEvent *
add_work (LksKinetoReader *reader,
          LksKinetoProcess *process,
          const LksTraceEvent *event,
          LksSpan span)
{
  LksEventType *type = &reader->type;
  LksEvent *work;

  reader->is_blank = FALSE;
  type->name =
      lks_reading_intern (reader->reading, (LksSlice){ event->name->str, event->name->len });
  type->bytes = MAX (type->bytes, -1);

  /* A TPU's operations are XLA's own, and a copy does the same for any operator. */
  if (reader->class == EVENT_COPY || get_process_class (reader, event) == EVENT_BY_OPERATION)
    type->owner = NULL;
  lks_xprof_settle_operator (reader->reading, type);
  type->role = reader->class == EVENT_COPY ? LKS_ROLE_COPY
               : reader->arguments.collective != NULL
                   ? LKS_ROLE_COLLECTIVE
                   : lks_reading_find_role (reader->reading, type->name);
  if (get_process_class (reader, event) == EVENT_BY_OPERATION && type->role == LKS_ROLE_KERNEL)
    {
      type->owner =
          lks_reading_intern (reader->reading, (LksSlice){ type->name, strcspn (type->name, ".") });
      type->role = lks_vocabulary_find_xla_role (type->owner);
    }
  if (type->role == LKS_ROLE_COLLECTIVE)
    reader->class = LKS_KINETO_KERNEL;
  work = lks_reading_add_event (reader->reading, process->capture, type,
                                span.end != 0 || span.start != 0 ? span : LKS_SPAN_UNKNOWN,
                                get_number (event->process),
                                reader->stream >= 0 ? reader->stream : get_number (event->thread));
  work->tag = lks_event_tag (reader->correlation);
  return work;
}

static LksEvent *
add_call (LksKinetoReader *reader,
          LksKinetoProcess *process,
          const LksTraceEvent *event,
          LksSpan span)
{
  static const LksRole roles[EVENT_OTHER] = {
    [LKS_KINETO_HOST_WORK] = LKS_ROLE_HOST_COLLECTIVE,
    [LKS_KINETO_CALL] = LKS_ROLE_OPERATOR,
    [LKS_KINETO_PARAMETERS] = LKS_ROLE_OPERATOR,
    [LKS_KINETO_RANGE] = LKS_ROLE_RANGE,
    [EVENT_LAUNCH] = LKS_ROLE_RUNTIME,
    [EVENT_STEP] = LKS_ROLE_MARK,
    [EVENT_OPERATOR] = LKS_ROLE_OPERATOR,
    [EVENT_RANGE] = LKS_ROLE_RANGE,
  };
  LksSlice name = { event->name->str, event->name->len };
  LksEventType type =
      reader->class == EVENT_FRAME
          ? lks_trace_parse_frame (reader->reading, name)
          : lks_event_type_blank (lks_reading_intern (reader->reading, name), roles[reader->class]);
  LksEvent *call;

  type.shapes = reader->shapes;
  type.strides = reader->shapes != NULL ? reader->strides : NULL;
  type.data_type = reader->shapes != NULL ? reader->shaped_type : NULL;
  call = lks_reading_add_event (reader->reading, process->capture, &type, span,
                                get_number (event->process), get_number (event->thread));
  call->tag =
      lks_event_tag (reader->class == EVENT_LAUNCH ? reader->correlation : reader->sequence);
  if (reader->class == EVENT_STEP)
    lks_capture_mark_step (process->capture,
                           reader->step >= 0 ? lks_kernel_number (reader->step)
                                             : lks_trace_parse_step (name.data),
                           span);
  return call;
}

static gpointer
get_thread_key (const LksTraceEvent *event)
{
  return GSIZE_TO_POINTER (lks_hash_mix (event->process, event->thread));
}

static void
note_label (LksKinetoReader *reader, const LksTraceEvent *event)
{
  /* The first two are JAX's, and the rest are rocprof's. HIP's calls contain those to HSA. */
  static const struct
  {
    const char *pattern;
    int class;
  } processes[] = {
    { "/device:*", EVENT_BY_THREAD }, { "/device:TPU:*", EVENT_BY_OPERATION },
    { "GPU?", EVENT_COMPUTE },        { "GPU1?", EVENT_COMPUTE },
    { "COPY", EVENT_COPY },           { "CPU HIP API", EVENT_LAUNCH },
    { "CPU HSA API", EVENT_OTHER },
  };

  if (reader->label == NULL)
    return;
  if (reader->xla == NULL && strcmp (reader->label, "/host:CPU") == 0)
    reader->xla = lks_xla_threads_new ();
  if (g_str_has_prefix (reader->label, "Stream #") ||
      (strcmp (reader->label, "XLA Ops") == 0 &&
       get_process_class (reader, event) == EVENT_BY_OPERATION))
    g_hash_table_add (reader->streams, get_thread_key (event));
  for (gsize i = 0; i < G_N_ELEMENTS (processes); i++)
    if (strcmp (event->name->str, "process_name") == 0 &&
        g_pattern_match_simple (processes[i].pattern, reader->label))
      g_hash_table_insert (reader->classes_by_process, GSIZE_TO_POINTER (event->process),
                           GINT_TO_POINTER (processes[i].class + 1));
}

/* The other threads of a device only restate its streams. */
static int
classify_uncategorized (const LksKinetoReader *reader, const LksTraceEvent *event)
{
  int class = get_process_class (reader, event);

  if (class >= 0 && class != EVENT_BY_THREAD && class != EVENT_BY_OPERATION)
    return class;
  if (g_hash_table_size (reader->streams) == 0)
    return reader->class;
  if (class < 0)
    return reader->correlation >= 0 && reader->class == EVENT_OPERATOR ? EVENT_LAUNCH
                                                                       : reader->class;
  if (!g_hash_table_contains (reader->streams, get_thread_key (event)))
    return EVENT_OTHER;

  if (class == EVENT_BY_OPERATION && lks_vocabulary_encloses_operations (event->name->str))
    return EVENT_OTHER;
  return g_str_has_prefix (event->name->str, "Mem") ? EVENT_COPY : EVENT_COMPUTE;
}

static void
add_memory_event (LksKinetoReader *reader, const LksTraceEvent *event)
{
  LksKinetoProcess *process =
      lks_kineto_ensure_process (reader, lks_reading_check_rank (reader->reading, reader->rank));

  reader->memory.time = event->start;
  reader->memory.has_failed = strcmp (event->name->str, "[OutOfMemory]") == 0;
  reader->memory.track = lks_rank_ensure_track (
      &process->capture->rank,
      (LksTrack){ get_number (event->process), get_number (event->thread), FALSE });
  g_array_append_val (process->memory, reader->memory);
}

/* Where the host is the one that waits, there is no stream. */
static void
add_wait (LksKinetoReader *reader)
{
  if (reader->stream < 0 || reader->wait.awaited_stream < 0)
    return;
  reader->wait.stream = reader->stream;
  reader->wait.tag = lks_event_tag (reader->correlation);
  g_array_append_val (
      lks_kineto_ensure_process (reader, lks_reading_check_rank (reader->reading, reader->rank))
          ->capture->rank.waits,
      reader->wait);
}

static void
add_overhead (LksKinetoReader *reader, const LksTraceEvent *event)
{
  LksKinetoProcess *process =
      lks_kineto_ensure_process (reader, lks_reading_check_rank (reader->reading, reader->rank));

  *(LksKinetoEvent *) lks_array_grow (process->overheads) =
      (LksKinetoEvent){ .name = lks_reading_intern (reader->reading, lks_slice (event->name->str)),
                        .start = event->start,
                        .duration = event->duration };
}

static void
end_event (const LksTraceEvent *event, gpointer data)
{
  LksKinetoReader *reader = data;
  LksKinetoProcess *process;
  const LksEvent *added;
  LksSpan span;

  if (event->place >= 0)
    {
      reader->rank = event->place;
      reader->has_places = TRUE;
    }
  if (event->phase == 'M')
    note_label (reader, event);
  reader->n_of_xprof += reader->xla != NULL && event->phase == 'X';
  if (event->category->len == 0)
    reader->class = classify_uncategorized (reader, event);
  if (reader->class == EVENT_MEMORY && event->name->len > 0 && event->start != LKS_UNKNOWN)
    add_memory_event (reader, event);
  if (reader->class == EVENT_WAIT)
    add_wait (reader);
  if (reader->class == EVENT_OVERHEAD && event->start != LKS_UNKNOWN)
    add_overhead (reader, event);
  if (event->phase != 'X' || reader->class >= EVENT_LABEL)
    return;
  if (event->start == LKS_UNKNOWN)
    {
      reader->n_untimed++;
      return;
    }
  if (reader->step >= 0)
    reader->class = EVENT_STEP;

  /* Some builds for ROCm give a launch and its work only this in common. */
  if (reader->correlation == LKS_UNKNOWN)
    reader->correlation = reader->external_id;

  reader->is_known_unmerged = reader->rank == LKS_UNKNOWN && reader->processes->len <= 1;
  process =
      lks_kineto_ensure_process (reader, lks_reading_check_rank (reader->reading, reader->rank));
  reader->n_negative += event->duration < 0 && event->duration != LKS_UNKNOWN;
  if (reader->xla != NULL && g_hash_table_size (reader->classes_by_process) == 0 &&
      lks_xla_threads_take (reader->xla, reader->reading, event, &reader->xla_arguments))
    return;

  span = (LksSpan){ event->start, event->start + MAX (event->duration, 0) };
  added = (reader->class == EVENT_COMPUTE || reader->class == EVENT_COPY ? add_work : add_call) (
      reader, process, event, span);
  if (reader->class < LKS_KINETO_N_ROLES)
    keep_event (reader, process, added, span);
}

void
lks_kineto_read_events (LksKinetoReader *reader, LksJson *json)
{
  static const LksTraceHandler handler = { .begin = begin_event,
                                           .wants = wants_event,
                                           .argument = read_argument,
                                           .end = end_event,
                                           .wants_arguments = wants_arguments,
                                           .wants_instants = TRUE,
                                           .forking = &lks_kineto_forking };

  lks_trace_read_events (reader->reading, json, &handler, reader);
}
