/* The pictures of the HTML report. The command line loads them as a module, since the
 * drawing libraries would add half to the time it takes to start.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-results.h"
#include "export/lks-prose.h"

#define LKS_FIGURES_MODULE "lockstep-figures.so"

typedef struct
{
  void (*add_summary) (LksProse *prose, const LksResults *results);
  void (*add_timeline) (LksProse *prose, const LksQueryReport *report);
  void (*add_graph) (LksProse *prose, LksDiff *diff, const LksGraphPair *pair);
  void (*add_memory) (LksProse *prose, const LksMemoryPair *pair);
} LksFigures;

extern const LksFigures lks_figures;
