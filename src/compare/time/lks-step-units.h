/* Cuts two runs into steps so that a step means the same on both sides.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/steps/lks-cut.h"
#include "compare/lks-query.h"

gboolean lks_cut_runs (LksRun *const runs[LKS_N_SIDES],
                       const LksQuery *query,
                       LksCut *cuts[LKS_N_SIDES],
                       GCancellable *cancellable,
                       GError **error);
