/* The configuration tree for a choice of architectures, with all that it borrows from.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-diff.h"
#include "compare/metrics/lks-metric-diff.h"

typedef struct
{
  LksDiff *diff;
  LksMetricDiff *metrics; /* whose values the tree has, or NULL */
  LksConfigNode *root;
  const char *folders[LKS_N_SIDES]; /* both NULL when architectures are paired by name */
} LksConfigChoice;

GPtrArray *lks_config_list_folders (const LksRun *run);
LksConfigChoice *lks_config_choice_new (LksDiff *diff,
                                        LksMetricDiff *metrics,
                                        const char *baseline,
                                        const char *candidate);
LksConfigChoice *lks_config_choice_ref (LksConfigChoice *self);
void lks_config_choice_unref (LksConfigChoice *self);
