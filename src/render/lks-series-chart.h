/* A series of both runs by step, over their difference. The subject is an LksSeries.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-series.h"
#include "render/lks-painter.h"

void lks_series_chart_paint (LksPainter *painter, gconstpointer subject);
gboolean lks_series_chart_locate (gconstpointer subject,
                                  guint point,
                                  double width,
                                  double height,
                                  cairo_rectangle_t *area);
