/* Gives a rank the events of its captures, taking those that exist in several forms once.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

#include "base/lks-number.h"
#include "model/lks-event-links.h"
#include "model/lks-shelf.h"

/* Two forms round a kernel's start differently. */
#define TWIN_TOLERANCE_NS 300

/* A stretch of time whose events have been taken from some capture. */
typedef struct
{
  LksSpan extent;
  guint32 first_kernel;
  guint32 n_kernels;
  gboolean has_host;
} Cover;

/* All that it takes to do this again, when a shelved rank is opened. */
typedef struct
{
  GPtrArray *ranks;        /* of each capture */
  GPtrArray *step_numbers; /* likewise */
  GArray *stretches;
} Recipe;

/* For a kernel whose own step lost to another form: the step of that number, or else of that time.
 */
static guint32
find_step (GArray *stretches, int number, gint64 time)
{
  const LksStepStretch *found = LKS_AT (stretches, LksStepStretch, 0);

  LKS_FOR_EACH (LksStepStretch, stretch, stretches)
    if (stretch->number == number
            ? found->number != number || stretch->start <= time
            : found->number != number &&
                  lks_min_known (stretch->marked_start, stretch->start) <= time)
      found = stretch;
  return found->step;
}

static void
renumber_steps (GArray *events, const Recipe *recipe, guint32 capture)
{
  GArray *numbers = recipe->step_numbers->pdata[capture];
  g_autofree guint32 *steps = lks_indexes_new (numbers->len);

  LKS_FOR_EACH (LksStepStretch, stretch, recipe->stretches)
    if (stretch->capture == capture)
      steps[stretch->local_step] = stretch->step;
  LKS_FOR_EACH (LksEvent, event, events)
    {
      int number = *LKS_AT (numbers, int, event->step);
      guint32 step = steps[event->step] != LKS_NONE
                         ? steps[event->step]
                         : find_step (recipe->stretches, number, event->span.start);

      if (number != LKS_NO_STEP)
        steps[event->step] = step;
      event->step = step;
    }
}

/* A plain list says most about the kernels, and a trace of the same time says who launched them. */
static void
add_launches (LksRank *rank, guint32 first_kernel, guint32 n_kernels, LksRank *trace)
{
  guint32 first_host = rank->host->len;

  for (guint32 i = first_kernel; i < first_kernel + n_kernels; i++)
    {
      LksEvent *kernel = LKS_AT (rank->device, LksEvent, i);
      guint32 twin =
          kernel->span.start != LKS_UNKNOWN
              ? lks_events_count_before (trace->device, kernel->span.start - TWIN_TOLERANCE_NS)
              : LKS_NONE;
      const LksEvent *traced =
          twin < trace->device->len ? LKS_AT (trace->device, LksEvent, twin) : NULL;

      if (traced == NULL || traced->span.start > kernel->span.start + TWIN_TOLERANCE_NS ||
          traced->parent == LKS_NONE)
        continue;
      kernel->parent = first_host + traced->parent;
      kernel->tag = traced->tag;
    }
  g_array_set_size (trace->device, 0);
}

/* Empties the ranks in @from. Of several forms, the plain list of kernels says most about them, so
 * the captures go backwards. */
static void
join (LksRank *rank, GPtrArray *from_ranks, const Recipe *recipe)
{
  g_autoptr (GArray) covers = lks_array_new (sizeof (Cover));

  for (guint32 i = from_ranks->len; recipe->stretches->len > 0 && i-- > 0;)
    {
      LksRank *from = from_ranks->pdata[i];
      Cover cover = { LKS_SPAN_UNKNOWN, rank->device->len, from->device->len, from->host->len > 0 };
      Cover *known = NULL;

      if (from_ranks->len > 1)
        LKS_FOR_EACH (LksEvent, event, lks_rank_get_work (from))
          lks_span_include (&cover.extent, event->span);
      LKS_FOR_EACH (Cover, other, covers)
        known = lks_span_overlaps (other->extent, cover.extent) ? other : known;
      if (known != NULL && (known->has_host || !cover.has_host))
        continue;
      if (known != NULL)
        {
          add_launches (rank, known->first_kernel, known->n_kernels, from);
          known->has_host = TRUE;
        }
      else
        g_array_append_val (covers, cover);
      renumber_steps (from->device, recipe, i);
      renumber_steps (from->host, recipe, i);
      lks_rank_take_events (rank, from);
    }
  lks_rank_sort_events (rank);
}

static void
own_events (LksRank *rank)
{
  g_autoptr (GArray) device = rank->device;
  g_autoptr (GArray) host = rank->host;
  g_autoptr (GArray) waits = rank->waits;

  rank->device = g_array_copy (device);
  rank->host = g_array_copy (host);
  rank->waits = g_array_copy (waits);
}

static gboolean
fetch_and_join (gpointer data, LksRank *rank, GError **error)
{
  const Recipe *recipe = data;
  g_autoptr (GPtrArray) opened = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_rank_close);

  LKS_FOR_EACH_POINTER (LksRank, from, recipe->ranks)
    {
      g_ptr_array_add (opened, lks_rank_open (from));
      if (!lks_rank_check_shelf (from, error))
        return FALSE;
      if (from->shelf == NULL)
        own_events (opened->pdata[opened->len - 1]);
    }
  g_array_unref (rank->tracks);
  rank->tracks = lks_array_new (sizeof (LksTrack));
  join (rank, opened, recipe);
  return TRUE;
}

static void
recipe_free (gpointer data)
{
  Recipe *recipe = data;

  g_ptr_array_unref (recipe->ranks);
  g_ptr_array_unref (recipe->step_numbers);
  g_array_unref (recipe->stretches);
  g_free (recipe);
}

/* Only what has to do with events is kept. */
static LksRank *
keep (const LksRank *rank)
{
  LksRank *kept = lks_rank_share (rank);

  own_events (kept);
  g_array_unref (kept->collectives);
  kept->collectives = lks_array_new (sizeof (LksCollective));
  return kept;
}

/* @captures are those of one rank, the most detailed first, and @stretches the steps that were
 * chosen from them. */
void
lks_assemble_events (LksRank *rank, GPtrArray *captures, GArray *stretches)
{
  Recipe *recipe = g_new (Recipe, 1);
  g_autoptr (GPtrArray) from_ranks = g_ptr_array_new ();
  gboolean is_shelved = FALSE;
  gsize n_work = 0;

  *recipe = (Recipe){ g_ptr_array_new_with_free_func ((GDestroyNotify) lks_rank_close),
                      g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref),
                      g_array_ref (stretches) };
  LKS_FOR_EACH_POINTER (LksCapture, capture, captures)
    {
      g_ptr_array_add (from_ranks, &capture->rank);
      g_ptr_array_add (recipe->step_numbers, g_array_ref (capture->step_numbers));
      is_shelved |= capture->rank.shelf != NULL;
      n_work = MAX (n_work, lks_rank_count_work (&capture->rank));
    }
  for (guint i = 0; is_shelved && i < from_ranks->len; i++)
    g_ptr_array_add (recipe->ranks, keep (from_ranks->pdata[i]));
  join (rank, from_ranks, recipe);
  if (is_shelved)
    rank->shelf = lks_shelf_new (fetch_and_join, recipe, recipe_free, n_work);
  else
    recipe_free (recipe);
}
