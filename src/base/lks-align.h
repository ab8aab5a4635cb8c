/* Sequence alignment: the longest common subsequence of two lists of hashes.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

guint32 *lks_align (const guint64 *a, guint32 a_length, const guint64 *b, guint32 b_length);
void lks_align_gaps (const guint64 *a,
                     guint32 a_length,
                     const guint64 *b,
                     guint32 b_length,
                     guint32 *partners);
