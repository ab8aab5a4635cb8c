/* Findings about why there was no work: input, host code, syncs and launches.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-search.h"

/* Launches have changed from this share on, and syncs from this share and this many a step. */
#define LAUNCHES_SHARE 0.2
#define SYNCS_SHARE 0.2
#define MIN_SYNCS 0.2

/* The most that a launch plausibly costs the host, with the Python around it. */
#define MAX_LAUNCH_COST_NS 100000

/* One sync is worth this many launches when both have changed. */
#define LAUNCHES_PER_SYNC 10

/* Host code is to blame for idling if its own time changed by this share of that. */
#define MIN_OWN_SHARE 0.5

/* The host as a whole is to blame only if it held up the next launch in this share of it. */
#define MIN_HELD_SHARE 0.3

/* A call that launches work stands out from the host if it changed by this much more. */
#define MIN_STANDING_OUT 1.3

/* The host as a whole has changed from this share on. */
#define HOST_SHARE 0.1

/* A call explains idling elsewhere if it changed by this share of that, and launches little. */
#define MOST 0.7
#define MAX_BOTTLENECK_LAUNCHES 0.1

/* In choosing the copy to name, one that both sides make counts for this much of one that is new.
 */
#define SHARED_COPY_WEIGHT 0.01

/* So many functions of the host get a finding of their own. */
#define MAX_FUNCTIONS 3

static const LksCallPair *
get_pair (const LksSearch *self, guint32 call)
{
  return lks_call_pairs_get (self->time->calls, call);
}

static double
get_own_time (const LksCallTotals *totals)
{
  return totals->host - totals->blocked;
}

static gboolean
is_input (const LksSearch *self, guint32 index, gconstpointer data)
{
  const LksPosting *posting = lks_search_get (self, index);

  return (lks_calls_get (self->time->ledgers[posting->side]->calls, posting->leaf->call)->context &
          LKS_MEANS_INPUT) &&
         (posting->leaf->cause == LKS_TIME_IDLE || !self->has_device);
}

static void
measure_loader (const LksSearch *self, double times[LKS_N_SIDES])
{
  LKS_FOR_EACH_SIDE (side)
    {
      times[side] = 0;
      LKS_FOR_EACH (LksCallPair, pair, self->time->calls->pairs)
        if (pair->sides[side] != NULL && (pair->sides[side]->context & LKS_MEANS_INPUT))
          times[side] += pair->sides[side]->host;
    }
}

void
lks_search_input (LksSearch *self)
{
  g_autoptr (LksClaim) claim = lks_search_select (self, is_input, NULL);
  LksFinding *finding;

  if (lks_search_test (self, claim) == LKS_SIGNAL_NOISE || !lks_search_is_beyond_mood (self, claim))
    return;
  finding = lks_search_add (self, LKS_FINDING_IDLE, LKS_BY_INPUT, claim);
  measure_loader (self, finding->amounts);
}

static gboolean
is_idle (const LksSearch *self, guint32 index, gconstpointer data)
{
  return lks_search_get (self, index)->leaf->cause == LKS_TIME_IDLE &&
         self->reasons[index] != LKS_REASON_UNRECORDED;
}

static gboolean
is_host_time (const LksSearch *self, guint32 index, gconstpointer data)
{
  return is_idle (self, index, NULL) && self->reasons[index] != LKS_REASON_LATENCY &&
         self->reasons[index] != LKS_REASON_SYNC;
}

typedef struct
{
  guint32 call;
  gboolean is_own; /* without the calls below it */
  double change;
} Suspect;

static gboolean
is_of_suspect (const LksSearch *self, guint32 index, gconstpointer data)
{
  const Suspect *suspect = data;
  guint32 call = lks_search_get (self, index)->call;

  return is_host_time (self, index, NULL) &&
         (suspect->is_own ? call == suspect->call
                          : lks_call_pairs_is_within (self->time->calls, call, suspect->call));
}

