/* The finding about work that runs as long as before, but more or less of it beside other work.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-work-units.h"

/* Overlap is the cause if it explains this share of the change in the time that the work owns. */
#define MIN_OVERLAP_SHARE 0.7

/* Work is the same, whatever its calls, if the time that it runs changed by less than this share.
 */
#define SAME_TIME 0.1

/* Work slows down beside other work, but not so much that its overlap grows this many times more.
 */
#define MAX_OVERLAP_SHARE 3

static gboolean
is_same_work_or_copy (const LksSearch *self, guint32 index, gconstpointer data)
{
  LksTime part = lks_search_get (self, index)->leaf->part;

  return part == LKS_TIME_COPIES ||
         (part == LKS_TIME_COMPUTE &&
          (self->mechanisms[index] == LKS_BY_KERNEL_SPEED ||
           !lks_counts_differ (lks_search_find_unit (self, index)->all.busy, SAME_TIME)));
}

/* Returns whether the work of @claim runs about as long as before, so that only overlap changed. */
gboolean
lks_search_add_overlap (LksSearch *self, LksClaim *claim)
{
  double busy[LKS_N_SIDES] = { 0 }, owned[LKS_N_SIDES], share;
  LksFinding *finding;

  LKS_FOR_EACH (guint32, index, claim)
    busy[lks_search_get (self, *index)->side] += lks_search_get (self, *index)->leaf->busy;
  lks_search_add_up (self, claim, owned);
  share = 1 - (busy[1] - busy[0]) / (owned[1] - owned[0]);
  if (self->is_processor || !(share >= MIN_OVERLAP_SHARE && share <= MAX_OVERLAP_SHARE) ||
      lks_search_test (self, claim) == LKS_SIGNAL_NOISE)
    return FALSE;
  finding = lks_search_add (self, LKS_FINDING_COMPUTE, LKS_BY_OVERLAP, claim);
  memcpy (finding->amounts, busy, sizeof busy);
  lks_search_list_shares (self, finding, claim);
  return TRUE;
}

void
lks_search_overlap (LksSearch *self)
{
  g_autoptr (LksClaim) claim = lks_search_select (self, is_same_work_or_copy, NULL);

  if (self->mood.is_same_work ||
      lks_search_get_change (self, claim) / lks_time_diff_get_change (self->time) >=
          MIN_OVERLAP_SHARE)
    lks_search_add_overlap (self, claim);
}
