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

/* Where the same ranks have more groups than this, a window reaches back so many meetings. */
#define MAX_SHARED_MEETINGS 8

/* Longer chains of waiting end at the rank that they have reached. */
#define MAX_CHAIN 64

typedef struct
{
  guint32 first; /* LKS_NONE until it is worked out */
  guint32 count;
} Range;

/* The time before a meeting, on the rank that came last or on the one that waited longest. */
typedef struct
{
  LksSpan span;
  Range portions;
  guint32 next; /* of the same rank, or LKS_NONE */
} Window;

/* Of a collective. */
typedef struct
{
  gint64 time;
  guint32 rank;
  guint32 set;
} End;

enum
{
  LATE,
  FIRST,
  N_WINDOWS
};

struct _LksBlames
{
  const LksLedger *ledger;
  LksLeaves *leaves;
  const LksRun *run;
  gboolean *has_segments; /* by rank */
  guint32 *first_windows; /* likewise */
  Window *windows;        /* by meeting */
  GArray *portions;       /* of the windows */
  Range *ranges;          /* of the blames, by meeting */
  GArray *blames;
  LksTally excess;
  guint32 *sets; /* for each group, the first with the same ranks */
  GArray *ends;  /* of End, in order; only where a set has many groups */
};

/* The end of the last collective of its group that was over when @op began. One that @op was queued
 * behind is no meeting: the rank had run ahead, and its lead is older than that. */
static gint64
find_last_meeting (const LksBlames *self, guint32 index, const LksCollective *op)
{
  const LksRank *rank = lks_run_get_rank (self->run, index);
  const LksSteps *steps = self->ledger->steps;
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

static guint
hash_members (gconstpointer data)
{
  const GArray *ranks = data;

  return (guint) lks_hash_slice ((LksSlice){ ranks->data, ranks->len * sizeof (guint32) });
}

static gboolean
members_equal (gconstpointer a, gconstpointer b)
{
  const GArray *x = a, *y = b;

  return x->len == y->len && memcmp (x->data, y->data, x->len * sizeof (guint32)) == 0;
}

static int
compare_ends (gconstpointer a, gconstpointer b)
{
  const End *x = a, *y = b;

  return x->rank != y->rank ? LKS_COMPARE (x->rank, y->rank)
         : x->set != y->set ? LKS_COMPARE (x->set, y->set)
                            : LKS_COMPARE (x->time, y->time);
}

/* Ranks that share many groups meet in all of them. */
static void
list_ends (LksBlames *self)
{
  g_autoptr (GHashTable) sets = g_hash_table_new (hash_members, members_equal);
  g_autofree guint *n_groups = g_new0 (guint, self->run->groups->len + 1);

  for (guint32 i = 0; i < self->run->groups->len; i++)
    {
      GArray *present = LKS_AT (self->run->groups, LksGroup, i)->present;

      if (present->len == 0)
        continue;
      if (!g_hash_table_contains (sets, present))
        g_hash_table_insert (sets, present, GUINT_TO_POINTER (i));
      n_groups[self->sets[i] = GPOINTER_TO_UINT (g_hash_table_lookup (sets, present))]++;
    }
  for (guint32 rank = 0; rank < self->run->ranks->len; rank++)
    LKS_FOR_EACH (LksCollective, op, lks_run_get_rank (self->run, rank)->collectives)
      if (op->start != LKS_UNKNOWN && n_groups[self->sets[op->group]] > MAX_SHARED_MEETINGS)
        *(End *) lks_array_grow (self->ends) =
            (End){ lks_collective_get_end (op), rank, self->sets[op->group] };
  g_array_sort (self->ends, compare_ends);
}

/* How far back a window reaches at most; LKS_UNKNOWN for no limit. */
static gint64
find_horizon (const LksBlames *self, LksMember member)
{
  const LksCollective *op = lks_run_get_collective (self->run, member);
  End wanted = { op->start, member.rank, self->sets[op->group] };
  guint low = 0, high = self->ends->len;
  const End *found;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (compare_ends (LKS_AT (self->ends, End, middle), &wanted) <= 0)
        low = middle + 1;
      else
        high = middle;
    }
  found = low >= MAX_SHARED_MEETINGS ? LKS_AT (self->ends, End, low - MAX_SHARED_MEETINGS) : NULL;
  return found != NULL && found->rank == wanted.rank && found->set == wanted.set ? found->time
                                                                                 : LKS_UNKNOWN;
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
      LksSpan wait = lks_split_collective (self->run, self->ledger->last_arrivals, member->rank,
                                           lks_run_get_collective (self->run, *member))
                         .for_peer;

      if (lks_span_get_length (wait) > longest && self->has_segments[member->rank])
        {
          longest = lks_span_get_length (wait);
          window->end = wait.end;
          first = member;
        }
    }
  if (first == NULL)
    return LKS_NONE;
  window->start = find_last_meeting (self, first->rank, lks_run_get_collective (self->run, *first));
  window->start = MAX (window->start, find_horizon (self, *first));
  return first->rank;
}

