/* Fills the details pane of the Kernels page.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/kernels/lks-kernel-diff.h"
#include "compare/metrics/lks-metric-diff.h"
#include "ui/widgets/lks-details.h"

void lks_kernel_details_show (LksDetails *details,
                              const LksKernelDiff *kernels,
                              const LksMetricDiff *metrics,
                              const LksKernelGroup *group);
