/* Pairs named sets of things, such as the folders of two runs, whose names may differ.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef struct
{
  const char *names[LKS_N_SIDES]; /* NULL where a side lacks the set */
  GPtrArray *items[LKS_N_SIDES];  /* empty then */
} LksSetPair;

typedef const char *(*LksSetNameFunc) (gconstpointer item);

GPtrArray *
lks_pair_sets (const GPtrArray *baseline, const GPtrArray *candidate, LksSetNameFunc get_name);
