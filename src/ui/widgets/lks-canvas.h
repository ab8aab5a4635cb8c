/* A drawing that zooms and pans by pointer, touchpad and keys. Subclasses own the geometry.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "render/lks-painter.h"

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_CANVAS (lks_canvas_get_type ())
G_DECLARE_DERIVABLE_TYPE (LksCanvas, lks_canvas, LKS, CANVAS, GtkWidget)

typedef struct
{
  double start_x, start_y;
  double x, y;
  gboolean with_shift;
} LksDrag;

/* Only paint is required. The canvas is redrawn after each of the others. */
struct _LksCanvasClass
{
  GtkWidgetClass parent_class;

  void (*paint) (LksCanvas *self, LksPainter *painter);
  void (*zoom) (LksCanvas *self, double factor, double x, double y);
  void (*pan) (LksCanvas *self, double dx, double dy);
  void (*fit) (LksCanvas *self);
  void (*click) (LksCanvas *self, double x, double y, guint button);

  /* Where keys and buttons zoom about, so that the selection stays in view. Negative for the
   * middle. */
  double (*get_selected_x) (LksCanvas *self);

  /* Returns FALSE to have the drag pan. */
  gboolean (*drag) (LksCanvas *self, const LksDrag *drag);

  /* Moves the selection to a neighbour; with (0, 0), clears it. Where nothing pans, the arrows
   * do this without Shift too. */
  void (*move_selection) (LksCanvas *self, int dx, int dy);

  /* Returns whether anything looks different. Both are negative when the pointer has left. */
  gboolean (*hover) (LksCanvas *self, double x, double y);

  /* Plain text about what is at a point, or NULL. */
  char *(*describe) (LksCanvas *self, double x, double y);
};

void lks_canvas_zoom (LksCanvas *self, double factor);
void lks_canvas_fit (LksCanvas *self);
void lks_canvas_announce (LksCanvas *self, const char *selection);

G_END_DECLS
