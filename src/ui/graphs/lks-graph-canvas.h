/* The graph widget. ::activated gives the shown node that was chosen, or LKS_NONE.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "render/lks-graph-view.h"
#include "ui/widgets/lks-canvas.h"

G_BEGIN_DECLS

#define LKS_TYPE_GRAPH_CANVAS (lks_graph_canvas_get_type ())
G_DECLARE_FINAL_TYPE (LksGraphCanvas, lks_graph_canvas, LKS, GRAPH_CANVAS, LksCanvas)

void lks_graph_canvas_set_scene (LksGraphCanvas *self, LksScene *scene);
void lks_graph_canvas_set_split (LksGraphCanvas *self, gboolean is_split);
void lks_graph_canvas_set_colors_by_time (LksGraphCanvas *self, gboolean colors_by_time);
void lks_graph_canvas_set_search (LksGraphCanvas *self, const char *search);
void lks_graph_canvas_select (LksGraphCanvas *self, guint32 merged_node);
gboolean lks_graph_canvas_reveal (LksGraphCanvas *self, guint32 merged_node);
const LksGraphView *lks_graph_canvas_get_view (LksGraphCanvas *self);

G_END_DECLS
