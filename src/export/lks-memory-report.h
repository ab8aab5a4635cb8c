/* The part of a report that is about memory. Nothing is written where none was recorded.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "export/lks-json-writer.h"
#include "export/lks-report-figures.h"

void lks_json_write_memory (LksJsonWriter *json, const LksQueryReport *report);
void
lks_prose_write_memory (LksProse *page, const LksQueryReport *report, const LksFigures *figures);
