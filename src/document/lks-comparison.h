/* The document: two profiles and their differences. Every view reads from here alone.
 *
 * ::changed is emitted when the differences are new, and ::report-changed after that and whenever
 * the selection's query has been answered. Work happens on other threads; meanwhile "busy" is set
 * and the earlier results stay in place.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-divergence.h"
#include "compare/lks-diff.h"
#include "compare/lks-query-report.h"
#include "document/lks-list.h"
#include "document/lks-profile.h"
#include "document/lks-results.h"
#include "document/lks-selection.h"

G_BEGIN_DECLS

#define LKS_TYPE_COMPARISON (lks_comparison_get_type ())
G_DECLARE_FINAL_TYPE (LksComparison, lks_comparison, LKS, COMPARISON, GObject)

LksComparison *lks_comparison_new (void);

LksProfile *lks_comparison_get_profile (LksComparison *self, LksSide side);
void lks_comparison_set_profile (LksComparison *self, LksSide side, LksProfile *profile);
void lks_comparison_open (LksComparison *self, LksSide side, const char *path);
void lks_comparison_open_unordered (LksComparison *self, const char *one, const char *other);
void lks_comparison_show_early (LksComparison *self);
void lks_comparison_swap (LksComparison *self);
void lks_comparison_reload (LksComparison *self);
gboolean lks_comparison_get_busy (LksComparison *self);
void lks_comparison_wait (LksComparison *self);

LksSelection *lks_comparison_get_selection (LksComparison *self);
LksResults *lks_comparison_get_results (LksComparison *self);
LksDiff *lks_comparison_get_diff (LksComparison *self);
LksQueryReport *lks_comparison_get_report (LksComparison *self);
LksDivergence *lks_comparison_get_divergence (LksComparison *self);
const GError *lks_comparison_get_query_error (LksComparison *self);
GListModel *lks_comparison_get_problems (LksComparison *self);

G_END_DECLS
