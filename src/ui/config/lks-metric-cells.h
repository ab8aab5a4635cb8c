/* The columns and the details of the rows that have values.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/metrics/lks-metric-tree.h"
#include "ui/widgets/lks-details.h"

GtkListItemFactory *lks_metric_change_factory_new (void);
GtkListItemFactory *lks_metric_unit_factory_new (void);
GtkListItemFactory *lks_metric_peak_factory_new (void);
const char *lks_metric_row_get_remark (const LksConfigNode *node);
void
lks_metric_details_add (LksDetails *details, const LksMetricDiff *diff, const LksConfigNode *node);
void lks_metric_details_add_overview (LksDetails *details, const LksMetricDiff *diff);
void
lks_metric_details_add_main (LksDetails *details, const LksMetricDiff *diff, const char *kernel);
