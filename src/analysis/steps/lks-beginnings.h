/* Where the timing of a capture begins: after set-up, a server's wait, and earlier work.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/lks-meanings.h"

gint64 lks_find_set_up (const LksRank *rank, LksSpan work);
gint64 lks_find_late_set_up (const LksRank *rank, LksMeanings *meanings);
gint64 lks_find_first_request (const LksRank *rank, LksMeanings *meanings);
gint64 lks_find_unseen_work (const LksRank *rank, gint64 start, LksMeanings *meanings);
