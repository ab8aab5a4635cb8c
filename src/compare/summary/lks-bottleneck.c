/* A host that ran ahead loses its lead in one function, and the device then runs dry during others.
 * The function that changed is the cause of all that idling.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-host-search.h"

/* It makes no more than this share of the launches. */
#define MAX_SHARE_OF_LAUNCHES 0.1

/* All the calls of one function, such as one in each layer. */
typedef struct
{
  guint32 largest;
  double times[LKS_N_SIDES];
  double counts[LKS_N_SIDES];
  double launches;
  double lent;
  double exposed;
  gboolean is_operator;
} Code;

/* By namesake. @changes gets the change in each call's own time. */
static Code *
add_up_code (const LksSearch *self,
             const guint32 *namesakes,
             const double *exposed,
             double *changes)
{
  Code *all = g_new0 (Code, self->time->calls->pairs->len);

  for (guint32 i = 1; i < self->time->calls->pairs->len; i++)
    {
      const LksCallPair *pair = get_pair (self, i);
      Code *code = &all[namesakes[i]];

      code->is_operator = lks_call_pair_get_latest (pair)->is_in_operator;
      changes[i] =
          code->is_operator ? 0 : get_own_time (&pair->totals[1]) - get_own_time (&pair->totals[0]);
      if (lks_search_is_recursive (self, namesakes, i))
        continue;
      if (code->largest == LKS_ROOT_CALL || fabs (changes[i]) > fabs (changes[code->largest]))
        code->largest = i;
      code->exposed += exposed[i];
      LKS_FOR_EACH_SIDE (side)
        {
          code->times[side] += get_own_time (&pair->totals[side]);
          code->counts[side] += pair->totals[side].count;
          code->launches += pair->totals[side].n_launches;
          code->lent += pair->totals[side].lent;
        }
    }
  return all;
}

/* Launching takes longer when the queue is full, which is the device's doing. A call that waits for
 * the backward thread launches through that. */
static double
get_change (const Code *code, const double launches[LKS_N_SIDES])
{
  return !code->is_operator &&
                 code->launches <= (launches[0] + launches[1]) * MAX_SHARE_OF_LAUNCHES &&
                 code->lent <= MIN_OWN_SHARE * (code->times[0] + code->times[1])
             ? code->times[1] - code->times[0]
             : 0;
}

/* @code changed by @share of the @idling. Where the device waits mostly within it, it gets a
 * finding of the usual kind, unless it also explains a rest that would make another. */
static gboolean
explains_idling (const LksSearch *self, const Code *code, double share, double idling)
{
  return code->exposed / idling < MOST
             ? share >= MOST
             : share >= 1 && fabs (idling) - fabs (code->exposed) >= self->least;
}

void
lks_search_bottleneck (LksSearch *self)
{
  guint n_calls = self->time->calls->pairs->len;
  g_autoptr (LksClaim) claim = lks_search_select (self, is_idle, NULL);
  g_autoptr (LksClaim) latency = lks_search_select (self, is_latency, NULL);
  g_autofree double *exposed = lks_search_add_up_calls (self, claim);
  g_autofree double *changes = g_new0 (double, n_calls);
  g_autofree guint32 *namesakes = NULL;
  g_autofree Code *all = NULL;
  double launches[LKS_N_SIDES], syncs[LKS_N_SIDES], change = exposed[LKS_ROOT_CALL];
  const Code *best;
  LksFinding *finding;
  guint32 call;

  get_launches (self, launches);
  if (self->is_alone || !self->has_device || lks_counts_differ (launches, LAUNCHES_SHARE) ||
      have_syncs_changed (self, syncs) || lks_search_get_change (self, latency) / change >= MOST)
    return;
  namesakes = lks_search_find_namesakes (self);
  best = all = add_up_code (self, namesakes, exposed, changes);
  for (const Code *code = all; code < all + n_calls; code++)
    best =
        get_change (code, launches) / change > get_change (best, launches) / change ? code : best;
  if (best == all)
    return;
  call = lks_search_find_code (self, changes, best->largest, get_change (best, launches));
  best = &all[namesakes[call]];
  if (!explains_idling (self, best, get_change (best, launches) / change, change) ||
      lks_search_test (self, claim) == LKS_SIGNAL_NOISE || !lks_search_is_beyond_mood (self, claim))
    return;

  finding = lks_search_add (self, LKS_FINDING_IDLE, get_mechanism_of_code (self, call), claim);
  finding->reason = LKS_REASON_HOST_CODE;
  lks_search_set_place (self, finding, call);
  memcpy (finding->counts, best->counts, sizeof best->counts);
  memcpy (finding->amounts, best->times, sizeof best->times);
  if (lks_finding_has (finding, LKS_BY_INPUT))
    lks_search_measure_loader (self, finding->amounts);
  else
    lks_search_name_host_work (self, finding, claim);
}
