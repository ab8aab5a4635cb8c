/* What one file says about a run. Readers fill fragments in; lks_assemble() joins them.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-run.h"

/* Where the same time is recorded in several forms, the most detailed one is used and the others
 * only fill its gaps. */
typedef enum
{
  LKS_DETAIL_KERNEL_LIST,
  LKS_DETAIL_EVENT_DATABASE,
  LKS_DETAIL_TRACE,
  LKS_DETAIL_CLUSTER_DATABASE,
  LKS_DETAIL_CLUSTER_TEXT,
  LKS_DETAIL_RANK_DATABASE,
  LKS_DETAIL_RANK_TEXT,
} LksDetail;

/* Some profilers run a program many times and list its kernels each time. Of a folder's lists only
 * those of the best sort count, and of passes only one. */
typedef enum
{
  LKS_PASS_NONE,
  LKS_PASS_UNTIMED,
  LKS_PASS_MERGED_UNTIMED,
  LKS_PASS_SINGLE,
  LKS_PASS_MERGED,
  LKS_PASS_DATABASE,
  LKS_PASS_TRACE
} LksPass;

#define LKS_NO_RANK (-1)
#define LKS_NO_STEP (-1)

/* Starts the id of a group of which a file gives only the ending. */
#define LKS_GROUP_ID_ENDING "…"

/* One rank's activity within one file. A collective's step indexes step_numbers and rank.steps,
 * and its group indexes the fragment's groups. */
typedef struct
{
  LksRank rank;         /* its number is LKS_NO_RANK if the file does not say */
  GArray *step_numbers; /* of int */
  guint32 last_track;   /* spares most events a look-up */
} LksCapture;

typedef struct
{
  char *file; /* relative to the folder that was opened */
  LksDetail detail;
  LksPass pass;
  int world_size;
  guint repeat;
  gboolean lacks_launches;
  gint64 n_files_in_run; /* as a digest states it, or 0 */

  /* Files under this folder that name no rank belong to this one. */
  char *rank_folder;
  int folder_rank;
  char *folder_order; /* sorts the folders if none has a rank; may be NULL */

  /* Files with the same one are slices of a single file; may be NULL. */
  char *whole;

  GPtrArray *captures; /* of LksCapture */
  GHashTable *captures_by_rank;
  GArray *groups; /* of LksGroup */
  GHashTable *groups_by_id;
  GArray *links; /* of LksLink, whose step is a step's number */

  GPtrArray *traits[LKS_N_TRAITS];
  GPtrArray *graphs;
  LksCompileLog *compile_log; /* or NULL */
  GPtrArray *panels;
  GPtrArray *counter_tables;
  GPtrArray *settings;
  GPtrArray *recordings;
  GPtrArray *schemas;
  GPtrArray *dumps;
  GPtrArray *memory;
  GPtrArray *problems;
} LksFragment;

LksFragment *lks_fragment_new (const char *file);
void lks_fragment_free (LksFragment *self);
LksCapture *lks_fragment_ensure_capture (LksFragment *self, int rank);
LksCapture *lks_fragment_ensure_unranked (LksFragment *self, int key);
LksCapture *lks_fragment_add_unranked_after (LksFragment *self, const LksCapture *other);
guint32 lks_fragment_ensure_group (LksFragment *self, const char *interned_id);

guint32 lks_capture_ensure_step (LksCapture *self, int number);
LksCollective *lks_capture_add_collective (LksCapture *self, const LksCollective *op);
void lks_capture_mark_step (LksCapture *self, int number, LksSpan span);
LksEvent *lks_capture_add_event (LksCapture *self,
                                 const LksEventType *interned_type,
                                 LksSpan span,
                                 gint64 process,
                                 gint64 track);
gint64 lks_capture_get_device (const LksCapture *self);
void lks_capture_absorb (LksCapture *self, LksCapture *slice);
void lks_capture_place_in_steps (LksCapture *self);
