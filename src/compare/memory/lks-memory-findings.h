/* What is worth saying about the memory of one device.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/memory/lks-memory-diff.h"

/* A peak that moves by less is no news, whatever the share: beside a device, the host often holds
 * only a few bytes. */
#define LKS_LEAST_PEAK_CHANGE 1048576

/* Peaks of one program differ by a few blocks, as other threads free theirs early or late. */
#define LKS_LEAST_PEAK_SHARE 0.02

void lks_memory_pair_add_findings (LksMemoryPair *pair);
const char *lks_memory_finding_kind_to_string (LksMemoryFindingKind kind);
