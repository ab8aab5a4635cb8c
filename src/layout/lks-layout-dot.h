/* The DOT that the helper is given. It is written from the model, so nothing in a user's file can
 * make Graphviz read another file.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/graphs/lks-graph-fold.h"

/* Each is tried when the one before has failed or taken too long. */
typedef enum
{
  LKS_EFFORT_BEST,
  LKS_EFFORT_QUICK,
  LKS_EFFORT_ROUGH,
  LKS_N_EFFORTS,
} LksEffort;

GString *lks_layout_write_dot (const LksGraphFold *fold, LksEffort effort);
