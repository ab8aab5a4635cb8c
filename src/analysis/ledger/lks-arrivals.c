/* SPDX-License-Identifier: MIT */

#include "analysis/ledger/lks-arrivals.h"

#include "model/lks-meetings.h"

const char *
lks_time_to_string (LksTime part)
{
  return (const char *const[]){
    "compute", "transfer", "communication", "waiting", "copies", "idle"
  }[part];
}

/* One for each meeting; its rank is LKS_NONE where that cannot be told. */
LksMember *
lks_find_last_arrivals (const LksRun *run)
{
  LksMember *arrivals = g_new (LksMember, run->meetings->len + 1);

  for (guint32 i = 0; i < run->meetings->len; i++)
    arrivals[i] = lks_run_find_last_arrival (run, LKS_AT (run->meetings, LksMeeting, i));
  return arrivals;
}

/* @op has a start. */
LksPhases
lks_split_collective (const LksRun *run,
                      const LksMember *last_arrivals,
                      guint32 rank,
                      const LksCollective *op)
{
  LksSpan span = lks_collective_get_span (op);
  LksMember last = last_arrivals[op->meeting];
  gint64 length = span.end - span.start;
  gint64 for_peer = CLAMP (lks_run_measure_wait (run, last, rank, op), 0, length);
  gint64 waited = CLAMP (op->wait, for_peer, length);
  gint64 moved = (op->flags & LKS_COLLECTIVE_SPINS) && last.rank != LKS_NONE
                     ? length - waited
                     : CLAMP (op->transit, 0, length - waited);

  /* All of it may be waiting for a member that was not recorded. */
  if ((op->flags & LKS_COLLECTIVE_SPINS) && (op->flags & LKS_COLLECTIVE_PARTIAL))
    moved = 0;

  return (LksPhases){ { span.start, span.start + for_peer },
                      { span.start + for_peer, span.start + waited },
                      { span.start + waited, span.end - moved },
                      { span.end - moved, span.end } };
}
