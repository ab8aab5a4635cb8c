/* SPDX-License-Identifier: MIT */

#include "model/lks-shelf.h"

#include "model/lks-event-links.h"

LksShelf *
lks_shelf_new (LksFetchEventsFunc fetch, gpointer data, GDestroyNotify destroy, gsize n_work)
{
  LksShelf *self = g_atomic_rc_box_new (LksShelf);

  *self = (LksShelf){ fetch, data, destroy, n_work, 0, NULL };
  return self;
}

static void
shelf_clear (gpointer data)
{
  LksShelf *self = data;

  g_clear_error (&self->error);
  self->destroy (self->data);
}

void
lks_shelf_unref (LksShelf *self)
{
  g_atomic_rc_box_release_full (self, shelf_clear);
}

static void
replace_with_outline (GArray **events, guint n_steps)
{
  g_autofree guint32 *places = lks_indexes_new ((gsize) n_steps * LKS_N_ROLES);
  g_autoptr (GArray) all = *events;

  *events = lks_array_new (sizeof (LksEvent));
  LKS_FOR_EACH (LksEvent, event, all)
    {
      guint32 *place = &places[(gsize) event->step * LKS_N_ROLES + event->type->role];

      if (*place == LKS_NONE)
        {
          *place = g_array_append_vals (*events, event, 1)->len - 1;
          LKS_AT (*events, LksEvent, *place)->parent = LKS_NONE;
        }
      lks_span_include (&LKS_AT (*events, LksEvent, *place)->span, event->span);
    }
}

/* Every event has to be in a step. */
void
lks_rank_shelve (LksRank *self, LksFetchEventsFunc fetch, gpointer data, GDestroyNotify destroy)
{
  g_autoptr (GArray) waits = NULL;

  self->shelf = lks_shelf_new (fetch, data, destroy, lks_rank_get_work (self)->len);
  replace_with_outline (&self->device, self->steps->len);
  replace_with_outline (&self->host, self->steps->len);
  waits = self->waits;
  self->waits = g_array_append_vals (lks_array_new (sizeof (LksStreamWait)), waits->data,
                                     MIN (waits->len, 1));
}

/* The length of lks_rank_get_work(), without opening the rank. */
gsize
lks_rank_count_work (const LksRank *self)
{
  return self->shelf != NULL ? self->shelf->n_work : lks_rank_get_work (self)->len;
}

/* A copy that has the same arrays, and the same shelf. */
LksRank *
lks_rank_share (const LksRank *self)
{
  LksRank *copy = g_memdup2 (self, sizeof *self);
  GArray *const arrays[] = { copy->steps,   copy->collectives, copy->transfers,
                             copy->packets, copy->tracks,      copy->device,
                             copy->host,    copy->waits,       copy->captures };

  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_array_ref (arrays[i]);
  copy->tracks_by_id = NULL;
  if (copy->shelf != NULL)
    g_atomic_rc_box_acquire (copy->shelf);
  return copy;
}

void
lks_rank_swap_events (LksRank *a, LksRank *b)
{
  LksRank first = *a;

  a->device = b->device;
  a->host = b->host;
  a->waits = b->waits;
  b->device = first.device;
  b->host = first.host;
  b->waits = first.waits;
}

static void
drop_events (LksRank *self)
{
  LksRank blank;

  lks_rank_init (&blank, self->number);
  lks_rank_swap_events (self, &blank);
  lks_rank_clear (&blank);
}

/* The rank with all its events, which may take a read of its files. If that fails it has none, and
 * lks_rank_check_shelf() says why. */
LksRank *
lks_rank_open (const LksRank *self)
{
  LksRank *opened = lks_rank_share (self);
  LksShelf *shelf = self->shelf;
  GError *error = NULL;

  if (shelf == NULL)
    return opened;
  g_clear_pointer (&opened->shelf, lks_shelf_unref);
  drop_events (opened);
  if (shelf->fetch (shelf->data, opened, &error))
    lks_rank_shift_events (opened, shelf->shift);
  else
    {
      drop_events (opened);
      if (!g_atomic_pointer_compare_and_exchange (&shelf->error, NULL, error))
        g_error_free (error);
    }
  return opened;
}

gboolean
lks_rank_check_shelf (const LksRank *self, GError **error)
{
  const GError *met = self->shelf != NULL ? g_atomic_pointer_get (&self->shelf->error) : NULL;

  if (met != NULL)
    g_propagate_error (error, g_error_copy (met));
  return met == NULL;
}

void
lks_rank_close (LksRank *self)
{
  lks_rank_clear (self);
  g_free (self);
}

/* Fails if a rank could not be opened, so that no result rests on the others alone. */
gboolean
lks_run_check_shelves (const LksRun *self, GError **error)
{
  LKS_FOR_EACH (LksRank, rank, self->ranks)
    if (!lks_rank_check_shelf (rank, error))
      return FALSE;
  return TRUE;
}
