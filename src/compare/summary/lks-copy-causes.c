/* The finding about copies: their number, bytes, direction and kind of memory.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-host-search.h"
#include "compare/summary/lks-work-units.h"

/* Unless their running time explains this share of their change, more or less of them is hidden. */
#define MIN_RUNNING_SHARE 0.5

/* Staging takes at least this long for each copy, and the copies change by this share of it too. */
#define MIN_STAGING_NS 50000
#define MIN_SHARE_OF_STAGING 0.2

/* One of this size costs more than the sync that comes with it. */
#define MIN_LARGE_BYTES 1e6

/* Where syncs differ by this share, their finding has the copies. */
#define OTHER_SYNCS 0.5

/* Copies and kernels go together if both changed by this factor. */
#define TOGETHER 1.5

/* A copy of the direction that has most of @change. */
static const LksLeaf *
find_main_direction (const LksSearch *self, LksClaim *claim, double change)
{
  g_autoptr (GHashTable) shares = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  const LksLeaf *main = NULL;
  double most = -INFINITY;

  for (int pass = 0; pass < 2; pass++)
    LKS_FOR_EACH (guint32, index, claim)
      {
        const LksLeaf *leaf = lks_search_get (self, *index)->leaf;
        g_autofree char *direction = g_strndup (leaf->work->name, strcspn (leaf->work->name, "("));
        double *share = g_hash_table_lookup (shares, direction);

        if (share == NULL)
          g_hash_table_insert (shares, g_steal_pointer (&direction), share = g_new0 (double, 1));
        if (pass == 0)
          *share += self->is_alone ? leaf->busy
                                   : (lks_search_weigh (self, *index) +
                                      copysign (leaf->busy, lks_search_weigh (self, *index))) /
                                         change;
        else if (*share > most)
          {
            most = *share;
            main = leaf;
          }
      }
  return main;
}

/* The same copies are larger or more, and so are the kernels: the whole problem has changed. */
static void
note_other_problem (const LksSearch *self, LksFinding *finding)
{
  double launches[LKS_N_SIDES] = { 0 }, busy[LKS_N_SIDES] = { 0 },
         of_bytes = log (finding->bytes[1] / finding->bytes[0]),
         of_count = log (finding->counts[1] / finding->counts[0]), of_launches;

  LKS_FOR_EACH (LksPosting, posting, self->time->postings)
    if (lks_posting_is_work (posting))
      {
        launches[posting->side] += posting->leaf->count;
        busy[posting->side] += posting->leaf->busy;
      }
  of_launches = log (launches[1] / launches[0]);
  if (self->is_alone || !isfinite (of_bytes) ||
      g_strcmp0 (finding->texts[0], finding->texts[1]) != 0 ||
      !(fmin (copysign (1, finding->time) * of_bytes,
              copysign (1, finding->time) * log (busy[1] / busy[0])) >= log (TOGETHER)))
    return;
  if (fmax (fabs (of_count), fabs (of_launches)) <= SAME_COUNT)
    lks_finding_add_mechanism (finding, LKS_BY_SHAPES);
  else if (fmax (fabs (of_count - of_bytes), fabs (of_count - of_launches)) <= SAME_COUNT)
    lks_finding_add_mechanism (finding, LKS_BY_CALLS);
}

/* The cheaper side's example did not become the other's if both sides still make it as often. */
static void
drop_lasting_example (const LksSearch *self, LksFinding *finding, LksClaim *copies)
{
  LksSide side = LKS_OTHER_SIDE (lks_search_get_longer_side (self, finding->time));
  double counts[LKS_N_SIDES] = { 0 };

  if (finding->texts[side] == NULL || g_strcmp0 (finding->texts[0], finding->texts[1]) == 0)
    return;
  LKS_FOR_EACH (guint32, index, copies)
    if (strcmp (lks_search_get (self, *index)->leaf->work->name, finding->texts[side]) == 0)
      counts[lks_search_get (self, *index)->side] += lks_search_get (self, *index)->leaf->count;
  if (!lks_counts_differ (counts, SAME_COUNT))
    finding->texts[side] = NULL;
}

