/* The plot of one of a log's series, and the choice of which.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-source.h"

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_SERIES_VIEW (lks_series_view_get_type ())
G_DECLARE_FINAL_TYPE (LksSeriesView, lks_series_view, LKS, SERIES_VIEW, AdwBin)

void lks_series_view_show (LksSeriesView *self, LksSource *source);
GBytes *lks_series_view_export (LksSeriesView *self, const char *suffix, GError **error);

G_END_DECLS
