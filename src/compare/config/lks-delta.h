/* Delta files: what turns one folder of panels into another. docs/config.md has the format.
 *
 * A folder is a map from file name to document.

 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-tree.h"
#include "model/lks-config.h"
#include "model/lks-run.h"

#define LKS_DELTA_ADDITION "Addition"
#define LKS_DELTA_DELETION "Deletion"
#define LKS_DELTA_MODIFICATION "Modification"
#define LKS_DELTA_TABLES "metric_tables"
#define LKS_DELTA_METRICS "metrics"
#define LKS_DELTA_DESCRIPTIONS "metric_descriptions"
#define LKS_DELTA_REST "Lockstep"
#define LKS_DELTA_VERSION "1"

LksTree *lks_delta_list_folder (const LksRun *run, const char *path, GError **error);
LksTree *lks_delta_new (const LksTree *base, const LksTree *target);
LksTree *lks_delta_find_rest (const LksTree *delta,
                              const LksTree *base,
                              const LksTree *target,
                              GError **error);
LksTree *lks_delta_apply (const LksTree *delta, const LksTree *base, GError **error);
