/* Shows one page of a comparison. A page is built when it first has data: the one in view at once,
 * and the others, which have changes to count, one by one while the window is idle.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "ui/lks-page-kinds.h"
#include "ui/lks-page.h"

G_BEGIN_DECLS

#define LKS_TYPE_PAGE_STACK (lks_page_stack_get_type ())
G_DECLARE_FINAL_TYPE (LksPageStack, lks_page_stack, LKS, PAGE_STACK, AdwBin)

void lks_page_stack_attach (LksPageStack *self, LksComparison *comparison);
void lks_page_stack_prefer (LksPageStack *self, const LksPageKind *kind);
void lks_page_stack_set_search (LksPageStack *self, const char *text);
gboolean lks_page_stack_has_data (LksPageStack *self, const LksPageKind *kind);
guint lks_page_stack_count_changes (LksPageStack *self, const LksPageKind *kind);
const LksPageKind *lks_page_stack_get_kind (LksPageStack *self);
LksPage *lks_page_stack_get_page (LksPageStack *self);

G_END_DECLS
