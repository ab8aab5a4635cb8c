/* Where among the calls a finding is.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-host-search.h"

/* All the calls of one function or range. */
typedef struct
{
  guint32 largest;
  double change;
  double direct; /* the part of it in the operators that it calls itself */
  double ledger[LKS_N_SIDES];
} Namesakes;

/* The claim's change in each pair of calls, with those below it. */
double *
lks_search_add_up_calls (const LksSearch *self, LksClaim *claim)
{
  double *changes = g_new0 (double, self->time->calls->pairs->len);

  LKS_FOR_EACH (guint32, index, claim)
    changes[lks_search_get (self, *index)->call] += lks_search_weigh (self, *index);
  for (guint32 i = self->time->calls->pairs->len; i-- > 1;)
    changes[lks_call_pairs_get (self->time->calls, i)->parent] += changes[i];
  return changes;
}

static gboolean
holds (double change, double whole)
{
  return change / whole >= LKS_HELD_SHARE && change / whole < 1 / (1 - LKS_HELD_SHARE);
}

/* The deepest call at or below @call that holds most of its change. */
guint32
lks_search_descend (const LksSearch *self, const double *changes, guint32 call)
{
  double whole = changes[call];

  for (guint32 best = call; best != LKS_NONE && whole != 0;)
    {
      call = best;
      best = LKS_NONE;
      for (guint32 i = lks_call_pairs_get (self->time->calls, call)->first_child; i != LKS_NONE;
           i = lks_call_pairs_get (self->time->calls, i)->next_sibling)
        if (holds (changes[i], whole) && (best == LKS_NONE || changes[i] / changes[best] > 1))
          best = i;
    }
  return call;
}

/* Likewise, but a function that is new or gone is one finding, if the rest of it would make
 * another. @call stands for namesakes that have @change together. */
guint32
lks_search_find_code (const LksSearch *self, const double *changes, guint32 call, double change)
{
  guint32 inner = lks_search_descend (self, changes, call);
  const LksCallPair *pair = get_pair (self, call);

  if ((pair->sides[0] != NULL && pair->sides[1] != NULL) ||
      lks_call_pair_get_latest (pair)->role != LKS_ROLE_FUNCTION)
    return inner;
  while (fabs (change * (1 - changes[inner] / changes[call])) >= self->least)
    inner = get_pair (self, inner)->parent;
  return inner;
}

/* The user's own function comes before a library's, unless it does much else too. */
void
lks_search_set_place (const LksSearch *self, LksFinding *finding, guint32 call)
{
  const LksCallPairs *calls = self->time->calls;
  guint32 own = lks_call_pairs_find_function (calls, call, LKS_MEANS_LIBRARY);
  guint32 other = lks_call_pairs_find_function (calls, call, LKS_MEANS_FRAMEWORK);
  const LksCallTotals *totals = own != LKS_NONE ? lks_call_pairs_get (calls, own)->totals : NULL;
  gboolean does_much =
      totals != NULL && fmin (totals[0].n_launches, totals[1].n_launches) >
                            lks_call_pairs_get (calls, LKS_ROOT_CALL)->totals[0].n_launches / 2;

  finding->call = call != LKS_ROOT_CALL ? call : LKS_NONE;
  finding->common = LKS_NONE;
  finding->spans_layers = FALSE;
  finding->backward_share = 0;
  finding->function = own != LKS_NONE && !does_much ? own
                      : other != LKS_NONE           ? other
                                                    : lks_call_pairs_find_function (calls, call, 0);
}

static gboolean
is_programs (const LksCall *call)
{
  return (call->role == LKS_ROLE_FUNCTION || call->role == LKS_ROLE_RANGE) &&
         !call->is_in_operator &&
         !(call->meaning & (LKS_MEANS_FRAMEWORK | LKS_MEANS_BACKWARD | LKS_MEANS_COMMUNICATION));
}

/* The innermost function or range that holds most of the change with all its calls together, as
 * when each layer calls it. One that is most of the step on both sides says nothing, unless it runs
 * the operators itself. Its largest call stands for it. */
