/* One side of an outline as a graph. What the outline pairs has one id on both sides.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/step-graph/lks-step-outline.h"
#include "model/lks-graph-trace.h"

LksGraph *lks_step_outline_draw (const LksPart *root,
                                 const LksStepForm *form,
                                 const LksCallPairs *calls,
                                 LksSide side,
                                 gboolean of_kernels);
