/* What the sorting of work into units shares with their diagnosis.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/summary/lks-work-units.h"

/* Of all the work of both runs. */
typedef struct
{
  GHashTable *kernels[LKS_N_SIDES]; /* the names that each side ran */
  gboolean has_shapes;              /* on both sides */
  gboolean is_same_device;
  double launches[LKS_N_SIDES];
  double busy[LKS_N_CLASSES][LKS_N_SIDES];
  double in_tf32[LKS_N_CLASSES][LKS_N_SIDES];
} LksSurvey;

static inline const char *
get_kernel (const LksLeaf *leaf)
{
  return lks_event_type_get_unnumbered_name (leaf->work);
}

static inline gboolean
is_on_both_sides (const LksSurvey *survey, const char *kernel)
{
  return g_hash_table_contains (survey->kernels[0], kernel) &&
         g_hash_table_contains (survey->kernels[1], kernel);
}

void lks_work_units_diagnose (GPtrArray *units, const LksSurvey *survey, gboolean has_device);
