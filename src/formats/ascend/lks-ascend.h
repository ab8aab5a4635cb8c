/* Conventions common to all of the Ascend profilers' files.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"

/* An operator, range or Python frame on the host. */
typedef struct
{
  LksSlice name; /* ends with a NUL */
  gboolean is_frame;
  LksSpan span;
  guint32 process;
  guint32 thread;
  const char *shapes; /* or NULL */
  gint64 sequence;
} LksAscendCall;

/* The name of the call to CANN that starts an operator's kernel. */
#define LKS_ASCEND_LAUNCH "Node@launch"

typedef struct
{
  const char *name; /* interned */
  LksSpan span;
  guint32 process;
  guint32 thread;
  gint64 connection; /* which its kernel has too */
} LksAscendRuntimeCall;

/* Where lks_ascend_walk() has got to. */
typedef struct
{
  LksReading *reading;
  LksJson *json;
  gboolean is_cluster;
  LksTree *rank_set; /* or NULL */
  int step;
} LksAscendWalk;

/* Reads the value of a key "<name>@<hash>". */
typedef void (*LksAscendEntryFunc) (LksAscendWalk *walk, LksSlice key);

void lks_ascend_walk (LksReading *reading, LksAscendEntryFunc read_entry);
double lks_ascend_read_time (LksJson *json);
gboolean lks_ascend_looks_idle (const LksReading *reading);

gboolean lks_ascend_is_collective (LksSlice name);
gboolean lks_ascend_is_misaligned (LksSlice task, gint64 size);
void lks_ascend_check_times (LksReading *reading, LksCollective *op, gint64 line);
LksCollective *lks_ascend_add_event (LksReading *reading,
                                     LksCapture *capture,
                                     LksSlice name,
                                     const char *group_id,
                                     LksSpan span);
void lks_ascend_add_call (LksReading *reading, LksCapture *capture, const LksAscendCall *call);
gboolean lks_ascend_is_bare (const LksCapture *capture);
void lks_ascend_add_runtime_calls (LksReading *reading, LksCapture *capture, GArray *calls);
const char *lks_ascend_intern_owner (LksReading *reading, LksSlice text);
void lks_ascend_finish (LksReading *reading,
                        LksCapture *process,
                        GArray *collective_devices,
                        gboolean has_steps);
LksLink lks_ascend_start_link (LksReading *reading, LksSlice entry, int step);
void lks_ascend_add_link (LksReading *reading, LksLink link, gint64 source, gint64 destination);
void lks_ascend_declare_step (LksReading *reading,
                              LksSlice step,
                              LksSlice type,
                              gint64 index,
                              LksStatedSteps times);
void lks_ascend_declare_group (LksReading *reading,
                               const char *hash,
                               const char *role,
                               const LksTree *ranks);
const char *lks_ascend_hash_group (LksReading *reading, const char *group_id);
void lks_ascend_name_collective (LksReading *reading, LksCollective *op, LksSlice name);
LksSlice lks_ascend_split_key (LksReading *reading, LksSlice key, guint32 *group);
gboolean lks_ascend_is_total (LksSlice name);
int lks_ascend_parse_step (LksSlice step);
void lks_ascend_claim_folder (LksReading *reading, gint64 rank);
