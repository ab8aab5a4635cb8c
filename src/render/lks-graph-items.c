/* SPDX-License-Identifier: MIT */

#include "render/lks-graph-items.h"

#include "base/lks-text.h"
#include "compare/step-graph/lks-step-graph.h"

#include <math.h>

/* Below this many pixels, text is left out. */
#define MIN_TEXT_SIZE 3.5

/* Below this zoom, a changed node is filled solid and edges lose their arrowheads. */
#define OVERVIEW_ZOOM 0.32

/* Of the node whose time changed most. */
#define HOTTEST_TINT 0.5

#define BADGE_RADIUS 7

/* Behind a line that changed; the rest of its node is paler. */
#define CHANGED_LINE_TINT 0.45

/* Graphviz's baselines leave text a little high in its box. */
#define BASELINE_DROP 0.1

typedef struct
{
  LksColor line;
  LksColor fill;
  LksColor text;
  double line_width;
  gboolean is_dashed;
} Look;

typedef struct
{
  LksPainter *painter;
  const LksGraphView *view;
  PangoLayout *layout;
  PangoFontDescription *font;
  gboolean *is_near;
} Pane;

static void
trace_shape (cairo_t *cr, const LksShape *shape)
{
  const double *n = shape->numbers;

  if (shape->kind == LKS_SHAPE_ELLIPSE)
    {
      cairo_save (cr);
      cairo_translate (cr, n[0], n[1]);
      cairo_scale (cr, MAX (n[2], 0.1), MAX (n[3], 0.1));
      cairo_new_sub_path (cr);
      cairo_arc (cr, 0, 0, 1, 0, 2 * G_PI);
      cairo_restore (cr);
      return;
    }

  cairo_move_to (cr, n[0], n[1]);
  if (shape->kind == LKS_SHAPE_CURVE)
    for (gsize i = 2; i + 5 < shape->n_numbers; i += 6)
      cairo_curve_to (cr, n[i], n[i + 1], n[i + 2], n[i + 3], n[i + 4], n[i + 5]);
  else
    for (gsize i = 2; i + 1 < shape->n_numbers; i += 2)
      cairo_line_to (cr, n[i], n[i + 1]);
  if (shape->kind == LKS_SHAPE_POLYGON)
    cairo_close_path (cr);
}

/* Graphviz measured the text with fonts of its own, so it is stretched to the width it was given.
 */
