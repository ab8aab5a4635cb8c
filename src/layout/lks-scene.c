/* SPDX-License-Identifier: MIT */

#include "layout/lks-scene.h"

#include <math.h>

void
lks_box_include (LksBox *self, LksBox other)
{
  *self = (LksBox){ MIN (self->x0, other.x0), MIN (self->y0, other.y0), MAX (self->x1, other.x1),
                    MAX (self->y1, other.y1) };
}

static void
include_shape (LksBox *bounds, const LksShape *shape)
{
  const double *n = shape->numbers;

  if (shape->kind == LKS_SHAPE_ELLIPSE)
    lks_box_include (bounds, (LksBox){ n[0] - n[2], n[1] - n[3], n[0] + n[2], n[1] + n[3] });
  else if (shape->kind == LKS_SHAPE_TEXT)
    lks_box_include (bounds, (LksBox){ n[0], n[1] - n[3], n[0] + n[2], n[1] });
  else
    for (gsize i = 0; i + 1 < shape->n_numbers; i += 2)
      lks_box_include (bounds, (LksBox){ n[i], n[i + 1], n[i], n[i + 1] });
}

static guint
count_of_kind (const LksGraphFold *fold, LksItemKind kind)
{
  return kind == LKS_ITEM_CLUSTER ? fold->diff->clusters->len
         : kind == LKS_ITEM_EDGE  ? fold->edges->len
                                  : fold->nodes->len;
}

static void
add_item (LksScene *self, LksItemKind kind, guint32 index, GVariantIter *shapes)
{
  LksSceneItem item = {
    kind, index, self->shapes->len, 0, { INFINITY, INFINITY, -INFINITY, -INFINITY }, FALSE
  };
  GVariant *numbers;
  guchar shape_kind, flags;
  const char *text;

  while (g_variant_iter_loop (shapes, "(yy@ad&s)", &shape_kind, &flags, &numbers, &text))
    {
      LksShape shape = { shape_kind, flags, NULL, 0, text };

      shape.numbers = g_variant_get_fixed_array (numbers, &shape.n_numbers, sizeof (double));
      if (shape.n_numbers < 4)
        continue;

      include_shape (&item.bounds, &shape);
      g_array_append_val (self->shapes, shape);
      item.n_shapes++;
    }

  if (item.n_shapes == 0 || index >= count_of_kind (self->fold, kind))
    return;
  if (kind == LKS_ITEM_BASELINE_NODE && self->items->len > 0)
    LKS_AT (self->items, LksSceneItem, self->items->len - 1)->has_baseline_form = TRUE;
  g_array_append_val (self->items, item);
}

/* Takes @fold. @geometry is the helper's answer. */
LksScene *
lks_scene_new (LksDiff *owner, LksGraphFold *fold, GBytes *geometry)
{
  LksScene *self = g_atomic_rc_box_new0 (LksScene);
  g_autoptr (GVariantIter) items = NULL;
  GVariantIter *shapes;
  guint32 index;
  guchar kind;

  self->owner = lks_diff_ref (owner);
  self->fold = fold;
  self->items = lks_array_new (sizeof (LksSceneItem));
  self->shapes = lks_array_new (sizeof (LksShape));
  self->geometry = g_variant_ref_sink (
      g_variant_new_from_bytes (G_VARIANT_TYPE (LKS_LAYOUT_TYPE), geometry, FALSE));

  g_variant_get (self->geometry, LKS_LAYOUT_TYPE, &self->width, &self->height, &items);
  while (g_variant_iter_loop (items, LKS_LAYOUT_ITEM_TYPE, &kind, &index, &shapes))
    add_item (self, kind, index, shapes);

  self->width = MAX (self->width, 1);
  self->height = MAX (self->height, 1);
  return self;
}

LksScene *
lks_scene_ref (LksScene *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
scene_clear (gpointer data)
{
  LksScene *self = data;

  g_free (self->excuse);
  g_array_unref (self->shapes);
  g_array_unref (self->items);
  g_variant_unref (self->geometry);
  lks_graph_fold_free (self->fold);
  lks_diff_unref (self->owner);
}

void
lks_scene_unref (LksScene *self)
{
  g_atomic_rc_box_release_full (self, scene_clear);
}

/* NULL if the node is folded away. */
const LksSceneItem *
lks_scene_find_node (const LksScene *self, guint32 merged_node)
{
  LKS_FOR_EACH (LksSceneItem, item, self->items)
    if (item->kind == LKS_ITEM_NODE && item->index == self->fold->shown[merged_node])
      return item;
  return NULL;
}

/* The shown node at a point, or LKS_NONE. */
guint32
lks_scene_pick (const LksScene *self, double x, double y)
{
  LKS_FOR_EACH (LksSceneItem, item, self->items)
    if (item->kind == LKS_ITEM_NODE && item->bounds.x0 <= x && x <= item->bounds.x1 &&
        item->bounds.y0 <= y && y <= item->bounds.y1)
      return item->index;
  return LKS_NONE;
}

LksStatus
lks_scene_get_status (const LksScene *self, const LksSceneItem *item)
{
  const LksMergedEdge *edge;
  const LksMergedNode *node;

  if (item->kind == LKS_ITEM_CLUSTER)
    return LKS_AT (self->fold->diff->clusters, LksMergedCluster, item->index)->status;

  if (item->kind == LKS_ITEM_EDGE)
    {
      edge = LKS_AT (self->fold->edges, LksShownEdge, item->index)->edge;
      return edge != NULL ? edge->status : LKS_STATUS_SAME;
    }

  node = lks_graph_fold_get_node (self->fold, item->index);
  return node != NULL ? node->status : LKS_STATUS_SAME;
}
