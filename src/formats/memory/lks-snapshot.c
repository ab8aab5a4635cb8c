/* PyTorch's memory snapshots: the allocator's state at the end, and the events that led to it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-number.h"
#include "formats/memory/lks-memory-reading.h"
#include "formats/memory/lks-snapshot-stacks.h"
#include "formats/recordings/lks-recording-formats.h"

#include <glib/gi18n.h>

typedef struct
{
  LksReading *reading;
  const LksPickle *pickle;
  LksSnapshotStacks *stacks;
  LksPickledList segments;
  LksPickledList annotations;
  guint n_damaged;
} Snapshot;

/* One device. Levels count from 0 until the end tells where they began. */
typedef struct
{
  LksLiveBlocks live;
  gint64 allocated;
  gint64 reserved;
  gint64 older; /* the size of the blocks that were allocated before the first entry */
} Replay;

static gint64
get_integer (const Snapshot *self, LksPickled record, const char *key)
{
  return lks_pickle_get_integer (self->pickle, lks_pickle_find (self->pickle, record, key));
}

static LksSlice
get_text (const Snapshot *self, LksPickled record, const char *key)
{
  return lks_pickle_get_text (self->pickle, lks_pickle_find (self->pickle, record, key));
}

static LksPickledList
get_list (const Snapshot *self, LksPickled record, const char *key)
{
  return lks_pickle_get_list (self->pickle, lks_pickle_find (self->pickle, record, key));
}

static gint64
get_time (const Snapshot *self, LksPickled record)
{
  gint64 time = get_integer (self, record, "time_us");

  return time > 0 && time < G_MAXINT64 / 2000 ? time * 1000 : LKS_UNKNOWN;
}

static const LksFrame *
get_stack (Snapshot *self, LksPickled entry)
{
  const LksFrame *stack = lks_snapshot_stacks_find (self->stacks, entry);

  return stack != NULL ? stack : lks_frame_get_stand_in (LKS_FRAME_NO_PYTHON);
}

static gint64
add_level (Replay *replay, gint64 time)
{
  return lks_memory_add_level (replay->live.memory, time, replay->allocated, replay->reserved);
}

/* Also for an allocation, whose address may be that of a block whose free was lost. */
static void
change_block (Snapshot *self, Replay *replay, LksPickled entry, gint64 size, gboolean is_freed)
{
  gint64 address = get_integer (self, entry, "addr"), time;
  LksBlock *known = lks_live_blocks_take (&replay->live, address);

  if (known != NULL)
    replay->allocated -= known->size;
  else if (is_freed)
    {
      replay->allocated -= size;
      replay->older += size;
    }
  replay->allocated += is_freed ? 0 : size;
  time = add_level (replay, get_time (self, entry));
  if (known != NULL)
    known->life.end = time;
  if (!is_freed)
    lks_live_blocks_add (&replay->live, address,
                         (LksBlock){ { time, LKS_NEVER }, size, get_stack (self, entry) });
}

static void
add_shortage (Snapshot *self, Replay *replay, LksPickled entry)
{
  LksShortage shortage = { add_level (replay, get_time (self, entry)),
                           lks_check_memory_size (get_integer (self, entry, "size")),
                           lks_check_memory_size (get_integer (self, entry, "device_free")),
                           get_stack (self, entry) };

  lks_memory_add_shortage (replay->live.memory, shortage);
}

/* A free comes twice: when the tensor lets go, and when the block can be used again. */
static void
read_entry (Snapshot *self, Replay *replay, LksPickled entry)
{
  LksSlice action = get_text (self, entry, "action");
  gboolean is_freed = lks_slice_is (action, "free_requested"),
           is_block = is_freed || lks_slice_is (action, "alloc");
  gint64 size;

  if (lks_slice_is (action, "oom"))
    add_shortage (self, replay, entry);
  self->n_damaged += action.length == 0;
  if (!is_block && !lks_slice_has_prefix (action, "segment_"))
    return;

  size = get_integer (self, entry, "size");
  if (!lks_is_block_size (size))
    self->n_damaged++;
  else if (is_block)
    change_block (self, replay, entry, size, is_freed);
  else
    {
      replay->reserved +=
          lks_slice_is (action, "segment_alloc") || lks_slice_is (action, "segment_map") ? size
                                                                                         : -size;
      add_level (replay, get_time (self, entry));
    }
}

