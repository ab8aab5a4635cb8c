/* The changes of a configuration tree as a flat table.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/config/lks-config-node.h"
#include "compare/lks-table.h"

LksTable *lks_config_table_new (const LksConfigNode *root);
