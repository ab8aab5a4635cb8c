/* One change that was made in many places, as one row.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/config/lks-config-node.h"

void lks_config_find_repeats (LksConfigNode *root);