static void
plan_window (LksBlames *self, guint32 index, guint32 rank, LksSpan span)
{
  self->windows[index] = (Window){ span, { 0, 0 }, self->first_windows[rank] };
  self->first_windows[rank] = index;
}

static void
plan_windows (LksBlames *self, guint32 meeting)
{
  LksMember last = self->ledger->last_arrivals[meeting];
  LksSpan window = { 0, 0 };
  guint32 first_rank = last.rank != LKS_NONE && self->has_segments[last.rank]
                           ? find_first_arrival (self, meeting, &window)
                           : LKS_NONE;
  gint64 arrival;

  if (first_rank == LKS_NONE)
    return;
  arrival = lks_run_get_collective (self->run, last)->start;
  plan_window (self, N_WINDOWS * meeting + FIRST, first_rank, window);
  plan_window (self, N_WINDOWS * meeting + LATE, last.rank,
               (LksSpan){ arrival - lks_span_get_length (window), arrival });
}

/* Which stretches of which ranks matter follows from the collectives alone, so that each rank's
 * events are needed only once. New leaves go into @leaves. */
LksBlames *
lks_blames_new (const LksLedger *ledger, LksLeaves *leaves)
{
  LksBlames *self = g_new (LksBlames, 1);
  const LksSteps *steps = ledger->steps;
  const LksRun *run = steps->run;

  *self = (LksBlames){ ledger,
                       leaves,
                       run,
                       g_new0 (gboolean, run->ranks->len + 1),
                       lks_indexes_new (run->ranks->len),
                       g_new0 (Window, N_WINDOWS * (gsize) run->meetings->len + 1),
                       lks_array_new (sizeof (LksPortion)),
                       (Range *) lks_indexes_new (2 * (gsize) run->meetings->len + 1),
                       lks_array_new (sizeof (LksWaitShare)),
                       lks_tally_new (),
                       g_new0 (guint32, run->groups->len + 1),
                       lks_array_new (sizeof (End)) };
  list_ends (self);
  for (guint32 rank = 0; rank < run->ranks->len; rank++)
    for (guint32 step = 0; lks_is_swept (steps, rank) && step < steps->times->len; step++)
      self->has_segments[rank] |=
          lks_steps_get_rank_step (steps, rank, step)->period.start != LKS_UNKNOWN;
  for (guint32 i = 0; i < run->meetings->len; i++)
    plan_windows (self, i);
  return self;
}

void
lks_blames_free (LksBlames *self)
{
  g_array_unref (self->ends);
  g_free (self->sets);
  lks_tally_clear (&self->excess);
  g_array_unref (self->blames);
  g_free (self->ranges);
  g_array_unref (self->portions);
  g_free (self->windows);
  g_free (self->first_windows);
  g_free (self->has_segments);
  g_free (self);
}

