/* DOT text into graphs, through cgraph.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"
#include "model/lks-graph.h"

GString *lks_dot_read_text (LksInput *input);
gboolean lks_dot_starts_graph (LksSlice text);
gsize lks_dot_measure_graph (LksSlice text);
LksGraph *lks_dot_parse (LksReading *reading, LksSlice text, gint64 first_line);
void
lks_dot_add_pass (LksReading *reading, LksGraph *graph, const char *sequence, const char *pass);

void lks_dot_number_passes (LksReading *reading);
