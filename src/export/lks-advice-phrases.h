/* The advisor's rules in words.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-advice.h"

const char *lks_advice_rule_to_string (LksAdviceRule rule);
const char *lks_advice_rule_get_condition (LksAdviceRule rule);
const char *lks_advice_rule_get_remedy (LksAdviceRule rule);
const char *lks_advice_rule_get_need (LksAdviceRule rule);
const char *lks_verdicts_to_string (LksVerdict before, LksVerdict after);
