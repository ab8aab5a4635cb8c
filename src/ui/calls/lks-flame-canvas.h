/* The flame graph of the Calls page. ::node-chosen gives an LksCallNode or NULL.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "render/lks-flame-view.h"
#include "ui/widgets/lks-canvas.h"

#define LKS_TYPE_FLAME_CANVAS (lks_flame_canvas_get_type ())
G_DECLARE_FINAL_TYPE (LksFlameCanvas, lks_flame_canvas, LKS, FLAME_CANVAS, LksCanvas)

void lks_flame_canvas_show (LksFlameCanvas *self, const LksCallTree *tree);
void lks_flame_canvas_select (LksFlameCanvas *self, const LksCallNode *node);
GBytes *lks_flame_canvas_export (LksFlameCanvas *self, const char *suffix, GError **error);
