/* The counters and utilisation ratios in Ascend's list of tasks, summed by kernel.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-csv.h"
#include "formats/lks-format.h"
#include "model/lks-counters.h"

typedef struct _LksAscendCounters LksAscendCounters;

LksAscendCounters *lks_ascend_counters_begin (LksReading *reading, LksCsv *csv);
void lks_ascend_counters_add_row (LksAscendCounters *self,
                                  const char *kernel,
                                  int step,
                                  gint64 duration);
void lks_ascend_counters_end (LksAscendCounters *self);
LksMetricLabel lks_ascend_label_counter (const char *name);
gboolean lks_ascend_repeats_tasks (const GPtrArray *tables, const LksCounters *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksAscendCounters, lks_ascend_counters_end)