static double
get_host_change (const LksSearch *self, const double times[LKS_N_SIDES])
{
  return self->is_alone ? times[0] + times[1] : times[1] - times[0];
}

/* A call that launches or waits more often takes longer for that, and not for its code. */
static gboolean
does_the_same (const LksSearch *self, guint32 call, double change)
{
  const LksCallTotals *totals = get_pair (self, call)->totals;
  double counts[] = { totals[0].n_launches + totals[0].n_syncs,
                      totals[1].n_launches + totals[1].n_syncs };

  const LksCallTotals *all = get_pair (self, LKS_ROOT_CALL)->totals;

  if (!self->is_alone && lks_call_pair_get_latest (get_pair (self, call))->is_in_operator &&
      lks_counts_differ ((const double[]){ all[0].n_syncs, all[1].n_syncs }, SYNCS_SHARE) &&
      (lks_counts_differ (counts, LAUNCHES_SHARE) ||
       lks_counts_differ ((const double[]){ totals[0].count, totals[1].count }, LAUNCHES_SHARE)))
    return FALSE;
  return self->is_alone || !lks_counts_differ (counts, LAUNCHES_SHARE) ||
         (counts[1] - counts[0]) * MAX_LAUNCH_COST_NS / change < 1;
}

/* The call's own code, where that is what changed. */
static Suspect
suspect_own_code (const LksSearch *self, const double *changes, guint32 call)
{
  const LksCallPair *pair = get_pair (self, call);
  Suspect suspect = { call, TRUE, changes[call] };
  double own[LKS_N_SIDES];

  for (guint32 i = pair->first_child; i != LKS_NONE; i = get_pair (self, i)->next_sibling)
    suspect.change -= changes[i];
  LKS_FOR_EACH_SIDE (side)
    own[side] =
        pair->sides[side] != NULL ? pair->sides[side]->host - pair->sides[side]->blocked : 0;
  if (call != LKS_ROOT_CALL && !(get_host_change (self, own) / suspect.change >= MIN_OWN_SHARE))
    suspect.change = 0;
  return suspect;
}

/* A call that launches nothing, or one that changed much more than the rest of the host. */
static Suspect
suspect_whole_call (const LksSearch *self, const double *changes, guint32 call)
{
  const LksCallTotals *totals = get_pair (self, call)->totals,
                      *all = get_pair (self, LKS_ROOT_CALL)->totals;
  double own[] = { get_own_time (&totals[0]), get_own_time (&totals[1]) };
  double rest[] = { get_own_time (&all[0]) - own[0], get_own_time (&all[1]) - own[1] };
  double work = self->has_device ? totals[0].n_launches + totals[1].n_launches : 0,
         all_work = all[0].n_launches + all[1].n_launches;
  double factor = own[1] * rest[0] / (own[0] * rest[1]);
  gboolean is_pure =
      self->has_device
          ? work <= all_work / 2 &&
                work * MAX_LAUNCH_COST_NS <= (own[0] + own[1]) / LAUNCHES_PER_SYNC
          : fabs (changes[call]) >=
                MIN_OWN_SHARE * (self->is_alone ? own[0] + own[1] : fabs (own[1] - own[0]));
  gboolean stands_out = !self->is_alone && self->has_device && work <= all_work / 2 &&
                        (factor >= MIN_STANDING_OUT || factor * MIN_STANDING_OUT <= 1);

  return (Suspect){ call, FALSE,
                    call != LKS_ROOT_CALL && (is_pure || stands_out) &&
                            get_host_change (self, own) / changes[call] >= MIN_OWN_SHARE
                        ? changes[call]
                        : 0 };
}

static void
get_launches (const LksSearch *self, double counts[LKS_N_SIDES])
{
  LKS_FOR_EACH_SIDE (side)
    counts[side] = get_pair (self, LKS_ROOT_CALL)->totals[side].n_launches;
}

