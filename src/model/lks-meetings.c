/* SPDX-License-Identifier: MIT */

#include "model/lks-meetings.h"

static gint64
get_arrival (const LksRun *run, LksMember member)
{
  return lks_run_get_collective (run, member)->start -
         lks_run_get_rank (run, member.rank)->clock_offset;
}

/* Where all members end together, the shortest came last, whatever the clocks say. The rank is
 * LKS_NONE where that cannot be told. */
LksMember
lks_run_find_last_arrival (const LksRun *run, const LksMeeting *meeting)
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

/* How long @op of @rank waited for the member that came @last. */
gint64
lks_run_measure_wait (const LksRun *run, LksMember last, guint32 rank, const LksCollective *op)
{
  gint64 wait;

  if (last.rank == LKS_NONE)
    return 0;
  if (LKS_AT (run->meetings, LksMeeting, op->meeting)->last_rank != LKS_NONE)
    return op->elapse - lks_run_get_collective (run, last)->elapse;

  /* A sender, or the root of a broadcast, can be done before the last arrives. */
  wait = get_arrival (run, last) - (op->start - lks_run_get_rank (run, rank)->clock_offset);
  return wait <= op->elapse ? wait : 0;
}
