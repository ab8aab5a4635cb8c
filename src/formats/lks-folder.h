/* Lists the files of a side.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-problems.h"
#include "model/lks-rules.h"

typedef struct
{
  char *path;
  char *relative_path;
  guint64 size;
  gint64 modified; /* in nanoseconds */

  /* Known once it is read. */
  LksUse use;
  LksTopics topics;
  gint64 original_modified; /* as a digest states it, or 0 */
} LksFile;

/* What a listing is asked, and what it finds out apart from the files to read. */
typedef struct
{
  const LksRules *rules;
  LksInventory *inventory; /* gets what is passed over or cannot be reached */
  GPtrArray *problems;
  GCancellable *cancellable;
  gboolean is_single_file;
} LksListing;

GPtrArray *lks_folder_list (const char *path, LksListing *listing, GError **error);
