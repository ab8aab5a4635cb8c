/* How the Config page words things: the columns of its tree, and its details pane.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/metrics/lks-metric-diff.h"
#include "ui/widgets/lks-details.h"

const LksConfigNode *lks_config_row_get_node (GtkTreeListRow *row);
void lks_config_add_columns (GtkColumnView *view);
void lks_config_arrange_columns (GtkColumnView *view, gboolean has_values);
void lks_config_details_show (LksDetails *details,
                              const LksMetricDiff *metrics,
                              const LksConfigNode *node);
