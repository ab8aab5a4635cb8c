/* The choices that only the matrix has: entry, measure, range and self links.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-comparison.h"

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_MATRIX_BAR (lks_matrix_bar_get_type ())
G_DECLARE_FINAL_TYPE (LksMatrixBar, lks_matrix_bar, LKS, MATRIX_BAR, AdwBin)

void lks_matrix_bar_attach (LksMatrixBar *self, LksComparison *comparison);

G_END_DECLS
