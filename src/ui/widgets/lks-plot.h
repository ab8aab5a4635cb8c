/* A chart that neither zooms nor pans.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "ui/widgets/lks-canvas.h"

#define LKS_TYPE_PLOT (lks_plot_get_type ())
G_DECLARE_FINAL_TYPE (LksPlot, lks_plot, LKS, PLOT, LksCanvas)

typedef char *(*LksDescribeFunc) (gconstpointer subject, double width, double x);

void
lks_plot_show (LksPlot *self, LksPaintFunc paint, LksDescribeFunc describe, gconstpointer subject);
GBytes *lks_plot_export (LksPlot *self, const char *suffix, GError **error);
