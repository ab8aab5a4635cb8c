/* Compares two sets of panels into a tree of panel, table, metric and field.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/config/lks-config-node.h"

void
lks_panel_diff_add (LksConfigNode *parent, const GPtrArray *baseline, const GPtrArray *candidate);
gboolean lks_descriptions_equal (const LksTree *a, const LksTree *b);
