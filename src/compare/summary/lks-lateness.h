/* The one definition of a late rank: the others wait for it for a good share of the step, in most
 * steps, and twice as long as for any rank that is not late.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/summary/lks-search.h"

/* A part is of the same order as another within this factor. */
#define SAME_ORDER 3

/* Ranks are late alike if they are waited for this share as long as the latest. */
#define ALIKE_SHARE 0.5

typedef struct
{
  const gboolean *is_late;     /* for each pair of ranks */
  guint32 *pairs[LKS_N_SIDES]; /* for each rank of a side */
} LksLateRanks;

double
lks_search_get_scale_of_waiting (const LksSearch *self, const gboolean *is_late, LksSide side);
gboolean lks_search_find_late (const LksSearch *self,
                               const LksLateRanks *ranks,
                               LksSide side,
                               gboolean *is_late);
guint32 lks_search_find_late_example (const LksSearch *self,
                                      const LksLateRanks *ranks,
                                      LksSide side,
                                      guint32 step);
