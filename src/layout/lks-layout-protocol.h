/* What the layout helper and its client say to each other.
 *
 * The helper reads two DOT graphs on standard input. The first holds other labels for some nodes
 * of the second, which are made large enough for either. Every node, edge and cluster has its
 * index in the attribute "id". The answer is one GVariant, in points with y downwards.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#define LKS_LAYOUT_HELPER "lockstep-layout"

/* Operation, flags, coordinates, text. Text has x, baseline, width and font size as coordinates. */
#define LKS_LAYOUT_SHAPE_TYPE "(yyads)"

/* Kind, index, shapes. */
#define LKS_LAYOUT_ITEM_TYPE "(yua" LKS_LAYOUT_SHAPE_TYPE ")"

/* Width, height, items. */
#define LKS_LAYOUT_TYPE "(dda" LKS_LAYOUT_ITEM_TYPE ")"

#define LKS_LAYOUT_FONT "Sans"

/* In the order they are drawn. */
typedef enum
{
  LKS_ITEM_CLUSTER,
  LKS_ITEM_EDGE,
  LKS_ITEM_NODE,
  LKS_ITEM_BASELINE_NODE,
} LksItemKind;

typedef enum
{
  LKS_SHAPE_ELLIPSE,
  LKS_SHAPE_POLYGON,
  LKS_SHAPE_POLYLINE,
  LKS_SHAPE_CURVE,
  LKS_SHAPE_TEXT,
} LksShapeKind;

typedef enum
{
  LKS_SHAPE_FILLED = 1 << 0,
  LKS_SHAPE_IN_LABEL = 1 << 1,
  LKS_SHAPE_BOLD = 1 << 2,
  LKS_SHAPE_ITALIC = 1 << 3,
  LKS_SHAPE_CHANGED = 1 << 4, /* text that the other side lacks; set by the client */
} LksShapeFlags;
