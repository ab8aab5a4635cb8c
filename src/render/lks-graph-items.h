/* Draws clusters, edges and nodes from Graphviz's geometry, in our own colours.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "render/lks-graph-view.h"

#define LKS_BOTH_SIDES (-1)

void
lks_graph_paint_items (LksPainter *painter, const LksGraphView *view, LksBox visible, int side);
