/* How often each value occurs. A kernel's durations come again and again, so this holds those of
 * thousands of ranks exactly, in little memory.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

/* In an array that is settled, each value comes once, in ascending order. */
typedef struct
{
  gint64 value;
  guint64 count;
} LksFrequency;

GArray *lks_frequencies_new_take (GArray *values);
void lks_frequencies_pool (GArray **self, GArray *other);
void lks_frequencies_settle (GArray *self);
gint64 lks_frequencies_get_median (GArray *self);
