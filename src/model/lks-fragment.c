/* SPDX-License-Identifier: MIT */

#include "model/lks-fragment.h"

#include "model/lks-config.h"
#include "model/lks-counters.h"
#include "model/lks-event-links.h"
#include "model/lks-graph.h"

#include <math.h>

static void
capture_free (gpointer data)
{
  LksCapture *capture = data;

  lks_rank_clear (&capture->rank);
  g_array_unref (capture->step_numbers);
  g_free (capture);
}

LksFragment *
lks_fragment_new (const char *file)
{
  LksFragment *self = g_new0 (LksFragment, 1);

  self->file = g_utf8_make_valid (file, -1);
  self->folder_rank = LKS_NO_RANK;
  self->captures = g_ptr_array_new_with_free_func (capture_free);
  self->captures_by_rank = g_hash_table_new (NULL, NULL);
  self->groups = lks_groups_new ();
  self->groups_by_id = g_hash_table_new (NULL, NULL);
  self->links = lks_array_new (sizeof (LksLink));
  for (int i = 0; i < LKS_N_TRAITS; i++)
    self->traits[i] = g_ptr_array_new ();
  self->graphs = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_graph_free);
  self->panels = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_panel_free);
  self->counter_tables = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_counters_free);
  self->settings = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_settings_free);
  self->recordings = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_recording_free);
  self->schemas = g_ptr_array_new_with_free_func (g_free);
  self->dumps = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_dump_free);
  self->memory = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_memory_free);
  self->problems = lks_problems_new ();
  return self;
}

void
lks_fragment_free (LksFragment *self)
{
  if (self == NULL)
    return;

  g_ptr_array_unref (self->problems);
  g_ptr_array_unref (self->memory);
  g_ptr_array_unref (self->dumps);
  g_ptr_array_unref (self->schemas);
  g_ptr_array_unref (self->recordings);
  g_ptr_array_unref (self->settings);
  g_ptr_array_unref (self->counter_tables);
  g_ptr_array_unref (self->panels);
  g_ptr_array_unref (self->graphs);
  g_clear_pointer (&self->compile_log, lks_compile_log_free);
  for (int i = 0; i < LKS_N_TRAITS; i++)
    g_ptr_array_unref (self->traits[i]);
  g_array_unref (self->links);
  g_hash_table_unref (self->groups_by_id);
  g_array_unref (self->groups);
  g_hash_table_unref (self->captures_by_rank);
  g_ptr_array_unref (self->captures);
  g_free (self->rank_folder);
  g_free (self->folder_order);
  g_free (self->whole);
  g_free (self->file);
  g_free (self);
}

static LksCapture *
capture_new (int rank)
{
  LksCapture *capture = g_new0 (LksCapture, 1);

  lks_rank_init (&capture->rank, rank);
  capture->step_numbers = lks_array_new (sizeof (int));
  return capture;
}

LksCapture *
lks_fragment_ensure_capture (LksFragment *self, int rank)
{
  LksCapture *capture = g_hash_table_lookup (self->captures_by_rank, GINT_TO_POINTER (rank));

  if (capture == NULL)
    {
      capture = capture_new (rank);
      g_ptr_array_add (self->captures, capture);
      g_hash_table_insert (self->captures_by_rank, GINT_TO_POINTER (rank), capture);
    }
  return capture;
}

/* A further device of the process that @other is of. */
LksCapture *
lks_fragment_add_unranked_after (LksFragment *self, const LksCapture *other)
{
  LksCapture *capture = capture_new (LKS_NO_RANK);
  guint index = 0;

  g_ptr_array_find (self->captures, other, &index);
  g_ptr_array_insert (self->captures, (int) index + 1, capture);
  return capture;
}

/* One of several processes or devices in a file that gives them no ranks. @key is not negative. */
LksCapture *
lks_fragment_ensure_unranked (LksFragment *self, int key)
{
  LksCapture *capture = lks_fragment_ensure_capture (self, LKS_NO_RANK - key);

  capture->rank.number = LKS_NO_RANK;
  return capture;
}

guint32
lks_fragment_ensure_group (LksFragment *self, const char *interned_id)
{
  gpointer index;

  if (g_hash_table_lookup_extended (self->groups_by_id, interned_id, NULL, &index))
    return GPOINTER_TO_UINT (index);

  g_hash_table_insert (self->groups_by_id, (gpointer) interned_id,
                       GUINT_TO_POINTER (self->groups->len));
  lks_groups_add (self->groups, interned_id);
  return self->groups->len - 1;
}

