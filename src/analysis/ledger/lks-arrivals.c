/* SPDX-License-Identifier: MIT */

#include "analysis/ledger/lks-arrivals.h"

const char *
lks_time_to_string (LksTime part)
{
  return (const char *const[]){
    "compute", "transfer", "communication", "waiting", "copies", "idle"
  }[part];
}

static gint64
get_arrival (const LksRun *run, LksMember member)
{
  return lks_run_get_collective (run, member)->start -
         lks_run_get_rank (run, member.rank)->clock_offset;
}

/* Where all members end together, the shortest came last, whatever the clocks say. */
static LksMember
find_last (const LksRun *run, const LksMeeting *meeting)
{
  const LksMember *members = LKS_AT (run->members, LksMember, meeting->first_member);
  LksMember last = members[0];

  for (guint32 i = 0; i < meeting->n_members; i++)
    {
      const LksCollective *op = lks_run_get_collective (run, members[i]);

      if (meeting->n_members < 2 || op->start == LKS_UNKNOWN || op->elapse == LKS_UNKNOWN ||
          (op->flags & LKS_COLLECTIVE_DOUBTFUL))
        return (LksMember){ LKS_NONE, LKS_NONE };
      if (meeting->last_rank != LKS_NONE ? members[i].rank == meeting->last_rank
                                         : get_arrival (run, members[i]) > get_arrival (run, last))
        last = members[i];
    }
  return last;
}

/* One for each meeting; its rank is LKS_NONE where that cannot be told. */
LksMember *
lks_find_last_arrivals (const LksRun *run)
{
  LksMember *arrivals = g_new (LksMember, run->meetings->len + 1);

  for (guint32 i = 0; i < run->meetings->len; i++)
    arrivals[i] = find_last (run, LKS_AT (run->meetings, LksMeeting, i));
  return arrivals;
}

static gint64
get_wait_for (const LksRun *run, LksMember last, guint32 rank, const LksCollective *op)
{
  gint64 wait;

  if (LKS_AT (run->meetings, LksMeeting, op->meeting)->last_rank != LKS_NONE)
    return op->elapse - lks_run_get_collective (run, last)->elapse;

  /* A sender, or the root of a broadcast, can be done before the last arrives. */
  wait = get_arrival (run, last) - (op->start - lks_run_get_rank (run, rank)->clock_offset);
  return wait <= op->elapse ? wait : 0;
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
  gint64 for_peer =
      last.rank != LKS_NONE ? CLAMP (get_wait_for (run, last, rank, op), 0, length) : 0;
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
