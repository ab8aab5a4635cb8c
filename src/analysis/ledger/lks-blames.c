/* Waiting for a peer belongs to what that peer did for longer than the first to arrive, since they
 * last met. Where the peer was itself waiting, it goes on to the rank that was not.
 *
 * SPDX-License-Identifier: MIT
 */

#include "analysis/ledger/lks-ledger-private.h"

/* Smaller differences are the ranks' usual scatter, and the larger ones share their time. */
#define MAX_BLAMES 12
#define MIN_SHARE_OF_LARGEST 0.04

/* A collective that starts this soon after another was queued behind it. So many are looked past.
 */
#define MAX_QUEUED_GAP_NS 10000
#define MAX_QUEUED 32

/* Longer chains of waiting end at the rank that they have reached. */
#define MAX_CHAIN 64

typedef struct
{
  guint32 first; /* LKS_NONE until it is worked out */
  guint32 count;
} Range;

struct _LksBlames
{
  LksBookkeeper *keeper;
  const LksRun *run;
  Range *ranges; /* by collective */
  GArray *blames;
  GArray *excess;  /* of double, by leaf */
  GArray *touched; /* of guint32: the leaves that may have some */
};

LksBlames *
lks_blames_new (LksBookkeeper *keeper)
{
  LksBlames *self = g_new (LksBlames, 1);
  const LksRun *run = keeper->ledger->steps->run;

  *self = (LksBlames){ keeper,
                       run,
                       (Range *) lks_indexes_new (2 * (gsize) run->meetings->len + 1),
                       lks_array_new (sizeof (LksWaitShare)),
                       lks_array_new (sizeof (double)),
                       lks_array_new (sizeof (guint32)) };
  return self;
}

void
lks_blames_free (LksBlames *self)
{
  g_array_unref (self->touched);
  g_array_unref (self->excess);
  g_array_unref (self->blames);
  g_free (self->ranges);
  g_free (self);
}

static GArray *
get_segments (const LksBlames *self, guint32 rank)
{
  return self->keeper->ledger->segments->pdata[rank];
}

/* The end of the last collective of its group that was over when @op began. One that @op was queued
 * behind is no meeting: the rank had run ahead, and its lead is older than that. */
static gint64
find_last_meeting (const LksBlames *self, guint32 index, const LksCollective *op)
{
  const LksRank *rank = lks_run_get_rank (self->run, index);
  const LksSteps *steps = self->keeper->ledger->steps;
  gint64 start = lks_steps_get_rank_step (steps, index, op->step)->period.start;

  gint64 since = op->start;
  guint n_queued = 0;

  for (guint32 back = 0, n; back <= MIN (op->step, 1); back++)
    {
      const LksCollective *ops = lks_rank_find_collectives (rank, op->step - back, op->group, &n);

      for (guint32 i = back == 0 ? op - ops : n; i-- > 0;)
        {
          if (ops[i].start == LKS_UNKNOWN || lks_collective_get_end (&ops[i]) > since)
            continue;
          if (back > 0 || since - lks_collective_get_end (&ops[i]) > MAX_QUEUED_GAP_NS ||
              n_queued++ >= MAX_QUEUED)
            return lks_collective_get_end (&ops[i]);
          since = ops[i].start;
        }
    }
  return start != LKS_UNKNOWN ? MIN (start, since) : since;
}

/* The member that waited longest, and the time from their last meeting until the last arrived. */
static guint32
find_first_arrival (const LksBlames *self, guint32 index, LksSpan *window)
{
  const LksMeeting *meeting = LKS_AT (self->run->meetings, LksMeeting, index);
  const LksMember *first = NULL;
  gint64 longest = 0;

  for (guint32 i = 0; i < meeting->n_members; i++)
    {
      const LksMember *member = LKS_AT (self->run->members, LksMember, meeting->first_member + i);
      LksSpan wait =
          lks_split_collective (self->run, self->keeper->ledger->last_arrivals, member->rank,
                                lks_run_get_collective (self->run, *member))
              .for_peer;

      if (lks_span_get_length (wait) > longest && get_segments (self, member->rank)->len > 0)
        {
          longest = lks_span_get_length (wait);
          window->end = wait.end;
          first = member;
        }
    }
  if (first == NULL)
    return LKS_NONE;
  window->start = find_last_meeting (self, first->rank, lks_run_get_collective (self->run, *first));
  return first->rank;
}

static void
add_excess (LksBlames *self, guint32 leaf, double time)
{
  g_array_set_size (self->excess, MAX (self->excess->len, leaf + 1));
  if (*LKS_AT (self->excess, double, leaf) == 0)
    g_array_append_val (self->touched, leaf);
  *LKS_AT (self->excess, double, leaf) += time;
}

