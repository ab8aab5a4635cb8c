/* Writes a tree as YAML, laid out as ruamel.yaml does with unlimited width.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-tree.h"

GString *lks_yaml_write (const LksTree *tree);
