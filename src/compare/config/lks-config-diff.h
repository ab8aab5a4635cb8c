/* The whole configuration of two runs as one tree.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/config/lks-config-node.h"
#include "model/lks-run.h"

LksConfigNode *lks_config_diff_new (const LksRun *const runs[LKS_N_SIDES]);
void lks_config_diff_complete (LksConfigNode *root, const LksRun *const runs[LKS_N_SIDES]);

LksConfigNode *lks_config_diff_new_for_folders (const LksRun *const runs[LKS_N_SIDES],
                                                const char *const folders[LKS_N_SIDES]);
