/* SPDX-License-Identifier: MIT */

#include "export/lks-advice-phrases.h"

#include <glib/gi18n.h>

static const struct
{
  const char *name;
  const char *condition;
  const char *remedy;
  const char *need;
} rules[LKS_N_ADVICE_RULES] = {
  /* xgettext:no-c-format */
  { "packet-size", N_ ("Over 20 % of transfers are small: under 16 MB by SDMA, or 1 MB by RDMA"),
    N_ ("Send more at once: a larger batch, more gradient accumulation, a lower ZeRO stage, or fused operators"),
    N_ ("Needs transfer sizes, which Ascend records from level 1") },
  { "byte-alignment", N_ ("A copy between devices is over 512 bytes but no multiple of 512"),
    N_ ("Pad or resize the data to a multiple of 512 bytes"),
    N_ ("Needs an Ascend trace or profiler database from level 1") },
  { "contention", N_ ("SDMA ran under 14.4 GB/s while a matmul kernel was running"),
    N_ ("Measure the step with and without overlapping computation and communication"),
    N_ ("Needs transfer sizes and kernel times") },
  { "retransmission", N_ ("A collective took 4 s or more on every rank, over 4 s of it in RDMA"),
    N_ ("Check the RDMA timeout and retry settings, and the network between the hosts"),
    N_ ("Needs transfer times, which Ascend records from level 1") },
};

const char *
lks_advice_rule_to_string (LksAdviceRule rule)
{
  return rules[rule].name;
}

const char *
lks_advice_rule_get_condition (LksAdviceRule rule)
{
  return _ (rules[rule].condition);
}

const char *
lks_advice_rule_get_remedy (LksAdviceRule rule)
{
  return _ (rules[rule].remedy);
}

const char *
lks_advice_rule_get_need (LksAdviceRule rule)
{
  return _ (rules[rule].need);
}

/* Untranslated. Where one side could not be checked, nothing is called new or gone. */
const char *
lks_verdicts_to_string (LksVerdict before, LksVerdict after)
{
  static const char *const names[3][3] = {
    { N_ ("unchecked"), N_ ("clear"), N_ ("found") },
    { N_ ("clear"), N_ ("clear"), N_ ("new") },
    { N_ ("found"), N_ ("gone"), N_ ("persisting") },
  };

  return names[before][after];
}
