/* Which rows of the configuration tree are open.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/config/lks-config-node.h"

#include <gtk/gtk.h>

typedef enum
{
  LKS_EXPAND_NONE,
  LKS_EXPAND_FIRST, /* about a screenful of the first row, such as the speed of light */
  LKS_EXPAND_TO_CHANGES,
  LKS_EXPAND_ALL
} LksExpansion;

void lks_config_expand (GtkTreeListModel *model, LksExpansion expansion);
GtkTreeListRow *lks_config_uncover (GtkTreeListModel *model, const LksConfigNode *node);
char *lks_config_get_address (const LksConfigNode *node);
GHashTable *lks_config_list_expanded (GtkTreeListModel *model);
guint lks_config_expand_again (GtkTreeListModel *model, GHashTable *expanded, const char *wanted);
