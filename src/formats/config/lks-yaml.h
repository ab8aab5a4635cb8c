/* YAML into a tree, through libyaml. Aliases and merge keys are expanded.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"

LksTree *lks_yaml_read (LksReading *reading);
LksTree *lks_yaml_parse (LksReading *reading, LksSlice text, gint64 first_line);

LksTree *lks_yaml_read_file (const char *path, GError **error);
