/* Two charts side by side: the time of every step, and a waterfall of where the change went.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-query-report.h"
#include "render/lks-painter.h"

typedef struct
{
  const LksQueryReport *report;
  guint32 line; /* of the account, whose children are the bars of the waterfall */
  char *(*phrase_line) (const LksTimeDiff *time, const LksLine *line);
} LksSummaryCharts;

void lks_summary_charts_paint (LksPainter *painter, gconstpointer charts);
gboolean lks_summary_charts_locate (gconstpointer charts,
                                    guint item,
                                    double width,
                                    double height,
                                    cairo_rectangle_t *area);
char *lks_summary_charts_describe (gconstpointer charts, guint item);

guint32 lks_summary_charts_open (const LksSummaryCharts *self, guint item);
