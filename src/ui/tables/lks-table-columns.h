/* A table's fields as columns, and its rows in words.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-table.h"
#include "ui/widgets/lks-details.h"

void lks_table_columns_sort (GtkColumnView *view, guint32 field, gboolean descending);
void lks_table_columns_fill (GtkColumnView *view,
                             const LksTable *table,
                             guint32 fields,
                             guint32 *probed_field);
char *lks_table_row_describe (const LksTable *table,
                              const LksRow *row,
                              guint max_fields,
                              const char *separator);
