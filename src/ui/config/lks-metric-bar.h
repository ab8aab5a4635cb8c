/* The choices about hardware metrics, and the notice that panels are missing.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-comparison.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define LKS_TYPE_METRIC_BAR (lks_metric_bar_get_type ())
G_DECLARE_FINAL_TYPE (LksMetricBar, lks_metric_bar, LKS, METRIC_BAR, GtkBox)

void lks_metric_bar_show (LksMetricBar *self, LksComparison *comparison, LksMetricDiff *diff);
void lks_metric_bar_choose_kernel (LksMetricBar *self, const char *name);
gboolean lks_metric_bar_get_sorts_by_change (LksMetricBar *self);

G_END_DECLS
