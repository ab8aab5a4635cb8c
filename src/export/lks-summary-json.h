/* The sections of the JSON report about time: summary, breakdown and kernels.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-results.h"
#include "export/lks-json-writer.h"

void lks_json_write_summary (LksJsonWriter *json, const LksResults *results);
void lks_json_write_ledger (LksJsonWriter *json, const LksAccount *account);
void lks_json_write_breakdown (LksJsonWriter *json, const LksQueryReport *report);
void lks_json_write_kernels (LksJsonWriter *json, const LksKernelDiff *kernels);