static gboolean
have_syncs_changed (const LksSearch *self, double counts[LKS_N_SIDES])
{
  LKS_FOR_EACH_SIDE (side)
    counts[side] = get_pair (self, LKS_ROOT_CALL)->totals[side].n_syncs;
  return lks_counts_differ (counts, SYNCS_SHARE) && fabs (counts[1] - counts[0]) >= MIN_SYNCS;
}

/* Host code that comes and goes with launches is their cost, and not a cause of its own. */
static gboolean
goes_with_launches (const LksSearch *self, Suspect suspect)
{
  double launches[LKS_N_SIDES], syncs[LKS_N_SIDES];

  get_launches (self, launches);
  if (self->is_alone)
    return suspect.is_own &&
           fabs (suspect.change) <= (launches[0] + launches[1]) * MAX_LAUNCH_COST_NS / 2;
  if (suspect.call == LKS_ROOT_CALL && have_syncs_changed (self, syncs) &&
      (syncs[1] - syncs[0]) / suspect.change > 0)
    return TRUE;
  return (launches[1] - launches[0]) * MAX_LAUNCH_COST_NS / suspect.change >= 1;
}

static Suspect
find_suspect (const LksSearch *self, const double *changes, const guint8 *is_cleared)
{
  Suspect best = { LKS_NONE, FALSE, 0 };

  for (guint32 call = 0; call < self->time->calls->pairs->len; call++)
    for (int is_own = FALSE; is_own <= TRUE && !is_cleared[call]; is_own++)
      {
        Suspect suspect = (is_own ? suspect_own_code : suspect_whole_call) (self, changes, call);

        if (fabs (suspect.change) >= fmax (fabs (best.change), self->least) &&
            does_the_same (self, call, suspect.change) && !goes_with_launches (self, suspect))
          best = suspect;
      }
  return best;
}

/* The call to the runtime that holds most of the claim, or else the one that unnamed code leads to.
 */
static void
name_main_work (const LksSearch *self, LksFinding *finding, LksClaim *claim)
{
  const LksLeaf *main = NULL;
  double most = 0, times[LKS_N_SIDES] = { 0 };

  LKS_FOR_EACH (guint32, index, claim)
    if (lks_search_weigh (self, *index) / finding->time > most &&
        lks_search_get (self, *index)->leaf->work != NULL)
      {
        most = lks_search_weigh (self, *index) / finding->time;
        main = lks_search_get (self, *index)->leaf;
      }
  LKS_FOR_EACH (guint32, index, claim)
    {
      const LksPosting *posting = lks_search_get (self, *index);

      if (main != NULL && posting->leaf->gap == main->gap && posting->leaf->work != NULL &&
          strcmp (posting->leaf->work->name, main->work->name) == 0)
        times[posting->side] += posting->leaf->time;
    }
  if (main == NULL || get_host_change (self, times) / finding->time < MIN_OWN_SHARE)
    return;
  if (main->gap != LKS_HELD_BY_HOST)
    finding->work[0] = finding->work[1] = main->work;
  else if (main->work->role == LKS_ROLE_RUNTIME)
    finding->subject = main->work->name;
  if (finding->subject != NULL && finding->call == LKS_NONE)
    memcpy (finding->amounts, times, sizeof times);
}

