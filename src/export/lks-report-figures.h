/* The pictures of the HTML report. Each does nothing for another format.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-results.h"
#include "export/lks-prose.h"

void lks_figures_add_summary (LksProse *prose, const LksResults *results);
void lks_figures_add_timeline (LksProse *prose, const LksQueryReport *report);
void lks_figures_add_graph (LksProse *prose, LksDiff *diff, const LksGraphPair *pair);