static void
find_common_call (const LksSearch *self, LksFinding *finding, const double *changes)
{
  const LksCallPairs *calls = self->time->calls;
  const LksCallTotals *all = lks_call_pairs_get (calls, LKS_ROOT_CALL)->totals;
  g_autofree guint32 *namesakes = lks_search_find_namesakes (self);
  g_autofree Namesakes *groups = g_new0 (Namesakes, calls->pairs->len);
  const Namesakes *best = NULL;

  lks_search_join_layers (self, changes, namesakes);
  for (guint32 i = 1; i < calls->pairs->len; i++)
    {
      Namesakes *group = &groups[namesakes[i]];

      if (changes[i] == 0 || !is_programs (lks_call_pair_get_latest (get_pair (self, i))) ||
          lks_search_is_recursive (self, namesakes, i))
        continue;
      if (group->largest == LKS_ROOT_CALL || fabs (changes[i]) > fabs (changes[group->largest]))
        group->largest = i;
      group->change += changes[i];
      for (guint32 k = get_pair (self, i)->first_child; k != LKS_NONE;
           k = get_pair (self, k)->next_sibling)
        group->direct +=
            lks_call_pair_get_latest (get_pair (self, k))->is_in_operator ? changes[k] : 0;
      LKS_FOR_EACH_SIDE (side)
        group->ledger[side] += lks_call_pairs_get (calls, i)->totals[side].ledger;
    }
  for (const Namesakes *group = groups; group < groups + calls->pairs->len; group++)
    if (holds (group->change, changes[LKS_ROOT_CALL]) &&
        !holds (changes[group->largest], changes[LKS_ROOT_CALL]) &&
        (fmin (group->ledger[0] / all[0].ledger, group->ledger[1] / all[1].ledger) <=
             LKS_HELD_SHARE ||
         holds (group->direct, changes[LKS_ROOT_CALL])) &&
        (best == NULL || group->ledger[0] + group->ledger[1] <= best->ledger[0] + best->ledger[1]))
      best = group;
  finding->common = best != NULL ? best->largest : LKS_NONE;
  finding->spans_layers = best != NULL && lks_search_spans_layers (self, namesakes, best->largest);
}

/* The calls have the backward work of a layer or range within it. */
static double
get_backward_share (const LksSearch *self, const double *changes)
{
  g_autofree guint8 *is_within = g_malloc0 (self->time->calls->pairs->len);
  double backward = 0;

  for (guint32 i = 1; i < self->time->calls->pairs->len; i++)
    {
      gboolean is_pass = lks_call_is_backward_pass (lks_call_pair_get_latest (get_pair (self, i)));

      is_within[i] = is_pass || is_within[get_pair (self, i)->parent];
      backward += is_pass && !is_within[get_pair (self, i)->parent] ? changes[i] : 0;
    }
  return backward / changes[LKS_ROOT_CALL];
}

/* @changes has the finding's part of each pair of calls, with those below it. */
void
lks_search_locate (const LksSearch *self, LksFinding *finding, const double *changes)
{
  lks_search_set_place (self, finding, lks_search_descend (self, changes, LKS_ROOT_CALL));
  finding->backward_share = get_backward_share (self, changes);
  if (!self->is_alone)
    find_common_call (self, finding, changes);
}

/* On the side that has more, the longest posting of the call that changed most by itself. */
void
lks_search_choose_example (const LksSearch *self, LksFinding *finding, LksClaim *claim)
{
  g_autofree double *changes = g_new0 (double, self->time->calls->pairs->len);
  LksSide side = lks_search_get_longer_side (self, finding->time);
  double most = -INFINITY, longest = 0;

  LKS_FOR_EACH (guint32, index, claim)
    changes[lks_search_get (self, *index)->call] +=
        copysign (1, finding->time) * lks_search_weigh (self, *index);
  LKS_FOR_EACH (guint32, index, claim)
    {
      const LksPosting *posting = lks_search_get (self, *index);
      double change = changes[posting->call];

      if (posting->side != side || posting->leaf->part == LKS_TIME_WAITING || change < most ||
          (change == most && posting->leaf->time <= longest))
        continue;
      finding->example = *index;
      most = change;
      longest = posting->leaf->time;
    }
}
