/* The rows and the details pane of the Memory page.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-live-memory.h"
#include "ui/widgets/lks-details.h"

void lks_memory_add_owner_columns (GtkColumnView *view);
void lks_memory_show_side_columns (GtkColumnView *view, const LksMemoryDiff *diff);
GtkListItemFactory *lks_memory_peak_factory_new (void);
void
lks_memory_details_show (LksDetails *details, const LksLiveMemory *live, const LksOwner *owner);