static void
search_host_code (LksSearch *self)
{
  g_autofree guint8 *is_cleared = g_malloc0 (self->time->calls->pairs->len);

  for (int n = 0; n < MAX_FUNCTIONS; n++)
    {
      g_autoptr (LksClaim) all = lks_search_select (self, is_host_time, NULL);
      g_autofree double *changes = lks_search_add_up_calls (self, all);
      Suspect suspect = find_suspect (self, changes, is_cleared);
      g_autoptr (LksClaim) claim = NULL;
      LksFinding *finding;

      if (suspect.call == LKS_NONE)
        return;
      is_cleared[suspect.call] = TRUE;
      if (!suspect.is_own)
        suspect.call = lks_search_descend (self, changes, suspect.call);
      claim = lks_search_select (self, is_of_suspect, &suspect);
      if (lks_search_test (self, claim) == LKS_SIGNAL_NOISE ||
          !lks_search_is_beyond_mood (self, claim))
        continue;
      finding = lks_search_add (self, LKS_FINDING_IDLE, LKS_BY_HOST_CODE, claim);
      lks_search_set_place (self, finding, suspect.call);
      LKS_FOR_EACH_SIDE (side)
        {
          const LksCallPair *pair = get_pair (self, suspect.call);

          finding->counts[side] = pair->totals[side].count;
          finding->amounts[side] = suspect.call == LKS_ROOT_CALL ? finding->times[side]
                                   : !suspect.is_own ? get_own_time (&pair->totals[side])
                                   : pair->sides[side] != NULL
                                       ? pair->sides[side]->host - pair->sides[side]->blocked
                                       : 0;
        }
      name_main_work (self, finding, claim);
    }
}

static gboolean
is_idle_or_copy (const LksSearch *self, guint32 index, gconstpointer data)
{
  return is_idle (self, index, NULL) ||
         lks_search_get (self, index)->leaf->cause == LKS_TIME_COPIES;
}

/* The deepest call that makes most of the change in launches, or else in syncs. */
static guint32
find_maker (const LksSearch *self, gboolean of_launches)
{
  g_autofree double *changes = g_new (double, self->time->calls->pairs->len);

  for (guint32 i = 0; i < self->time->calls->pairs->len; i++)
    {
      const LksCallTotals *totals = get_pair (self, i)->totals;

      changes[i] = get_host_change (
          self, of_launches ? (const double[]){ totals[0].n_launches, totals[1].n_launches }
                            : (const double[]){ totals[0].n_syncs, totals[1].n_syncs });
    }
  return lks_search_descend (self, changes, LKS_ROOT_CALL);
}

/* One function can make the syncs in many places, such as in every layer. */
static guint32
find_sync_maker (const LksSearch *self)
{
  const LksCallPairs *calls = self->time->calls;
  const LksCallTotals *all = get_pair (self, LKS_ROOT_CALL)->totals;
  double whole = get_host_change (self, (const double[]){ all[0].n_syncs, all[1].n_syncs }),
         most = 0, of_function = 0;
  g_autofree double *shares = g_new0 (double, calls->pairs->len);
  guint32 best = LKS_ROOT_CALL, function;

  for (guint32 i = 0; i < calls->pairs->len; i++)
    {
      const LksCall *const *sides = get_pair (self, i)->sides;

      shares[i] =
          get_host_change (self, (const double[]){ sides[0] != NULL ? sides[0]->n_syncs : 0,
                                                   sides[1] != NULL ? sides[1]->n_syncs : 0 }) /
          whole;
      best = shares[i] > most ? i : best;
      most = fmax (most, shares[i]);
    }
  function = lks_call_pairs_find_function (calls, best, LKS_MEANS_FRAMEWORK);
  function = function != LKS_NONE ? function : best;
  for (guint32 i = 0; i < calls->pairs->len; i++)
    for (guint32 outer = i; shares[i] != 0 && outer != LKS_NONE;
         outer = get_pair (self, outer)->parent)
      if (strcmp (lks_call_pair_get_latest (get_pair (self, outer))->label,
                  lks_call_pair_get_latest (get_pair (self, function))->label) == 0)
        {
          of_function += shares[i];
          break;
        }
  return of_function >= MOST ? best : find_maker (self, FALSE);
}

static GHashTable *
list_copies (const LksSearch *self, LksClaim *claim, LksSide side)
{
  GHashTable *names = g_hash_table_new (g_str_hash, g_str_equal);

  LKS_FOR_EACH (guint32, index, claim)
    if (lks_search_get (self, *index)->side == side &&
        lks_search_get (self, *index)->leaf->part == LKS_TIME_COPIES)
      g_hash_table_add (names, (gpointer) lks_search_get (self, *index)->leaf->work->name);
  return names;
}

