/* SPDX-License-Identifier: MIT */

#include "formats/graphs/lks-dialect.h"

#include "formats/graphs/lks-label.h"

/* A dialect with its patterns compiled. Labels repeat, so each text is worked on once. */
typedef struct
{
  const LksDialect *dialect;
  LksGraph *graph;
  GRegex *noise[LKS_MAX_NOISE_RULES];
  GRegex *kind;
} Filter;

static GRegex *
compile (const char *pattern)
{
  g_autoptr (GError) error = NULL;
  GRegex *regex = g_regex_new (pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, &error);

  g_assert_no_error (error);
  return regex;
}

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

static const char *
remove_noise (Filter *filter, const char *text)
{
  g_autofree char *cleaned = NULL;

  for (guint i = 0; i < LKS_MAX_NOISE_RULES && filter->dialect->noise[i].pattern != NULL; i++)
    {
      const LksNoiseRule *rule = &filter->dialect->noise[i];
      const char *current = cleaned != NULL ? cleaned : text;
      char *next;

      if (rule->needle != NULL && strstr (current, rule->needle) == NULL)
        continue;
      if (filter->noise[i] == NULL)
        filter->noise[i] = compile (rule->pattern);

      next = g_regex_replace (filter->noise[i], current, -1, 0, rule->replacement, 0, NULL);
      if (next != NULL)
        {
          g_free (cleaned);
          cleaned = next;
        }
    }
  return cleaned != NULL ? lks_graph_keep (filter->graph, cleaned) : text;
}

static guint64
find_kind (const Filter *filter, const char *signature)
{
  g_autoptr (GMatchInfo) match = NULL;
  guint64 hash = 0;
  int start = 0, end = 0;

  if (filter->kind == NULL || !g_regex_match (filter->kind, signature, 0, &match) ||
      !g_match_info_fetch_pos (match, 1, &start, &end))
    while (g_ascii_isalpha (signature[end]) || signature[end] == '_' || signature[end] == '-')
      end++;

  for (int i = start; i < end; i++)
    hash = lks_hash_mix (hash, (guchar) signature[i]);
  return hash;
}

/* A node with no label shows its id, in which only the numbers are arbitrary. */
static const char *
mask_numbers (LksGraph *graph, const char *id)
{
  g_autoptr (GString) masked = g_string_new (NULL);

  for (const char *p = id; *p != '\0';)
    {
      if (g_str_has_prefix (p, "0x"))
        p += 2 + strspn (p + 2, "0123456789abcdefABCDEF");
      else if (g_ascii_isdigit (*p))
        p += strspn (p, "0123456789");
      else
        g_string_append_c (masked, *p++);
    }
  return lks_graph_keep (graph, masked->str);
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
      node->signature =
          strcmp (node->label, "\\N") == 0 ? mask_numbers (graph, node->id) : node->text;
    }
}

static void
sign_nodes (Filter *filter)
{
  g_autoptr (GHashTable) by_signature = g_hash_table_new (g_str_hash, g_str_equal);
  LksGraph *graph = filter->graph;

  LKS_FOR_EACH (LksCluster, cluster, graph->clusters)
    cluster->signature = remove_noise (filter, cluster->text);

  LKS_FOR_EACH (LksNode, node, graph->nodes)
    {
      const LksNode *twin;

      if (filter->dialect->blank_nodes_stand_for_clusters && node->text[0] == '\0' &&
          node->cluster != LKS_NONE)
        node->signature = node->text = LKS_AT (graph->clusters, LksCluster, node->cluster)->text;

      twin = g_hash_table_lookup (by_signature, node->signature);
      if (twin == NULL)
        g_hash_table_insert (by_signature, (gpointer) node->signature, node);

      node->signature = twin != NULL ? twin->signature : remove_noise (filter, node->signature);
      node->kind = twin != NULL ? twin->kind : find_kind (filter, node->signature);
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
sign_edges (Filter *filter)
{
  LKS_FOR_EACH (LksEdge, edge, filter->graph->edges)
    {
      guint64 signature = lks_hash_mix (hash_port (edge->tail_port), hash_port (edge->head_port));

      if (edge->role == LKS_EDGE_ARROW && edge->style != NULL &&
          strstr (edge->style, "invis") != NULL)
        edge->role = LKS_EDGE_LAYOUT;
      if (edge->label != NULL && !filter->dialect->edge_labels_are_noise)
        signature = lks_hash_mix (signature, lks_hash_text (remove_noise (filter, edge->label)));
      if (filter->dialect->edge_colors_matter)
        signature = lks_hash_mix (signature, lks_hash_text (edge->color));
      edge->signature = lks_hash_mix (edge->signature, signature);
    }
}

/* Fills in the text, signature and kind of everything in @graph. */
void
lks_dialect_apply (LksGraph *graph)
{
  Filter filter = { .graph = graph };

  extract_texts (graph);
  filter.dialect = detect (graph);
  filter.kind =
      filter.dialect->kind_pattern != NULL ? compile (filter.dialect->kind_pattern) : NULL;
  graph->dialect = filter.dialect->name;
  graph->has_diff_colors = filter.dialect->has_diff_colors;

  if (filter.dialect->restructure != NULL)
    filter.dialect->restructure (graph);
  sign_nodes (&filter);
  sign_edges (&filter);

  g_clear_pointer (&filter.kind, g_regex_unref);
  for (guint i = 0; i < LKS_MAX_NOISE_RULES; i++)
    g_clear_pointer (&filter.noise[i], g_regex_unref);
}
