/* Plants changes in a graph that is written as rocRoller writes it, one statement to a line.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <glib.h>

typedef struct
{
  double deleted;
  double relabelled;
  gboolean keeps_ids;
} LksMutation;

char *lks_test_make_unrolled_graph (guint n_tiles);
char *lks_test_mutate (const char *dot, LksMutation mutation, guint32 seed, guint *n_planted);
