/* What the readers of counters share.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"
#include "model/lks-counters.h"

char lks_find_decimal_mark (LksSlice head);
double lks_parse_counter (LksSlice text, char decimal_mark, int exponent);
void lks_reading_add_counters (LksReading *self, LksCounters *counters);
