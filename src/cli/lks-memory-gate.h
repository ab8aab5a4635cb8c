/* --fail-on memory.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/memory/lks-memory-diff.h"

gboolean lks_memory_gate_holds (const LksMemoryDiff *diff, double share);
gboolean lks_memory_gate_can_tell (const LksMemoryDiff *diff, GError **error);