guint32
lks_capture_ensure_step (LksCapture *self, int number)
{
  LksSpan unknown = LKS_SPAN_UNKNOWN;

  for (guint32 i = self->step_numbers->len; i > 0; i--)
    if (*LKS_AT (self->step_numbers, int, i - 1) == number)
      return i - 1;

  g_array_append_val (self->step_numbers, number);
  g_array_append_val (self->rank.steps, unknown);
  return self->step_numbers->len - 1;
}

/* Returns the stored copy, valid until the next is added. */
LksCollective *
lks_capture_add_collective (LksCapture *self, const LksCollective *op)
{
  LksCollective *stored = lks_array_grow (self->rank.collectives);

  *stored = *op;
  if (stored->issued == LKS_UNKNOWN)
    stored->issued = op->start;
  return stored;
}

void
lks_capture_mark_step (LksCapture *self, int number, LksSpan span)
{
  guint32 step = lks_capture_ensure_step (self, number);

  lks_span_include (LKS_AT (self->rank.steps, LksSpan, step), span);
}

/* Returns the stored one, which has no tag and is in no step yet. @track is the number of its
 * thread or stream. */
LksEvent *
lks_capture_add_event (LksCapture *self,
                       const LksEventType *interned_type,
                       LksSpan span,
                       gint64 process,
                       gint64 track)
{
  gboolean is_device = lks_role_is_device (interned_type->role);
  GArray *events = is_device ? self->rank.device : self->rank.host;
  const LksTrack *last = self->last_track < self->rank.tracks->len
                             ? LKS_AT (self->rank.tracks, LksTrack, self->last_track)
                             : NULL;
  LksEvent event = { interned_type, span, LKS_NONE, LKS_NONE, LKS_NONE, 0, FALSE };

  if (last == NULL || last->number != track || last->process != process ||
      last->is_device != is_device)
    self->last_track = lks_rank_ensure_track (&self->rank, (LksTrack){ process, track, is_device });
  event.track = self->last_track;
  g_array_append_val (events, event);
  return LKS_AT (events, LksEvent, events->len - 1);
}

/* The device that ran most of its kernels, as the file numbers it; LKS_UNKNOWN if none did. */
gint64
lks_capture_get_device (const LksCapture *self)
{
  gint64 leader = LKS_UNKNOWN;
  guint lead = 0;

  LKS_FOR_EACH (LksEvent, work, self->rank.device)
    if (work->type->role != LKS_ROLE_COPY)
      {
        gint64 device = LKS_AT (self->rank.tracks, LksTrack, work->track)->process;

        leader = lead == 0 ? device : leader;
        lead = device == leader ? lead + 1 : lead - 1;
      }
  return leader;
}

/* Copies the steps, collectives and events of a capture that has no transfers. */
void
lks_capture_absorb (LksCapture *self, LksCapture *slice)
{
  for (guint i = 0; i < slice->step_numbers->len; i++)
    lks_capture_mark_step (self, *LKS_AT (slice->step_numbers, int, i),
                           *LKS_AT (slice->rank.steps, LksSpan, i));

  LKS_FOR_EACH (LksCollective, op, slice->rank.collectives)
    {
      op->step = lks_capture_ensure_step (self, *LKS_AT (slice->step_numbers, int, op->step));
      op->n_transfers = 0;
      lks_capture_add_collective (self, op);
    }
  for (int is_device = FALSE; is_device <= TRUE; is_device++)
    LKS_FOR_EACH (LksEvent, event, is_device ? slice->rank.device : slice->rank.host)
      event->step = lks_capture_ensure_step (self, *LKS_AT (slice->step_numbers, int, event->step));
  lks_rank_take_events (&self->rank, &slice->rank);
  lks_rank_sort_events (&self->rank);
}

/* For formats that name no steps: each collective, and each event that has none yet, gets the mark
 * that it was issued in. A capture with no marks is one step. */
void
lks_capture_place_in_steps (LksCapture *self)
{
  g_autoptr (GArray) index = NULL;

  if (self->rank.steps->len == 0)
    lks_capture_ensure_step (self, LKS_NO_STEP);
  index = lks_step_index_new (self->rank.steps);
  LKS_FOR_EACH (LksCollective, op, self->rank.collectives)
    op->step = lks_step_index_find (index, op->issued);
  lks_rank_place_in_steps (&self->rank, self->rank.device, index);
  lks_rank_place_in_steps (&self->rank, self->rank.host, index);
}
