/* The matrix table as three grids of source by destination: baseline, candidate and difference.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-query.h"
#include "compare/lks-table.h"
#include "render/lks-painter.h"

typedef struct _LksHeatMap LksHeatMap;

LksHeatMap *lks_heat_map_new (const LksTable *matrix, LksMeasure measure);
void lks_heat_map_free (LksHeatMap *self);
void lks_heat_map_paint (LksPainter *painter, gconstpointer heat_map);
guint32 lks_heat_map_pick (const LksHeatMap *self, double width, double height, double x, double y);
