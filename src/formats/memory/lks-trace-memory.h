/* The [memory] events of a PyTorch trace.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"

/* Numbers are unknown where the event lacks them. */
typedef struct
{
  gint64 time;
  gint64 address;
  gint64 bytes; /* negative for a free */
  gint64 allocated;
  gint64 reserved;
  gint32 device_type;
  gint32 device_id;
  guint32 track;
  gboolean has_failed;
} LksMemoryEvent;

#define LKS_MEMORY_EVENT_BLANK                                                                     \
  ((LksMemoryEvent){ .address = LKS_UNKNOWN,                                                       \
                     .bytes = LKS_UNKNOWN,                                                         \
                     .allocated = LKS_UNKNOWN,                                                     \
                     .reserved = LKS_UNKNOWN })

gboolean lks_memory_event_read_argument (LksMemoryEvent *self, LksJson *json, LksSlice key);
void
lks_trace_join_memory (LksReading *reading, const LksRank *rank, GArray *events, gint64 base_time);
