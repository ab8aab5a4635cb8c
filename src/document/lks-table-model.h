/* One table of a report, made and sorted on a worker. ::changed is emitted when it is ready.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-query-report.h"
#include "compare/lks-table.h"
#include "document/lks-list.h"

G_BEGIN_DECLS

/* A field of LKS_NONE is the table's own order. */
typedef struct
{
  guint32 field;
  LksPart part;
  gboolean descending;
} LksSortOrder;

typedef LksTable *(*LksTableFunc) (const LksQueryReport *report);

#define LKS_TYPE_TABLE_MODEL (lks_table_model_get_type ())
G_DECLARE_FINAL_TYPE (LksTableModel, lks_table_model, LKS, TABLE_MODEL, GObject)

LksTableModel *lks_table_model_new (void);
void lks_table_model_load (LksTableModel *self,
                           LksQueryReport *report,
                           LksTableFunc make,
                           LksSortOrder order);
void lks_table_model_cancel (LksTableModel *self);
const LksTable *lks_table_model_get_table (LksTableModel *self);
guint32 lks_table_model_get_used_fields (LksTableModel *self);
GListModel *lks_table_model_get_rows (LksTableModel *self);
const LksTable *lks_table_item_get_row (LksItem *item, LksRow *row);

G_END_DECLS
