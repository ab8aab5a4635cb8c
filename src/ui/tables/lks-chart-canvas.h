/* The chart above a table.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-query.h"
#include "render/lks-bar-chart.h"
#include "ui/widgets/lks-canvas.h"

G_BEGIN_DECLS

#define LKS_TYPE_CHART_CANVAS (lks_chart_canvas_get_type ())
G_DECLARE_FINAL_TYPE (LksChartCanvas, lks_chart_canvas, LKS, CHART_CANVAS, LksCanvas)

void lks_chart_canvas_show_bars (LksChartCanvas *self, LksBarChart bars);
void
lks_chart_canvas_show_matrix (LksChartCanvas *self, const LksTable *matrix, LksMeasure measure);
void lks_chart_canvas_select (LksChartCanvas *self, guint index);
GBytes *lks_chart_canvas_export (LksChartCanvas *self, const char *suffix, GError **error);

G_END_DECLS
