/* The ledger and the calls as tables. Each borrows its report.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-query-report.h"
#include "compare/lks-table.h"

LksTable *lks_ledger_table_new (const LksQueryReport *report);
LksTable *lks_calls_table_new (const LksQueryReport *report);
