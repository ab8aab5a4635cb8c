/* Configuration: analysis panels, and the settings that a run was made with.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-tree.h"

typedef struct
{
  char *file;
  char *folder; /* panels of one folder form a set, usually one architecture */
  LksTree *document;
  const LksTree *body;
} LksPanel;

typedef struct
{
  char *file;
  char *source; /* the same on every rank and in every run */
  int rank;     /* or -1 */
  LksTree *values;
} LksSettings;

#define LKS_PANEL_ROOT "Panel Config"
#define LKS_PANEL_TABLES "data source"
#define LKS_PANEL_DESCRIPTIONS "metrics_description"
#define LKS_PANEL_METRIC_TABLE "metric_table"
#define LKS_PANEL_METRICS "metric"

LksPanel *lks_panel_new (const char *file, LksTree *document);
void lks_panel_free (LksPanel *self);
char *lks_panel_format_id (const LksTree *owner);
char *lks_panel_format_row_id (const LksTree *table, guint32 row);
const char *lks_panel_find_description (const LksPanel *self, const char *metric);
GPtrArray *lks_panel_list_tables (const LksPanel *self);

LksSettings *lks_settings_new (const char *file, const char *source, LksTree *values);
void lks_settings_free (LksSettings *self);
