/* One axis for the memory curves of two runs, whose clocks and speeds differ.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/memory/lks-memory-diff.h"

typedef enum
{
  LKS_AXIS_STEPS,   /* each step is one wide, and the first starts at 0 */
  LKS_AXIS_ELAPSED, /* nanoseconds since each recording began */
  LKS_AXIS_WHOLE,   /* each recording runs from 0 to 1; for when the others cannot be had */
} LksAxisKind;

typedef struct
{
  LksAxisKind kind;
  GArray *knots[LKS_N_SIDES]; /* NULL for a side with no memory */
  double start;
  double end;
} LksMemoryAxis;

LksMemoryAxis *lks_memory_axis_new (const LksMemoryPair *pair, LksAxisKind wanted);
void lks_memory_axis_free (LksMemoryAxis *self);
double lks_memory_axis_get_position (const LksMemoryAxis *self, LksSide side, gint64 time);
gint64 lks_memory_axis_get_time (const LksMemoryAxis *self, LksSide side, double position);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksMemoryAxis, lks_memory_axis_free)
