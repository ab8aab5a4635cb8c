/* Writing results safely.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

gboolean lks_output_write (const char *path, const char *data, gsize length, GError **error);
gboolean lks_output_write_in_folder (const char *path,
                                     const char *data,
                                     gsize length,
                                     int mode,
                                     GError **error);
void lks_output_remove_unfinished (GHashTable *finished);
gboolean lks_output_check_outside (const char *path, const char *input, GError **error);

gboolean lks_output_check_outside_all (const char *path, const char *const *inputs, GError **error);
gboolean lks_output_make_parents (const char *path, GError **error);
