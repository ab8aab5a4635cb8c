/* Pairs the panels and tables of two sets.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/config/lks-keyed-pairs.h"
#include "model/lks-config.h"

typedef struct
{
  const LksPanel *sides[LKS_N_SIDES];
} LksPanelPair;

GArray *lks_pair_panels (const GPtrArray *baseline, const GPtrArray *candidate);
GArray *lks_pair_tables (const LksPanelPair *panels);
