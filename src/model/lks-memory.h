/* What one allocator held over time, and for whom.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-strings.h"
#include "model/lks-event.h"

#define LKS_DEVICE_HOST "host"

/* The end of a block that was not freed. */
#define LKS_NEVER G_MAXINT64

/* Larger sizes are damage. Below this, a sum over all blocks cannot overflow. */
#define LKS_MAX_BLOCK_SIZE ((gint64) 1 << 38)
#define LKS_MAX_MEMORY_SIZE ((gint64) 1 << 50)
#define LKS_MAX_MEMORY_EVENTS 16000000
#define LKS_MAX_STACK_DEPTH 1024

typedef enum
{
  LKS_FRAME_FUNCTION, /* the user's, in Python */
  LKS_FRAME_MODULE,
  LKS_FRAME_RANGE,    /* the program's own name for a stretch of time */
  LKS_FRAME_BACKWARD, /* a node of the backward pass */
  LKS_FRAME_OPERATOR,

  /* These stand for what a file does not say. */
  LKS_FRAME_NO_PYTHON,
  LKS_FRAME_NO_OPERATOR,
  LKS_FRAME_BEFORE,
  LKS_N_FRAME_ROLES
} LksFrameRole;

/* The innermost frame of a call stack. Interned, so that one address stands for the whole stack. */
typedef struct _LksFrame LksFrame;

struct _LksFrame
{
  const LksFrame *caller;
  const char *name;
  const char *file; /* of a function, without folders */
  guint32 line;
  guint16 role;
  guint16 is_in_model; /* it is called by a module */
};

/* The totals after one event. */
typedef struct
{
  gint64 time;
  gint64 allocated; /* held by tensors */
  gint64 reserved;  /* taken from the driver; may be unknown */
} LksLevel;

typedef struct
{
  LksSpan life; /* live from its start, which is unknown if older than the recording, to its end */
  gint64 size;
  const LksFrame *stack;
} LksBlock;

/* An allocation that failed. */
typedef struct
{
  gint64 time;
  gint64 size;
  gint64 free; /* what the driver had left, or unknown */
  const LksFrame *stack;
} LksShortage;

/* Memory that is counted apart from the allocator's, and never added to it. */
typedef struct
{
  const char *name;
  gint64 peak_allocated; /* may be unknown */
  gint64 peak_reserved;
  gboolean is_module; /* a part of the driver's account, rather than another allocator */
} LksPool;

typedef enum
{
  LKS_MEMORY_IS_RELATIVE = 1 << 0, /* levels count from the start, and owners are estimates */
  LKS_MEMORY_IS_UNTIMED = 1 << 1,  /* times give only the order */
  LKS_MEMORY_IS_STILL = 1 << 2,    /* one moment, with no history */
  LKS_MEMORY_LACKS_OWNERS = 1 << 3,
} LksMemoryFlags;

/* Where one device is recorded in several forms, the last of these is used. */
typedef enum
{
  LKS_MEMORY_FROM_BLOCKS, /* a table of blocks, which gives levels only as an aside */
  LKS_MEMORY_FROM_TOTALS, /* a table of levels or pools */
  LKS_MEMORY_FROM_DATABASE,
  LKS_MEMORY_FROM_TRACE,
  LKS_MEMORY_FROM_SNAPSHOT,
  LKS_N_MEMORY_FORMS
} LksMemoryForm;

typedef struct
{
  const char *file;
  int rank;
  const char *device; /* "gpu:0", "npu:4" or LKS_DEVICE_HOST */
  LksMemoryForm form;
  LksMemoryFlags flags;
  GArray *levels;    /* of LksLevel; events of one instant are set a nanosecond apart */
  GArray *blocks;    /* of LksBlock */
  GArray *step_ends; /* of gint64, ascending, where the file itself marks them */
  GArray *shortages; /* of LksShortage */
  GArray *pools;     /* of LksPool */
} LksMemory;

LksMemory *lks_memory_new (const char *file, const char *device, LksMemoryForm form);
void lks_memory_free (LksMemory *self);
gint64 lks_memory_add_level (LksMemory *self, gint64 time, gint64 allocated, gint64 reserved);
void lks_memory_add_shortage (LksMemory *self, LksShortage shortage);
void lks_memory_note_pool (LksMemory *self, LksPool pool);
guint32 lks_memory_count_levels_until (const LksMemory *self, gint64 time);
const LksLevel *lks_memory_find_level (const LksMemory *self, gint64 time);
const LksLevel *lks_memory_find_peak (const LksMemory *self, guint32 first, guint32 end);
gint64 lks_memory_sum_blocks (const LksMemory *self, gint64 time);
LksSpan lks_memory_get_span (const LksMemory *self);

const LksFrame *lks_frame_get_stand_in (LksFrameRole role);

static inline gboolean
lks_memory_is_of_host (const LksMemory *self)
{
  return strcmp (self->device, LKS_DEVICE_HOST) == 0;
}

static inline gboolean
lks_block_is_live (const LksBlock *self, gint64 time)
{
  return self->life.start <= time && time < self->life.end;
}
