/* A streaming CSV reader. Columns are found by name, in any case, since they come and go.
 *
 * The separator is a comma, semicolon or tab, whichever the header uses. A comma in a number is a
 * decimal mark or groups thousands, as the file's other numbers show. Rows above the header and
 * blank rows are passed over.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-input.h"

typedef struct _LksCsv LksCsv;

gboolean lks_csv_has_columns (LksSlice head, const char *const *names);

LksCsv *lks_csv_new (LksInput *input, const char *const *names);
LksCsv *lks_csv_new_after (LksInput *input, gsize n_skipped, const char *const *names);
void lks_csv_free (LksCsv *self);
guint32 lks_csv_find_column (LksCsv *self, const char *name);
guint32 lks_csv_find_any_column (LksCsv *self, const char *const *names);
const GPtrArray *lks_csv_get_header (LksCsv *self);
gboolean lks_csv_next_row (LksCsv *self);
guint32 lks_csv_count_cells (LksCsv *self);
LksSlice lks_csv_get_text (LksCsv *self, guint32 column);
gint64 lks_csv_get_fixed (LksCsv *self, guint32 column, int decimals);
double lks_csv_get_real (LksCsv *self, guint32 column);
gboolean lks_csv_is_rounded (LksCsv *self, guint32 column);
gint64 lks_csv_get_line (LksCsv *self);
const char *lks_csv_get_error (LksCsv *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksCsv, lks_csv_free)
