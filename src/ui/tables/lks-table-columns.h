/* A table's fields as columns.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-table.h"

#include <gtk/gtk.h>

void lks_table_columns_align_last_title (GtkColumnView *view);
void lks_table_columns_sort (GtkColumnView *view, guint32 field, gboolean descending);
void lks_table_columns_fill (GtkColumnView *view,
                             const LksTable *table,
                             guint32 fields,
                             guint32 *probed_field);
