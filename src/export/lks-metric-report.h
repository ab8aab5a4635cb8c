/* The part of the reports that is about hardware metrics. Each takes a diff of NULL.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/metrics/lks-metric-diff.h"
#include "export/lks-json-writer.h"
#include "export/lks-prose.h"

void lks_json_write_metrics (LksJsonWriter *json, const LksMetricDiff *diff);
void lks_prose_add_metrics (LksProse *page, const LksMetricDiff *diff, gboolean has_chosen_steps);
char *lks_advise_on_panels (const LksMetricDiff *diff);
