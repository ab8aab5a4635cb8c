/* The steps in which each group was used. With many steps and many groups, most combinations are
 * empty, and visiting them all would take their product.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-run.h"

typedef struct
{
  guint32 step;
  guint32 group;
} LksGroupUse;

GArray *lks_run_list_group_uses (const LksRun *run);
