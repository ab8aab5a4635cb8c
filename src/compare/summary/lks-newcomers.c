/* The function, module or range that came or went with a finding. It is most likely the edit, and
 * so the better place than the calls within it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-search.h"

/* It holds this share of the finding. */
#define MIN_SHARE 0.5

/* One that owns more than so many times the change of the step wraps what was there before. */
#define MAX_TIMES_CHANGE 1.5
#define MAX_OF_LONE_RANGE 1.1

static gboolean
is_users (const LksCall *call)
{
  return !call->is_in_operator &&
         !(call->meaning & (LKS_MEANS_LIBRARY | LKS_MEANS_FRAMEWORK | LKS_MEANS_BACKWARD |
                            LKS_MEANS_COMMUNICATION | LKS_MEANS_INPUT | LKS_MEANS_OPTIMIZER));
}

/* The program's call to a library, such as to clip gradients. */
static gboolean
is_entry (const LksSearch *self, const LksCallPair *pair, LksSide side)
{
  const LksCallPair *caller = lks_call_pairs_get (self->time->calls, pair->parent);

  return pair->sides[side]->role == LKS_ROLE_FUNCTION && !pair->sides[side]->is_in_operator &&
         pair->sides[side]->context == 0 && caller->sides[0] != NULL && caller->sides[1] != NULL &&
         caller->sides[side]->role == LKS_ROLE_FUNCTION && is_users (caller->sides[side]);
}

/* It may only have moved. */
static gboolean
is_called_on (const LksSearch *self, LksSide side, const char *label)
{
  LKS_FOR_EACH (LksCall, call, self->time->ledgers[side]->calls->calls)
    if (g_strcmp0 (call->label, label) == 0)
      return TRUE;
  return FALSE;
}

/* Where the other side has no ranges at all, one that owns more than the change is only a label. */
static gboolean
is_only_label (const LksSearch *self, const LksCallPair *pair, LksSide side, double change)
{
  if (pair->sides[side]->role != LKS_ROLE_RANGE ||
      pair->totals[side].ledger <= MAX_OF_LONE_RANGE * change)
    return FALSE;
  LKS_FOR_EACH (LksCall, call, self->time->ledgers[LKS_OTHER_SIDE (side)]->calls->calls)
    if (call->role == LKS_ROLE_RANGE && call->parent != LKS_NONE)
      return FALSE;
  return TRUE;
}

/* Workers hide the calls of a loader, so there only its own code on both sides can show an edit. */
static gboolean
is_called_by_dataset (const LksSearch *self, const LksCallPair *pair)
{
  const LksCall *const *callers = lks_call_pairs_get (self->time->calls, pair->parent)->sides;

  return callers[0] != NULL && callers[1] != NULL && (callers[0]->context & LKS_MEANS_INPUT) &&
         !(callers[0]->meaning & (LKS_MEANS_FRAMEWORK | LKS_MEANS_INPUT));
}

/* Graphs hide the calls that they replay. */
static gboolean
can_be_new_code (const LksFinding *finding)
{
  LksMechanism mechanism = lks_finding_get_mechanism (finding);

  return mechanism == LKS_BY_CALLS || mechanism == LKS_BY_REPLACED || mechanism == LKS_BY_SYNC ||
         mechanism == LKS_BY_HOST_CODE || mechanism == LKS_BY_LAUNCHES ||
         mechanism == LKS_BY_COPY || mechanism == LKS_BY_INPUT || mechanism == LKS_BY_IMBALANCE;
}

/* @changes has the finding's part of each pair of calls, with those below it. */
void
lks_search_find_newcomer (const LksSearch *self, LksFinding *finding, const double *changes)
{
  LksSide side = lks_search_get_longer_side (self, finding->time), other = LKS_OTHER_SIDE (side);
  double change = fmax (fabs (finding->time), fabs (lks_time_diff_get_change (self->time)));

  if (self->is_alone || !can_be_new_code (finding))
    return;
  for (guint32 i = 1; i < self->time->calls->pairs->len; i++)
    {
      const LksCallPair *pair = lks_call_pairs_get (self->time->calls, i);
      const LksCall *call = pair->sides[side];

      if (call != NULL && pair->sides[other] == NULL &&
          (is_users (call) ||
           (!lks_finding_has (finding, LKS_BY_HOST_CODE) && is_entry (self, pair, side))) &&
          changes[i] / changes[LKS_ROOT_CALL] >= MIN_SHARE &&
          pair->totals[side].ledger <= MAX_TIMES_CHANGE * change &&
          (lks_finding_get_mechanism (finding) != LKS_BY_INPUT ||
           is_called_by_dataset (self, pair)) &&
          !is_called_on (self, other, call->label) && !is_only_label (self, pair, side, change))
        {
          finding->newcomer = i;
          return;
        }
    }
}

/* Collectives run apart from the calls that start them, so those are counted. */
void
lks_search_find_new_communicator (const LksSearch *self, LksFinding *finding)
{
  const LksCallPairs *calls = self->time->calls;
  g_autofree double *changes = g_new0 (double, calls->pairs->len);

  for (guint32 i = calls->pairs->len; i-- > 1;)
    {
      const LksCallPair *pair = lks_call_pairs_get (calls, i);

      if (lks_call_pair_get_latest (pair)->meaning & LKS_MEANS_COMMUNICATION)
        changes[i] = pair->totals[1].count - pair->totals[0].count;
      changes[pair->parent] += changes[i];
    }
  lks_search_find_newcomer (self, finding, changes);
  if (finding->newcomer == LKS_NONE && changes[LKS_ROOT_CALL] != 0)
    lks_search_locate (self, finding, changes);
}
