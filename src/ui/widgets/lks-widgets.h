/* Small things that several pages do to stock widgets.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"
#include "compare/lks-status.h"
#include "document/lks-profile.h"

#include <adwaita.h>

#define LKS_RESOURCE(path) "/io/github/lockstep/Lockstep/" path

typedef void (*LksBindFunc) (GtkWidget *child, gpointer item, gpointer user_data);

GtkWidget *lks_label_new (const char *text, const char *style_class);
void lks_label_show_state (GtkLabel *label, const char *text, LksProfileState state);
void lks_label_mark_ranges (GtkLabel *label, GArray *ranges, LksSide side);
void lks_label_mark_words (GtkLabel *label, const char *const texts[LKS_N_SIDES], LksSide side);
void lks_widget_set_label (gpointer widget, const char *label);
void lks_widget_set_tooltip (gpointer widget, const char *text);
void lks_widget_set_tone (gpointer widget, const char *tone);
const char *lks_tone_of_trend (int trend);
GPtrArray *lks_handlers_block (gpointer owner, ...) G_GNUC_NULL_TERMINATED;
void lks_handlers_unblock (gpointer owner, GPtrArray *blocked);
void lks_paned_place (GtkPaned *paned, int percent);
void lks_paned_start_at (GtkPaned *paned, int percent);
void lks_drop_down_fill (GtkDropDown *drop_down, GPtrArray *labels, guint selected);
void lks_drop_down_limit_width (GtkDropDown *drop_down, int max_characters);
GtkListItemFactory *
lks_factory_new (GtkWidget *(*create) (void), LksBindFunc bind, gpointer user_data);
void lks_list_scroll_to (gpointer list_or_column_view, guint position);
guint lks_step_around (guint current, int direction, guint length);
