/* What a run did, in order: files that stay on disk until compared, and flight-recorder dumps.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-collective.h"
#include "model/lks-cursor.h"

/* Two files of different kinds are compared as the earlier kind. */
typedef enum
{
  LKS_RECORDING_BINARY,
  LKS_RECORDING_TEXT,
  LKS_RECORDING_JSON_LINES,
  LKS_RECORDING_TRAINER_STATE,
  LKS_RECORDING_REPLAY
} LksRecordingKind;

typedef struct _LksRecording LksRecording;

typedef struct
{
  LksRecordingKind kind;
  const LksRules *rules;
  GPtrArray *schemas; /* paths of those that may describe the file, the likeliest first */
  GCancellable *cancellable;
} LksOpening;

struct _LksRecording
{
  char *file; /* relative to the folder that was opened */
  char *path;
  LksRecordingKind kind;
  gboolean is_claimed; /* a reader has made more of it */
  /* A file that cannot be read gives a cursor with a problem. */
  LksCursor *(*open) (const LksRecording *self, const LksOpening *opening);
};

typedef enum
{
  LKS_DUMP_STATE_UNKNOWN,
  LKS_DUMP_SCHEDULED,
  LKS_DUMP_STARTED, /* which is only seen if the library was told to time its collectives */
  LKS_DUMP_FINISHED,
} LksDumpState;

/* One collective that a rank asked for. Texts are interned, and empty where unknown. */
typedef struct
{
  const char *group;
  const char *operation;
  const char *data_types;
  const char *inputs;
  const char *outputs;
  gint64 sequence;
  gint64 created;
  gint64 local_group; /* the rank's own number for the group */
  gint64 n_inputs;    /* elements, or unknown */
  gint64 n_outputs;
  int source; /* of a send or receive, as positions in the group; or -1 */
  int destination;
  guint8 kind;
  guint8 state;
  guint8 has_timed_out;
  guint8 is_point_to_point;
  guint8 ends_batch; /* it stands for the entries before it, and has no sizes */
} LksDumpEntry;

typedef struct
{
  gint64 local_group;
  gint64 last_enqueued;
} LksDumpStatus;

typedef struct
{
  char *file;
  int rank;
  GArray *entries;   /* of LksDumpEntry, as issued; the oldest may be gone */
  GArray *statuses;  /* of LksDumpStatus */
  GArray *groups;    /* of LksGroup */
  gboolean has_gaps; /* entries are missing */
} LksDump;

void lks_recording_free (LksRecording *self);
LksDump *lks_dump_new (const char *file, int rank);
void lks_dump_free (LksDump *self);
char *lks_dump_entry_describe (const LksDumpEntry *entry);
