/* The same run, cut into other steps.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-event-links.h"
#include "model/lks-shelf.h"

/* Only the work is placed: the steps of the other events are not asked for. */
static void
place_work (LksRank *rank)
{
  g_autoptr (GArray) index = lks_step_index_new (rank->steps);

  LKS_FOR_EACH (LksEvent, event, lks_rank_get_work (rank))
    event->step = LKS_NONE;
  lks_rank_place_in_steps (rank, lks_rank_get_work (rank), index);
}

static gboolean
fetch_and_cut (gpointer origin, LksRank *rank, GError **error)
{
  g_autoptr (LksRank) opened = lks_rank_open (origin);

  lks_rank_swap_events (rank, opened);
  place_work (rank);
  return lks_rank_check_shelf (origin, error);
}

static void
cut_rank (LksRank *rank, const LksRank *origin, GArray *marks)
{
  g_autoptr (GArray) index = lks_step_index_new (marks);
  gboolean has_device = rank->device->len > 0;

  rank->steps = g_array_ref (marks);
  rank->collectives = g_array_copy (rank->collectives);
  rank->tracks_by_id = NULL;
  g_array_ref (rank->transfers);
  g_array_ref (rank->packets);
  g_array_ref (rank->tracks);
  g_array_ref (rank->waits);
  g_array_ref (rank->captures);
  rank->device = has_device ? g_array_copy (rank->device) : g_array_ref (rank->device);
  rank->host = has_device ? g_array_ref (rank->host) : g_array_copy (rank->host);
  place_work (rank);
  if (origin->shelf != NULL)
    rank->shelf = lks_shelf_new (fetch_and_cut, lks_rank_share (origin),
                                 (GDestroyNotify) lks_rank_close, lks_rank_count_work (origin));

  LKS_FOR_EACH (LksCollective, op, rank->collectives)
    op->step = lks_step_index_find (index, op->issued);
  lks_array_sort (rank->collectives, lks_collective_compare);
}

/* The collectives have moved, but each still knows its meeting. */
static void
list_members (LksRun *self)
{
  g_autofree guint32 *n_listed = g_new0 (guint32, self->meetings->len + 1);

  for (guint32 rank = 0; rank < self->ranks->len; rank++)
    for (guint32 i = 0; i < lks_run_get_rank (self, rank)->collectives->len; i++)
      {
        LksMember member = { rank, i };
        guint32 meeting = lks_run_get_collective (self, member)->meeting;

        *LKS_AT (self->members, LksMember,
                 LKS_AT (self->meetings, LksMeeting, meeting)->first_member + n_listed[meeting]++) =
            member;
      }
}

/* @steps are LksSteps, and @marks has for each rank an array with the LksSpan of each. */
LksRun *
lks_run_new_with_steps (LksRun *origin, GArray *steps, GPtrArray *marks)
{
  LksRun *self = g_atomic_rc_box_dup (sizeof *origin, origin);

  self->origin = lks_run_ref (origin);
  self->steps = g_array_ref (steps);
  self->members = g_array_copy (origin->members);
  self->links = g_array_copy (origin->links);
  self->ranks = g_array_copy (origin->ranks);
  g_array_set_clear_func (self->ranks, (GDestroyNotify) lks_rank_clear);
  for (guint32 i = 0; i < self->ranks->len; i++)
    cut_rank (lks_run_get_rank (self, i), lks_run_get_rank (origin, i), marks->pdata[i]);
  list_members (self);

  /* Links have no time, so they cannot be dealt out among the new steps. */
  LKS_FOR_EACH (LksLink, link, self->links)
    link->step = 0;
  return self;
}
