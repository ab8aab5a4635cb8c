/* A sequence of records that is read once, from the start, however long it is.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-rules.h"

#include <gio/gio.h>

/* A record before it is decoded. Two with equal bytes are equal. */
typedef struct
{
  LksSlice bytes;
  gint64 number;
  gint64 ordinal; /* among the records of its shape */
  gint64 offset;  /* of its bytes, or unknown */
  guint64 shape;  /* only records of one shape can be versions of each other */
} LksRawRecord;

typedef enum
{
  LKS_VALUE_PLAIN,
  LKS_VALUE_CHOICE,   /* decides which fields lie below it */
  LKS_VALUE_VOLATILE, /* differs from run to run */
  LKS_VALUE_DOUBTFUL, /* may be a clock, so a difference is only noted */
} LksValueRole;

typedef struct
{
  const char *path;
  const char *text;
  LksValueRole role;
} LksValue;

typedef struct
{
  GStringChunk *strings;
  const char *place; /* as its reader names it; NULL for a collective, which has the next two */
  const char *group;
  gint64 position;
  const char *text;       /* the record in one line, or NULL to list its fields */
  GArray *values;         /* of LksValue; with none, the record is compared as bytes */
  gboolean is_told_whole; /* a difference quotes the text, and not the field alone */
  gboolean is_told_by_offset;
  int step;     /* or -1 */
  guint32 pair; /* of collectives, or LKS_NONE */
} LksRecord;

typedef struct
{
  char *name;
  gint64 count;
} LksCount;

typedef enum
{
  LKS_CURSOR_MASKED = 1 << 0,   /* the bytes are a line of a log */
  LKS_CURSOR_FIXED = 1 << 1,    /* records never shift, so there is nothing to align */
  LKS_CURSOR_COUNTS = 1 << 2,   /* worth reading to the end for its counts alone */
  LKS_CURSOR_VERBATIM = 1 << 3, /* an exact comparison covers every byte that has an offset */
  LKS_CURSOR_JSON = 1 << 4,     /* the bytes are JSON */
  LKS_CURSOR_LABELLED = 1 << 5, /* lines start with the number of a task, as from "srun --label" */
} LksCursorFlags;

typedef struct _LksCursor LksCursor;

typedef struct
{
  /* FALSE at the end and after an error. The bytes are valid until the next call. */
  gboolean (*next) (LksCursor *self, LksRawRecord *raw);
  /* @raw may be a copy of any earlier record. */
  void (*decode) (LksCursor *self, const LksRawRecord *raw, LksRecord *record);
  /* Optional: passes over equal records in bulk, all but the last @n_kept. Returns how many. */
  gint64 (*skip_common) (LksCursor *self, LksCursor *other, guint n_kept);
  /* Optional. */
  void (*clear) (LksCursor *self);
} LksCursorClass;

struct _LksCursor
{
  const LksCursorClass *class;
  LksCursorFlags flags;
  GArray *counts;         /* of LksCount; the first is of the records themselves */
  gboolean has_substance; /* an equal comparison means something */
  GPtrArray *problems;    /* an error means that not everything was read */
};

gpointer lks_cursor_new (const LksCursorClass *class, gsize size, const char *record_name);
void lks_cursor_free (LksCursor *self);
void lks_cursor_count (LksCursor *self, const char *name, gint64 amount);

static inline void
lks_cursor_count_records (LksCursor *self, gint64 amount)
{
  LKS_AT (self->counts, LksCount, 0)->count += amount;
}

LksRecord *lks_record_new (LksCursor *cursor, const LksRawRecord *raw);
void lks_record_free (LksRecord *self);
const char *lks_record_keep (LksRecord *self, LksSlice text);
const char *lks_record_print (LksRecord *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void lks_record_add (LksRecord *self, const char *path, LksSlice text, LksValueRole role);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksCursor, lks_cursor_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksRecord, lks_record_free)
