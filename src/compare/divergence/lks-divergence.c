/* SPDX-License-Identifier: MIT */

#include "compare/divergence/lks-divergence.h"

#include "base/lks-text.h"
#include "compare/divergence/lks-sources.h"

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
  if (x->kind != y->kind || x->side != y->side)
    return x->kind != y->kind ? LKS_COMPARE (x->kind, y->kind) : LKS_COMPARE (x->side, y->side);
  return strcmp (x->subject, y->subject) != 0 ? lks_text_compare_naturally (x->subject, y->subject)
                                              : LKS_COMPARE (x->rank, y->rank);
}

static guint64
hash_ranks (guint64 hash, GArray *ranks)
{
  LKS_FOR_EACH (int, rank, ranks)
    hash = lks_hash_mix (hash, *rank);
  return lks_hash_mix (hash, ranks->len);
}

static guint64
hash_entry (guint64 hash, const LksDumpEntry *entry)
{
  const char *const texts[] = { entry->group, entry->operation, entry->data_types, entry->inputs,
                                entry->outputs };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    hash = lks_hash_mix (hash, lks_hash_text (texts[i]));
  return lks_hash_mix (hash, entry->sequence);
}

/* Equal for two runs whose ranks first disagree in the same way. */
static guint64
hash_disagreement (const LksSource *source)
{
  const LksDifference *first = lks_source_get_first (source);
  const LksHangFault *fault =
      source->faults != NULL ? LKS_AT (source->faults, LksHangFault, 0) : NULL;
  guint64 hash = lks_hash_mix (lks_hash_mix (lks_hash_text (source->subject), first->step),
                               first->place.position);

  if (fault != NULL)
    return hash_entry (
        hash_entry (hash_ranks (hash_ranks (fault->kind, fault->most), fault->others),
                    fault->usual),
        fault->odd != NULL ? fault->odd : fault->usual);
  LKS_FOR_EACH_SIDE (camp)
    hash =
        hash_ranks (lks_hash_mix (hash, lks_hash_text (first->texts[camp])), source->camps[camp]);
  return hash;
}

static void
turn_into_note (LksSource *source)
{
  source->shared = *lks_source_get_first (source);
  lks_source_remark (source, LKS_NOTE_IN_BOTH_RUNS, NULL);
  g_array_set_size (source->differences, 0);
  g_array_set_size (source->rows, 0);
  source->has_more = FALSE;
}

/* Ranks that disagree in the same way in both runs are no difference between the runs. The
 * baseline's sources come first. */
static void
demote_shared_faults (GPtrArray *sources)
{
  g_autoptr (GHashTable) before = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  LKS_FOR_EACH_POINTER (LksSource, source, sources)
    {
      guint64 hash;

      if (source->differences->len == 0)
        continue;
      hash = hash_disagreement (source);
      if (source->side == LKS_BASELINE)
        g_hash_table_insert (before, g_memdup2 (&hash, sizeof hash), source);
      else if (g_hash_table_contains (before, &hash))
        {
          turn_into_note (g_hash_table_lookup (before, &hash));
          turn_into_note (source);
          g_hash_table_remove (before, &hash);
        }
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
