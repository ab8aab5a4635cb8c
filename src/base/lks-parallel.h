/* Independent jobs spread over the machine's cores.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

/* Each worker holds buffers of its own, and login nodes are shared. */
#define LKS_MAX_WORKERS 16

typedef void (*LksJobFunc) (guint index, gpointer user_data);

/* @worker is below LKS_MAX_WORKERS, and is the same for no two jobs that run at once. */
typedef gpointer (*LksMapFunc) (guint index, guint worker, gpointer user_data);
typedef void (*LksMergeFunc) (guint index, gpointer result, gpointer user_data);

void lks_parallel_for (guint n_jobs, LksJobFunc job, gpointer user_data, GCancellable *cancellable);
void lks_parallel_reduce (guint n_jobs,
                          LksMapFunc map,
                          LksMergeFunc merge,
                          gpointer user_data,
                          GCancellable *cancellable);
