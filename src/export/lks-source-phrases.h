/* Sources and their differences in words. All are translated plain text.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-source.h"

char *lks_phrase_source_state (const LksSource *source);
char *lks_phrase_difference (const LksDifference *difference);
GPtrArray *lks_phrase_source_notes (const LksSource *source);
const char *lks_phrase_source_title (const LksSource *source, LksSide side);
