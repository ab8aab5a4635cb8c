/* The stages of lks_comm_diff_new(), in the order they run.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/communication/lks-comm-diff.h"

gboolean lks_comm_diff_pair_ranks (LksCommDiff *self, GError **error);
gboolean lks_comm_diff_pair_steps (LksCommDiff *self, GError **error);
gboolean lks_comm_diff_pair_groups (LksCommDiff *self, GError **error);
void lks_comm_diff_pair_collectives (LksCommDiff *self, GCancellable *cancellable);
