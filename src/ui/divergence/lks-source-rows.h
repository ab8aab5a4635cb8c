/* How sources and their rows look in lists.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-source.h"
#include "document/lks-list.h"

#include <gtk/gtk.h>

GtkListItemFactory *lks_source_factory_new (void);
void lks_source_add_columns (GtkColumnView *view);
void lks_source_update_columns (GtkColumnView *view, const LksSource *source);
const LksSourceRow *lks_source_item_get_row (LksItem *item);
