/* Edits one list of ignore rules in the settings.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_RULE_LIST (lks_rule_list_get_type ())
G_DECLARE_FINAL_TYPE (LksRuleList, lks_rule_list, LKS, RULE_LIST, AdwPreferencesGroup)

void lks_rule_list_attach (LksRuleList *self,
                           const char *key,
                           const char *prompt,
                           gboolean holds_patterns);

G_END_DECLS
