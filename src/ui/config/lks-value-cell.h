/* A cell for one side's text. It marks what the other side lacks, and keeps that in view.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define LKS_TYPE_VALUE_CELL (lks_value_cell_get_type ())
G_DECLARE_FINAL_TYPE (LksValueCell, lks_value_cell, LKS, VALUE_CELL, GtkWidget)

void lks_value_cell_show_number (LksValueCell *self, const char *text, gboolean is_dim);
void lks_value_cell_show_text (LksValueCell *self,
                               const char *const texts[LKS_N_SIDES],
                               LksSide side,
                               gboolean marks_words,
                               gboolean is_dim);

G_END_DECLS
