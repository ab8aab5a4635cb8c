/* SPDX-License-Identifier: MIT */

#include "cli/lks-dot-diff.h"

#include "compare/graphs/lks-graph-passes.h"
#include "formats/graphs/lks-dot-recolor.h"
#include "layout/lks-run-graphviz.h"

#define PDF_TIMEOUT_MS 60000

/* A changed node is red before and blue after. */
static gpointer
choose_color (LksStatus arriving, LksStatus leaving)
{
  static const char *const colors[2][2] = { { NULL, "red" }, { "blue", "yellow" } };

  return (gpointer) colors[arriving != LKS_STATUS_SAME][leaving != LKS_STATUS_SAME];
}

/* @graph was read from @path. @before and @after compare it with its neighbours, or are NULL. */
GString *
lks_dot_diff_write (const char *path,
                    const LksGraph *graph,
                    const LksGraphDiff *before,
                    const LksGraphDiff *after,
                    gboolean for_rendering,
                    GError **error)
{
  g_autoptr (GHashTable) nodes = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) edges = g_hash_table_new (NULL, NULL);
  g_auto (LksGraphMarks) arriving = { 0 };
  g_auto (LksGraphMarks) leaving = { 0 };

  lks_graph_marks_init (&arriving, graph, before, LKS_CANDIDATE);
  lks_graph_marks_init (&leaving, graph, after, LKS_BASELINE);

  for (guint i = 0; i < graph->nodes->len; i++)
    g_hash_table_insert (nodes, (gpointer) LKS_AT (graph->nodes, LksNode, i)->id,
                         choose_color (arriving.nodes[i], leaving.nodes[i]));

  for (guint i = 0; i < graph->edges->len; i++)
    {
      const LksEdge *edge = LKS_AT (graph->edges, LksEdge, i);
      gpointer color =
          lks_edge_is_visible (edge) ? choose_color (arriving.edges[i], leaving.edges[i]) : NULL;

      if (color != NULL && edge->stub_id != NULL)
        g_hash_table_insert (nodes, (gpointer) edge->stub_id, color);
      else if (color != NULL)
        g_hash_table_insert (edges, GUINT_TO_POINTER (edge->position), color);
    }

  return lks_dot_recolor (path, &(LksOutlines){ nodes, edges, graph->has_diff_colors },
                          for_rendering, error);
}

/* Blocks. If the layered layout fails or takes over a minute, a force-directed one is used. */
GBytes *
lks_dot_to_pdf (const GString *dot, GError **error)
{
  GBytes *pdf = lks_run_graphviz ("dot", "pdf", dot, PDF_TIMEOUT_MS, NULL, NULL);

  return pdf != NULL ? pdf : lks_run_graphviz ("sfdp", "pdf", dot, PDF_TIMEOUT_MS, NULL, error);
}
