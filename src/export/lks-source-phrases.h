/* Sources and their differences in words. All are translated plain text.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "export/lks-source-words.h"

char *lks_phrase_source_state (const LksSource *source);
char *lks_phrase_difference (const LksSource *source, const LksDifference *difference);
GPtrArray *lks_phrase_source_notes (const LksSource *source);
char *lks_phrase_place (const LksSource *source, const LksDifference *difference);
char *lks_phrase_series_name (const LksSeries *series);
char *lks_phrase_series (const LksSeries *series);
char *lks_phrase_series_point (const LksSeries *series, const LksPoint *point);
char *lks_phrase_source_caption (const LksSource *source);
