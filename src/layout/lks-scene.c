/* SPDX-License-Identifier: MIT */

#include "layout/lks-scene.h"

#include "compare/graphs/lks-renaming.h"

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

/* Where @shown, a piece of a label as Graphviz set it, continues @text after @range. Spacing and
 * the dots of a wrapped line are left out of account. */
static void
follow_text (const char *text, const char *shown, LksTextRange *range)
{
  range->end += strspn (text + range->end, " \n");
  range->start = range->end;
  for (; *shown != '\0'; shown++)
    {
      guint next = range->end + strspn (text + range->end, " \n");

      if (text[next] == *shown)
        range->end = next + 1;
    }
}

static void
mark_changed_text (LksScene *self, const LksSceneItem *item, const char *text, GArray *changes)
{
  LksTextRange range = { 0, 0 };

  for (guint32 i = 0; i < item->n_shapes; i++)
    {
      LksShape *shape = LKS_AT (self->shapes, LksShape, item->first_shape + i);

      if (shape->kind != LKS_SHAPE_TEXT)
        continue;

      follow_text (text, shape->text, &range);
      LKS_FOR_EACH (LksTextRange, change, changes)
        if (change->start < range.end && range.start < change->end)
          shape->flags |= LKS_SHAPE_CHANGED;
    }
}

static void
mark_changed_lines (LksScene *self, const LksSceneItem *item)
{
  guint32 index = LKS_AT (self->fold->nodes, LksShownNode, item->index)->node;
  const LksMergedNode *node = lks_graph_fold_get_node (self->fold, item->index);
  GArray *ranges[LKS_N_SIDES];

  if (node == NULL || node->status != LKS_STATUS_CHANGED)
    return;

  lks_renaming_mark_changes (self->fold->diff, index, ranges);
  mark_changed_text (self, item, node->sides[LKS_CANDIDATE]->text, ranges[LKS_CANDIDATE]);
  if (item->has_baseline_form)
    mark_changed_text (self, item + 1, node->sides[LKS_BASELINE]->text, ranges[LKS_BASELINE]);
  LKS_FOR_EACH_SIDE (side)
    g_array_unref (ranges[side]);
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
  LKS_FOR_EACH (LksSceneItem, item, self->items)
    if (item->kind == LKS_ITEM_NODE)
      mark_changed_lines (self, item);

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

  g_free (self->fallback_reason);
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

/* The first line of a node that changed, or all of the node if none did. */
LksBox
lks_scene_find_changed_text (const LksScene *self, const LksSceneItem *item)
{
  for (guint32 i = 0; i < item->n_shapes; i++)
    {
      const LksShape *shape = LKS_AT (self->shapes, LksShape, item->first_shape + i);

      if (shape->flags & LKS_SHAPE_CHANGED)
        return (LksBox){ item->bounds.x0, shape->numbers[1] - 3 * shape->numbers[3],
                         item->bounds.x1, shape->numbers[1] + 3 * shape->numbers[3] };
    }
  return item->bounds;
}

static guint32
find_root (guint32 *parents, guint32 node)
{
  while (parents[node] != LKS_NONE)
    node = parents[node];
  return node;
}

/* 2 for a node that differs, 1 for one whose edges do, else 0. */
static guint
weigh_change (const LksScene *self, guint32 shown)
{
  const LksMergedNode *node = lks_graph_fold_get_node (self->fold, shown);

  if (node == NULL)
    return 0;
  return node->status != LKS_STATUS_SAME ? 2 : (node->changes & LKS_NODE_REWIRED) != 0;
}

/* Of the groups of changes that edges join, the largest: the box around it, and that of its topmost
 * node. With no change, both are the topmost node's and the result is FALSE. */
gboolean
lks_scene_find_largest_change (const LksScene *self, LksBox *all, LksBox *first)
{
  guint n_nodes = self->fold->nodes->len, first_weight = 0;
  g_autofree guint32 *parents = lks_indexes_new (n_nodes);
  g_autofree guint *sizes = g_new0 (guint, n_nodes + 1);
  guint32 largest = 0;
  double top = INFINITY;

  LKS_FOR_EACH (LksShownEdge, edge, self->fold->edges)
    if (weigh_change (self, edge->tail) > 0 && weigh_change (self, edge->head) > 0 &&
        find_root (parents, edge->tail) != find_root (parents, edge->head))
      parents[find_root (parents, edge->head)] = find_root (parents, edge->tail);
  for (guint32 i = 0; i < n_nodes; i++)
    sizes[find_root (parents, i)] += weigh_change (self, i);
  for (guint32 i = 0; i < n_nodes; i++)
    largest = sizes[i] > sizes[largest] ? i : largest;

  *all = *first = (LksBox){ INFINITY, INFINITY, -INFINITY, -INFINITY };
  LKS_FOR_EACH (LksSceneItem, item, self->items)
    if (item->kind == LKS_ITEM_NODE &&
        (sizes[largest] == 0 || find_root (parents, item->index) == largest))
      {
        guint weight = weigh_change (self, item->index);

        lks_box_include (all, item->bounds);
        if (weight > first_weight || (weight == first_weight && item->bounds.y0 < top))
          {
            *first = lks_scene_find_changed_text (self, item);
            top = item->bounds.y0;
            first_weight = weight;
          }
      }

  if (isinf (first->x0))
    *first = (LksBox){ 0, 0, self->width, self->height };
  if (sizes[largest] == 0)
    *all = *first;
  return sizes[largest] > 0;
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
