/* Counts the problems of a comparison, and lists them when clicked. Hidden while there are none.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_PROBLEMS_BUTTON (lks_problems_button_get_type ())
G_DECLARE_FINAL_TYPE (LksProblemsButton, lks_problems_button, LKS, PROBLEMS_BUTTON, AdwBin)

void lks_problems_button_attach (LksProblemsButton *self, GListModel *problems);

G_END_DECLS
