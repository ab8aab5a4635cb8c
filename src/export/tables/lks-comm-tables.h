/* The tables about communication. Each borrows its report. docs/tables.md lists their columns.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-query-report.h"
#include "compare/lks-table.h"

LksTable *lks_timeline_table_new (const LksQueryReport *report);
LksTable *lks_durations_table_new (const LksQueryReport *report);
LksTable *lks_collectives_table_new (const LksQueryReport *report);
LksTable *lks_bandwidth_table_new (const LksQueryReport *report);
LksTable *lks_packets_table_new (const LksQueryReport *report);
LksTable *lks_matrix_table_new (const LksQueryReport *report);
LksTable *lks_slow_ranks_table_new (const LksQueryReport *report);
LksTable *lks_advice_table_new (const LksQueryReport *report);

GPtrArray *lks_matrix_list_entries (const LksCommDiff *diff);
