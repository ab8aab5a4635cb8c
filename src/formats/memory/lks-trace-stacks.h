/* The call stack of a thread of a trace at any time, with only the frames that a user knows.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"

typedef struct _LksTraceStacks LksTraceStacks;

LksTraceStacks *lks_trace_stacks_new (LksReading *reading, const LksRank *rank);
void lks_trace_stacks_free (LksTraceStacks *self);
const LksFrame *lks_trace_stacks_find (LksTraceStacks *self, guint32 track, gint64 time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksTraceStacks, lks_trace_stacks_free)