/* Whether one side makes copies on top of the other's, and its host waits for them. */
static void
note_syncs (const LksSearch *self, LksFinding *finding)
{
  double syncs[LKS_N_SIDES], more = finding->counts[1] - finding->counts[0];

  if (self->is_alone || !have_syncs_changed (self, syncs) || fabs (more) < MIN_SYNCS ||
      more * finding->time < 0 || (syncs[1] - syncs[0]) / more < MIN_OWN_SHARE ||
      lks_finding_has (finding, LKS_BY_SHAPES) || lks_finding_has (finding, LKS_BY_CALLS))
    return;
  memcpy (finding->syncs, syncs, sizeof syncs);
  lks_finding_add_mechanism (finding, LKS_BY_SYNC);
}

/* The same copies are as fast as the host and its link happen to be. */
static gboolean
have_only_drifted (const LksSearch *self, LksClaim *copies)
{
  double times[LKS_N_SIDES], bytes[LKS_N_SIDES] = { 0 };

  lks_search_add_up (self, copies, times);
  LKS_FOR_EACH (guint32, index, copies)
    {
      const LksPosting *posting = lks_search_get (self, *index);

      bytes[posting->side] += posting->leaf->count * (double) posting->leaf->work->bytes;
    }
  return lks_search_may_be_drift (self, times) && !lks_counts_differ (bytes, SAME_COUNT);
}

/* The examples are each side's costliest copy in the direction that changed most. A run alone has
 * the count and bytes of that direction only. @claim is the @copies, and perhaps their staging. */
static void
search (LksSearch *self, LksClaim *copies, LksClaim *claim)
{
  double most[LKS_N_SIDES] = { 0 };
  const LksLeaf *main;
  LksFinding *finding;

  if (lks_search_test (self, claim) == LKS_SIGNAL_NOISE ||
      !lks_search_is_beyond_mood (self, claim) ||
      (claim == copies && have_only_drifted (self, copies)))
    return;
  main = find_main_direction (self, copies, lks_search_get_change (self, claim));
  finding = lks_search_add (self, LKS_FINDING_KERNEL, LKS_BY_COPY, claim);
  LKS_FOR_EACH_SIDE (side)
    finding->counts[side] = finding->bytes[side] = finding->amounts[side] = 0;
  LKS_FOR_EACH (guint32, index, claim)
    if (!lks_search_is_copy (self, *index, NULL))
      finding->staging[lks_search_get (self, *index)->side] +=
          lks_search_get (self, *index)->leaf->time;
  LKS_FOR_EACH_SIDE (side)
    finding->own_times[side] -= finding->staging[side];
  LKS_FOR_EACH (guint32, index, copies)
    {
      const LksPosting *posting = lks_search_get (self, *index);
      const LksLeaf *leaf = posting->leaf;

      if (leaf->count == 0 ||
          (main != NULL && (self->is_alone || lks_vocabulary_only_fills (leaf->work->name)) &&
           !lks_vocabulary_go_the_same_way (leaf->work->name, main->work->name)))
        continue;
      finding->counts[posting->side] += leaf->count;
      finding->amounts[posting->side] += leaf->busy;
      finding->bytes[posting->side] +=
          leaf->work->bytes >= 0 ? leaf->count * (double) leaf->work->bytes : NAN;
      if (leaf->busy <= most[posting->side] || main == NULL ||
          !lks_vocabulary_go_the_same_way (leaf->work->name, main->work->name))
        continue;
      most[posting->side] = leaf->busy;
      finding->work[posting->side] = leaf->work;
      finding->texts[posting->side] = leaf->work->name;
    }
  finding->subject = finding->texts[most[LKS_CANDIDATE] > most[LKS_BASELINE]];
  if (!self->is_alone && (finding->amounts[1] - finding->amounts[0]) /
                                 (finding->own_times[1] - finding->own_times[0]) <
                             MIN_RUNNING_SHARE)
    lks_finding_add_mechanism (finding, LKS_BY_OVERLAP);
  note_other_problem (self, finding);
  note_syncs (self, finding);
  drop_lasting_example (self, finding, copies);
}

void
lks_search_copies (LksSearch *self)
{
  g_autoptr (LksClaim) copies = lks_search_select (self, lks_search_is_copy, NULL);

  search (self, copies, copies);
}

static gboolean
is_named_staging (const LksSearch *self, guint32 index, gconstpointer data)
{
  const LksPosting *posting = lks_search_get (self, index);

  return posting->leaf->part == LKS_TIME_IDLE &&
         lks_vocabulary_stages_upload (lks_search_get_call (self, posting)->name);
}

