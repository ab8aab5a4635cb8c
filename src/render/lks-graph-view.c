/* Panes, minimap and legend. lks-graph-items.c draws what is in a pane.
 *
 * SPDX-License-Identifier: MIT
 */

#include "render/lks-graph-view.h"
#include "render/lks-graph-items.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 20
#define MAX_ZOOM 6
#define MINIMAP_SIZE 150

static double
get_pane_width (const LksGraphView *self)
{
  return self->is_split ? floor (self->width / 2) : self->width;
}

static double
get_pane_height (const LksGraphView *self)
{
  return MAX (self->height - LKS_LEGEND_HEIGHT, 1);
}

static double
get_fitting_zoom (const LksGraphView *self, double width, double height)
{
  return MIN (MAX (get_pane_width (self) - 2 * MARGIN, 1) / MAX (width, 1),
              MAX (get_pane_height (self) - 2 * MARGIN, 1) / MAX (height, 1));
}

static LksBox
get_visible_box (const LksGraphView *self)
{
  double dx = get_pane_width (self) / 2 / self->zoom, dy = get_pane_height (self) / 2 / self->zoom;

  return (LksBox){ self->x - dx, self->y - dy, self->x + dx, self->y + dy };
}

static void
to_scene (const LksGraphView *self, double *x, double *y)
{
  LksBox visible = get_visible_box (self);

  *x = visible.x0 + fmod (*x, MAX (get_pane_width (self), 1)) / self->zoom;
  *y = visible.y0 + *y / self->zoom;
}

void
lks_graph_view_fit (LksGraphView *self, LksBox box, double max_zoom)
{
  self->x = (box.x0 + box.x1) / 2;
  self->y = (box.y0 + box.y1) / 2;
  self->zoom = MIN (get_fitting_zoom (self, box.x1 - box.x0, box.y1 - box.y0), max_zoom);
}

/* Shows @box as large as @max_zoom allows. If that is too small to read, shows instead as much of
 * it as lies around @part, from the top of that. */
void
lks_graph_view_show (LksGraphView *self, LksBox box, LksBox part, double max_zoom)
{
  double half_width = (get_pane_width (self) / 2 - MARGIN) / LKS_READABLE_ZOOM;
  double half_height = (get_pane_height (self) / 2 - MARGIN) / LKS_READABLE_ZOOM;

  lks_graph_view_fit (self, box, max_zoom);
  if (self->zoom >= LKS_READABLE_ZOOM)
    return;

  self->zoom = LKS_READABLE_ZOOM;
  if (box.x1 - box.x0 > 2 * half_width)
    self->x = MIN ((part.x0 + part.x1) / 2, part.x0 + half_width);
  self->y = MIN (MAX (self->y, part.y1 - half_height), part.y0 + half_height);
}

void
lks_graph_view_pan (LksGraphView *self, double dx, double dy)
{
  self->x = CLAMP (self->x + dx / self->zoom, 0, self->scene->width);
  self->y = CLAMP (self->y + dy / self->zoom, 0, self->scene->height);
}

/* The point under (@x, @y) stays there. */
void
lks_graph_view_zoom (LksGraphView *self, double factor, double x, double y)
{
  double least = MIN (get_fitting_zoom (self, self->scene->width, self->scene->height), 1) / 2;
  double zoom = CLAMP (self->zoom * factor, least, MAX_ZOOM);

  to_scene (self, &x, &y);
  self->x = x + (self->x - x) * self->zoom / zoom;
  self->y = y + (self->y - y) * self->zoom / zoom;
  self->zoom = zoom;
}

/* There is no minimap while everything is in view. */
static gboolean
place_minimap (const LksGraphView *self, LksBox *place)
{
  LksBox visible = get_visible_box (self);
  double scale = MINIMAP_SIZE / MAX (self->scene->width, self->scene->height);
  double right = self->width - 10, bottom = get_pane_height (self) - 10;

  *place = (LksBox){ right - round (MAX (self->scene->width * scale, 36)),
                     bottom - round (MAX (self->scene->height * scale, 36)), right, bottom };
  return self->has_minimap && (visible.x0 > 0 || visible.y0 > 0 ||
                               visible.x1 < self->scene->width || visible.y1 < self->scene->height);
}

/* Goes to the place that a point on the minimap shows, if the point is on it. */
gboolean
lks_graph_view_follow_minimap (LksGraphView *self, double x, double y)
{
  LksBox place;

  if (!place_minimap (self, &place) || x < place.x0 || x > place.x1 || y < place.y0 || y > place.y1)
    return FALSE;

  self->x = (x - place.x0) / (place.x1 - place.x0) * self->scene->width;
  self->y = (y - place.y0) / (place.y1 - place.y0) * self->scene->height;
  return TRUE;
}

guint32
lks_graph_view_pick (const LksGraphView *self, double x, double y)
{
  to_scene (self, &x, &y);
  return lks_scene_pick (self->scene, x, y);
}

/* The whole scene at its natural size. */
LksGraphView
lks_graph_view_for_export (const LksGraphView *self)
{
  double pane_width = ceil (MAX (self->scene->width + 2 * MARGIN, 480));

  return (LksGraphView){
    .scene = self->scene,
    .width = pane_width * (self->is_split ? 2 : 1),
    .height = ceil (self->scene->height) + 2 * MARGIN + LKS_LEGEND_HEIGHT,
    .x = self->scene->width / 2,
    .y = self->scene->height / 2,
    .zoom = 1,
    .is_split = self->is_split,
    .selected = LKS_NONE,
  };
}