/* A sort of copy that only one side has says more than a costlier one that both have. */
static void
describe_copies (const LksSearch *self, LksFinding *finding, LksClaim *claim)
{
  g_autoptr (GHashTable) before = list_copies (self, claim, LKS_BASELINE);
  g_autoptr (GHashTable) after = list_copies (self, claim, LKS_CANDIDATE);
  double most[LKS_N_SIDES] = { 0 }, times[LKS_N_SIDES] = { 0 };

  LKS_FOR_EACH (guint32, index, claim)
    {
      const LksPosting *posting = lks_search_get (self, *index);
      double size;

      if (posting->leaf->part != LKS_TIME_COPIES)
        continue;
      times[posting->side] += posting->leaf->time;
      if (posting->leaf->busy == 0)
        continue;
      size = posting->leaf->busy *
             (g_hash_table_contains (posting->side == LKS_BASELINE ? after : before,
                                     posting->leaf->work->name)
                  ? SHARED_COPY_WEIGHT
                  : 1);
      if (size > most[posting->side])
        {
          most[posting->side] = size;
          finding->texts[posting->side] = posting->leaf->work->name;
        }
    }
  if (fabs (times[1] - times[0]) >= self->least)
    lks_finding_add_mechanism (finding, LKS_BY_COPY);
}

static gboolean
is_work (const LksSearch *self, guint32 index, gconstpointer data)
{
  return lks_search_get (self, index)->leaf->part == LKS_TIME_COMPUTE;
}

/* In a run that its host bounds, more work fills idle time and less work frees it. */
static gboolean
is_filled_by_work (const LksSearch *self, double idle_change)
{
  g_autoptr (LksClaim) work = lks_search_select (self, is_work, NULL);

  return !self->is_alone && lks_search_get_change (self, work) / idle_change <= -MOST;
}

/* A sync drains the queue, after which the device waits for all that the host does. */
static void
search_syncs (LksSearch *self)
{
  g_autoptr (LksClaim) claim =
      lks_search_select (self, self->is_alone ? is_idle : is_idle_or_copy, NULL);
  double syncs[LKS_N_SIDES], launches[LKS_N_SIDES], change = lks_search_get_change (self, claim);
  LksFinding *finding;

  get_launches (self, launches);
  if (!have_syncs_changed (self, syncs) || get_host_change (self, syncs) / change <= 0 ||
      is_filled_by_work (self, change) ||
      (lks_counts_differ (launches, LAUNCHES_SHARE) &&
       get_host_change (self, launches) / get_host_change (self, syncs) > LAUNCHES_PER_SYNC) ||
      lks_search_test (self, claim) == LKS_SIGNAL_NOISE)
    return;
  finding = lks_search_add (self, LKS_FINDING_IDLE, LKS_BY_SYNC, claim);
  memcpy (finding->counts, syncs, sizeof syncs);
  lks_search_set_place (self, finding, find_sync_maker (self));
  describe_copies (self, finding, claim);
}

static gboolean
has_other_work (const LksSearch *self)
{
  gboolean has_lone[LKS_N_SIDES] = { FALSE };

  for (guint32 i = 0; i < self->time->postings->len; i++)
    has_lone[lks_search_get (self, i)->side] |=
        self->mechanisms[i] == LKS_BY_CALLS && lks_search_get (self, i)->leaf->count > 0;
  return has_lone[0] && has_lone[1];
}

