/* Four rules for known causes of slow communication, tried on both sides.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-comm-diff.h"

typedef enum
{
  LKS_RULE_PACKET_SIZE,
  LKS_RULE_BYTE_ALIGNMENT,
  LKS_RULE_CONTENTION,
  LKS_RULE_RETRANSMISSION,
  LKS_N_RULES,
} LksRule;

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
} LksRuleEvidence;

/* A rule holds on at least one side, for one transport or one pair of collectives. */
typedef struct
{
  LksRule rule;
  LksTransport transport; /* or LKS_N_TRANSPORTS */
  guint32 pair;           /* or LKS_NONE */
  LksRuleEvidence sides[LKS_N_SIDES];
} LksAdviceItem;

typedef struct
{
  GArray *findings; /* of LksAdviceItem, by rule */
  LksVerdict verdicts[LKS_N_RULES][LKS_N_SIDES];
} LksAdvice;

LksAdvice *lks_advice_new (const LksCommDiff *diff);
void lks_advice_free (LksAdvice *self);

const char *lks_rule_to_string (LksRule rule);
const char *lks_rule_get_condition (LksRule rule);
const char *lks_rule_get_remedy (LksRule rule);
const char *lks_rule_get_need (LksRule rule);
const char *lks_verdicts_to_string (LksVerdict before, LksVerdict after);