static void
paint_minimap (LksPainter *painter, const LksGraphView *self, LksBox place)
{
  const LksPalette *palette = painter->palette;
  double width = place.x1 - place.x0, height = place.y1 - place.y0;
  double sx = width / self->scene->width, sy = height / self->scene->height;
  LksBox visible = get_visible_box (self);

  lks_painter_fill (painter, lks_palette_shade (palette, 0.25), place.x0 - 4, place.y0 - 4,
                    width + 8, height + 8);
  lks_painter_fill (painter, palette->background, place.x0 - 3, place.y0 - 3, width + 6,
                    height + 6);
  lks_painter_clip (painter, place.x0 - 3, place.y0 - 3, width + 6, height + 6);

  for (int changes = FALSE; changes <= TRUE; changes++)
    LKS_FOR_EACH (LksSceneItem, item, self->scene->items)
      {
        LksStatus status = item->kind == LKS_ITEM_NODE ? lks_scene_get_status (self->scene, item)
                                                       : LKS_STATUS_SAME;
        double least = changes ? 3 : 1;

        if (item->kind == LKS_ITEM_NODE && (status != LKS_STATUS_SAME) == changes)
          lks_painter_fill (
              painter, changes ? palette->statuses[status] : lks_palette_shade (palette, 0.3),
              round (place.x0 + item->bounds.x0 * sx), round (place.y0 + item->bounds.y0 * sy),
              MAX (round ((item->bounds.x1 - item->bounds.x0) * sx), least),
              MAX (round ((item->bounds.y1 - item->bounds.y0) * sy), least));
      }

  cairo_rectangle (painter->cr, round (place.x0 + visible.x0 * sx) + 0.5,
                   round (place.y0 + visible.y0 * sy) + 0.5, round ((visible.x1 - visible.x0) * sx),
                   round ((visible.y1 - visible.y0) * sy));
  lks_painter_set_color (painter, palette->text, 0.08);
  cairo_fill_preserve (painter->cr);
  lks_painter_set_color (painter, palette->text, 0.7);
  cairo_set_line_width (painter->cr, 1);
  cairo_stroke (painter->cr);
  cairo_restore (painter->cr);
}

static void
paint_pane (LksPainter *painter, const LksGraphView *self, int side)
{
  double width = get_pane_width (self), left = side == LKS_CANDIDATE ? width : 0;
  LksBox visible = get_visible_box (self);

  lks_painter_clip (painter, left, 0, width, get_pane_height (self));
  cairo_translate (painter->cr, left, 0);
  cairo_scale (painter->cr, self->zoom, self->zoom);
  cairo_translate (painter->cr, -visible.x0, -visible.y0);
  lks_graph_paint_items (painter, self, visible, side);
  cairo_restore (painter->cr);

  if (side == LKS_BOTH_SIDES)
    return;

  lks_painter_fill (painter, lks_palette_shade (painter->palette, 0.08), left, 0, 92, 22);
  lks_painter_text (painter, painter->palette->text, left + 46, 11,
                    (LksTextStyle){ .anchor = 0.5, .is_bold = TRUE, .max_width = 88 },
                    lks_side_get_label (side));
  lks_painter_fill (painter, lks_palette_shade (painter->palette, 0.25), width, 0, 1,
                    get_pane_height (self));
}

static void
paint_legend (LksPainter *painter, const LksGraphView *self)
{
  const LksColor *colors = painter->palette->statuses;
  gboolean is_pass = self->scene->fold->diff->is_pass;
  guint n_hidden = self->scene->fold->n_hidden, n_entries = is_pass ? 5 : 4;
  g_autofree char *folded = g_strdup_printf (
      ngettext ("%u node is folded away", "%u nodes are folded away", n_hidden), n_hidden);
  LksLegendEntry entries[6] = {
    { is_pass ? _ ("+ Added by this pass") : _ ("+ Added"), colors[LKS_STATUS_ADDED],
      LKS_SWATCH_OUTLINE },
    { is_pass ? _ ("− Removed by the next") : _ ("− Removed"), colors[LKS_STATUS_REMOVED],
      LKS_SWATCH_DASHED },
    { _ ("Δ Changed"), colors[LKS_STATUS_CHANGED], LKS_SWATCH_OUTLINE },
    { _ ("Same"), colors[LKS_STATUS_SAME], LKS_SWATCH_OUTLINE },
    { _ ("± This pass only"), colors[LKS_STATUS_TRANSIENT], LKS_SWATCH_DASHED },
  };

  if (n_hidden > 0)
    entries[n_entries++] =
        (LksLegendEntry){ folded, lks_palette_shade (painter->palette, 0.16), LKS_SWATCH_SOLID };
  lks_painter_legend (painter, entries, n_entries);
}

void
lks_graph_view_paint (LksPainter *painter, gconstpointer view)
{
  const LksGraphView *self = view;
  LksBox minimap;

  if (self->is_split)
    LKS_FOR_EACH_SIDE (side)
      paint_pane (painter, self, (int) side);
  else
    paint_pane (painter, self, LKS_BOTH_SIDES);

  if (place_minimap (self, &minimap))
    paint_minimap (painter, self, minimap);
  paint_legend (painter, self);
}
