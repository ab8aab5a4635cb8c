/* Chooses what is compared with what: the two runs, one run's passes, or any two graphs.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-query-report.h"
#include "document/lks-graph-browser.h"

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_GRAPH_CHOOSER (lks_graph_chooser_get_type ())
G_DECLARE_FINAL_TYPE (LksGraphChooser, lks_graph_chooser, LKS, GRAPH_CHOOSER, AdwBin)

void lks_graph_chooser_set_diff (LksGraphChooser *self, LksDiff *diff, LksQueryReport *report);
void lks_graph_chooser_show_step (LksGraphChooser *self);
const LksTimeDiff *lks_graph_chooser_get_time (LksGraphChooser *self);
GListModel *lks_graph_chooser_get_pairs (LksGraphChooser *self);

G_END_DECLS
