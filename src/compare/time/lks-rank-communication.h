/* The time that each rank spends in the chosen collectives, in the mean step.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/time/lks-time-diff.h"

double *lks_measure_communication (const LksCommDiff *diff, const LksTimeDiff *time, LksSide side);
