/* Tables that give a value for a name, and their matching.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <glib.h>

/* Patterns are globs with "|" between them, and the first rule that matches decides. Globs are
 * enough here, and need no compiling at each start. */
typedef struct
{
  int value;
  const char *patterns;
} LksNameRule;

#define LKS_RULES(rules) rules, G_N_ELEMENTS (rules)

int
lks_name_rules_apply (const LksNameRule *rules, gsize n_rules, const char *text, gboolean adds_up);
int lks_name_rules_apply_in_lower_case (const LksNameRule *rules, gsize n_rules, const char *text);
