/* One page of the window. The window's search, stepping, copying and exporting act on it.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-comparison.h"
#include "ui/widgets/lks-canvas.h"
#include "ui/widgets/lks-details.h"

G_BEGIN_DECLS

#define LKS_TYPE_PAGE (lks_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (LksPage, lks_page, LKS, PAGE, AdwBin)

struct _LksPageClass
{
  AdwBinClass parent_class;

  /* Once, when the comparison first has data for the page: call lks_page_listen() here. */
  void (*attach) (LksPage *self, LksComparison *comparison);

  /* Optional: the search text is new. */
  void (*search) (LksPage *self);

  /* Selects the next or previous change, or while searching, match. FALSE if there is none. */
  gboolean (*step) (LksPage *self, int direction);

  /* Optional: selects the page's own row, bar or node for @work, which may not be set. The page is
   * in view, and @work was selected elsewhere; @is_asked if the viewer came here by "Show In". */
  void (*follow) (LksPage *self, LksWork work, gboolean is_asked);

  /* Optional: gives the keys to something other than the first canvas or table, or returns FALSE.
   */
  gboolean (*take_focus) (LksPage *self);

  /* The text for the clipboard. By default it is that of the details pane. */
  char *(*copy) (LksPage *self);

  /* By default, the children "details" and "canvas" of the template. The canvas may be NULL. */
  LksDetails *(*get_details) (LksPage *self);
  LksCanvas *(*get_canvas) (LksPage *self);

  /* The suffixes that what is in view can be saved with, and its contents for one of them.
   * By default they are those of CSV and of pictures. */
  const char *const *(*get_export_suffixes) (LksPage *self);
  GBytes *(*export) (LksPage *self, const char *suffix, GError **error);
};

void lks_page_attach (LksPage *self, LksComparison *comparison);
void lks_page_listen (LksPage *self, const char *signal, GCallback handler);
LksComparison *lks_page_get_comparison (gpointer page);
LksSelection *lks_page_get_selection (gpointer page);
void lks_page_select_work (gpointer page, LksWork work);
void lks_page_follow (gpointer page);
GMenuModel *lks_page_get_links (gpointer page);
void lks_page_take_focus (LksPage *self);
void lks_page_set_search (LksPage *self, const char *text);
const char *lks_page_get_search (gpointer page);
void lks_page_set_n_changes (gpointer page, guint n_changes);
guint lks_page_get_n_changes (LksPage *self);
void lks_page_notify_user (gpointer page, const char *message);

G_END_DECLS
