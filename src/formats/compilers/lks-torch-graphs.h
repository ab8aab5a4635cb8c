/* The two kinds of graph that torch.compile writes as text. Both parsers take valid UTF-8, and
 * return NULL, having said why, if it is damaged. Neither runs anything.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/compilers/lks-dump-text.h"

gboolean lks_fx_starts_graph (LksSlice text);
LksGraph *lks_fx_parse (LksReading *reading, LksSlice text, gint64 first_line);

gboolean lks_inductor_starts_graph (LksSlice text);
LksGraph *lks_inductor_parse (LksReading *reading, LksSlice text, gint64 first_line);
