/* Sorts the events of a pair of ranks into what is the same work in both runs.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/timeline/lks-tracks.h"

typedef struct _LksSorter LksSorter;

LksSorter *lks_sorter_new (LksTracks *tracks);
guint32 lks_sorter_add_work (LksSorter *self, LksSide side, const LksEvent *work);
guint32 lks_sorter_add_call (LksSorter *self, LksSide side, guint32 index);
void lks_sorter_finish (LksSorter *self);
