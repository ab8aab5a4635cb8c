/* Every source of two runs, or of one. Immutable, and shared by reference.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-comm-diff.h"
#include "compare/divergence/lks-source.h"

typedef struct
{
  GPtrArray *sources; /* of LksSource: diverged, earliest first; then unreadable; then equal */
  guint n_diverged;
  GPtrArray *stored;    /* those that do not depend on the steps, ranks and groups chosen */
  gboolean lacks_files; /* there are some, and they were put off */
} LksDivergence;

LksDivergence *lks_divergence_new (LksRun *const runs[LKS_N_SIDES],
                                   const LksCommDiff *diff,
                                   const LksDivergence *earlier,
                                   gboolean defers_files,
                                   GCancellable *cancellable);
LksDivergence *lks_divergence_ref (LksDivergence *self);
void lks_divergence_unref (LksDivergence *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksDivergence, lks_divergence_unref)
