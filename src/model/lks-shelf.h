/* The events of a large run do not fit in memory. Those of most ranks are then shelved: left in
 * their digests, and fetched by whoever looks at that rank.
 *
 * A shelved rank keeps an outline in their place, with one event for each role in each step, and
 * one wait. That tells which kinds of event the rank has, and when. Anything more needs
 * lks_rank_open().
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-run.h"

/* Gives @rank its events. It has none, and may or may not have its tracks. */
typedef gboolean (*LksFetchEventsFunc) (gpointer data, LksRank *rank, GError **error);

struct _LksShelf
{
  LksFetchEventsFunc fetch;
  gpointer data;
  GDestroyNotify destroy;
  gsize n_work;  /* see lks_rank_count_work() */
  gint64 shift;  /* by which the rank has been moved since */
  GError *error; /* the first that a fetch met */
};

LksShelf *
lks_shelf_new (LksFetchEventsFunc fetch, gpointer data, GDestroyNotify destroy, gsize n_work);
void lks_shelf_unref (LksShelf *self);

void
lks_rank_shelve (LksRank *self, LksFetchEventsFunc fetch, gpointer data, GDestroyNotify destroy);
gsize lks_rank_count_work (const LksRank *self);
LksRank *lks_rank_share (const LksRank *self);
void lks_rank_swap_events (LksRank *a, LksRank *b);
LksRank *lks_rank_open (const LksRank *self);
gboolean lks_rank_check_shelf (const LksRank *self, GError **error);
void lks_rank_close (LksRank *self);

gboolean lks_run_check_shelves (const LksRun *self, GError **error);

static inline LksRank *
lks_run_open_rank (const LksRun *self, guint32 index)
{
  return lks_rank_open (lks_run_get_rank (self, index));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksRank, lks_rank_close)
