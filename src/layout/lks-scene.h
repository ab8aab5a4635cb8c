/* A folded graph with its geometry, ready to be drawn. Immutable, and shared by reference.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/graphs/lks-graph-fold.h"
#include "compare/lks-diff.h"
#include "layout/lks-layout-protocol.h"

typedef struct
{
  double x0, y0, x1, y1;
} LksBox;

typedef struct
{
  LksShapeKind kind;
  LksShapeFlags flags;
  const double *numbers;
  gsize n_numbers;
  const char *text;
} LksShape;

typedef struct
{
  LksItemKind kind;
  guint32 index; /* of a shown node, a shown edge or a merged cluster */
  guint32 first_shape;
  guint32 n_shapes;
  LksBox bounds;
  gboolean has_baseline_form; /* the next item is this node with the baseline's label */
} LksSceneItem;

typedef struct
{
  LksDiff *owner; /* of the graphs */
  LksGraphFold *fold;
  GVariant *geometry;
  double width;
  double height;
  GArray *items;         /* of LksSceneItem, in the order they are drawn */
  GArray *shapes;        /* of LksShape */
  char *fallback_reason; /* why this is not the best layout, or NULL */
} LksScene;

LksScene *lks_scene_new (LksDiff *owner, LksGraphFold *fold, GBytes *geometry);
LksScene *lks_scene_ref (LksScene *self);
void lks_scene_unref (LksScene *self);
const LksSceneItem *lks_scene_find_node (const LksScene *self, guint32 merged_node);
guint32 lks_scene_pick (const LksScene *self, double x, double y);
LksStatus lks_scene_get_status (const LksScene *self, const LksSceneItem *item);
LksBox lks_scene_find_changed_text (const LksScene *self, const LksSceneItem *item);
gboolean lks_scene_find_largest_change (const LksScene *self, LksBox *all, LksBox *first);
void lks_box_include (LksBox *self, LksBox other);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksScene, lks_scene_unref)