static gboolean
is_staging (const LksSearch *self, guint32 index, gconstpointer data)
{
  const LksLeaf *leaf = lks_search_get (self, index)->leaf;

  return is_named_staging (self, index, NULL) ||
         (leaf->part == LKS_TIME_IDLE && leaf->gap == LKS_HELD_BY_HOST && leaf->work != NULL &&
          leaf->work->role == LKS_ROLE_RUNTIME &&
          (lks_vocabulary_find_meaning (leaf->work) & LKS_MEANS_COPYING));
}

/* How much longer the copies of pageable memory on @side are than those of pinned memory. */
static double
weigh_pageable (const LksSearch *self, LksClaim *copies, LksSide side)
{
  double lead = 0;

  LKS_FOR_EACH (guint32, index, copies)
    {
      const LksLeaf *leaf = lks_search_get (self, *index)->leaf;

      if (lks_search_get (self, *index)->side == side)
        lead += leaf->busy * (lks_vocabulary_is_pageable (leaf->work->name) -
                              lks_vocabulary_is_pinned (leaf->work->name));
    }
  return lead;
}

/* Without operators, calls to copy that hold most of the idling leave no other suspect. */
static gboolean
is_most_of_idling (const LksSearch *self, double staging)
{
  g_autoptr (LksClaim) idle = lks_search_select (self, is_idle, NULL);

  return !lks_time_diff_has_operators (self->time) &&
         staging / lks_search_get_change (self, idle) >= MIN_OWN_SHARE;
}

/* The host passes pageable memory through a buffer of its own before the device sees a copy. For
 * large copies that is their cost, and not that of a launch or a sync. */
void
lks_search_staged_copies (LksSearch *self)
{
  g_autoptr (LksClaim) copies = lks_search_select (self, lks_search_is_copy, NULL);
  g_autoptr (LksClaim) claim = lks_search_select (self, is_staging, NULL);
  g_autoptr (LksClaim) named = lks_search_select (self, is_named_staging, NULL);
  const LksCallTotals *all = lks_call_pairs_get (self->time->calls, LKS_ROOT_CALL)->totals;
  double staging = lks_search_get_change (self, claim), n_copies = 0, bytes = 0,
         syncs[] = { all[0].n_syncs, all[1].n_syncs };
  LksSide side = lks_search_get_longer_side (self, staging);
  gboolean is_pageable, go_along, has_same_syncs, are_large, lost_pinning;

  LKS_FOR_EACH (guint32, index, copies)
    if (lks_search_get (self, *index)->side == side)
      {
        const LksLeaf *leaf = lks_search_get (self, *index)->leaf;

        n_copies += leaf->count;
        bytes += leaf->count * (double) leaf->work->bytes;
      }
  if (fabs (staging) < self->least)
    return;
  is_pageable = weigh_pageable (self, copies, side) > 0;
  go_along = lks_search_get_change (self, copies) / staging >= MIN_SHARE_OF_STAGING;
  has_same_syncs = !lks_counts_differ (syncs, OTHER_SYNCS);
  are_large = !self->is_alone &&
              (has_same_syncs || (is_pageable && bytes >= n_copies * MIN_LARGE_BYTES)) &&
              fabs (staging) >= n_copies * MIN_STAGING_NS && go_along;
  lost_pinning = is_pageable && weigh_pageable (self, copies, LKS_OTHER_SIDE (side)) < 0 &&
                 syncs[side] <= syncs[LKS_OTHER_SIDE (side)];
  if (are_large || lost_pinning || lks_search_get_change (self, named) / staging >= MIN_OWN_SHARE ||
      (is_pageable && bytes >= n_copies * SMALL_COPY_BYTES && is_most_of_idling (self, staging) &&
       (self->is_alone || go_along) &&
       (has_same_syncs || fabs (get_host_change (self, syncs)) < MIN_OWN_SHARE * n_copies)))
    search (self, copies, g_array_append_vals (claim, copies->data, copies->len));
}

void
lks_search_drifted_copies (LksSearch *self)
{
  g_autoptr (LksClaim) copies = lks_search_select (self, lks_search_is_copy, NULL);
  double times[LKS_N_SIDES];

  lks_search_add_up (self, copies, times);
  if (have_only_drifted (self, copies))
    lks_search_add_drift (self, LKS_BY_COPY, copies, times);
}
