/* SPDX-License-Identifier: MIT */

#include "compare/config/lks-panel-pairs.h"

#include "base/lks-text.h"

static char *
get_file_name (const LksPanel *panel)
{
  return g_path_get_basename (panel->file);
}

static char *
get_panel_id (const LksPanel *panel)
{
  return lks_panel_format_id (panel->body);
}

static char *
get_id_and_name (const LksPanel *panel)
{
  g_autofree char *id = get_panel_id (panel);
  g_autofree char *name = get_file_name (panel);

  return g_strconcat (name, "/", id, NULL);
}

/* Moves each lone candidate panel to the first lone baseline panel with its key. */
static void
join_by (GArray *pairs, char *(*get_key) (const LksPanel *panel))
{
  g_autoptr (GHashTable) waiting = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint n_kept = 0;

  LKS_FOR_EACH (LksPanelPair, pair, pairs)
    {
      const LksPanel *before = pair->sides[LKS_BASELINE], *after = pair->sides[LKS_CANDIDATE];
      g_autofree char *key =
          before == NULL || after == NULL ? get_key (before != NULL ? before : after) : NULL;
      LksPanelPair *partner = key != NULL ? g_hash_table_lookup (waiting, key) : NULL;

      if (before == NULL && partner != NULL)
        {
          partner->sides[LKS_CANDIDATE] = after;
          g_hash_table_remove (waiting, key);
          continue;
        }

      *LKS_AT (pairs, LksPanelPair, n_kept++) = *pair;
      if (after == NULL && key != NULL && partner == NULL)
        g_hash_table_insert (waiting, g_steal_pointer (&key),
                             LKS_AT (pairs, LksPanelPair, n_kept - 1));
    }
  g_array_set_size (pairs, n_kept);
}

static int
compare_pairs (gconstpointer a, gconstpointer b)
{
  const LksPanelPair *x = a, *y = b;

  return LKS_COMPARE (lks_tree_get_integer (x->sides[x->sides[LKS_CANDIDATE] != NULL]->body, "id"),
                      lks_tree_get_integer (y->sides[y->sides[LKS_CANDIDATE] != NULL]->body, "id"));
}

/* Returns LksPanelPairs in order of id. Files get renamed, so ids come before names. */
GArray *
lks_pair_panels (const GPtrArray *baseline, const GPtrArray *candidate)
{
  GArray *pairs = lks_array_new (sizeof (LksPanelPair));

  LKS_FOR_EACH_POINTER (LksPanel, panel, baseline)
    ((LksPanelPair *) lks_array_grow (pairs))->sides[LKS_BASELINE] = panel;
  LKS_FOR_EACH_POINTER (LksPanel, panel, candidate)
    ((LksPanelPair *) lks_array_grow (pairs))->sides[LKS_CANDIDATE] = panel;

  join_by (pairs, get_id_and_name);
  join_by (pairs, get_panel_id);
  join_by (pairs, get_file_name);
  g_array_sort (pairs, compare_pairs);
  return pairs;
}

static char *
get_table_key (const LksTree *table)
{
  g_autofree char *id = lks_panel_format_id (table);

  return g_strconcat (table->key, "/", id, NULL);
}

/* Returns LksKeyedPairs. */
GArray *
lks_pair_tables (const LksPanelPair *panels)
{
  g_autoptr (GPtrArray) before = panels->sides[LKS_BASELINE] != NULL
                                     ? lks_panel_list_tables (panels->sides[LKS_BASELINE])
                                     : g_ptr_array_new ();
  g_autoptr (GPtrArray) after = panels->sides[LKS_CANDIDATE] != NULL
                                    ? lks_panel_list_tables (panels->sides[LKS_CANDIDATE])
                                    : g_ptr_array_new ();

  return lks_pair_by_key (before, after, get_table_key);
}
