/* A table as CSV, the same in every locale.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-table.h"

GString *lks_table_to_csv (const LksTable *table);

gboolean
lks_csv_find_field (const LksTable *table, const char *column, guint *field, LksPart *part);
