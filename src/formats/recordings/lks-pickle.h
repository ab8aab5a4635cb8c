/* Reads the plain data in a Python pickle. Anything that could call code is refused.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-tree.h"

LksTree *lks_pickle_parse (LksSlice bytes, const char *skipped_key, GError **error);
