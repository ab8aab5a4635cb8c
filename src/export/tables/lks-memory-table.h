/* The owners of memory as a table: a row for each owner on each device.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-query-report.h"
#include "compare/lks-table.h"

LksTable *lks_memory_table_new (const LksQueryReport *report);
LksTable *lks_owner_table_new (const LksMemoryPair *pair, const LksOwner *root);
