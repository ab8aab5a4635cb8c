/* Four rules for known causes of slow communication, tried on both sides.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-comm-diff.h"

typedef enum
{
  LKS_ADVICE_PACKET_SIZE,
  LKS_ADVICE_BYTE_ALIGNMENT,
  LKS_ADVICE_CONTENTION,
  LKS_ADVICE_RETRANSMISSION,
  LKS_N_ADVICE_RULES,
} LksAdviceRule;

typedef enum
{
  LKS_VERDICT_UNCHECKED,
  LKS_VERDICT_CLEAR,
  LKS_VERDICT_FOUND
} LksVerdict;

typedef struct
{
  LksVerdict verdict;
  guint n_small;
  guint n_transfers;
  double time;
  double bandwidth;
} LksAdviceEvidence;

/* A rule holds on at least one side, for one transport or one pair of collectives. */
typedef struct
{
  LksAdviceRule rule;
  LksTransport transport; /* or LKS_N_TRANSPORTS */
  guint32 pair;           /* or LKS_NONE */
  LksAdviceEvidence sides[LKS_N_SIDES];
} LksAdviceItem;

typedef struct
{
  GArray *findings; /* of LksAdviceItem, by rule */
  LksVerdict verdicts[LKS_N_ADVICE_RULES][LKS_N_SIDES];
} LksAdvice;

LksAdvice *lks_advice_new (const LksCommDiff *diff);
void lks_advice_free (LksAdvice *self);