static void
add_window (LksBlames *self, guint32 rank, LksSpan window, int sign)
{
  GArray *segments = get_segments (self, rank);

  for (guint i = lks_segments_find (segments, window.start);
       i + 1 < segments->len && LKS_AT (segments, LksSegment, i)->start < window.end; i++)
    {
      const LksSegment *segment = LKS_AT (segments, LksSegment, i);
      double time =
          (double) (MIN (segment[1].start, window.end) - MAX (segment->start, window.start));
      Range range = segment->meeting != LKS_NONE ? self->ranges[segment->meeting] : (Range){ 0, 0 };

      if (segment->leaf == LKS_NONE || time <= 0 || (sign < 0 && segment->meeting != LKS_NONE))
        continue;
      if (range.first == LKS_NONE || range.count == 0)
        add_excess (self, segment->leaf, sign * time);
      for (guint32 k = 0; range.first != LKS_NONE && k < range.count; k++)
        add_excess (self, LKS_AT (self->blames, LksWaitShare, range.first + k)->leaf,
                    time * LKS_AT (self->blames, LksWaitShare, range.first + k)->share);
    }
}

static int
compare_blames (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksWaitShare *) b)->share, ((const LksWaitShare *) a)->share);
}

static Range
take_excess (LksBlames *self, guint32 late_rank)
{
  g_autoptr (GArray) found = lks_array_new (sizeof (LksWaitShare));
  Range range = { self->blames->len, 0 };
  double sum = 0;

  LKS_FOR_EACH (guint32, leaf, self->touched)
    {
      if (*LKS_AT (self->excess, double, *leaf) > 0)
        *(LksWaitShare *) lks_array_grow (found) =
            (LksWaitShare){ *leaf, *LKS_AT (self->excess, double, *leaf) };
      *LKS_AT (self->excess, double, *leaf) = 0;
    }
  g_array_set_size (self->touched, 0);
  g_array_sort (found, compare_blames);
  while (range.count < MIN (found->len, MAX_BLAMES) &&
         LKS_AT (found, LksWaitShare, range.count)->share >=
             MIN_SHARE_OF_LARGEST * LKS_AT (found, LksWaitShare, 0)->share)
    sum += LKS_AT (found, LksWaitShare, range.count++)->share;

  for (guint32 i = 0; i < range.count; i++)
    {
      LksLeaf leaf =
          *lks_ledger_get_leaf (self->keeper->ledger, LKS_AT (found, LksWaitShare, i)->leaf);

      leaf.part = LKS_TIME_WAITING;
      leaf.late_rank = leaf.late_rank != LKS_NONE ? leaf.late_rank : late_rank;
      *(LksWaitShare *) lks_array_grow (self->blames) =
          (LksWaitShare){ lks_bookkeeper_ensure_leaf (self->keeper, leaf),
                          LKS_AT (found, LksWaitShare, i)->share / sum };
    }
  return range;
}

static void
work_out (LksBlames *self, guint32 meeting, guint depth)
{
  guint32 late_rank = self->keeper->ledger->last_arrivals[meeting].rank, first_rank;
  GArray *segments = get_segments (self, late_rank);
  LksSpan window = { 0, 0 }, late_window;

  self->ranges[meeting] = (Range){ 0, 0 };
  first_rank = segments->len > 0 ? find_first_arrival (self, meeting, &window) : LKS_NONE;
  if (first_rank == LKS_NONE)
    return;
  late_window.end =
      lks_run_get_collective (self->run, self->keeper->ledger->last_arrivals[meeting])->start;
  late_window.start = late_window.end - lks_span_get_length (window);

  for (guint i = lks_segments_find (segments, late_window.start);
       depth < MAX_CHAIN && i < segments->len &&
       LKS_AT (segments, LksSegment, i)->start < late_window.end;
       i++)
    {
      guint32 earlier = LKS_AT (segments, LksSegment, i)->meeting;

      if (earlier != LKS_NONE && self->ranges[earlier].first == LKS_NONE)
        work_out (self, earlier, depth + 1);
    }
  add_window (self, late_rank, late_window, 1);
  add_window (self, first_rank, window, -1);
  self->ranges[meeting] = take_excess (self, late_rank);
}

/* There are none if nothing is known about the late rank. Valid until the next call. */
const LksWaitShare *
lks_blames_get (LksBlames *self, guint32 meeting, guint *n_blames)
{
  if (self->ranges[meeting].first == LKS_NONE)
    work_out (self, meeting, 0);
  *n_blames = self->ranges[meeting].count;
  return *n_blames > 0 ? LKS_AT (self->blames, LksWaitShare, self->ranges[meeting].first) : NULL;
}
