/* Two charts side by side: the time of every step, and a waterfall of where the change went.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/summary/lks-summary.h"
#include "render/lks-painter.h"

typedef struct
{
  const LksSummary *summary;
  const LksQueryReport *report;
  guint32 rank; /* of the waterfall; LKS_NONE for all */
} LksSummaryCharts;

void lks_summary_charts_paint (LksPainter *painter, gconstpointer charts);
gboolean lks_summary_charts_locate (gconstpointer charts,
                                    guint item,
                                    double width,
                                    double height,
                                    cairo_rectangle_t *area);
char *lks_summary_charts_describe (gconstpointer charts, guint item);
