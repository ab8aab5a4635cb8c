/* Conventions common to all of the Ascend profilers' files.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"

/* What a key stands for in the communication and matrix files. */
typedef enum
{
  LKS_ASCEND_RANK_SET,
  LKS_ASCEND_STEP,
  LKS_ASCEND_SECTION,
  LKS_ASCEND_TOTAL,
  LKS_ASCEND_ENTRY,
} LksAscendLevel;

LksAscendLevel lks_ascend_classify_key (LksSlice key);
void lks_ascend_declare_group (LksReading *reading,
                               const char *hash,
                               const char *role,
                               const LksTree *ranks);
const char *lks_ascend_hash_group (LksReading *reading, const char *group_id);
void lks_ascend_name_operator (LksReading *reading, LksOperator *op, LksSlice name);
LksSlice lks_ascend_split_key (LksReading *reading, LksSlice key, guint32 *group);
gboolean lks_ascend_is_total (LksSlice name);
int lks_ascend_parse_step (LksSlice step);
void lks_ascend_claim_folder (LksReading *reading, gint64 rank);