/* Returns the LksPortions of one rank's windows. Different ranks can be looked at in parallel. */
GArray *
lks_blames_look_at (LksBlames *self, guint32 rank, GArray *segments, LksTally *tally)
{
  GArray *portions = lks_array_new (sizeof (LksPortion));

  for (guint32 i = self->first_windows[rank]; i != LKS_NONE; i = self->windows[i].next)
    {
      guint32 first = portions->len;

      lks_segments_add_up (segments, self->windows[i].span, tally, portions);
      self->windows[i].portions = (Range){ first, portions->len - first };
    }
  return portions;
}

/* Takes note of those portions, once they have the leaves of the whole ledger. */
void
lks_blames_add_rank (LksBlames *self, guint32 rank, GArray *portions)
{
  for (guint32 i = self->first_windows[rank]; i != LKS_NONE; i = self->windows[i].next)
    self->windows[i].portions.first += self->portions->len;
  g_array_append_vals (self->portions, portions->data, portions->len);
}

static void
add_window (LksBlames *self, const Window *window, int sign)
{
  for (guint32 i = 0; i < window->portions.count; i++)
    {
      const LksPortion *portion = LKS_AT (self->portions, LksPortion, window->portions.first + i);
      Range range = portion->meeting != LKS_NONE ? self->ranges[portion->meeting] : (Range){ 0, 0 };

      if (sign < 0 && portion->meeting != LKS_NONE)
        continue;
      if (range.first == LKS_NONE || range.count == 0)
        lks_tally_add (&self->excess, portion->leaf, sign * portion->time);
      for (guint32 k = 0; range.first != LKS_NONE && k < range.count; k++)
        lks_tally_add (&self->excess, LKS_AT (self->blames, LksWaitShare, range.first + k)->leaf,
                       portion->time * LKS_AT (self->blames, LksWaitShare, range.first + k)->share);
    }
}

static int
compare_portions (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksPortion *) b)->time, ((const LksPortion *) a)->time);
}

static Range
take_excess (LksBlames *self, guint32 late_rank)
{
  g_autoptr (GArray) found = lks_array_new (sizeof (LksPortion));
  Range range = { self->blames->len, 0 };
  double sum = 0;

  lks_tally_take (&self->excess, found);
  g_array_sort (found, compare_portions);
  while (range.count < MIN (found->len, MAX_BLAMES) &&
         LKS_AT (found, LksPortion, range.count)->time >=
             MIN_SHARE_OF_LARGEST * LKS_AT (found, LksPortion, 0)->time)
    sum += LKS_AT (found, LksPortion, range.count++)->time;

  for (guint32 i = 0; i < range.count; i++)
    {
      LksLeaf leaf = *lks_ledger_get_leaf (self->ledger, LKS_AT (found, LksPortion, i)->leaf);

      leaf.part = LKS_TIME_WAITING;
      leaf.late_rank = leaf.late_rank != LKS_NONE ? leaf.late_rank : late_rank;
      *(LksWaitShare *) lks_array_grow (self->blames) =
          (LksWaitShare){ lks_leaves_ensure (self->leaves, leaf),
                          LKS_AT (found, LksPortion, i)->time / sum };
    }
  return range;
}

static void
work_out (LksBlames *self, guint32 meeting, guint depth)
{
  const Window *windows = &self->windows[N_WINDOWS * (gsize) meeting];

  self->ranges[meeting] = (Range){ 0, 0 };
  for (guint32 i = 0; depth < MAX_CHAIN && i < windows[LATE].portions.count; i++)
    {
      guint32 earlier =
          LKS_AT (self->portions, LksPortion, windows[LATE].portions.first + i)->meeting;

      if (earlier != LKS_NONE && self->ranges[earlier].first == LKS_NONE)
        work_out (self, earlier, depth + 1);
    }
  add_window (self, &windows[LATE], 1);
  add_window (self, &windows[FIRST], -1);
  self->ranges[meeting] = take_excess (self, self->ledger->last_arrivals[meeting].rank);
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