static void
search_launches (LksSearch *self)
{
  g_autoptr (LksClaim) claim = lks_search_select (self, is_idle, NULL);
  g_autoptr (LksClaim) held = lks_search_select (self, is_host_time, NULL);
  double launches[LKS_N_SIDES], graphs[LKS_N_SIDES] = { 0 }, copies[LKS_N_SIDES] = { 0 },
                                change = lks_search_get_change (self, claim);
  gboolean is_by_graphs;
  LksFinding *finding;

  get_launches (self, launches);
  if (!lks_counts_differ (launches, LAUNCHES_SHARE) ||
      (self->is_alone && lks_search_get_change (self, held) < MIN_HELD_SHARE * change) ||
      get_host_change (self, launches) / change <= 0 ||
      lks_search_test (self, claim) == LKS_SIGNAL_NOISE)
    return;
  LKS_FOR_EACH (LksCallPair, pair, self->time->calls->pairs)
    LKS_FOR_EACH_SIDE (side)
      if (pair->sides[side] != NULL)
        {
          graphs[side] += pair->sides[side]->n_graph_launches;
          copies[side] += pair->sides[side]->n_copies;
        }
  is_by_graphs = !self->is_alone && lks_counts_differ (graphs, LAUNCHES_SHARE) &&
                 (graphs[1] - graphs[0]) / change < 0;
  finding = lks_search_add (self, LKS_FINDING_IDLE,
                            is_by_graphs ? LKS_BY_GRAPH_LAUNCH : LKS_BY_LAUNCHES, claim);
  lks_finding_add_mechanism (finding, LKS_BY_LAUNCHES);
  if (!is_by_graphs && !self->is_alone)
    lks_finding_add_mechanism (finding, has_other_work (self) ? LKS_BY_REPLACED : LKS_BY_CALLS);
  LKS_FOR_EACH_SIDE (side)
    finding->counts[side] =
        launches[side] -
        (lks_counts_differ ((const double[]){ launches[0] - copies[0], launches[1] - copies[1] },
                            LAUNCHES_SHARE)
             ? copies[side]
             : 0);
  memcpy (finding->amounts, graphs, sizeof graphs);
  lks_search_set_place (self, finding, find_maker (self, TRUE));
}

/* Idle time also changes when the device's work does and the host's does not; the findings about
 * that work say so. Here it is the host that takes another time over the same launches. */
static void
search_whole_host (LksSearch *self)
{
  g_autoptr (LksClaim) claim = lks_search_select (self, is_idle, NULL);
  g_autoptr (LksClaim) held = lks_search_select (self, is_host_time, NULL);
  const LksCallTotals *all = get_pair (self, LKS_ROOT_CALL)->totals;
  double own[] = { get_own_time (&all[0]), get_own_time (&all[1]) },
         change = lks_search_get_change (self, claim),
         whole = lks_time_diff_get_change (self->time);
  LksFinding *finding;
  double loader[LKS_N_SIDES];

  measure_loader (self, loader);
  LKS_FOR_EACH_SIDE (side)
    {
      own[side] -= loader[side];
      LKS_FOR_EACH (LksFinding, earlier, self->findings)
        if (earlier->mechanisms[0] == LKS_BY_HOST_CODE || earlier->mechanisms[0] == LKS_BY_WARM_UP)
          own[side] -= fmin (fmax (earlier->amounts[side], 0), own[side] * MOST);
    }
  if (self->is_alone || self->mood.is_uniform ||
      (whole / change < MIN_OWN_SHARE &&
       !(lks_counts_differ (own, HOST_SHARE) && (own[1] - own[0]) / change >= MIN_OWN_SHARE)) ||
      !(self->time->pace >= LKS_PACE_SLOWER || lks_counts_differ (self->time->means, HOST_SHARE)) ||
      lks_search_test (self, claim) == LKS_SIGNAL_NOISE)
    return;
  finding = lks_search_add (self, LKS_FINDING_IDLE,
                            (own[1] - own[0]) / change >= MIN_OWN_SHARE &&
                                    lks_search_get_change (self, held) / change >= MIN_HELD_SHARE
                                ? LKS_BY_UNIFORM
                                : LKS_BY_HOST_CODE,
                            claim);
  memcpy (finding->amounts, lks_finding_has (finding, LKS_BY_UNIFORM) ? own : finding->times,
          sizeof own);
}

