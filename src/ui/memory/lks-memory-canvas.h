/* The memory curves of one device. ::moment-chosen is emitted when the viewer picks a moment on
 * them, or clears it.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "render/lks-memory-view.h"
#include "ui/widgets/lks-canvas.h"

#define LKS_TYPE_MEMORY_CANVAS (lks_memory_canvas_get_type ())
G_DECLARE_FINAL_TYPE (LksMemoryCanvas, lks_memory_canvas, LKS, MEMORY_CANVAS, LksCanvas)

void lks_memory_canvas_show (LksMemoryCanvas *self, const LksMemoryPair *pair, LksAxisKind kind);
void lks_memory_canvas_choose (LksMemoryCanvas *self, LksSide side, gint64 time);
gboolean lks_memory_canvas_get_times (LksMemoryCanvas *self, gint64 times[LKS_N_SIDES]);
GBytes *lks_memory_canvas_export (LksMemoryCanvas *self, const char *suffix, GError **error);