/* A block that is in use at the end, and that no entry allocated, was there all along. */
static void
read_final_block (Snapshot *self, Replay *replay, LksPickled block, gint64 address)
{
  /* Before PyTorch 2.1 the size and the stack were in a history of the block. */
  LksPickledList history = get_list (self, block, "history");
  LksPickled origin = history.length > 0 ? history.items[0] : block;
  gint64 size = get_integer (self, origin, history.length > 0 ? "real_size" : "requested_size");
  const LksFrame *stack;

  if (!lks_slice_is (get_text (self, block, "state"), "active_allocated") ||
      lks_live_blocks_take (&replay->live, address) != NULL)
    return;
  size = size != LKS_UNKNOWN ? size : get_integer (self, block, "size");
  if (!lks_is_block_size (size))
    {
      self->n_damaged++;
      return;
    }

  replay->older += size;
  stack = lks_snapshot_stacks_find (self->stacks, origin);
  if (stack != NULL)
    *(LksBlock *) lks_array_grow (replay->live.memory->blocks) =
        (LksBlock){ { LKS_UNKNOWN, LKS_NEVER }, size, stack };
}

/* Returns its size. */
static gint64
read_segment (Snapshot *self, Replay *replay, LksPickled segment)
{
  LksPickledList blocks = get_list (self, segment, "blocks");
  gint64 size = get_integer (self, segment, "total_size");
  guint64 next = get_integer (self, segment, "address");

  for (guint32 i = 0; i < blocks.length; i++)
    {
      gint64 address = get_integer (self, blocks.items[i], "address");

      read_final_block (self, replay, blocks.items[i],
                        address != LKS_UNKNOWN ? address : (gint64) next);
      next += get_integer (self, blocks.items[i], "size");
    }
  self->n_damaged += !lks_is_block_size (size);
  return lks_is_block_size (size) ? size : 0;
}

static gint64
get_device (const Snapshot *self, LksPickled record)
{
  return MAX (get_integer (self, record, "device"), 0);
}

/* The ends of the first range whose name starts with @prefix, and of those with the same name. The
 * profiler's ranges each have a number of their own. */
static void
read_step_ends (Snapshot *self, LksMemory *memory, gint64 device, const char *prefix)
{
  LksSpan span = lks_memory_get_span (memory);
  LksSlice first = { NULL, 0 };

  for (guint32 i = 0; i < self->annotations.length; i++)
    {
      LksPickled annotation = self->annotations.items[i];
      LksSlice name = get_text (self, annotation, "name");
      gint64 time = get_time (self, annotation);

      if (!lks_slice_has_prefix (name, prefix) || get_device (self, annotation) != device ||
          !lks_slice_is (get_text (self, annotation, "stage"), "END") || time <= span.start)
        continue;
      name.length = g_ascii_isdigit (name.data[name.length - 1]) ? strlen (prefix) : name.length;
      first = first.data != NULL ? first : name;
      if (!lks_slice_equal (name, first))
        continue;
      span.start = time;
      g_array_append_val (memory->step_ends, time);
    }
}

