/* A fragment as a small file, which opens in place of the file it was read from. See
 * docs/cluster.md.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-fragment.h"

#include <gio/gio.h>

#define LKS_DIGEST_SUFFIX ".digest"

typedef struct
{
  gint64 version;
  gint64 size; /* of the original */
  gint64 modified;
  gint64 n_files; /* in its whole run */
} LksDigestHeader;

GBytes *lks_digest_pack (LksFragment *fragment, LksStrings *strings, LksDigestHeader header);
gboolean lks_digest_is_current (const char *path, LksDigestHeader wanted);
void lks_digest_shelve (LksFragment *fragment, const char *path, LksStrings *strings);