static void
paint_text (const Pane *pane, const LksShape *shape, LksColor color)
{
  cairo_t *cr = pane->painter->cr;
  const double *n = shape->numbers;
  int width;

  if (n[3] * pane->view->zoom < MIN_TEXT_SIZE)
    return;

  pango_font_description_set_absolute_size (pane->font, MIN (n[3], 500) * PANGO_SCALE);
  pango_font_description_set_weight (
      pane->font, shape->flags & LKS_SHAPE_BOLD ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_font_description_set_style (
      pane->font, shape->flags & LKS_SHAPE_ITALIC ? PANGO_STYLE_ITALIC : PANGO_STYLE_NORMAL);
  pango_layout_set_font_description (pane->layout, pane->font);
  pango_layout_set_text (pane->layout, shape->text, -1);
  pango_layout_get_size (pane->layout, &width, NULL);
  if (width <= 0 || n[2] <= 0)
    return;

  cairo_save (cr);
  cairo_translate (cr, n[0], n[1] + BASELINE_DROP * n[3]);
  cairo_scale (cr, MIN (n[2] * PANGO_SCALE / width, 1.15), 1);
  cairo_move_to (cr, 0, 0);
  lks_painter_set_color (pane->painter, color, 1);
  pango_cairo_show_layout_line (cr, pango_layout_get_line_readonly (pane->layout, 0));
  cairo_restore (cr);
  cairo_new_path (cr);
}

static void
paint_shapes (const Pane *pane, const LksSceneItem *item, Look look)
{
  cairo_t *cr = pane->painter->cr;
  double zoom = pane->view->zoom;

  for (guint32 i = 0; i < (zoom < OVERVIEW_ZOOM ? 1 : item->n_shapes); i++)
    {
      const LksShape *shape = LKS_AT (pane->view->scene->shapes, LksShape, item->first_shape + i);

      if (shape->kind == LKS_SHAPE_TEXT)
        {
          if (shape->flags & LKS_SHAPE_CHANGED)
            lks_painter_fill (
                pane->painter,
                lks_palette_tint (pane->painter->palette, look.line, CHANGED_LINE_TINT),
                shape->numbers[0] - 2, shape->numbers[1] - 0.8 * shape->numbers[3],
                shape->numbers[2] + 4, 1.15 * shape->numbers[3]);
          paint_text (pane, shape, look.text);
          continue;
        }

      trace_shape (cr, shape);
      if ((shape->flags & LKS_SHAPE_FILLED) && !(shape->flags & LKS_SHAPE_IN_LABEL))
        {
          lks_painter_set_color (pane->painter, look.fill, 1);
          cairo_fill_preserve (cr);
        }

      /* Only the outline is bold or dashed, not the lines within a record or table. */
      cairo_set_line_width (
          cr, MAX (i == 0 ? look.line_width : 0.7, (look.line_width > 1 ? 1.2 : 0.6) / zoom));
      cairo_set_dash (cr, (const double[]){ MAX (5, 3 / zoom), MAX (3, 2 / zoom) },
                      look.is_dashed && i == 0 ? 2 : 0, 0);
      lks_painter_set_color (pane->painter, look.line, 1);
      cairo_stroke (cr);
    }
  cairo_set_dash (cr, NULL, 0, 0);
}

static Look
choose_look (const LksPalette *palette, LksStatus status)
{
  LksColor color = palette->statuses[status];

  if (status == LKS_STATUS_SAME)
    return (Look){ lks_palette_shade (palette, 0.38), lks_palette_shade (palette, 0.045),
                   lks_palette_shade (palette, 0.8), 0.9, FALSE };
  return (Look){ color, lks_palette_tint (palette, color, 0.17), palette->text, 1.8,
                 status == LKS_STATUS_REMOVED || status == LKS_STATUS_TRANSIENT };
}

static void
paint_cluster (const Pane *pane, const LksSceneItem *item, LksStatus status)
{
  const LksPalette *palette = pane->painter->palette;
  Look look = choose_look (palette, status);

  look.fill = palette->background;
  look.line = status == LKS_STATUS_SAME ? lks_palette_shade (palette, 0.22) : look.line;
  paint_shapes (pane, item, look);
}

static void
paint_edge (const Pane *pane, const LksSceneItem *item, LksStatus status)
{
  const LksShownEdge *edge = LKS_AT (pane->view->scene->fold->edges, LksShownEdge, item->index);
  const LksPalette *palette = pane->painter->palette;
  Look look = choose_look (palette, status);

  if (status == LKS_STATUS_SAME &&
      (edge->edge == NULL || edge->edge->edge->role == LKS_EDGE_MAPPING))
    look.line = lks_palette_shade (palette, 0.22);
  if (edge->tail == pane->view->selected || edge->head == pane->view->selected)
    {
      look.line_width = 2.4;
      look.line = status == LKS_STATUS_SAME ? palette->text : look.line;
    }
  look.fill = look.line;
  paint_shapes (pane, item, look);
}

static void
paint_badge (const Pane *pane, const LksSceneItem *item, LksStatus status)
{
  LksPainter *painter = pane->painter;
  double x = item->bounds.x0 + 1, y = item->bounds.y0 + 1;
  const double place[] = { x - 4.2, y + 2.3, 8.4, 11 };

  cairo_new_sub_path (painter->cr);
  cairo_arc (painter->cr, x, y, BADGE_RADIUS, 0, 2 * G_PI);
  lks_painter_set_color (painter, painter->palette->statuses[status], 1);
  cairo_fill (painter->cr);
  paint_text (pane,
              &(LksShape){ LKS_SHAPE_TEXT, LKS_SHAPE_BOLD, place, G_N_ELEMENTS (place),
                           lks_status_get_symbol (status) },
              painter->palette->background);
}

static void
paint_halo (const Pane *pane, const LksSceneItem *item, LksColor color, double alpha)
{
  cairo_t *cr = pane->painter->cr;

  trace_shape (cr, LKS_AT (pane->view->scene->shapes, LksShape, item->first_shape));
  lks_painter_set_color (pane->painter, color, alpha);
  cairo_set_line_width (cr, MAX (8, 7 / pane->view->zoom));
  cairo_stroke (cr);
}

/* The badge still tells its status. */
static Look
choose_look_by_time (const LksPalette *palette, double heat)
{
  Look look = choose_look (palette, LKS_STATUS_SAME);
  LksColor color = heat > 0 ? palette->slower : palette->faster;

  look.line = lks_color_mix (look.line, color, sqrt (fabs (heat)));
  look.fill = lks_color_mix (look.fill, color, HOTTEST_TINT * sqrt (fabs (heat)));
  look.text = palette->text;
  return look;
}

static void
paint_node (const Pane *pane, const LksSceneItem *item, LksStatus status)
{
  const LksGraphView *view = pane->view;
  const LksPalette *palette = pane->painter->palette;
  const LksMergedNode *node = lks_graph_fold_get_node (view->scene->fold, item->index);
  Look look = choose_look (palette, status);

  if (node == NULL)
    {
      look = (Look){ lks_palette_shade (palette, 0.12), lks_palette_shade (palette, 0.12),
                     lks_palette_shade (palette, 0.75), 0.9, FALSE };
      if (LKS_AT (view->scene->fold->nodes, LksShownNode, item->index)->n_hidden_changes > 0)
        look.line = palette->statuses[LKS_STATUS_CHANGED];
    }
  if (view->zoom < OVERVIEW_ZOOM && status != LKS_STATUS_SAME)
    look.fill = look.line;
  if (node != NULL && lks_graph_view_shows_time (view))
    look = choose_look_by_time (
        palette, lks_step_graph_get_latest_work (view->scene->fold->diff, node)->heat);
  if (pane->is_near[item->index] && status == LKS_STATUS_SAME)
    look.line = look.text = palette->text;

  if (item->index == view->selected)
    paint_halo (pane, item, palette->text, 0.4);
  else if (node != NULL && view->search != NULL && lks_merged_node_matches (node, view->search))
    paint_halo (pane, item, palette->statuses[LKS_STATUS_TRANSIENT], 0.6);

  paint_shapes (pane, item, look);
  if (status != LKS_STATUS_SAME && view->zoom >= OVERVIEW_ZOOM)
    paint_badge (pane, item, status);
}

static gboolean
is_drawn (const LksSceneItem *item, LksStatus status, LksBox visible, int side)
{
  if (item->bounds.x1 < visible.x0 - BADGE_RADIUS || item->bounds.x0 > visible.x1 + BADGE_RADIUS ||
      item->bounds.y1 < visible.y0 - BADGE_RADIUS || item->bounds.y0 > visible.y1 + BADGE_RADIUS)
    return FALSE;
  if (side != LKS_BOTH_SIDES && status == lks_status_of_lone (LKS_OTHER_SIDE (side)))
    return FALSE;
  return side == LKS_BASELINE ? !item->has_baseline_form : item->kind != LKS_ITEM_BASELINE_NODE;
}

/* Text must keep its proportions at every zoom, so nothing is fitted to the pixel grid. */
static PangoLayout *
create_scalable_layout (cairo_t *cr)
{
  PangoLayout *layout = pango_cairo_create_layout (cr);
  cairo_font_options_t *options = cairo_font_options_create ();

  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options (pango_layout_get_context (layout), options);
  pango_context_set_round_glyph_positions (pango_layout_get_context (layout), FALSE);
  cairo_font_options_destroy (options);
  return layout;
}

/* The painter's space is the scene's. */
void
lks_graph_paint_items (LksPainter *painter, const LksGraphView *view, LksBox visible, int side)
{
  const LksScene *scene = view->scene;
  g_autoptr (PangoLayout) layout = create_scalable_layout (painter->cr);
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string (LKS_LAYOUT_FONT);
  g_autofree gboolean *is_near = g_new0 (gboolean, scene->fold->nodes->len + 1);
  Pane pane = { painter, view, layout, font, is_near };

  LKS_FOR_EACH (LksShownEdge, edge, scene->fold->edges)
    if (edge->tail == view->selected || edge->head == view->selected)
      is_near[edge->tail] = is_near[edge->head] = TRUE;

  cairo_set_line_join (painter->cr, CAIRO_LINE_JOIN_ROUND);
  LKS_FOR_EACH (LksSceneItem, item, scene->items)
    {
      LksStatus status = lks_scene_get_status (scene, item);

      if (!is_drawn (item, status, visible, side))
        continue;

      if (item->kind == LKS_ITEM_CLUSTER)
        paint_cluster (&pane, item, status);
      else if (item->kind == LKS_ITEM_EDGE)
        paint_edge (&pane, item, status);
      else
        paint_node (&pane, item, status);
    }
}
