/* SPDX-License-Identifier: MIT */

#include "formats/graphs/lks-dialect.h"

#include "formats/graphs/lks-label.h"

static gboolean
fits (const char *pattern, const char *text)
{
  return pattern == NULL || g_regex_match_simple (pattern, text, G_REGEX_RAW, 0);
}

/* The order of statements means nothing, so a few nodes are asked and not just the first. */
static const LksDialect *
detect (const LksGraph *graph)
{
  const LksDialect *dialect = lks_dialects;

  for (; dialect->id_pattern != NULL || dialect->text_pattern != NULL; dialect++)
    {
      guint n_asked = MIN (graph->nodes->len, 16), n_fitting = 0;

      for (guint i = 0; i < n_asked; i++)
        {
          const LksNode *node = LKS_AT (graph->nodes, LksNode, i);

          n_fitting +=
              fits (dialect->id_pattern, node->id) && fits (dialect->text_pattern, node->text);
        }
      if (n_fitting * 4 > n_asked)
        break;
    }
  return dialect;
}

static guint64
find_kind (const GRegex *pattern, const char *signature)
{
  g_autoptr (GMatchInfo) match = NULL;
  guint64 hash = 0;
  int start = 0, end = 0;

  if (pattern == NULL || !g_regex_match (pattern, signature, 0, &match) ||
      !g_match_info_fetch_pos (match, 1, &start, &end))
    while (g_ascii_isalpha (signature[end]) || signature[end] == '_' || signature[end] == '-')
      end++;

  for (int i = start; i < end; i++)
    hash = lks_hash_mix (hash, (guchar) signature[i]);
  return hash;
}

static void
extract_texts (LksGraph *graph)
{
  LKS_FOR_EACH (LksNode, node, graph->nodes)
    {
      gboolean is_record = node->shape != NULL && strcasestr (node->shape, "record") != NULL;
      g_autofree char *text = lks_label_to_text (node->label,
                                                 node->is_html ? LKS_LABEL_HTML
                                                 : is_record   ? LKS_LABEL_RECORD
                                                               : LKS_LABEL_PLAIN,
                                                 node->id);

      node->text = strcmp (text, node->label) == 0 ? node->label : lks_graph_keep (graph, text);
    }
}

static void
mend_texts (LksGraph *graph, const LksDialect *dialect)
{
  LKS_FOR_EACH (LksNode, node, graph->nodes)
    {
      if (dialect->blank_nodes_stand_for_clusters && node->text[0] == '\0' &&
          node->cluster != LKS_NONE)
        node->text = LKS_AT (graph->clusters, LksCluster, node->cluster)->text;

      if (dialect->counter != NULL && g_str_has_prefix (node->text, dialect->counter))
        node->preamble = MIN (strlen (dialect->counter) +
                                  strspn (node->text + strlen (dialect->counter), G_CSET_DIGITS),
                              G_MAXUINT8);
      if (dialect->line_wrap != NULL && strstr (node->text, dialect->line_wrap) != NULL)
        {
          g_auto (GStrv) parts = g_strsplit (node->text, dialect->line_wrap, -1);
          g_autofree char *joined = g_strjoinv ("", parts);

          node->text = lks_graph_keep (graph, joined);
        }
    }
}

static void
find_kinds (LksGraph *graph, const char *pattern)
{
  g_autoptr (GRegex) regex = pattern != NULL ? lks_label_pattern_compile (pattern) : NULL;

  LKS_FOR_EACH (LksNode, node, graph->nodes)
    node->kind = find_kind (regex, node->signature);
}

static const char *
find_function (LksGraph *graph, const GRegex *pattern, const char *text)
{
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *name = text != NULL && g_regex_match (pattern, text, 0, &match)
                              ? g_match_info_fetch (match, 1)
                              : NULL;

  return lks_graph_keep (graph, name);
}

static void
find_functions (LksGraph *graph, const char *pattern, const char *title)
{
  g_autoptr (GRegex) regex = lks_label_pattern_compile (pattern);

  graph->function = find_function (graph, regex, title);
  LKS_FOR_EACH (LksCluster, cluster, graph->clusters)
    cluster->function = find_function (graph, regex, cluster->text);
}

/* So far, a node's source is its whole tooltip. */
static void
find_sources (LksGraph *graph, const char *pattern)
{
  g_autoptr (GRegex) regex = pattern != NULL ? lks_label_pattern_compile (pattern) : NULL;

  LKS_FOR_EACH (LksNode, node, graph->nodes)
    {
      g_autoptr (GMatchInfo) match = NULL;
      g_autofree char *source =
          regex != NULL && node->source != NULL && g_regex_match (regex, node->source, 0, &match)
              ? g_match_info_expand_references (match, "\\1:\\2", NULL)
              : NULL;

      node->source = lks_graph_keep (graph, source);
    }
}

/* A compass point only says where the arrow is drawn. */
static guint64
hash_port (const char *port)
{
  static const char *const points[] = {
    "n", "ne", "e", "se", "s", "sw", "w", "nw", "c", "_", NULL
  };

  return lks_hash_text (port != NULL && !g_strv_contains (points, port) ? port : NULL);
}

static void
sign_edges (LksGraph *graph, const LksDialect *dialect)
{
  LKS_FOR_EACH (LksEdge, edge, graph->edges)
    {
      guint64 signature = lks_hash_mix (hash_port (edge->tail_port), hash_port (edge->head_port));

      if (edge->role == LKS_EDGE_ARROW && edge->style != NULL &&
          strstr (edge->style, "invis") != NULL)
        edge->role = LKS_EDGE_LAYOUT;
      if (dialect->edge_colors_matter)
        signature = lks_hash_mix (signature, lks_hash_text (edge->color));
      edge->signature = lks_hash_mix (edge->signature, signature);
    }
}

/* Fills in the text, signature and kind of everything in @graph, whose own label is @title. */
void
lks_dialect_apply (LksGraph *graph, const char *title)
{
  const LksDialect *dialect;

  extract_texts (graph);
  dialect = detect (graph);
  graph->dialect = dialect->name;
  graph->has_diff_colors = dialect->has_diff_colors;
  graph->edge_labels_are_noise = dialect->edge_labels_are_noise;
  graph->edges_are_operands = dialect->edges_are_operands;

  if (dialect->restructure != NULL)
    dialect->restructure (graph);
  if (dialect->function_pattern != NULL)
    find_functions (graph, dialect->function_pattern, title);
  find_sources (graph, dialect->source_pattern);
  mend_texts (graph, dialect);
  lks_label_rules_apply (dialect->rules, graph, dialect->clusters_have_own_names);
  find_kinds (graph, dialect->kind_pattern);
  sign_edges (graph, dialect);
}
