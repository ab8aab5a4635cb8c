/* The list of a run's files that lies among its digests. By it, what an earlier run left in the
 * same folder is told from the present one. See docs/cluster.md.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-folder.h"
#include "model/lks-fragment.h"

gboolean lks_digest_list_is_named (const char *path);
gint64 lks_digest_list_read_stamp (LksSlice head);
gboolean lks_digest_list_write (const char *folder,
                                const char *source,
                                const GPtrArray *files,
                                const LksInventory *passed_over,
                                GStrv communication,
                                GError **error);
void lks_digest_lists_apply (GPtrArray *files,
                             GPtrArray *fragments,
                             LksInventory *inventory,
                             GPtrArray *problems,
                             GStrv *communication);
