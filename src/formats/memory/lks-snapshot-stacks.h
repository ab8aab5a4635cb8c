/* Turns a snapshot's hundred frames of C++ and Python into the few that a user knows.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"
#include "formats/recordings/lks-pickle.h"

typedef struct _LksSnapshotStacks LksSnapshotStacks;

LksSnapshotStacks *lks_snapshot_stacks_new (LksReading *reading, const LksPickle *pickle);
void lks_snapshot_stacks_free (LksSnapshotStacks *self);
const LksFrame *lks_snapshot_stacks_find (LksSnapshotStacks *self, LksPickled record);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksSnapshotStacks, lks_snapshot_stacks_free)
