/* How the Graphs page words things: rows of its two lists, and its details pane.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-diff.h"
#include "ui/widgets/lks-details.h"

GtkListItemFactory *lks_graph_pair_factory_new (void);
GtkListItemFactory *lks_graph_change_factory_new (void);
void lks_graph_details_show (LksDetails *details,
                             const LksDiff *diff,
                             const LksGraphPair *pair,
                             guint32 merged_node);
