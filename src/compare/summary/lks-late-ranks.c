/* The findings about late ranks, and what they did for longer.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-host-search.h"
#include "compare/summary/lks-lateness.h"

/* Lateness that merely grew with the step is not the cause of that. */
#define MIN_GROWTH 1.5

/* Nor is it if the other ranks changed by this share as much in the same call. */
#define MIN_SHARED_CHANGE 0.7

/* Between reruns on a processor, the wait for one rank changes by up to a quarter of the step. */
#define MUCH_LATER 0.4

/* Work has moved to the late ranks if their calls, against the others', grew by this factor. */
#define MIN_MOVED_FACTOR 1.2

/* Ranks make the same calls if their numbers differ by no more than this share. */
#define SAME_CALLS 0.001

/* The late rank's own time in a call is a part of the finding if the call has this share of it. */
#define MIN_CALL_SHARE 0.02

/* To time a call, a rank's events are opened. So many calls are tried, on so many ranks that are
 * late and as many that are not. */
#define MAX_CALLS_TRIED 3
#define MAX_RANKS_TIMED 8

/* A call explains idling and waiting of at most so many times its own change. */
#define MAX_STARVATION 1.5

/* Waiting that changed by so many times less than that for another rank is its echo. */
#define FAR_LATER 8

static guint32 *
index_pairs (const LksSearch *self, LksSide side)
{
  guint32 *pairs =
      lks_indexes_new (self->diff->runs[side] != NULL ? self->diff->runs[side]->ranks->len : 0);

  for (guint32 i = 0; i < self->diff->ranks->len; i++)
    if (LKS_AT (self->diff->ranks, LksRankPair, i)->sides[side] != LKS_NONE)
      pairs[LKS_AT (self->diff->ranks, LksRankPair, i)->sides[side]] = i;
  return pairs;
}

static gboolean
waits_for_late (const LksSearch *self, guint32 index, gconstpointer data)
{
  const LksLateRanks *ranks = data;
  const LksPosting *posting = lks_search_get (self, index);

  return posting->leaf->late_rank != LKS_NONE &&
         ranks->is_late[ranks->pairs[posting->side][posting->leaf->late_rank]];
}

/* The late ranks spend the time too. It is theirs where the waiting explains it: otherwise every
 * rank changed there, which is another finding. */
static void
add_own_time (const LksSearch *self, LksClaim *claim, double scale, gboolean includes_work)
{
  gsize n_keys = (gsize) self->time->calls->pairs->len * LKS_N_TIMES;
  g_autofree double *waited = g_new0 (double, n_keys);
  g_autofree double *own = g_new0 (double, n_keys);
  g_autoptr (LksClaim) rest = lks_search_select (self, NULL, NULL);
  double change = lks_search_get_change (self, claim);

#define KEY(index)                                                                                 \
  ((gsize) lks_search_get (self, index)->call * LKS_N_TIMES +                                      \
   lks_search_get (self, index)->leaf->cause)
  LKS_FOR_EACH (guint32, index, claim)
    waited[KEY (*index)] += lks_search_weigh (self, *index);
  LKS_FOR_EACH (guint32, index, rest)
    if (lks_search_get (self, *index)->leaf->part != LKS_TIME_WAITING)
      own[KEY (*index)] += lks_search_weigh (self, *index);
  LKS_FOR_EACH (guint32, index, rest)
    {
      double ratio = own[KEY (*index)] / waited[KEY (*index)];

      if (lks_search_get (self, *index)->leaf->part != LKS_TIME_WAITING &&
          (includes_work || lks_search_get (self, *index)->leaf->part == LKS_TIME_IDLE) &&
          waited[KEY (*index)] / change >= MIN_CALL_SHARE && ratio > 0 &&
          (self->is_alone ? lks_search_get (self, *index)->leaf->cause == LKS_TIME_IDLE &&
                                ratio <= MAX_STARVATION * (scale - 1)
                          : ratio <= SAME_ORDER * (scale - 1)))
        g_array_append_val (claim, *index);
    }
#undef KEY
}

/* What the late ranks did for longer. @counts are of their work if it moved there, and else NULL.
 */
