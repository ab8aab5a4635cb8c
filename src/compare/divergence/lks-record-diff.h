/* Compares two records field by field, and writes what differs into a source.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-masks.h"
#include "compare/divergence/lks-source.h"

typedef struct
{
  LksSource *source;
  const LksRules *rules;
  LksMasks *masks;
  LksCursor *const *cursors;
  guint max_differences;
} LksRecordDiff;

guint64 lks_record_diff_hash (const LksRecordDiff *self, LksSide side, const LksRawRecord *raw);
gboolean
lks_record_diff_agree (const LksRecordDiff *self, const LksRawRecord *a, const LksRawRecord *b);
void lks_record_diff_add (const LksRecordDiff *self,
                          const LksRawRecord *const raws[LKS_N_SIDES],
                          LksStatus status);
