/* What the name of a dump says: whose graph it is, and at which stage of the compiler.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"
#include "model/lks-graph.h"

void lks_dump_add_named (LksReading *reading, LksGraph *graph);
