/* SPDX-License-Identifier: MIT */

#include "compare/config/lks-config-diff.h"

#include "compare/config/lks-panel-diff.h"
#include "compare/lks-pairing.h"

static const char *
get_folder (gconstpointer panel)
{
  return ((const LksPanel *) panel)->folder;
}

static void
add_panel_sets (LksConfigNode *root, const LksRun *const runs[LKS_N_SIDES])
{
  g_autoptr (GPtrArray) sets =
      lks_pair_sets (runs[LKS_BASELINE] != NULL ? runs[LKS_BASELINE]->panels : NULL,
                     runs[LKS_CANDIDATE] != NULL ? runs[LKS_CANDIDATE]->panels : NULL, get_folder);

  LKS_FOR_EACH_POINTER (LksSetPair, set, sets)
    {
      const char *name = set->names[set->names[LKS_CANDIDATE] != NULL];
      LksConfigNode *parent =
          sets->len > 1 ? lks_config_node_new (root, LKS_CONFIG_BRANCH, name, name) : root;

      lks_panel_diff_add (parent, set->items[LKS_BASELINE], set->items[LKS_CANDIDATE]);
    }
}

/* Either run may be NULL. The root has no children if neither has any configuration. */
LksConfigNode *
lks_config_diff_new (const LksRun *const runs[LKS_N_SIDES])
{
  LksConfigNode *root = lks_config_node_new (NULL, LKS_CONFIG_BRANCH, NULL, "");

  add_panel_sets (root, runs);
  lks_config_node_finish (root, runs[LKS_BASELINE] == NULL || runs[LKS_CANDIDATE] == NULL);
  return root;
}
