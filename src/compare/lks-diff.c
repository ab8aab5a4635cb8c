/* SPDX-License-Identifier: MIT */

#include "compare/lks-diff.h"

/* Fails only when cancelled. */
LksDiff *
lks_diff_new (LksRun *const runs[LKS_N_SIDES], GCancellable *cancellable, GError **error)
{
  g_autoptr (LksDiff) self = g_atomic_rc_box_new0 (LksDiff);

  LKS_FOR_EACH_SIDE (side)
    self->runs[side] = runs[side] != NULL ? lks_run_ref (runs[side]) : NULL;
  self->graphs = lks_graph_pairs_new ((const LksRun *const *) runs, cancellable);
  self->compilations = lks_compilations_new (runs);
  self->config = lks_config_diff_new ((const LksRun *const *) runs);

  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

LksDiff *
lks_diff_ref (LksDiff *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
diff_clear (gpointer data)
{
  LksDiff *self = data;

  lks_config_node_free (self->config);
  g_ptr_array_unref (self->graphs);
  g_clear_pointer (&self->compilations, lks_compilations_free);
  LKS_FOR_EACH_SIDE (side)
    g_clear_pointer (&self->runs[side], lks_run_unref);
}

void
lks_diff_unref (LksDiff *self)
{
  g_atomic_rc_box_release_full (self, diff_clear);
}

gboolean
lks_diff_has_both_sides (const LksDiff *self)
{
  return self->runs[LKS_BASELINE] != NULL && self->runs[LKS_CANDIDATE] != NULL;
}

/* A file that is named by itself may be meant as lines, but the graphs in a folder are graphs. */
gboolean
lks_diff_has_folders_of_graphs (const LksDiff *self)
{
  return self->graphs->len > 0 && lks_diff_has_both_sides (self) &&
         !(self->runs[LKS_BASELINE]->is_single_file && self->runs[LKS_CANDIDATE]->is_single_file);
}

guint
lks_diff_count_changed_graphs (const LksDiff *self)
{
  guint count = 0;

  LKS_FOR_EACH_POINTER (LksGraphPair, pair, self->graphs)
    count += !lks_graph_diff_is_empty (pair->diff);
  return count;
}
