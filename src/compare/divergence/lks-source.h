/* One pair of sequences that ought to agree, and where they do not. Immutable once compared.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-hangs.h"
#include "compare/divergence/lks-series.h"
#include "compare/lks-status.h"
#include "model/lks-cursor.h"

/* In the order in which they are listed. */
typedef enum
{
  LKS_SOURCE_DUMP, /* one rank's flight recorder, between the runs */
  LKS_SOURCE_HANG, /* the flight recorders of one run */
  LKS_SOURCE_FILE,
  LKS_SOURCE_COLLECTIVES, /* of one rank, between the runs */
  LKS_SOURCE_ALL_GROUPS,  /* of one run, whose ranks agree in each */
  LKS_SOURCE_GROUP,       /* the ranks of one group of one run */
} LksSourceKind;

/* Where a record is. A file's reader names the place; a collective has a group and a position. */
typedef struct
{
  const char *name;
  const char *group;
  gint64 position; /* in its step or, in a dump, its sequence number */
  int step;        /* or -1 */
} LksPlace;

typedef enum
{
  /* What did not count. */
  LKS_IGNORED_BY_NAME, /* a field or a pattern */
  LKS_IGNORED_STAMPS,
  LKS_IGNORED_PROCESS_IDS,
  LKS_IGNORED_ADDRESSES,
  LKS_IGNORED_LINE_ENDS,
  LKS_IGNORED_TOLERANCE, /* which is the text */
  LKS_IGNORED_DURATIONS,
  LKS_IGNORED_PROGRESS_BARS,
  LKS_IGNORED_COLOURS,
  LKS_IGNORED_ORDER_OF_RANKS,
  LKS_IGNORED_IN_COLLECTIVES,
  LKS_IGNORED_IN_DUMPS,
  LKS_IGNORED_TRANSFERS,
  LKS_IGNORED_UNPLACED_TRANSFERS, /* in groups of unknown members */

  /* What qualifies the result. */
  LKS_NOTE_TOO_MANY_SERIES,
  LKS_NOTE_FORGOTTEN_ENTRIES,
  LKS_NOTE_UNSHARED_STEPS,
  LKS_NOTE_NARROWED,
  LKS_NOTE_NO_GROUP,
  LKS_NOTE_DOUBTFUL_FIELD, /* its path and both values */
  LKS_NOTE_REST_UNREAD,    /* these three have the place through which the sides agree */
  LKS_NOTE_BASELINE_GOES_ON,
  LKS_NOTE_CANDIDATE_GOES_ON,
  LKS_NOTE_TIMED_OUT,    /* at the first fault */
  LKS_NOTE_IN_BOTH_RUNS, /* of the source's shared difference */
  LKS_N_REMARKS
} LksRemarkKind;

typedef struct
{
  LksRemarkKind kind;
  const char *texts[1 + LKS_N_SIDES];
  LksPlace place;
} LksRemark;

/* How the byte offset of a difference bears on its place. */
typedef enum
{
  LKS_OFFSET_IS_BESIDE_PLACE,
  LKS_OFFSET_IS_PLACE,
  LKS_OFFSET_REFINES_PLACE,
} LksOffsetRole;

/* A line of the two sides set against each other. Any text may be NULL. */
typedef struct
{
  LksStatus status;
  gboolean is_gap; /* stands for equal records that are not shown */
  const char *field;
  LksPlace places[LKS_N_SIDES];
  const char *texts[LKS_N_SIDES];
  const char *unmasked[LKS_N_SIDES]; /* a changed line's texts, blank where they do not count */
  guint32 pair;                      /* of collectives, or LKS_NONE */
  guint32 difference;                /* or LKS_NONE */
} LksSourceRow;

typedef struct
{
  LksPlace place;
  const char *field;               /* or NULL */
  const char *texts[LKS_N_SIDES];  /* NULL where a side has ended, or lacks the field */
  const char *groups[LKS_N_SIDES]; /* of the collectives that the texts are of, or NULL */
  LksOffsetRole offset_role;
  gint64 offset; /* of the first byte that differs, or unknown */
  int step;      /* or -1 */
  guint32 row;
} LksDifference;

typedef struct
{
  GStringChunk *strings;
  LksSourceKind kind;
  const char *subject;         /* the file or the group; else empty */
  int rank;                    /* or -1 */
  int side;                    /* the one run whose ranks are set against each other, or -1 */
  GArray *camps[LKS_N_SIDES];  /* of int: the ranks that each column of a group stands for */
  GArray *rows;                /* of LksSourceRow */
  GArray *differences;         /* of LksDifference */
  gboolean is_lone;            /* only one side has it */
  gboolean has_more;           /* differences than were kept */
  GArray *counts[LKS_N_SIDES]; /* of LksCount; NULL where a side lacks the source */
  GPtrArray *series;           /* of LksSeries, those that part first */
  GArray *ignored;             /* of LksRemark, like the notes */
  GArray *notes;
  LksDifference shared; /* the first difference, if it was taken back for being in both runs */

  /* Of a hang, which has a row and a difference for each fault. They borrow from the other two. */
  GArray *faults;
  GPtrArray *dump_groups;
  LksRun *run;

  GPtrArray *problems[LKS_N_SIDES];
} LksSource;

LksSource *lks_source_new (LksSourceKind kind, const char *subject);
LksSource *lks_source_ref (LksSource *self);
void lks_source_unref (LksSource *self);
const char *lks_source_keep (LksSource *self, const char *text);
const char *lks_source_print (LksSource *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
LksPlace lks_source_keep_place (LksSource *self, const LksRecord *record);
void lks_source_add_remark (LksSource *self, LksRemark remark);
void lks_source_remark (LksSource *self, LksRemarkKind kind, const char *text);
LksSourceRow *lks_source_add_row (LksSource *self, LksStatus status);
LksDifference *lks_source_add_difference (LksSource *self);
void lks_source_mark_lone (LksSource *self, LksSide side);
void lks_source_set_count (LksSource *self, LksSide side, const char *name, gint64 count);
gboolean lks_source_is_whole (const LksSource *self);
gboolean lks_source_is_equal (const LksSource *self);
const LksDifference *lks_source_get_first (const LksSource *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksSource, lks_source_unref)
