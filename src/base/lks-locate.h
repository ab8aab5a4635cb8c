/* Finds what is installed beside the programs.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

char *lks_locate (const char *name, const char *install_folder);
gconstpointer lks_load_module (const char *name, const char *symbol);
