/* SPDX-License-Identifier: MIT */

#include "compare/divergence/lks-divergence.h"

#include "base/lks-text.h"
#include "compare/divergence/lks-sources.h"

#include <glib/gi18n.h>

static GPtrArray *
sources_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) lks_source_unref);
}

static int
compare_sources (gconstpointer a, gconstpointer b)
{
  const LksSource *x = *(LksSource *const *) a, *y = *(LksSource *const *) b;
  const LksDifference *x_first = lks_source_get_first (x), *y_first = lks_source_get_first (y);

  if ((x_first == NULL) != (y_first == NULL))
    return x_first != NULL ? -1 : 1;
  /* As unsigned, no step comes after every step. */
  if (x_first != NULL && x_first->step != y_first->step)
    return LKS_COMPARE ((guint) x_first->step, (guint) y_first->step);
  if (x_first == NULL && lks_source_is_whole (x) != lks_source_is_whole (y))
    return lks_source_is_whole (x) ? 1 : -1;
  return lks_text_compare_naturally (x->name, y->name);
}

static gboolean
disagree_alike (const LksSource *a, const LksSource *b)
{
  const LksDifference *x = lks_source_get_first (a), *y = lks_source_get_first (b);

  return a->side == LKS_BASELINE && b->side == LKS_CANDIDATE && x != NULL && y != NULL &&
         strcmp (x->where, y->where) == 0 && strcmp (x->sentence, y->sentence) == 0;
}

static void
turn_into_note (LksSource *source)
{
  const LksDifference *first = lks_source_get_first (source);

  g_ptr_array_add (source->notes,
                   (gpointer) lks_source_print (source, _ ("In both runs alike, at %s: %s"),
                                                first->where, first->sentence));
  g_array_set_size (source->differences, 0);
  g_array_set_size (source->rows, 0);
  source->has_more = FALSE;
}

/* Ranks that disagree in the same way in both runs are no difference between the runs. */
static void
demote_shared_faults (GPtrArray *sources)
{
  for (guint i = 0; i < sources->len; i++)
    for (guint j = i + 1; j < sources->len; j++)
      if (disagree_alike (sources->pdata[i], sources->pdata[j]))
        {
          turn_into_note (sources->pdata[i]);
          turn_into_note (sources->pdata[j]);
        }
}

static GPtrArray *
compare_stored (LksRun *const runs[LKS_N_SIDES],
                const LksRules *rules,
                gboolean defers_files,
                GCancellable *cancellable)
{
  GPtrArray *sources = sources_new ();

  LKS_FOR_EACH_SIDE (side)
    if (runs[side] != NULL)
      lks_sources_add_hangs (sources, runs[side], side);
  demote_shared_faults (sources);
  if (runs[LKS_BASELINE] != NULL && runs[LKS_CANDIDATE] != NULL)
    {
      if (!defers_files)
        lks_sources_add_files (sources, runs, rules, cancellable);
      lks_sources_add_dumps (sources, runs, rules, cancellable);
    }
  return sources;
}

/* @earlier, if not NULL, is of the same runs and rules, and spares reading their files again. */
LksDivergence *
lks_divergence_new (LksRun *const runs[LKS_N_SIDES],
                    const LksCommDiff *diff,
                    const LksDivergence *earlier,
                    gboolean defers_files,
                    GCancellable *cancellable)
{
  LksDivergence *self = g_atomic_rc_box_new0 (LksDivergence);

  if (earlier != NULL && !earlier->lacks_files)
    self->stored = g_ptr_array_ref (earlier->stored);
  else
    {
      self->stored = compare_stored (runs, &diff->query->rules, defers_files, cancellable);
      self->lacks_files = defers_files;
    }
  self->sources = sources_new ();
  LKS_FOR_EACH_SIDE (side)
    lks_sources_add_disagreements (self->sources, diff, side);
  demote_shared_faults (self->sources);
  if (runs[LKS_BASELINE] != NULL && runs[LKS_CANDIDATE] != NULL)
    lks_sources_add_collectives (self->sources, diff, cancellable);
  LKS_FOR_EACH_POINTER (LksSource, source, self->stored)
    g_ptr_array_add (self->sources, lks_source_ref (source));
  g_ptr_array_sort (self->sources, compare_sources);
  LKS_FOR_EACH_POINTER (LksSource, source, self->sources)
    self->n_diverged += source->differences->len > 0;
  return self;
}

LksDivergence *
lks_divergence_ref (LksDivergence *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
divergence_clear (gpointer data)
{
  g_ptr_array_unref (((LksDivergence *) data)->sources);
  g_ptr_array_unref (((LksDivergence *) data)->stored);
}

void
lks_divergence_unref (LksDivergence *self)
{
  g_atomic_rc_box_release_full (self, divergence_clear);
}