static gboolean
is_unrecorded (const LksSearch *self, guint32 index, gconstpointer data)
{
  const LksLeaf *leaf = lks_search_get (self, index)->leaf;

  /* After a launch whose work was lost, the device may have been busy. */
  if (leaf->gap == LKS_HELD_BY_UNRECORDED && leaf->work != NULL)
    return FALSE;
  return leaf->part == LKS_TIME_IDLE &&
         (self->reasons[index] == LKS_REASON_UNRECORDED || self->is_alone);
}

/* Without a record of the host, that the device idles is all there is to say. */
static void
search_unrecorded (LksSearch *self)
{
  g_autoptr (LksClaim) claim = lks_search_select (self, is_unrecorded, NULL);

  if (self->has_device && lks_search_test (self, claim) != LKS_SIGNAL_NOISE &&
      lks_search_is_beyond_mood (self, claim))
    {
      LksFinding *finding = lks_search_add (self, LKS_FINDING_IDLE, LKS_BY_HOST_CODE, claim);

      if (finding->reason != LKS_REASON_LATENCY)
        finding->reason = LKS_REASON_UNRECORDED;
    }
}

/* A host that ran ahead loses its lead in one call, and the device then runs dry during others. The
 * call that changed is the cause of all that idling. */
void
lks_search_bottleneck (LksSearch *self)
{
  g_autoptr (LksClaim) claim = lks_search_select (self, is_idle, NULL);
  g_autofree double *exposed = lks_search_add_up_calls (self, claim);
  g_autofree double *changes = g_new (double, self->time->calls->pairs->len);
  double launches[LKS_N_SIDES], syncs[LKS_N_SIDES], change = exposed[LKS_ROOT_CALL];
  const LksCallPair *pair;
  LksFinding *finding;
  guint32 call;

  get_launches (self, launches);
  if (self->is_alone || !self->has_device || lks_counts_differ (launches, LAUNCHES_SHARE) ||
      have_syncs_changed (self, syncs))
    return;

  /* Launching takes longer when the queue is full, which is the device's doing. */
  for (guint32 i = 0; i < self->time->calls->pairs->len; i++)
    {
      pair = get_pair (self, i);
      changes[i] = pair->totals[0].n_launches + pair->totals[1].n_launches <=
                               (launches[0] + launches[1]) * MAX_BOTTLENECK_LAUNCHES &&
                           !lks_call_pair_get_latest (pair)->is_in_operator
                       ? get_own_time (&pair->totals[1]) - get_own_time (&pair->totals[0])
                       : 0;
    }
  call = LKS_ROOT_CALL;
  for (guint32 i = 1; i < self->time->calls->pairs->len; i++)
    call = changes[i] / change > changes[call] / change ? i : call;
  call = lks_search_descend (self, changes, call);
  if (!(changes[call] / change >= MOST) || exposed[call] / change >= MOST ||
      lks_search_test (self, claim) == LKS_SIGNAL_NOISE || !lks_search_is_beyond_mood (self, claim))
    return;

  pair = get_pair (self, call);
  finding = lks_search_add (
      self, LKS_FINDING_IDLE,
      lks_call_pair_get_latest (pair)->context & LKS_MEANS_INPUT ? LKS_BY_INPUT : LKS_BY_HOST_CODE,
      claim);
  finding->reason = LKS_REASON_HOST_CODE;
  lks_search_set_place (self, finding, call);
  LKS_FOR_EACH_SIDE (side)
    {
      finding->counts[side] = pair->totals[side].count;
      finding->amounts[side] = get_own_time (&pair->totals[side]);
    }
  if (lks_finding_has (finding, LKS_BY_INPUT))
    measure_loader (self, finding->amounts);
}

void
lks_search_host (LksSearch *self)
{
  search_host_code (self);
  if (self->has_device)
    {
      search_syncs (self);
      search_launches (self);
      search_whole_host (self);
    }
  search_unrecorded (self);
}
