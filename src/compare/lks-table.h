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
  LKS_FIELD_MORE_IS_SLOWER = 1 << 1,
  LKS_FIELD_MORE_IS_FASTER = 1 << 2,
  LKS_FIELD_EXACT = 1 << 3, /* exported in whole nanoseconds or bytes, not ms or MB */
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
} LksCell;

typedef struct
{
  LksCell cells[LKS_MAX_FIELDS];
  LksStatus status;
  guint32 pair; /* the pair of operators that is the row's evidence, or LKS_NONE */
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
  const char *excuse; /* why it is empty, translated */
};

LksTable *lks_table_new (const LksField *fields,
                         guint n_fields,
                         gsize record_size,
                         LksFillFunc fill,
                         gconstpointer source);
void lks_table_free (LksTable *self);
void lks_table_get_row (const LksTable *self, guint index, LksRow *row);
guint lks_table_find_field (const LksTable *self, const char *id);
guint32 lks_table_find_used_fields (const LksTable *self);
GArray *lks_table_sort (const LksTable *self, guint field, LksPart part, gboolean descending);

double lks_cell_get_number (const LksCell *self, LksPart part);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksTable, lks_table_free)
