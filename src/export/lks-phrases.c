/* SPDX-License-Identifier: MIT */

#include "export/lks-phrases.h"

#include <glib/gi18n.h>

/* Adds an item to a list, unless the count is 0. @format holds one %u. */
static void
add_count (GString *list, const char *format, guint count)
{
  if (count == 0)
    return;
  if (list->len > 0)
    g_string_append (list, ", ");

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  g_string_append_printf (list, format, count);
#pragma GCC diagnostic pop
}

static char *
finish_list (GString *list, const char *if_empty)
{
  return g_string_free (list->len > 0 ? list : g_string_append (list, if_empty), FALSE);
}

char *
lks_phrase_run (const LksRun *run)
{
  GString *list = g_string_new (NULL);

  add_count (list, ngettext ("%u rank", "%u ranks", run->ranks->len), run->ranks->len);
  add_count (list, ngettext ("%u step", "%u steps", run->steps->len), run->steps->len);
  add_count (list, ngettext ("%u graph", "%u graphs", run->graphs->len), run->graphs->len);
  add_count (list, ngettext ("%u panel", "%u panels", run->panels->len), run->panels->len);
  return finish_list (list, _ ("settings only"));
}

static void
add_counts (GString *list, const guint counts[LKS_N_STATUSES])
{
  add_count (list, ngettext ("%u added", "%u added", counts[LKS_STATUS_ADDED]),
             counts[LKS_STATUS_ADDED]);
  add_count (list, ngettext ("%u removed", "%u removed", counts[LKS_STATUS_REMOVED]),
             counts[LKS_STATUS_REMOVED]);
  add_count (list, ngettext ("%u changed", "%u changed", counts[LKS_STATUS_CHANGED]),
             counts[LKS_STATUS_CHANGED]);
  add_count (list, ngettext ("%u moved", "%u moved", counts[LKS_STATUS_MOVED]),
             counts[LKS_STATUS_MOVED]);
}

char *
lks_phrase_counts (const guint counts[LKS_N_STATUSES])
{
  GString *list = g_string_new (NULL);

  add_counts (list, counts);
  return finish_list (list, _ ("No differences"));
}

char *
lks_phrase_operator_counts (const LksCommDiff *diff)
{
  GString *list = g_string_new (NULL);
  guint n_resized = diff->counts[LKS_STATUS_CHANGED];
  guint n_lone = diff->counts[LKS_STATUS_SAME] + n_resized - diff->n_paired;

  add_count (list, ngettext ("%u operator paired", "%u operators paired", diff->n_paired),
             diff->n_paired);
  add_count (list, ngettext ("%u of them resized", "%u of them resized", n_resized), n_resized);
  add_count (list, ngettext ("%u added", "%u added", diff->counts[LKS_STATUS_ADDED]),
             diff->counts[LKS_STATUS_ADDED]);
  add_count (list, ngettext ("%u removed", "%u removed", diff->counts[LKS_STATUS_REMOVED]),
             diff->counts[LKS_STATUS_REMOVED]);

  if (diff->runs[LKS_BASELINE] == NULL || diff->runs[LKS_CANDIDATE] == NULL)
    add_count (list, ngettext ("%u operator", "%u operators", n_lone), n_lone);
  else
    add_count (list, ngettext ("%u not compared", "%u not compared", n_lone), n_lone);
  return finish_list (list, _ ("No communication operators were recorded"));
}

static char *
list_slow_ranks (const LksCommReport *report, guint32 group, LksSide side)
{
  const LksSlowRanks *slow = &report->slow_ranks[side][group];
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < slow->n_ranks; i++)
    g_string_append_printf (
        list, i > 0 ? ", %d" : "%d",
        lks_comm_diff_get_rank (report->diff, slow->ranks[i].rank, side)->number);
  return finish_list (list, _ ("none"));
}

/* NULL if the group has no slow rank on either side. */
char *
lks_phrase_slow_ranks (const LksCommReport *report, guint32 group)
{
  const LksGroupPair *pair = LKS_AT (report->diff->groups, LksGroupPair, group);
  g_autofree char *before = list_slow_ranks (report, group, LKS_BASELINE);
  g_autofree char *after = list_slow_ranks (report, group, LKS_CANDIDATE);

  if (report->slow_ranks[LKS_BASELINE][group].n_ranks +
          report->slow_ranks[LKS_CANDIDATE][group].n_ranks ==
      0)
    return NULL;
  if (!lks_is_paired (pair->sides))
    return g_strdup_printf (_ ("Slow ranks in group %s: %s"), pair->name,
                            lks_latest_side (pair->sides) == LKS_CANDIDATE ? after : before);
  return g_strdup_printf (_ ("Slow ranks in group %s: %s in the baseline; %s in the candidate"),
                          pair->name, before, after);
}

char *
lks_phrase_graph_counts (const LksGraphDiff *diff)
{
  GString *list = g_string_new (NULL);
  guint n_edges = diff->edge_counts[LKS_STATUS_ADDED] + diff->edge_counts[LKS_STATUS_REMOVED];
  guint n_clusters = diff->clusters->len - diff->cluster_counts[LKS_STATUS_SAME];
  guint n_nodes = diff->nodes->len;

  if (diff->graphs[LKS_BASELINE] == NULL || diff->graphs[LKS_CANDIDATE] == NULL)
    {
      add_count (list, ngettext ("%u node", "%u nodes", n_nodes), n_nodes);
      if (!lks_graph_diff_is_empty (diff))
        g_string_append_printf (list, ", %s",
                                diff->graphs[LKS_BASELINE] != NULL ? _ ("only in the baseline")
                                                                   : _ ("only in the candidate"));
      return finish_list (list, _ ("Empty"));
    }

  add_counts (list, diff->node_counts);
  add_count (list, ngettext ("%u edge differs", "%u edges differ", n_edges), n_edges);
  add_count (list, ngettext ("%u cluster differs", "%u clusters differ", n_clusters), n_clusters);
  return finish_list (list, _ ("No differences"));
}
