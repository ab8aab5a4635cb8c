/* Which of a device's work is communication. The call that launched it decides before its name.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/lks-format.h"

/* The kernels or copies of one collective call, or one kernel that is known by its name. */
typedef struct
{
  const LksEvent *work; /* the first */
  LksSpan span;         /* of them all */
  gint64 issued;
  LksKind kind; /* as the calls around its launch say; LKS_KIND_OTHER if they do not */
} LksExchange;

GArray *lks_reading_find_exchanges (LksReading *reading, LksRank *rank);
LksCollective lks_exchange_to_collective (const LksExchange *self);
