/* A table's cells, in words and as widgets.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-table.h"

#include <gtk/gtk.h>

GtkListItemFactory *lks_table_cells_new_factory (GtkColumnView *view, guint32 field);
void lks_table_cells_refresh (GtkColumnView *view);
char *lks_table_row_describe (const LksTable *table,
                              const LksRow *row,
                              guint max_fields,
                              const char *separator);
void lks_table_cells_retire (GtkColumnView *view);