static void
read_device (Snapshot *self, int device, LksPickledList entries)
{
  LksMemory *memory =
      lks_reading_add_memory (self->reading, "gpu", device, LKS_MEMORY_FROM_SNAPSHOT);
  Replay replay = { .live = lks_live_blocks_begin (memory) };
  gint64 start = entries.length > 0 ? get_time (self, entries.items[0]) : LKS_UNKNOWN;
  gint64 final_reserved = 0;

  add_level (&replay, start);
  for (guint32 i = 0; i < entries.length; i++)
    read_entry (self, &replay, entries.items[i]);
  for (guint32 i = 0; i < self->segments.length; i++)
    if (get_device (self, self->segments.items[i]) == device)
      final_reserved += read_segment (self, &replay, self->segments.items[i]);
  lks_live_blocks_clear (&replay.live);

  LKS_FOR_EACH (LksLevel, level, memory->levels)
    {
      level->allocated += replay.older;
      level->reserved = lks_check_memory_size (level->reserved - replay.reserved + final_reserved);
    }
  memory->flags = (start == LKS_UNKNOWN ? LKS_MEMORY_IS_UNTIMED : 0) |
                  (memory->levels->len == 1 ? LKS_MEMORY_IS_STILL : 0);
  if (start != LKS_UNKNOWN)
    read_step_ends (self, memory, device, "ProfilerStep#");
  if (start != LKS_UNKNOWN && memory->step_ends->len == 0)
    read_step_ends (self, memory, device, "Optimizer.step#");
}

/* A list that is shared counts each time, as it is read each time. */
static void
read_devices (Snapshot *self, LksPickledList traces)
{
  LksPickledList entries[LKS_MAX_DEVICES] = { { NULL, 0 } };
  gboolean is_used[LKS_MAX_DEVICES] = { FALSE };
  guint64 n_events = 0, n_devices = 0;

  for (guint32 i = 0; i < MIN (traces.length, LKS_MAX_DEVICES); i++)
    {
      entries[i] = lks_pickle_get_list (self->pickle, traces.items[i]);
      is_used[i] = entries[i].length > 0;
      n_events += entries[i].length;
    }
  for (guint32 i = 0; i < self->segments.length; i++)
    {
      gint64 device = get_device (self, self->segments.items[i]);

      n_events += get_list (self, self->segments.items[i], "blocks").length;
      self->n_damaged += device >= LKS_MAX_DEVICES;
      if (device < LKS_MAX_DEVICES)
        is_used[device] = TRUE;
    }
  for (int i = 0; i < LKS_MAX_DEVICES; i++)
    n_devices += is_used[i];
  if (!lks_reading_check_memory_events (
          self->reading,
          n_events + n_devices * ((guint64) self->segments.length + self->annotations.length)))
    return;

  for (int i = 0; i < LKS_MAX_DEVICES && !g_cancellable_is_cancelled (self->reading->cancellable);
       i++)
    if (is_used[i])
      read_device (self, i, entries[i]);
  if (n_devices == 0)
    lks_reading_warn (self->reading, 0, _ ("The snapshot holds no memory of any device"));
}

static void
read_snapshot (LksReading *reading)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LksPickle) pickle = lks_pickle_read (reading->input, reading->path, &error);
  g_autoptr (LksSnapshotStacks) stacks = lks_snapshot_stacks_new (reading, pickle);
  Snapshot self = { .reading = reading, .pickle = pickle, .stacks = stacks };
  LksPickled root;

  if (pickle == NULL)
    {
      lks_reading_fail (reading, 0, "%s", error->message);
      return;
    }

  /* torch.cuda.memory_snapshot() gives the segments alone. */
  root = lks_pickle_get_root (pickle);
  self.segments = lks_pickle_get_list (pickle, root);
  if (self.segments.length == 0)
    self.segments = get_list (&self, root, "segments");
  self.annotations = get_list (&self, root, "external_annotations");
  if (lks_pickle_find (pickle, root, "device_traces") == LKS_PICKLED_NOTHING &&
      (self.segments.length == 0 || get_integer (&self, self.segments.items[0], "total_size") < 0))
    {
      lks_reading_add_recording (reading, LKS_RECORDING_BINARY, FALSE);
      return;
    }

  read_devices (&self, get_list (&self, root, "device_traces"));
  lks_reading_report_damaged_memory (reading, self.n_damaged);
}

static gboolean
recognize (const LksReading *reading)
{
  LksSlice head = reading->head;

  return lks_is_pickle (head) &&
         (lks_slice_contains (head, "device_traces") ||
          (lks_slice_contains (head, "total_size") && lks_slice_contains (head, "blocks")));
}

const LksFormat lks_format_memory_snapshot = { N_ ("a memory snapshot"), recognize, read_snapshot,
                                               NULL };
