/* The choices of what does not count in a comparison of records, and of the schema.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-comparison.h"

#include <adwaita.h>

#define LKS_TYPE_RULES_BUTTON (lks_rules_button_get_type ())
G_DECLARE_FINAL_TYPE (LksRulesButton, lks_rules_button, LKS, RULES_BUTTON, AdwBin)

void lks_rules_button_attach (LksRulesButton *self, LksSelection *selection);
