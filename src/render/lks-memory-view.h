/* Allocated and reserved memory of both runs over time. Its cost follows its width.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/memory/lks-memory-axis.h"
#include "render/lks-painter.h"

typedef struct
{
  const LksMemoryPair *pair;
  const LksMemoryAxis *axis;
  double start; /* the positions in view */
  double end;
  double chosen; /* a position, or NAN */
} LksMemoryView;

LksMemoryView lks_memory_view_fit (const LksMemoryPair *pair, const LksMemoryAxis *axis);
void lks_memory_view_paint (LksPainter *painter, gconstpointer data);
double lks_memory_view_get_position (const LksMemoryView *self, double width, double x);
double lks_memory_view_get_x (const LksMemoryView *self, double width, double position);
