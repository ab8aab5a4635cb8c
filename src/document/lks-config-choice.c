/* SPDX-License-Identifier: MIT */

#include "document/lks-config-choice.h"

#include "compare/config/lks-config-diff.h"

/* The folders that hold panels, borrowed from @run, which may be NULL. */
GPtrArray *
lks_config_list_folders (const LksRun *run)
{
  GPtrArray *folders = g_ptr_array_new ();

  for (guint i = 0; run != NULL && i < run->panels->len; i++)
    {
      char *folder = ((LksPanel *) run->panels->pdata[i])->folder;

      if (!g_ptr_array_find_with_equal_func (folders, folder, g_str_equal, NULL))
        g_ptr_array_add (folders, folder);
    }
  return folders;
}

/* The folders come from lks_config_list_folders(), or are both NULL. Only then has the tree
 * the values of @metrics, which may be NULL. */
LksConfigChoice *
lks_config_choice_new (LksDiff *diff,
                       LksMetricDiff *metrics,
                       const char *baseline,
                       const char *candidate)
{
  LksConfigChoice *self = g_atomic_rc_box_new0 (LksConfigChoice);

  self->diff = lks_diff_ref (diff);
  self->folders[LKS_BASELINE] = baseline;
  self->folders[LKS_CANDIDATE] = candidate;
  if (baseline != NULL)
    self->root =
        lks_config_diff_new_for_folders ((const LksRun *const *) diff->runs, self->folders);
  else if (metrics != NULL)
    {
      self->metrics = lks_metric_diff_ref (metrics);
      self->root = metrics->root;
    }
  else
    self->root = diff->config;
  return self;
}

LksConfigChoice *
lks_config_choice_ref (LksConfigChoice *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  LksConfigChoice *self = data;

  if (self->folders[LKS_BASELINE] != NULL)
    lks_config_node_free (self->root);
  g_clear_pointer (&self->metrics, lks_metric_diff_unref);
  lks_diff_unref (self->diff);
}

void
lks_config_choice_unref (LksConfigChoice *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
