/* Ranks that the rest of their group waits for.
 *
 * Collectives end together, so the rank that arrives last spends the least time in them.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-comm-diff.h"

#define LKS_MAX_SLOW_RANKS 3
#define LKS_MAX_SLOW_COLLECTIVES 3

typedef struct
{
  guint32 pair;
  gint64 lag;
  gint64 fast_elapse;
} LksSlowCollective;

typedef struct
{
  guint32 rank; /* indexes the pairs */
  gint64 total;
  gint64 lag;
  guint n_collectives;
  LksSlowCollective collectives[LKS_MAX_SLOW_COLLECTIVES]; /* worst first */
} LksSlowRank;

/* One group on one side. */
typedef struct
{
  gboolean is_judged; /* pipelines and uneven exchanges cannot be */
  guint32 fast_rank;
  gint64 fast_total;
  guint n_ranks;
  LksSlowRank ranks[LKS_MAX_SLOW_RANKS]; /* slowest first */
} LksSlowRanks;

LksSlowRanks *lks_find_slow_ranks (const LksCommDiff *diff, LksSide side);
