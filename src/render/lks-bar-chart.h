/* One field of a table as a pair of bars for each row, in the table's order.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-table.h"
#include "render/lks-painter.h"

/* Fields are given by id. The last two are parts of the value, or NULL. */
typedef struct
{
  const LksTable *table;
  const char *label;
  const char *value;
  const char *hatched;
  const char *solid;
} LksBarChart;

void lks_bar_chart_paint (LksPainter *painter, gconstpointer chart);
guint32 lks_bar_chart_pick (const LksBarChart *self, double width, double x);
