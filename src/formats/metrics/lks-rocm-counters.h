/* The counters in ROCm's files, for the readers that list their kernels.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-csv.h"
#include "formats/lks-database.h"

typedef struct _LksRocmCounters LksRocmCounters;

LksRocmCounters *lks_rocm_counters_begin (LksReading *reading);
gboolean lks_rocm_counters_has_any (const LksRocmCounters *self);
void lks_rocm_counters_add_row (LksRocmCounters *self, LksCsv *csv, const char *kernel);
void lks_rocm_counters_end (LksRocmCounters *self);

void lks_rocm_counters_read_database (LksReading *reading, LksDatabase *database);
void lks_rocm_metrics_read_analysis (LksReading *reading, LksDatabase *database);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksRocmCounters, lks_rocm_counters_end)
