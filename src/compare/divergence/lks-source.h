/* One pair of sequences that ought to agree, and where they do not. Immutable once compared.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-series.h"
#include "compare/lks-status.h"
#include "model/lks-cursor.h"

/* A line of the two sides set against each other. Any text may be NULL. */
typedef struct
{
  LksStatus status;
  gboolean is_gap; /* stands for equal records that are not shown */
  const char *field;
  const char *places[LKS_N_SIDES];
  const char *texts[LKS_N_SIDES];
  const char *unmasked[LKS_N_SIDES]; /* a changed line's texts, blank where they do not count */
  guint32 pair;                      /* of collectives, or LKS_NONE */
  guint32 difference;                /* or LKS_NONE */
} LksSourceRow;

typedef struct
{
  const char *where;
  const char *texts[LKS_N_SIDES]; /* NULL where a side has ended, or lacks the field */
  const char *sentence;           /* among the ranks of one run: the whole story */
  gint64 offset;                  /* of the first byte that differs, or unknown */
  int step;                       /* or -1 */
  guint32 row;
} LksDifference;

typedef struct
{
  GStringChunk *strings;
  const char *name;
  int rank;                        /* or -1 */
  int side;                        /* the one run whose ranks are set against each other, or -1 */
  const char *titles[LKS_N_SIDES]; /* of the two columns, for such a source */
  GArray *rows;                    /* of LksSourceRow */
  GArray *differences;             /* of LksDifference */
  gboolean is_lone;                /* only one side has it */
  gboolean has_more;               /* differences than were kept */
  GArray *counts[LKS_N_SIDES];     /* of LksCount; NULL where a side lacks the source */
  GPtrArray *series;               /* of LksSeries, those that part first */
  GPtrArray *ignored;              /* texts, like the notes */
  GPtrArray *notes;
  GPtrArray *problems[LKS_N_SIDES];
} LksSource;

LksSource *lks_source_new (const char *format, ...) G_GNUC_PRINTF (1, 2);
LksSource *lks_source_ref (LksSource *self);
void lks_source_unref (LksSource *self);
const char *lks_source_keep (LksSource *self, const char *text);
const char *lks_source_print (LksSource *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void lks_source_add_once (LksSource *self, GPtrArray *texts, const char *text);
LksSourceRow *lks_source_add_row (LksSource *self, LksStatus status);
LksDifference *lks_source_add_difference (LksSource *self, const char *where);
void lks_source_mark_lone (LksSource *self, LksSide side);
void lks_source_set_count (LksSource *self, LksSide side, const char *name, gint64 count);
gboolean lks_source_is_whole (const LksSource *self);
gboolean lks_source_is_equal (const LksSource *self);
const LksDifference *lks_source_get_first (const LksSource *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksSource, lks_source_unref)
