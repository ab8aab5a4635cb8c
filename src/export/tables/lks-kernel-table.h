/* The table of kernels. It borrows its report.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-query-report.h"
#include "compare/lks-table.h"

LksTable *lks_kernel_table_new (const LksQueryReport *report);

LksTable *lks_kernel_table_new_for_export (const LksTable *shown);

/* These two have their columns in the order of the window. */
LksTable *lks_shown_kernel_table_new (const LksQueryReport *report);
LksTable *lks_changed_kernel_table_new (const LksQueryReport *report);
