/* What a rank was recorded doing: calls on the host's threads, and work on the device's streams.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef struct
{
  gint64 start;
  gint64 end;
} LksSpan;

#define LKS_SPAN_UNKNOWN ((LksSpan){ LKS_UNKNOWN, LKS_UNKNOWN })

/* The host's roles go from the outermost to the innermost. */
typedef enum
{
  LKS_ROLE_KERNEL,
  LKS_ROLE_COLLECTIVE, /* a kernel that communicates */
  LKS_ROLE_COPY,
  LKS_ROLE_MARK, /* the profiler's own mark of a step; it nests nothing */
  LKS_ROLE_FUNCTION,
  LKS_ROLE_MODULE,
  LKS_ROLE_RANGE,           /* the program's own name for a stretch of time */
  LKS_ROLE_HOST_COLLECTIVE, /* communication on a worker thread */
  LKS_ROLE_OPERATOR,
  LKS_ROLE_RUNTIME, /* a call to the device's runtime, such as a launch or a wait */
  LKS_N_ROLES,
} LksRole;

/* All that events have in common. Interned, like its texts. Numbers are -1 where unknown. */
typedef struct
{
  const char *name;
  const char *owner;     /* the operator of a kernel, where the file names it; else NULL */
  const char *shapes;    /* of the inputs, or NULL */
  const char *strides;   /* of the same inputs, or NULL */
  const char *data_type; /* of the first input, as the file spells it, or NULL */
  gint64 bytes;          /* of a copy */
  gint32 grid[3];
  gint32 block[3];
  gint32 registers;
  gint32 shared_memory;
  gint64 role; /* an LksRole; this wide so that there is no padding */
} LksEventType;

typedef struct
{
  const LksEventType *type;
  LksSpan span;

  /* Among the rank's host events: the one around this one or, for the device's work, the call that
   * launched it. LKS_NONE if there is none. */
  guint32 parent;

  /* What a launch shares with its work, or a forward operator with its backward; or LKS_NONE. */
  guint32 tag;
  guint32 step; /* the one in which it was issued */
  guint16 track;
  guint16 is_earlier; /* launched before the capture began */
} LksEvent;

/* A thread of the host, or a stream of the device. */
typedef struct
{
  gint64 process;
  gint64 number;
  gboolean is_device;
} LksTrack;

static inline LksEventType
lks_event_type_blank (const char *interned_name, LksRole role)
{
  return (LksEventType){ .name = interned_name,
                         .bytes = -1,
                         .grid = { -1, -1, -1 },
                         .block = { -1, -1, -1 },
                         .registers = -1,
                         .shared_memory = -1,
                         .role = role };
}

/* XLA numbers its operations anew after any edit, so "dot.12" is just a dot. A GPU's kernel is
 * "fusion_12". */
static inline const char *
lks_event_type_get_unnumbered_name (const LksEventType *self)
{
  const char *rest = self->owner != NULL && g_str_has_prefix (self->name, self->owner)
                         ? self->name + strlen (self->owner)
                         : "";

  return rest[0] == '.' || (rest[0] == '_' && rest[1 + strspn (rest + 1, "0123456789")] == '\0')
             ? self->owner
             : self->name;
}

static inline gboolean
lks_role_is_device (LksRole role)
{
  return role <= LKS_ROLE_COPY;
}

static inline gint32
lks_kernel_number (gint64 value)
{
  return value >= 0 ? (gint32) MIN (value, G_MAXINT32) : -1;
}

static inline guint32
lks_event_tag (gint64 value)
{
  return value >= 0 ? (guint32) (value % LKS_NONE) : LKS_NONE;
}

static inline gint64
lks_span_get_length (LksSpan span)
{
  return span.start != LKS_UNKNOWN ? span.end - span.start : LKS_UNKNOWN;
}
