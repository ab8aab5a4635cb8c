/* Writes a delta, and the folder of panels that results from one.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/config/lks-delta.h"

GString *lks_delta_write (const LksTree *base,
                          const LksTree *target,
                          gboolean is_complete,
                          GPtrArray *omissions,
                          GError **error);
gboolean lks_delta_write_folder (const char *base_path,
                                 const LksTree *base,
                                 const LksTree *result,
                                 const char *path,
                                 GError **error);
