/* The differences that do not depend on a query. Immutable, and shared by reference.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/config/lks-config-diff.h"
#include "compare/graphs/lks-compilations.h"
#include "compare/graphs/lks-graph-pairs.h"

typedef struct
{
  LksRun *runs[LKS_N_SIDES];     /* either may be NULL */
  GPtrArray *graphs;             /* of LksGraphPair */
  LksCompilations *compilations; /* or NULL */
  LksConfigNode *config;
} LksDiff;

LksDiff *lks_diff_new (LksRun *const runs[LKS_N_SIDES], GCancellable *cancellable, GError **error);
LksDiff *lks_diff_ref (LksDiff *self);
void lks_diff_unref (LksDiff *self);
gboolean lks_diff_has_both_sides (const LksDiff *self);
gboolean lks_diff_has_folders_of_graphs (const LksDiff *self);
guint lks_diff_count_changed_graphs (const LksDiff *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksDiff, lks_diff_unref)
