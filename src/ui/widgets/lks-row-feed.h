/* Hands the rows of a list to its view over several frames. GTK would make the widgets of 200 rows
 * in one go, which stalls the window.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define LKS_TYPE_ROW_FEED (lks_row_feed_get_type ())
G_DECLARE_FINAL_TYPE (LksRowFeed, lks_row_feed, LKS, ROW_FEED, GObject)

LksRowFeed *lks_row_feed_attach (GtkColumnView *view);
GListModel *lks_row_feed_get_rows (LksRowFeed *self);
void lks_row_feed_set_rows (LksRowFeed *self, GListModel *rows);
void lks_row_feed_select (LksRowFeed *self, guint position);

G_END_DECLS
