/* SPDX-License-Identifier: MIT */

#include "model/lks-fragment.h"

#include "model/lks-config.h"
#include "model/lks-counters.h"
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

static guint
hash_counter (gconstpointer counter)
{
  return (guint) lks_hash_mix (GPOINTER_TO_SIZE (((const LksCounter *) counter)->kernel),
                               GPOINTER_TO_SIZE (((const LksCounter *) counter)->name));
}

static gboolean
counters_equal (gconstpointer a, gconstpointer b)
{
  const LksCounter *x = a, *y = b;

  return x->kernel == y->kernel && x->name == y->name;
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
  self->counters = g_hash_table_new_full (hash_counter, counters_equal, g_free, NULL);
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
  g_hash_table_unref (self->counters);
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

LksCapture *
lks_fragment_ensure_capture (LksFragment *self, int rank)
{
  LksCapture *capture = g_hash_table_lookup (self->captures_by_rank, GINT_TO_POINTER (rank));

  if (capture == NULL)
    {
      capture = g_new0 (LksCapture, 1);
      lks_rank_init (&capture->rank, rank);
      capture->step_numbers = lks_array_new (sizeof (int));
      g_ptr_array_add (self->captures, capture);
      g_hash_table_insert (self->captures_by_rank, GINT_TO_POINTER (rank), capture);
    }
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

/* Adds one launch's value, unless it is NAN. The texts are interned. */
void
lks_fragment_count (LksFragment *self, const char *kernel, const char *counter, double value)
{
  LksCounter wanted = { kernel, counter, 0, 0 };
  LksCounter *found = g_hash_table_lookup (self->counters, &wanted);

  if (isnan (value))
    return;
  if (found == NULL)
    g_hash_table_add (self->counters, found = g_memdup2 (&wanted, sizeof wanted));
  found->sum += value;
  found->n_launches++;
}

/* Appends them, in no order. */
void
lks_fragment_list_counters (LksFragment *self, GArray *counters)
{
  GHashTableIter iter;
  gpointer counter;

  for (g_hash_table_iter_init (&iter, self->counters);
       g_hash_table_iter_next (&iter, &counter, NULL);)
    g_array_append_vals (counters, counter, 1);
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
LksOperator *
lks_capture_add_operator (LksCapture *self, const LksOperator *op)
{
  LksOperator *stored = lks_array_grow (self->rank.operators);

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

/* Returns the stored one, which is in no step yet. */
LksKernel *
lks_capture_add_kernel (LksCapture *self, const LksKernelType *interned_type, LksSpan span)
{
  LksKernel kernel = { interned_type, span, LKS_NONE, 1 };

  g_array_append_val (self->rank.kernels, kernel);
  return LKS_AT (self->rank.kernels, LksKernel, self->rank.kernels->len - 1);
}

/* Copies the steps, operators and kernels of a capture that has no transfers. */
void
lks_capture_absorb (LksCapture *self, LksCapture *slice)
{
  for (guint i = 0; i < slice->step_numbers->len; i++)
    lks_capture_mark_step (self, *LKS_AT (slice->step_numbers, int, i),
                           *LKS_AT (slice->rank.steps, LksSpan, i));

  LKS_FOR_EACH (LksOperator, op, slice->rank.operators)
    {
      op->step = lks_capture_ensure_step (self, *LKS_AT (slice->step_numbers, int, op->step));
      op->n_transfers = 0;
      lks_capture_add_operator (self, op);
    }
  LKS_FOR_EACH (LksKernel, kernel, slice->rank.kernels)
    kernel->step = lks_capture_ensure_step (self, *LKS_AT (slice->step_numbers, int, kernel->step));
  g_array_append_vals (self->rank.kernels, slice->rank.kernels->data, slice->rank.kernels->len);
}

typedef struct
{
  gint64 start;
  guint32 step;
} StepStart;

static int
compare_step_starts (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const StepStart *) a)->start, ((const StepStart *) b)->start);
}

/* For lks_step_index_find(). A capture with no steps is one step. */
GArray *
lks_capture_index_steps (LksCapture *self)
{
  GArray *index = lks_array_new (sizeof (StepStart));

  if (self->rank.steps->len == 0)
    lks_capture_ensure_step (self, LKS_NO_STEP);
  for (guint32 i = 0; i < self->rank.steps->len; i++)
    *(StepStart *) lks_array_grow (index) =
        (StepStart){ LKS_AT (self->rank.steps, LksSpan, i)->start, i };
  g_array_sort (index, compare_step_starts);
  return index;
}

/* The last step that began by @time, or else the first. */
guint32
lks_step_index_find (GArray *index, gint64 time)
{
  guint32 low = 0, high = index->len;

  while (high - low > 1)
    {
      guint32 middle = low + (high - low) / 2;

      if (LKS_AT (index, StepStart, middle)->start <= time)
        low = middle;
      else
        high = middle;
    }
  return LKS_AT (index, StepStart, low)->step;
}

/* For formats that name no steps: each operator, and each kernel that has none yet, gets its step
 * by time. */
void
lks_capture_place_in_steps (LksCapture *self)
{
  g_autoptr (GArray) index = lks_capture_index_steps (self);

  LKS_FOR_EACH (LksOperator, op, self->rank.operators)
    op->step = lks_step_index_find (index, op->issued);
  LKS_FOR_EACH (LksKernel, kernel, self->rank.kernels)
    if (kernel->step == LKS_NONE)
      kernel->step = lks_step_index_find (index, kernel->span.start);
  LKS_FOR_EACH (LksKernel, range, self->rank.host)
    range->step = lks_step_index_find (index, range->span.start);
}
