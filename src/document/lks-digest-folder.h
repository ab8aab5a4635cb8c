/* Reduces a run to a folder of small files that opens as the run does.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-problems.h"
#include "model/lks-rules.h"

typedef struct
{
  guint index;
  guint count;
} LksShard;

typedef struct
{
  guint n_digested;
  guint n_carried;
  guint n_current;
  guint n_passed_over;
  GPtrArray *problems;
} LksDigestTally;

gboolean lks_digest_folder (const char *path,
                            const char *output,
                            const LksRules *rules,
                            LksShard shard,
                            LksDigestTally *tally,
                            GError **error);
