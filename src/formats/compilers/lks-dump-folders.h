/* What takes all the files of a compiler's dump to decide.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-folder.h"
#include "model/lks-fragment.h"

/* Before the fragments are assembled. @files are LksFiles, and @fragments what was read from each.
 */
void lks_dump_folders_set_aside (GPtrArray *files, GPtrArray *fragments);
void lks_dump_folders_join (LksRun *run, GPtrArray *fragments);

/* After that. */
void lks_dump_folders_order_stages (LksRun *run);
