/* A table whose rows are worked out on demand, for the window and for CSV alike.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-strings.h"
#include "base/lks-text.h"
#include "compare/lks-status.h"

#define LKS_MAX_FIELDS 24

typedef enum
{
  LKS_FIELD_COMPARED = 1 << 0, /* has a value on each side, and if a number, a difference */
  LKS_FIELD_COST = 1 << 1 | LKS_FIELD_COMPARED,    /* more is slower */
  LKS_FIELD_BENEFIT = 1 << 2 | LKS_FIELD_COMPARED, /* more is faster */
  LKS_FIELD_EXACT = 1 << 3,    /* exported in whole nanoseconds or bytes, not ms or MB */
  LKS_FIELD_KEYWORD = 1 << 4,  /* one of a few words, to be translated for display */
  LKS_FIELD_PROSE = 1 << 5,    /* a sentence, too long for a column of the window */
  LKS_FIELD_SYMBOL = 1 << 6,   /* the name of a function, perhaps mangled */
  LKS_FIELD_PRECISE = 1 << 12, /* exported with every digit */
} LksFieldFlags;

typedef struct
{
  const char *id;
  const char *title;
  LksUnit unit;
  LksFieldFlags flags;
} LksField;

typedef enum
{
  LKS_PART_BASELINE = LKS_BASELINE,
  LKS_PART_CANDIDATE = LKS_CANDIDATE,
  LKS_PART_DIFFERENCE,
} LksPart;

/* Unknown is NAN or NULL. A field that is not compared uses the first of each. */
typedef struct
{
  double numbers[LKS_N_SIDES];
  const char *texts[LKS_N_SIDES];
  const char *label; /* to show in place of a symbol's gist, or NULL */
} LksCell;

typedef struct
{
  LksStatus status;
  gboolean is_neutral;   /* its changes are neither slower nor faster, whatever the fields say */
  guint32 pair;          /* the pair of collectives that is the row's evidence, or LKS_NONE */
  gconstpointer subject; /* what the row is about, for tables that say */
  LksCell cells[LKS_MAX_FIELDS];
} LksRow;

typedef struct _LksTable LksTable;

typedef void (*LksFillFunc) (const LksTable *table, gconstpointer record, LksRow *row);

struct _LksTable
{
  const LksField *fields;
  guint n_fields;
  GArray *records;
  LksFillFunc fill;
  gconstpointer source; /* borrowed */
  LksStrings *strings;
  const char *empty_reason; /* why it is empty, translated */
  GHashTable *labels;       /* for its fill function, by subject; or NULL */
};

LksTable *lks_table_new (const LksField *fields,
                         guint n_fields,
                         gsize record_size,
                         LksFillFunc fill,
                         gconstpointer source);
LksTable *lks_table_new_stored (const LksField *fields, guint n_fields);
LksRow *lks_table_add_row (LksTable *self);
void lks_table_free (LksTable *self);
void lks_table_get_row (const LksTable *self, guint index, LksRow *row);
guint lks_table_find_field (const LksTable *self, const char *id);
guint32 lks_table_find_used_fields (const LksTable *self);
void lks_table_reorder (LksTable *self, guint field, LksPart part, gboolean descending);

int lks_field_get_trend (const LksField *self, const LksCell *cell);
gboolean lks_cell_has (const LksCell *self, LksSide side);
double lks_cell_get_number (const LksCell *self, LksPart part);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksTable, lks_table_free)
