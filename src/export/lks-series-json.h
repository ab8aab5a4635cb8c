/* The series of a log, in the JSON report.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "export/lks-json-writer.h"

void lks_json_write_series (LksJsonWriter *json, const GPtrArray *all);
