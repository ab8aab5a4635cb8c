/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/metrics/lks-metrics.h"

/* What the names in formulas stand for, on some of a workload's dispatches. */
typedef struct _LksBindings LksBindings;

LksBindings *lks_bindings_new (const LksWorkload *workload, LksMetricScope scope);
void lks_bindings_free (LksBindings *self);
gsize lks_bindings_count_dispatches (const LksBindings *self);
gboolean lks_bindings_evaluate (LksBindings *self,
                                const GArray *steps,
                                const char *level,
                                LksOperand *result,
                                LksFault *fault);
double lks_bindings_get_mean (LksBindings *self, const LksFormulaStep *step, const char *level);

LksMetric *lks_metrics_add (LksMetrics *self, const LksMetricLabel *label, gint64 table_id);
void lks_metrics_add_panels (LksMetrics *self,
                             const LksWorkload *workload,
                             LksMetricScope scope,
                             GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksBindings, lks_bindings_free)
