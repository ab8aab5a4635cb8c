/* Lists the pages of a stack that have data, each with its count of changes.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "ui/window/lks-page-stack.h"

G_BEGIN_DECLS

#define LKS_TYPE_SIDEBAR (lks_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (LksSidebar, lks_sidebar, LKS, SIDEBAR, AdwBin)

void lks_sidebar_attach (LksSidebar *self, LksPageStack *pages);

G_END_DECLS
