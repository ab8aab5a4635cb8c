/* Graphs in words: the same in the window and in reports.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "export/lks-report-figures.h"

char *lks_phrase_graph_sequence (const LksGraphPair *pair);
const char *lks_phrase_graph_title (const LksGraphPair *pair);
char *lks_phrase_node_place (const LksGraphDiff *diff, const LksMergedNode *node);
GPtrArray *lks_phrase_node_changes (const LksMergedNode *node);
char *lks_phrase_marked_lines (const char *text, GArray *ranges, guint n_around, GArray *moved);

void lks_prose_graphs (LksProse *page, LksDiff *diff, const LksFigures *figures);
