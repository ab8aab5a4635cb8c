/* One of a report's tables, under its chart if it has one.
 *
 * ::row-selected gives an LksItem or NULL. ::pair-activated gives a pair of collectives to go to.
 * ::loaded is emitted when the rows are new.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-table-model.h"

#include <adwaita.h>

G_BEGIN_DECLS

typedef enum
{
  LKS_CHART_NONE,
  LKS_CHART_DURATIONS,
  LKS_CHART_PACKETS,
  LKS_CHART_MATRIX
} LksChartKind;

typedef struct
{
  const char *title;
  LksTableFunc make;
  LksChartKind chart;
  gboolean activates_on_click;
} LksTableKind;

#define LKS_TYPE_TABLE_VIEW (lks_table_view_get_type ())
G_DECLARE_FINAL_TYPE (LksTableView, lks_table_view, LKS, TABLE_VIEW, AdwBin)

void lks_table_view_show (LksTableView *self, LksQueryReport *report, const LksTableKind *kind);
const LksTable *lks_table_view_get_table (LksTableView *self);
void lks_table_view_select (LksTableView *self, const char *name);
gboolean lks_table_view_step (LksTableView *self, int direction, const char *search);
const char *const *lks_table_view_get_export_suffixes (LksTableView *self);
GBytes *lks_table_view_export (LksTableView *self, const char *suffix, GError **error);

G_END_DECLS
