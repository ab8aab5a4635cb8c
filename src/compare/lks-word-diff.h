/* The words in which two texts differ.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

/* Byte offsets. */
typedef struct
{
  guint start;
  guint end;
} LksTextRange;

void lks_word_diff (const char *const texts[LKS_N_SIDES], GArray *ranges[LKS_N_SIDES]);
gboolean lks_words_equal (const char *a, const char *b);
