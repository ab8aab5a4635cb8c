/* Independent jobs spread over the machine's cores.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef void (*LksJobFunc) (guint index, gpointer user_data);

void lks_parallel_for (guint n_jobs, LksJobFunc job, gpointer user_data, GCancellable *cancellable);
