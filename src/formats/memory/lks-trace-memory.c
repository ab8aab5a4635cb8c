/* SPDX-License-Identifier: MIT */

#include "formats/memory/lks-trace-memory.h"

#include "formats/memory/lks-memory-reading.h"
#include "formats/memory/lks-trace-stacks.h"

/* The numbers of c10::DeviceType. The last is for back ends outside PyTorch, such as Ascend's. */
#define DEVICE_CPU 0
#define DEVICE_PRIVATE 20

typedef struct
{
  LksLiveBlocks live;
  GHashTable *counts; /* of the live blocks of each size, where there are no addresses */
  gint64 allocated;
} Replay;

/* FALSE, having read nothing, if @key is not about memory. */
gboolean
lks_memory_event_read_argument (LksMemoryEvent *self, LksJson *json, LksSlice key)
{
  if (lks_slice_is (key, "Bytes"))
    self->bytes = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "Addr"))
    self->address = lks_json_read_fixed (json, 0);
  else if (lks_slice_is (key, "Total Allocated"))
    self->allocated = lks_check_memory_size (lks_json_read_fixed (json, 0));
  else if (lks_slice_is (key, "Total Reserved"))
    self->reserved = lks_check_memory_size (lks_json_read_fixed (json, 0));
  else if (lks_slice_is (key, "Device Type"))
    self->device_type = lks_kernel_number (lks_json_read_fixed (json, 0));
  else if (lks_slice_is (key, "Device Id"))
    self->device_id = lks_kernel_number (lks_json_read_fixed (json, 0));
  else
    return FALSE;
  return TRUE;
}

static void
replay_free (gpointer data)
{
  Replay *replay = data;

  lks_live_blocks_clear (&replay->live);
  g_hash_table_unref (replay->counts);
  g_free (replay);
}

static Replay *
ensure_replay (LksReading *reading, GHashTable *replays, const LksMemoryEvent *event, int rank)
{
  int kind = (event->device_type != DEVICE_CPU) + (event->device_type == DEVICE_PRIVATE),
      number = kind > 0 ? CLAMP (event->device_id, 0, LKS_MAX_DEVICES - 1) : 0;
  gpointer key = GINT_TO_POINTER (kind * LKS_MAX_DEVICES + number);
  Replay *replay = g_hash_table_lookup (replays, key);
  LksMemory *memory;

  if (replay != NULL)
    return replay;
  memory = lks_reading_add_memory (reading, (const char *const[]){ NULL, "gpu", "npu" }[kind],
                                   number, LKS_MEMORY_FROM_TRACE);
  memory->rank = rank;
  memory->flags = event->allocated == LKS_UNKNOWN ? LKS_MEMORY_IS_RELATIVE : 0;
  replay = g_new (Replay, 1);
  *replay = (Replay){ lks_live_blocks_begin (memory), g_hash_table_new (NULL, NULL), 0 };
  g_hash_table_insert (replays, key, replay);
  return replay;
}

/* With no addresses, a free is taken to be that of the newest block of its size. */
static gint64
make_up_address (Replay *replay, gint64 bytes)
{
  gpointer size = GSIZE_TO_POINTER (ABS (bytes));
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (replay->counts, size)) + (bytes > 0);

  g_hash_table_insert (replay->counts, size, GUINT_TO_POINTER (count - (bytes < 0 && count > 0)));
  return (gint64) lks_hash_mix (ABS (bytes), count);
}

static void
replay_event (Replay *replay, const LksMemoryEvent *event, gint64 time, const LksFrame *stack)
{
  LksMemory *memory = replay->live.memory;
  gint64 address;
  LksBlock *known;

  replay->allocated = event->allocated != LKS_UNKNOWN
                          ? event->allocated
                          : replay->allocated + (event->has_failed ? 0 : event->bytes);

  /* The host reserves nothing, which the trace writes as 0. */
  time = lks_memory_add_level (memory, time, replay->allocated,
                               lks_memory_is_of_host (memory) ? LKS_UNKNOWN : event->reserved);
  if (event->has_failed)
    {
      lks_memory_add_shortage (memory, (LksShortage){ time, event->bytes, LKS_UNKNOWN, stack });
      return;
    }
  address = event->address != LKS_UNKNOWN ? event->address : make_up_address (replay, event->bytes);
  known = lks_live_blocks_take (&replay->live, address);
  if (known != NULL)
    known->life.end = time;
  if (event->bytes > 0)
    lks_live_blocks_add (&replay->live, address,
                         (LksBlock){ { time, LKS_NEVER }, event->bytes, stack });
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksMemoryEvent *) a)->time, ((const LksMemoryEvent *) b)->time);
}

/* @events are LksMemoryEvents in any order. The host events of @rank are nested, and they alone
 * have @base_time added. */
void
lks_trace_join_memory (LksReading *reading, const LksRank *rank, GArray *events, gint64 base_time)
{
  g_autoptr (GHashTable) replays = g_hash_table_new_full (NULL, NULL, NULL, replay_free);
  g_autoptr (LksTraceStacks) stacks = NULL;
  guint n_damaged = 0;

  if (events->len == 0 || !lks_reading_check_memory_events (reading, events->len))
    return;
  stacks = lks_trace_stacks_new (reading, rank);
  lks_array_sort (events, compare_times);
  LKS_FOR_EACH (LksMemoryEvent, event, events)
    {
      gint64 time = event->time + base_time;

      if (event->bytes == LKS_UNKNOWN ||
          !(event->has_failed ? event->bytes >= 0 : lks_is_block_size (ABS (event->bytes))))
        n_damaged++;
      else
        replay_event (ensure_replay (reading, replays, event, rank->number), event, time,
                      lks_trace_stacks_find (stacks, event->track, time));
    }
  lks_reading_report_damaged_memory (reading, n_damaged);
}
