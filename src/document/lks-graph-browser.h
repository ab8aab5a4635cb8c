/* The list of graph comparisons on offer, which depends on what is compared with what.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-diff.h"
#include "compare/lks-query-report.h"
#include "document/lks-list.h"

G_BEGIN_DECLS

#define LKS_TYPE_GRAPH_BROWSER (lks_graph_browser_get_type ())
G_DECLARE_FINAL_TYPE (LksGraphBrowser, lks_graph_browser, LKS, GRAPH_BROWSER, GObject)

LksGraphBrowser *lks_graph_browser_new (void);
GListModel *lks_graph_browser_get_pairs (LksGraphBrowser *self);
void lks_graph_browser_show_runs (LksGraphBrowser *self, LksDiff *diff);
void lks_graph_browser_show_passes (LksGraphBrowser *self, LksDiff *diff, LksSide side);
void lks_graph_browser_show_two (LksGraphBrowser *self,
                                 LksDiff *diff,
                                 const LksGraph *first,
                                 const LksGraph *second);
void lks_graph_browser_show_step (LksGraphBrowser *self,
                                  LksDiff *diff,
                                  LksQueryReport *report,
                                  gboolean of_kernels);

G_END_DECLS
