/* A device's clock that the profiler did not bring into line with the host's.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"

void lks_reading_set_device_clock (LksReading *reading, LksRank *rank);
