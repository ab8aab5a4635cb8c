/* From a node of the step's graph to the call or kernel that the other views know, and back.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/calls/lks-work.h"
#include "compare/step-graph/lks-step-graph.h"

LksWork lks_step_graph_name_node (const LksGraphDiff *diff, guint32 node);
guint32 lks_step_graph_find_node (const LksGraphDiff *diff, LksWork work, const LksTimeDiff *time);
