/* Pairs two ordered lists of trees by a key, in an order that reads like both.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-tree.h"

typedef struct
{
  const LksTree *sides[LKS_N_SIDES];
  guint32 positions[LKS_N_SIDES];
  gboolean is_reordered; /* among the items that both sides have */
} LksKeyedPair;

typedef char *(*LksKeyFunc) (const LksTree *item);

GArray *lks_pair_by_key (const GPtrArray *baseline, const GPtrArray *candidate, LksKeyFunc get_key);
GArray *lks_pair_members (const LksTree *baseline, const LksTree *candidate);

static inline const LksTree *
lks_keyed_pair_get_latest (const LksKeyedPair *pair)
{
  return pair->sides[pair->sides[LKS_CANDIDATE] != NULL];
}

static inline gboolean
lks_keyed_pair_is_whole (const LksKeyedPair *pair)
{
  return pair->sides[LKS_BASELINE] != NULL && pair->sides[LKS_CANDIDATE] != NULL;
}
