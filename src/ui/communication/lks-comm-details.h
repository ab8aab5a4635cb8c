/* Fills the details pane of the Communication page.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-query-report.h"
#include "compare/lks-table.h"
#include "ui/widgets/lks-details.h"

void lks_comm_details_show (LksDetails *details, const LksQueryReport *report, guint32 pair);

void lks_comm_details_show_row (LksDetails *details, const LksTable *table, const LksRow *row);
