/* A chart that neither zooms nor pans. ::activated gives the item that was clicked, or that was
 * selected when Enter was pressed.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "ui/widgets/lks-canvas.h"

#define LKS_TYPE_PLOT (lks_plot_get_type ())
G_DECLARE_FINAL_TYPE (LksPlot, lks_plot, LKS, PLOT, LksCanvas)

/* How to draw a subject and, if parts of it can be selected, where they are and what they say. */
typedef struct
{
  LksPaintFunc paint;
  gboolean (*locate) (gconstpointer subject,
                      guint item,
                      double width,
                      double height,
                      cairo_rectangle_t *area);
  char *(*describe) (gconstpointer subject, guint item);
} LksPlotKind;

void lks_plot_show (LksPlot *self, const LksPlotKind *kind, gconstpointer subject);
GBytes *lks_plot_export (LksPlot *self, const char *suffix, GError **error);
