/* Compares the settings of two runs key by key, folding the copies that each rank has.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/config/lks-config-node.h"
#include "model/lks-run.h"

void lks_settings_diff_add (LksConfigNode *root, const LksRun *const runs[LKS_N_SIDES]);
