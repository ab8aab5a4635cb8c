/* A scene as seen through a window: where it is, what is marked, and its drawing.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "layout/lks-scene.h"
#include "render/lks-painter.h"

/* From this zoom on, labels are 10 pixels high. */
#define LKS_READABLE_ZOOM 0.9

typedef struct
{
  const LksScene *scene;
  double width;
  double height;
  double x; /* the point of the scene in the middle of each pane */
  double y;
  double zoom;
  gboolean is_split; /* baseline and candidate in two panes that move together */
  gboolean has_minimap;
  guint32 selected; /* a shown node, or LKS_NONE */
  const char *search;
  gboolean colors_by_time; /* where the graph is of a step */
} LksGraphView;

void lks_graph_view_paint (LksPainter *painter, gconstpointer view);
void lks_graph_view_fit (LksGraphView *self, LksBox box, double max_zoom);
void lks_graph_view_show (LksGraphView *self, LksBox box, LksBox part, double max_zoom);
void lks_graph_view_zoom (LksGraphView *self, double factor, double x, double y);
void lks_graph_view_pan (LksGraphView *self, double dx, double dy);
guint32 lks_graph_view_pick (const LksGraphView *self, double x, double y);
gboolean lks_graph_view_follow_minimap (LksGraphView *self, double x, double y);
gboolean lks_graph_view_shows_time (const LksGraphView *self);
LksGraphView lks_graph_view_for_export (const LksGraphView *self);
