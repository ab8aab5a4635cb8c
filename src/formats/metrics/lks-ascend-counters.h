/* The counters and utilisation ratios in Ascend's list of tasks, summed by kernel.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-csv.h"
#include "formats/lks-format.h"

typedef struct _LksAscendCounters LksAscendCounters;

LksAscendCounters *lks_ascend_counters_begin (LksReading *reading, LksCsv *csv);
void lks_ascend_counters_add_row (LksAscendCounters *self, const char *kernel, gint64 duration);
void lks_ascend_counters_end (LksAscendCounters *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksAscendCounters, lks_ascend_counters_end)