static void
describe_cause (const LksSearch *self,
                LksFinding *finding,
                LksClaim *waiting,
                const double *counts,
                gboolean is_common_edit)
{
  double changes[LKS_N_MECHANISMS] = { 0 }, whole = lks_search_get_change (self, waiting);
  LksMechanism main = LKS_BY_NOTHING;

  LKS_FOR_EACH (guint32, index, waiting)
    {
      LksTime cause = lks_search_get (self, *index)->leaf->cause;
      LksMechanism mechanism =
          lks_leaf_is_lost_work (lks_search_get (self, *index)->leaf) ? LKS_BY_NOTHING
          : cause == LKS_TIME_COMPUTE
              ? (self->mechanisms[*index] != LKS_BY_NOTHING ? self->mechanisms[*index]
                                                            : LKS_BY_KERNEL_SPEED)
          : cause == LKS_TIME_COPIES ? LKS_BY_COPY
          : cause != LKS_TIME_IDLE || self->reasons[*index] == LKS_REASON_UNRECORDED
              ? LKS_BY_NOTHING
          : self->reasons[*index] == LKS_REASON_INPUT ? LKS_BY_INPUT
                                                      : LKS_BY_HOST_CODE;

      changes[mechanism] += lks_search_weigh (self, *index) / whole;
    }
  changes[LKS_BY_NOTHING] /= SAME_ORDER;
  for (LksMechanism mechanism = 0; mechanism < LKS_N_MECHANISMS; mechanism++)
    main = changes[mechanism] > changes[main] ? mechanism : main;
  if (counts != NULL && (main == LKS_BY_KERNEL_SPEED || main == LKS_BY_CALLS))
    {
      main = LKS_BY_CALLS;
      memcpy (finding->counts, counts, sizeof finding->counts);
    }
  else if (is_common_edit)
    main = LKS_BY_KERNEL_SPEED;
  if (main != LKS_BY_NOTHING)
    lks_finding_add_mechanism (finding, main);
  if (main != LKS_BY_NOTHING && main != LKS_BY_INPUT && main != LKS_BY_HOST_CODE)
    lks_search_list_shares (self, finding, waiting);
}

/* Adds the time of @call on one side to that of the mean late rank, and of the mean other one. */
static void
add_call_times (const LksSearch *self,
                const LksLateRanks *ranks,
                LksSide side,
                guint32 call,
                double times[2])
{
  const LksLedger *ledger = self->time->ledgers[side];
  const guint32 *pairs = self->time->calls->indexes[side];
  double sums[2] = { 0 }, n_ranks[2] = { 0 };

  for (guint32 index = 0; index < ledger->steps->run->ranks->len; index++)
    {
      gboolean is_late = ranks->is_late[ranks->pairs[side][index]];

      if (n_ranks[is_late] >= MAX_RANKS_TIMED)
        continue;
      n_ranks[is_late] += ledger->steps->counts[index];
      sums[is_late] +=
          lks_ledger_time_calls (ledger, index, pairs, call) * ledger->steps->n_counted;
    }
  for (int is_late = FALSE; is_late <= TRUE; is_late++)
    times[is_late] += (side == LKS_CANDIDATE ? 1 : -1) * sums[is_late] / n_ranks[is_late];
}

/* Hosts that never wait for their devices drift apart. The one behind then looks late in a call
 * that changed on all of them. */
static gboolean
changed_on_all_ranks (const LksSearch *self, const LksLateRanks *ranks, LksClaim *waiting)
{
  g_autofree double *changes = lks_search_add_up_calls (self, waiting);
  guint32 call = lks_search_descend (self, changes, LKS_ROOT_CALL);
  double times[2] = { 0 }, of_host = 0;

  LKS_FOR_EACH (guint32, index, waiting)
    of_host += lks_search_get (self, *index)->leaf->cause == LKS_TIME_IDLE
                   ? lks_search_weigh (self, *index)
                   : 0;
  if (call == LKS_ROOT_CALL || of_host / changes[LKS_ROOT_CALL] < ALIKE_SHARE ||
      lks_call_pairs_get (self->time->calls, call)->totals[LKS_CANDIDATE].n_syncs > 0)
    return FALSE;
  LKS_FOR_EACH_SIDE (side)
    add_call_times (self, ranks, side, call, times);
  return times[FALSE] / times[TRUE] >= MIN_SHARED_CHANGE &&
         times[TRUE] / changes[LKS_ROOT_CALL] > 0;
}

/* A late host that has lost its lead keeps the others waiting in all that it does, and their full
 * queues slow their own launches. The cause is a call that launches nothing and changed on the late
 * ranks alone, by about as much as the step. LKS_NONE if there is none. */
