/* A call or a kernel of the program, named so that every view of a comparison can find it.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/kernels/lks-kernel-diff.h"

/* With both, it is that kernel where the call launches it. */
typedef struct
{
  guint32 call;     /* among the pairs of calls, or LKS_NONE */
  const char *name; /* of a kernel, or of any row of the table of kernels; or NULL */
} LksWork;

#define LKS_NO_WORK ((LksWork){ LKS_NONE, NULL })

gboolean lks_work_assign (LksWork *self, LksWork other);
void lks_work_clear (LksWork *self);
LksWork lks_work_of_frame (const LksFrame *frame, const LksTimeDiff *time);
LksWork lks_work_locate (LksWork work, const LksTimeDiff *time);
guint32 lks_work_find_rank (LksWork work, const LksTimeDiff *time, LksSide *side);
const LksKernelGroup *
lks_work_find_group (LksWork work, const LksTimeDiff *time, const LksKernelDiff *kernels);

static inline gboolean
lks_work_is_set (LksWork work)
{
  return (work.call != LKS_NONE && work.call != LKS_ROOT_CALL) || work.name != NULL;
}
