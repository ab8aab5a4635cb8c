/* A differential flame graph: as wide as both runs together, and coloured by the change.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/calls/lks-call-tree.h"
#include "render/lks-painter.h"

#define LKS_FLAME_ROW_HEIGHT 18

typedef struct
{
  const LksCallTree *tree;
  const LksCallNode *selected; /* or NULL */
  double start;                /* these two are shares of the root's width */
  double length;
  double top; /* the pixels that are scrolled out of view */
} LksFlameView;

void lks_flame_view_paint (LksPainter *painter, gconstpointer view);
const LksCallNode *lks_flame_view_find (const LksFlameView *self, double width, double x, double y);
char *lks_call_node_format_name (const LksCallNode *node);
