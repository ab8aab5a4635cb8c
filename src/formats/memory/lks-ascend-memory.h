/* The memory tables of Ascend's profilers, as CSV files or in a rank's database.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-database.h"

void lks_ascend_read_memory_tables (LksReading *reading, LksDatabase *database);
