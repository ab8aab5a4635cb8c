/* Which of two sides that came together is the baseline, and how to tell them apart.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-profile.h"

/* The first of these that tells the sides apart decides. */
typedef enum
{
  LKS_ORDER_BY_CLOCKS,
  LKS_ORDER_BY_WORDS, /* such as "before" and "after" */
  LKS_ORDER_BY_FILE_TIMES,
  LKS_ORDER_BY_ALPHABET,
} LksOrderReason;

typedef struct
{
  gboolean is_reversed; /* the second is the baseline */
  LksOrderReason reason;
} LksOrder;

LksOrder lks_order_guess (const char *first_path, const char *second_path);
LksOrder lks_order_find (LksProfile *const profiles[LKS_N_SIDES]);
char *lks_profile_tell_apart (LksProfile *profile, LksProfile *other);
