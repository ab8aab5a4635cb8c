/* SPDX-License-Identifier: MIT */

#include "compare/communication/lks-slow-ranks.h"

#include "base/lks-number.h"

/* A slow rank's total is at least a tenth below the largest. */
#define THRESHOLD_DIVISOR 10

typedef struct
{
  guint32 rank;
  gint64 total;
} Total;

/* Only what every rank took part in counts, or a trace that was cut short would look slow. */
static gboolean
counts (const LksRun *run, const LksCollective *op)
{
  return op != NULL && op->elapse != LKS_UNKNOWN && !lks_kind_is_point_to_point (op->kind) &&
         !(op->flags & LKS_COLLECTIVE_UNEVEN) &&
         LKS_AT (run->meetings, LksMeeting, op->meeting)->n_members ==
             LKS_AT (run->groups, LksGroup, op->group)->present->len;
}

/* Where a trace mixes all groups together, the unfit collectives are left out one by one instead.
 */
static gboolean
disqualifies_group (const LksCollective *op)
{
  return !(op->flags & LKS_COLLECTIVE_SPINS) &&
         (lks_kind_is_point_to_point (op->kind) || (op->flags & LKS_COLLECTIVE_UNEVEN));
}

static int
compare_totals (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const Total *) b)->total, ((const Total *) a)->total);
}

static void
keep_if_worst (LksSlowRank *slow, LksSlowCollective op)
{
  guint position = slow->n_collectives;

  for (; position > 0 && slow->collectives[position - 1].lag < op.lag; position--)
    if (position < LKS_MAX_SLOW_COLLECTIVES)
      slow->collectives[position] = slow->collectives[position - 1];
  if (position < LKS_MAX_SLOW_COLLECTIVES)
    slow->collectives[position] = op;
  slow->n_collectives = MIN (slow->n_collectives + 1, LKS_MAX_SLOW_COLLECTIVES);
}

static void
find_worst_collectives (const LksCommDiff *diff,
                        LksSide side,
                        GArray *pairs,
                        guint32 fast_rank,
                        LksSlowRank *slow)
{
  const LksRun *run = diff->runs[side];
  guint32 fast_index = LKS_AT (diff->ranks, LksRankPair, fast_rank)->sides[side];

  LKS_FOR_EACH (guint32, index, pairs)
    {
      const LksCollectivePair *pair = lks_comm_diff_get_pair (diff, *index);
      const LksCollective *op = lks_comm_diff_get_collective (diff, pair, side);
      const LksMeeting *meeting;

      if (pair->rank != slow->rank)
        continue;

      meeting = LKS_AT (run->meetings, LksMeeting, op->meeting);
      for (guint32 k = 0; k < meeting->n_members; k++)
        {
          LksMember member = *LKS_AT (run->members, LksMember, meeting->first_member + k);
          gint64 elapse =
              member.rank == fast_index ? lks_run_get_collective (run, member)->elapse : 0;

          if (elapse > op->elapse)
            keep_if_worst (slow, (LksSlowCollective){ *index, elapse - op->elapse, elapse });
        }
    }
}

static void
judge_group (const LksCommDiff *diff,
             LksSide side,
             GArray *pairs,
             GArray *totals,
             LksSlowRanks *result)
{
  g_array_sort (totals, compare_totals);
  result->fast_rank = LKS_AT (totals, Total, 0)->rank;
  result->fast_total = LKS_AT (totals, Total, 0)->total;

  for (guint i = totals->len - 1; i > 0 && result->n_ranks < LKS_MAX_SLOW_RANKS; i--)
    {
      const Total *total = LKS_AT (totals, Total, i);
      LksSlowRank slow = { .rank = total->rank,
                           .total = total->total,
                           .lag = result->fast_total - total->total };

      if (slow.lag == 0 || (double) slow.lag * THRESHOLD_DIVISOR < (double) result->fast_total)
        break;

      find_worst_collectives (diff, side, pairs, result->fast_rank, &slow);
      result->ranks[result->n_ranks++] = slow;
    }
}

/* Returns one result for each pair of groups. */
LksSlowRanks *
lks_find_slow_ranks (const LksCommDiff *diff, LksSide side)
{
  LksSlowRanks *results = g_new0 (LksSlowRanks, diff->groups->len + 1);
  g_autoptr (GPtrArray) totals = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (GPtrArray) pairs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autofree double *even_surplus = g_new0 (double, diff->groups->len + 1);

  for (guint32 i = 0; i < diff->groups->len; i++)
    {
      const LksGroup *group = lks_comm_diff_get_group (diff, i, side);

      results[i].is_judged = group != NULL && g_strcmp0 (group->role, "pp") != 0;
      g_ptr_array_add (totals, lks_array_new (sizeof (Total)));
      g_ptr_array_add (pairs, lks_array_new (sizeof (guint32)));
    }

  LKS_FOR_EACH (LksCollectivePair, pair, diff->collectives)
    {
      const LksCollective *op = lks_comm_diff_get_collective (diff, pair, side);
      GArray *ranks = totals->pdata[pair->group];
      Total *total = ranks->len > 0 ? LKS_AT (ranks, Total, ranks->len - 1) : NULL;

      if (op != NULL && disqualifies_group (op))
        results[pair->group].is_judged = FALSE;
      if (op != NULL && !lks_kind_is_point_to_point (op->kind))
        even_surplus[pair->group] +=
            (op->flags & LKS_COLLECTIVE_UNEVEN ? -1 : 1) * (double) MAX (op->elapse, 0);
      if (op == NULL || !counts (diff->runs[side], op))
        continue;

      *(guint32 *) lks_array_grow (pairs->pdata[pair->group]) = lks_comm_diff_index_of (diff, pair);
      if (total == NULL || total->rank != pair->rank)
        total = lks_array_grow (ranks);
      *total = (Total){ pair->rank, lks_add_known (total->total, op->elapse) };
    }

  for (guint32 i = 0; i < diff->groups->len; i++)
    {
      /* Where the ranks mostly meet in uneven exchanges, the rest says nothing about them. */
      results[i].is_judged = results[i].is_judged && even_surplus[i] >= 0;
      if (results[i].is_judged && ((GArray *) totals->pdata[i])->len > 1)
        judge_group (diff, side, pairs->pdata[i], totals->pdata[i], &results[i]);
    }
  return results;
}
