/* Whether two small samples differ by more than their noise, with no assumption about its shape.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

/* How often noise alone may pass for a shift. */
typedef enum
{
  LKS_RISK_5_PERCENT,
  LKS_RISK_1_PERCENT
} LksRisk;

gboolean
lks_estimate_shift (GArray *before, GArray *after, LksRisk risk, gint64 *low, gint64 *high);
gint64 lks_sample_get_median (GArray *sample);
double lks_sample_get_mean (GArray *sample);
