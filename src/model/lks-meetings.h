/* Who came last to a collective, and how long the others waited for that rank.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-run.h"

LksMember lks_run_find_last_arrival (const LksRun *run, const LksMeeting *meeting);
gint64
lks_run_measure_wait (const LksRun *run, LksMember last, guint32 rank, const LksCollective *op);
