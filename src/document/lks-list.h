/* A GListModel over plain data, which makes a row object only when one is asked for.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

G_BEGIN_DECLS

#define LKS_TYPE_ITEM (lks_item_get_type ())
G_DECLARE_FINAL_TYPE (LksItem, lks_item, LKS, ITEM, GObject)

#define LKS_TYPE_LIST (lks_list_get_type ())
G_DECLARE_FINAL_TYPE (LksList, lks_list, LKS, LIST, GObject)

LksList *lks_list_new (void);
void lks_list_set_pointers (LksList *self,
                            GPtrArray *pointers,
                            gpointer owner,
                            GDestroyNotify release_owner);
void lks_list_set_indexes (LksList *self,
                           GArray *indexes,
                           guint n_items,
                           gpointer owner,
                           GDestroyNotify release_owner);
void lks_list_replace_owner (LksList *self, gpointer owner);
void lks_list_clear (LksList *self);

gpointer lks_item_get_pointer (LksItem *self);
guint lks_item_get_index (LksItem *self);
gpointer lks_item_get_owner (LksItem *self);

G_END_DECLS
