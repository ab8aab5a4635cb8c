/* The step's graph in words and as JSON. The reports make it only when they are written.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/step-graph/lks-step-graph.h"
#include "export/lks-json-writer.h"
#include "export/lks-report-figures.h"

GPtrArray *lks_phrase_step_graph (const LksGraphPair *pair);

void lks_prose_step_graph (LksProse *page, const LksResults *results, const LksFigures *figures);
void lks_json_write_step_graph (LksJsonWriter *json, const LksResults *results);