static guint32
find_late_call (const LksSearch *self, const LksLateRanks *ranks, LksSide side, double *change)
{
  guint n_calls = self->time->calls->pairs->len;
  g_autofree double *shares = g_new0 (double, n_calls);
  double whole = lks_time_diff_get_change (self->time),
         scale = lks_search_get_scale_of_waiting (self, ranks->is_late, side);

  if (self->is_alone || !self->has_device || (whole > 0) != (side == LKS_CANDIDATE))
    return LKS_NONE;
  for (guint32 i = 1; i < n_calls; i++)
    {
      const LksCallPair *pair = get_pair (self, i);

      if (pair->totals[0].n_launches + pair->totals[1].n_launches == 0 &&
          !lks_call_pair_get_latest (pair)->is_in_operator)
        shares[i] = (get_own_time (&pair->totals[1]) - get_own_time (&pair->totals[0])) / whole;
    }
  for (int n_tried = 0; n_tried < MAX_CALLS_TRIED; n_tried++)
    {
      guint32 call = LKS_ROOT_CALL;
      double times[2] = { 0 };

      for (guint32 i = 1; i < n_calls; i++)
        call = shares[i] > shares[call] ? i : call;

      /* The late ranks are this share of all. */
      if (!(shares[call] > MIN_OWN_SHARE * (1 - 1 / scale)))
        break;
      call = lks_search_descend (self, shares, call);
      LKS_FOR_EACH_SIDE (each)
        add_call_times (self, ranks, each, call, times);
      *change = times[TRUE];
      if (times[TRUE] / whole >= MIN_OWN_SHARE &&
          fabs (times[FALSE]) * SAME_ORDER <= fabs (times[TRUE]))
        return call;
      for (; call != LKS_NONE; call = get_pair (self, call)->parent)
        shares[call] = 0;
    }
  return LKS_NONE;
}

static gboolean
is_not_own_work (const LksSearch *self, guint32 index, gconstpointer data)
{
  LksTime part = lks_search_get (self, index)->leaf->part;

  return part != LKS_TIME_COMPUTE && part != LKS_TIME_COPIES;
}

/* Devices that such a call starves idle, wait, and have nothing to hide transfers behind. Returns
 * all of that, or NULL if the call's @change is too small to explain it. */
static LksClaim *
select_starvation (const LksSearch *self, double change)
{
  g_autoptr (LksClaim) claim = lks_search_select (self, is_not_own_work, NULL);
  double share = lks_search_get_change (self, claim) / change;

  return share > 0 && share <= MAX_STARVATION && fabs (share * change) >= self->least
             ? g_steal_pointer (&claim)
             : NULL;
}

static gboolean
is_other_work (const LksSearch *self, guint32 index)
{
  return self->mechanisms[index] != LKS_BY_NOTHING &&
         self->mechanisms[index] != LKS_BY_KERNEL_SPEED;
}

/* One core can be slower for a whole run, but it does not do other work for that. Work that changed
 * by far more than the waiting for it changed on all ranks. */
static gboolean
is_for_other_work (const LksSearch *self, LksClaim *waiting, double scale)
{
  g_autoptr (LksClaim) work = lks_search_select (self, lks_search_is_compute, NULL);
  double waited = 0, own = 0;

  LKS_FOR_EACH (guint32, index, waiting)
    waited += is_other_work (self, *index) ? lks_search_weigh (self, *index) : 0;
  LKS_FOR_EACH (guint32, index, work)
    own += is_other_work (self, *index) ? lks_search_weigh (self, *index) : 0;
  return waited / lks_search_get_change (self, waiting) >= ALIKE_SHARE &&
         own / waited <= SAME_ORDER * (scale - 1);
}

/* Gives the calls of the mean late rank, and returns their ratio to those of the mean other one. */
static double
count_work (const LksSearch *self, const LksLateRanks *ranks, LksSide side, double *of_late)
{
  const LksLedger *ledger = self->time->ledgers[side];
  double sums[2] = { 0 }, n_ranks[2] = { 0 };

  for (guint32 index = 0; index < ledger->steps->run->ranks->len; index++)
    {
      gboolean is_late = ranks->is_late[ranks->pairs[side][index]];

      sums[is_late] += ledger->work_counts[index];
      n_ranks[is_late] += ledger->steps->counts[index];
    }
  *of_late = sums[TRUE] / n_ranks[TRUE];
  return *of_late * n_ranks[FALSE] / sums[FALSE];
}

