/* The configuration tree for a choice of architectures, with all that it borrows from.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-diff.h"

typedef struct
{
  LksDiff *diff;
  LksConfigNode *root;
  const char *folders[LKS_N_SIDES]; /* both NULL when architectures are paired by name */
} LksConfigChoice;

GPtrArray *lks_config_list_folders (const LksRun *run);
LksConfigChoice *lks_config_choice_new (LksDiff *diff, const char *baseline, const char *candidate);
LksConfigChoice *lks_config_choice_ref (LksConfigChoice *self);
void lks_config_choice_unref (LksConfigChoice *self);
