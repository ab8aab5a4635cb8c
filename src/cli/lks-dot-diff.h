/* One graph of a series, outlined as rocRoller's dot_diff.py does it: blue for what the graph
 * before lacks, red for what the graph after lacks, and yellow for both.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/graphs/lks-graph-diff.h"

GString *lks_dot_diff_write (const char *path,
                             const LksGraph *graph,
                             const LksGraphDiff *before,
                             const LksGraphDiff *after,
                             gboolean for_rendering,
                             GError **error);
GBytes *lks_dot_to_pdf (const GString *dot, GError **error);