/* Other calls that every rank makes alike are an edit to all of them, and not why one is late. */
static gboolean
is_in_common_edit (const LksSearch *self, const LksLateRanks *ranks, LksClaim *waiting)
{
  double waited = 0;

  if (self->is_alone)
    return FALSE;
  LKS_FOR_EACH_SIDE (side)
    if (!(fabs (count_work (self, ranks, side, &(double){ 0 }) - 1) <= SAME_CALLS))
      return FALSE;
  LKS_FOR_EACH (guint32, index, waiting)
    if (self->mechanisms[*index] == LKS_BY_CALLS || self->mechanisms[*index] == LKS_BY_REPLACED)
      waited += lks_search_weigh (self, *index);
  return waited / lks_search_get_change (self, waiting) >= ALIKE_SHARE;
}

/* Whether the late ranks have more of the work on @side than on the other, as when layers move from
 * stage to stage. That leaves the mean rank's work as it was. @counts become a late rank's. */
static gboolean
has_work_moved (const LksSearch *self,
                const LksLateRanks *ranks,
                LksSide side,
                double counts[LKS_N_SIDES])
{
  double shares[LKS_N_SIDES];

  if (self->is_alone)
    return FALSE;
  LKS_FOR_EACH_SIDE (each)
    shares[each] = count_work (self, ranks, each, &counts[each]);
  return shares[side] >= MIN_MOVED_FACTOR * shares[LKS_OTHER_SIDE (side)] &&
         counts[side] > counts[LKS_OTHER_SIDE (side)];
}

/* Work that only moved between ranks adds nothing to the mean rank's own time. */
static gboolean
has_work_grown (const LksSearch *self, LksClaim *waiting)
{
  g_autoptr (LksClaim) work = lks_search_select (self, lks_search_is_compute, NULL);

  return copysign (1, lks_search_get_change (self, waiting)) * lks_search_get_change (self, work) >=
         self->least;
}

static gboolean
is_much_later (const LksSearch *self, const double waits[LKS_N_SIDES], double scale)
{
  return !self->has_device && fabs (waits[1] - waits[0]) * scale >= MUCH_LATER * self->step;
}

/* All that the mean rank that is not late waits in a step, for whichever rank. */
static double
measure_waiting_of_others (const LksSearch *self, const LksLateRanks *ranks, LksSide side)
{
  const LksLedger *ledger = self->time->ledgers[side];
  double sum = 0;
  int n_ranks = 0;

  for (guint32 index = 0; index < ledger->steps->run->ranks->len && n_ranks < MAX_RANKS_TIMED;
       index++)
    if (ledger->steps->counts[index] && !ranks->is_late[ranks->pairs[side][index]])
      {
        sum += lks_ledger_time_part (ledger, index, LKS_TIME_WAITING);
        n_ranks++;
      }
  return n_ranks > 0 ? sum / n_ranks : INFINITY;
}

/* Of two ranks that are about as slow, chance decides which is waited for. That adds little to all
 * the waiting, and little to the step. */
static gboolean
has_only_changed_hands (const LksSearch *self, const double waits[LKS_N_SIDES])
{
  double all = 0;

  for (guint32 i = 0; i < self->time->postings->len; i++)
    all +=
        lks_search_get (self, i)->leaf->part == LKS_TIME_WAITING ? lks_search_weigh (self, i) : 0;
  return all / (waits[1] - waits[0]) < ALIKE_SHARE &&
         (self->time->pace == LKS_PACE_SAME ||
          all / lks_time_diff_get_change (self->time) < 1.0 / SAME_ORDER);
}

