/* The durations of one group of kernels: the baseline above a common axis, and the candidate below.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/kernels/lks-kernel-diff.h"
#include "render/lks-painter.h"

void lks_histogram_paint (LksPainter *painter, gconstpointer subject);
