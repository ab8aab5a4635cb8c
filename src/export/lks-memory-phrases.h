/* Memory in words, the same in the window and in reports. All are translated plain text.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/memory/lks-memory-diff.h"

char *lks_phrase_frame (const LksFrame *frame);
char *lks_phrase_memory_place (const LksMemoryPair *pair);
char *lks_phrase_memory_moment (const LksMemoryUse *use, gint64 time);
char *lks_phrase_memory_level (const LksMemoryPair *pair, LksSide side, gint64 time);
char *lks_phrase_memory_calm (const LksMemoryPair *pair);
char *lks_phrase_memory_finding (const LksMemoryDiff *diff, const LksMemoryFinding *finding);
GPtrArray *lks_phrase_memory_notes (const LksMemoryDiff *diff, const LksMemoryPair *pair);
