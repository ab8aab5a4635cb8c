/* Which work of a step waited for which, where the trace recorded the waits of its streams.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-run.h"

/* A kernel or copy, and the item of the step that it is a part of. */
typedef struct
{
  gint64 stream;
  gint64 issued;
  guint32 item;
} LksStepLaunch;

/* Two items of a step. */
typedef struct
{
  guint32 awaited;
  guint32 waiting;
} LksStepWait;

GArray *lks_step_waits_find (const LksRank *rank, GArray *launches);