static void
add_late (LksSearch *self, const LksLateRanks *ranks, LksSide side, gboolean is_usually_late)
{
  g_autoptr (LksClaim) waiting = lks_search_select (self, waits_for_late, ranks);
  g_autoptr (LksClaim) claim = NULL;
  double times[LKS_N_SIDES], of_call = 0,
                             scale = lks_search_get_scale_of_waiting (self, ranks->is_late, side);
  double counts[LKS_N_SIDES];
  gboolean has_moved = has_work_moved (self, ranks, side, counts);
  gboolean is_common = is_in_common_edit (self, ranks, waiting);
  LksSide other = LKS_OTHER_SIDE (side);
  LksFinding *finding;
  LksSignal signal;
  guint32 call;

  lks_search_add_up (self, waiting, times);
  if (!self->is_alone &&
      (times[side] <= times[other] || times[side] / self->time->means[side] <
                                          MIN_GROWTH * times[other] / self->time->means[other]))
    return;
  call = find_late_call (self, ranks, side, &of_call);
  if (call == LKS_NONE && !self->is_alone && self->has_device &&
      ((!has_moved && has_only_changed_hands (self, times)) ||
       changed_on_all_ranks (self, ranks, waiting)))
    return;
  claim = call != LKS_NONE ? select_starvation (self, of_call) : NULL;
  if (claim == NULL || lks_search_test (self, claim) == LKS_SIGNAL_NOISE)
    {
      g_clear_pointer (&claim, g_array_unref);
      claim = g_array_copy (waiting);
      add_own_time (self, claim, scale, has_moved ? has_work_grown (self, waiting) : !is_common);
    }
  signal = lks_search_test (self, claim);
  if ((self->is_alone ? !is_usually_late && signal != LKS_SIGNAL_STALL
                      : signal == LKS_SIGNAL_NOISE) ||
      !(has_moved || lks_search_is_beyond_mood (self, claim) ||
        is_much_later (self, times, scale) ||
        (!is_common && is_for_other_work (self, waiting, scale))))
    return;

  finding = lks_search_add (
      self, side == LKS_CANDIDATE || self->is_alone ? LKS_FINDING_STRAGGLER : LKS_FINDING_PUNCTUAL,
      LKS_BY_IMBALANCE, claim);
  finding->ranks = lks_array_new (sizeof (int));
  for (guint32 i = 0; i < self->diff->ranks->len; i++)
    if (ranks->is_late[i])
      g_array_append_val (finding->ranks, LKS_AT (self->diff->ranks, LksRankPair, i)->number);
  LKS_FOR_EACH_SIDE (each)
    finding->amounts[each] =
        self->time->steps[each] != NULL
            ? times[each] * lks_search_get_scale_of_waiting (self, ranks->is_late, each)
            : NAN;

  /* Late ranks also wait for each other, or for a rank that they held up. That is in the mean
   * rank's time and not in the others'. */
  LKS_FOR_EACH_SIDE (each)
    if (self->time->steps[each] != NULL &&
        ((self->is_alone && finding->ranks->len > 1) || self->diff->ranks->len <= MAX_RANKS_TIMED))
      finding->amounts[each] =
          fmin (finding->amounts[each], measure_waiting_of_others (self, ranks, each));
  if (self->is_alone)
    finding->time = round (finding->amounts[side]);
  finding->pair = lks_search_find_late_example (self, ranks, side, finding->steps[side]);
  if (call == LKS_NONE)
    describe_cause (self, finding, waiting, has_moved ? counts : NULL, is_common);
  else
    {
      lks_finding_add_mechanism (
          finding, lks_call_pair_get_latest (get_pair (self, call))->context & LKS_MEANS_INPUT
                       ? LKS_BY_INPUT
                       : LKS_BY_HOST_CODE);
      lks_search_set_place (self, finding, call);
    }
  if (finding->call == LKS_NONE && finding->newcomer != LKS_NONE)
    lks_search_set_place (self, finding, finding->newcomer);
  if (finding->call != LKS_NONE && lks_finding_has (finding, LKS_BY_HOST_CODE))
    lks_search_name_host_work (self, finding, claim);
}

void
lks_search_late_ranks (LksSearch *self, gboolean *const is_late[LKS_N_SIDES])
{
  g_autofree guint32 *before = index_pairs (self, LKS_BASELINE);
  g_autofree guint32 *after = index_pairs (self, LKS_CANDIDATE);
  LksLateRanks ranks[] = { { is_late[0], { before, after } }, { is_late[1], { before, after } } };
  gboolean is_usually_late[LKS_N_SIDES] = { FALSE };
  double waits[LKS_N_SIDES] = { 0 };

  LKS_FOR_EACH_SIDE (side)
    if (self->time->steps[side] != NULL)
      {
        g_autoptr (LksClaim) waiting = NULL;

        is_usually_late[side] = lks_search_find_late (self, &ranks[side], side, is_late[side]);
        waiting = lks_search_select (self, waits_for_late, &ranks[side]);
        waits[side] = fabs (lks_search_get_change (self, waiting));
      }

  /* A rank that is late now and then can be the cause of a change all the same. One that is a
   * little late only while no other is very late is just the last of even ranks. */
  LKS_FOR_EACH_SIDE (side)
    if (self->time->steps[side] != NULL && waits[side] * FAR_LATER >= waits[LKS_OTHER_SIDE (side)])
      add_late (self, &ranks[side], side, is_usually_late[side]);
  LKS_FOR_EACH_SIDE (side)
    if (!is_usually_late[side])
      memset (is_late[side], 0, self->diff->ranks->len * sizeof (gboolean));
}
