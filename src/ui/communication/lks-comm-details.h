/* Fills the details pane of the Communication page.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-comm-report.h"
#include "compare/lks-table.h"
#include "ui/widgets/lks-details.h"

void lks_comm_details_show (LksDetails *details, const LksCommReport *report, guint32 pair);

void lks_comm_details_show_row (LksDetails *details, const LksTable *table, const LksRow *row);
