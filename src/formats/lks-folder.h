/* Lists the files of a side.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-problems.h"

typedef struct
{
  char *path;
  char *relative_path;
  guint64 size;
} LksFile;

GPtrArray *lks_folder_list (const char *path,
                            gboolean *is_single_file,
                            GPtrArray *problems,
                            GCancellable *cancellable,
                            GError **error);
