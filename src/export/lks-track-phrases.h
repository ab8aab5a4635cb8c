/* Events and gaps of the timeline in words. All are translated plain text.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/timeline/lks-tracks.h"

char *lks_phrase_spot_name (const LksTracks *tracks, LksSpot spot);
GPtrArray *lks_phrase_spot_notes (const LksTracks *tracks, LksSpot spot);
char *lks_phrase_spot (const LksTracks *tracks, LksSpot spot);
