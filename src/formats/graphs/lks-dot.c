/* SPDX-License-Identifier: MIT */

#include "formats/graphs/lks-dot.h"

#include "base/lks-limits.h"
#include "formats/graphs/lks-cgraph.h"
#include "formats/graphs/lks-dialect.h"
#include "formats/graphs/lks-label.h"

#include <glib/gi18n.h>

/* How rocRoller titles a graph, which names the pass better than a numbered file does. */
#define PASS_TITLE "KernelGraph::transform "

typedef struct
{
  Agraph_t *source;
  LksGraph *graph;
  guint32 *indexes; /* by cgraph's sequence number */
} Copy;

static Agsym_t *
find_attribute (Agraph_t *source, int kind, const char *name)
{
  return agattr (source, kind, (char *) name, NULL);
}

static const char *
get_value (void *object, Agsym_t *attribute)
{
  const char *value = attribute != NULL ? agxget (object, attribute) : NULL;

  return value != NULL && value[0] != '\0' ? value : NULL;
}

static const char *
keep_plain_text (LksGraph *graph, const char *label)
{
  g_autofree char *text =
      label != NULL ? lks_label_to_text (
                          label, aghtmlstr ((char *) label) ? LKS_LABEL_HTML : LKS_LABEL_PLAIN, "")
                    : NULL;

  return lks_graph_keep (graph, text);
}

static void
copy_nodes (Copy *copy)
{
  Agsym_t *labels = find_attribute (copy->source, AGNODE, "label");
  Agsym_t *shapes = find_attribute (copy->source, AGNODE, "shape");
  Agsym_t *styles = find_attribute (copy->source, AGNODE, "style");
  Agsym_t *tooltips = find_attribute (copy->source, AGNODE, "tooltip");
  LksGraph *graph = copy->graph;
  Agnode_t *last = aglstnode (copy->source);

  copy->indexes = lks_indexes_new (last != NULL ? AGSEQ (last) + 1 : 0);

  for (Agnode_t *source = agfstnode (copy->source); source != NULL;
       source = agnxtnode (copy->source, source))
    {
      const char *label = get_value (source, labels);
      const char *style = get_value (source, styles);
      LksNode *node = lks_array_grow (graph->nodes);

      copy->indexes[AGSEQ (source)] = graph->nodes->len - 1;
      node->id = lks_graph_keep (graph, agnameof (source));
      node->label = lks_graph_keep (graph, label != NULL ? label : "\\N");
      node->is_html = label != NULL && aghtmlstr ((char *) label);
      node->shape = lks_graph_keep (graph, get_value (source, shapes));
      node->is_rounded = style != NULL && strstr (style, "rounded") != NULL;
      node->source = lks_graph_keep (graph, get_value (source, tooltips));
      node->cluster = LKS_NONE;
    }
}

static void
copy_edges (Copy *copy)
{
  Agsym_t *labels = find_attribute (copy->source, AGEDGE, "label");
  Agsym_t *head_labels = find_attribute (copy->source, AGEDGE, "headlabel");
  Agsym_t *tail_ports = find_attribute (copy->source, AGEDGE, "tailport");
  Agsym_t *head_ports = find_attribute (copy->source, AGEDGE, "headport");
  Agsym_t *styles = find_attribute (copy->source, AGEDGE, "style");
  Agsym_t *colors = find_attribute (copy->source, AGEDGE, "color");
  LksGraph *graph = copy->graph;

  for (Agnode_t *tail = agfstnode (copy->source); tail != NULL;
       tail = agnxtnode (copy->source, tail))
    for (Agedge_t *source = agfstout (copy->source, tail); source != NULL;
         source = agnxtout (copy->source, source))
      {
        const char *label = get_value (source, labels);
        LksEdge *edge = lks_array_grow (graph->edges);

        edge->position = graph->edges->len - 1;
        edge->tail = copy->indexes[AGSEQ (tail)];
        edge->head = copy->indexes[AGSEQ (aghead (source))];
        edge->label =
            keep_plain_text (graph, label != NULL ? label : get_value (source, head_labels));
        edge->tail_port = lks_graph_keep (graph, get_value (source, tail_ports));
        edge->head_port = lks_graph_keep (graph, get_value (source, head_ports));
        edge->style = lks_graph_keep (graph, get_value (source, styles));
        edge->color = lks_graph_keep (graph, get_value (source, colors));
      }
}

static int
compare_subgraphs (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE ((guint) AGSEQ (*(Agraph_t *const *) a),
                      (guint) AGSEQ (*(Agraph_t *const *) b));
}

static gboolean
copy_clusters (Copy *copy, Agraph_t *parent, guint32 parent_index, guint depth)
{
  g_autoptr (GPtrArray) subgraphs = g_ptr_array_new ();
  LksGraph *graph = copy->graph;

  /* cgraph lists them by the address of their names. */
  for (Agraph_t *subgraph = agfstsubg (parent); subgraph != NULL; subgraph = agnxtsubg (subgraph))
    g_ptr_array_add (subgraphs, subgraph);
  g_ptr_array_sort (subgraphs, compare_subgraphs);

  LKS_FOR_EACH_POINTER (Agraph_t, subgraph, subgraphs)
    {
      guint32 index = parent_index;

      if (g_ascii_strncasecmp (agnameof (subgraph), "cluster", strlen ("cluster")) == 0)
        {
          const char *label = agget (subgraph, (char *) "label");
          gboolean is_inherited =
              parent == copy->source && label == agget (parent, (char *) "label");
          LksCluster cluster = { lks_graph_keep (graph, agnameof (subgraph)),
                                 keep_plain_text (graph,
                                                  label != NULL && !is_inherited ? label : ""),
                                 NULL, parent_index, NULL };

          if (depth >= LKS_LIMIT_NESTING)
            return FALSE;

          index = graph->clusters->len;
          g_array_append_val (graph->clusters, cluster);
          for (Agnode_t *node = agfstnode (subgraph); node != NULL;
               node = agnxtnode (subgraph, node))
            LKS_AT (graph->nodes, LksNode, copy->indexes[AGSEQ (node)])->cluster = index;
        }
      if (!copy_clusters (copy, subgraph, index, depth + (index != parent_index)))
        return FALSE;
    }
  return TRUE;
}

static LksGraph *
copy_graph (LksReading *reading, LksSlice text, gint64 first_line, const char **title)
{
  g_autofree char *message = NULL;
  gint64 line = 0;
  g_autoptr (LksCgraph) source = lks_cgraph_read (text, LKS_CGRAPH_TO_COPY, &line, &message);
  g_autoptr (LksGraph) graph = lks_graph_new ();
  Copy copy = { .source = source, .graph = graph };
  gboolean is_shallow;

  if (source == NULL)
    {
      lks_reading_fail (reading, first_line + line - 1, "%s", message);
      return NULL;
    }
  if (agnnodes (source) > LKS_LIMIT_GRAPH_NODES)
    {
      lks_reading_fail (reading, first_line,
                        _ ("Over the limit on nodes in one graph (1,000,000)"));
      return NULL;
    }

  graph->is_directed = agisdirected (source);
  graph->direction = lks_graph_keep (graph, agget (source, (char *) "rankdir"));
  *title = keep_plain_text (graph, agget (source, (char *) "label"));
  if (*title != NULL && g_str_has_prefix (*title, PASS_TITLE))
    graph->pass = g_strdup (*title + strlen (PASS_TITLE));
  copy_nodes (&copy);
  copy_edges (&copy);
  is_shallow = copy_clusters (&copy, source, LKS_NONE, 0);
  g_free (copy.indexes);

  if (!is_shallow)
    {
      lks_reading_fail (reading, first_line, _ ("Over the limit on nesting (256 levels)"));
      return NULL;
    }
  return g_steal_pointer (&graph);
}

/* Reads the one graph in @text, or reports why not and returns NULL. */
LksGraph *
lks_dot_parse (LksReading *reading, LksSlice text, gint64 first_line)
{
  const char *title = NULL;
  LksGraph *graph = copy_graph (reading, text, first_line, &title);

  if (graph != NULL)
    lks_dialect_apply (graph, title);
  return graph;
}

/* The whole file with Unix line ends, or NULL if it is over the limit. */
GString *
lks_dot_read_text (LksInput *input)
{
  GString *text = lks_input_read_all (input, LKS_LIMIT_GRAPH_SIZE);
  gsize length = 0;

  if (text == NULL || memchr (text->str, '\r', text->len) == NULL)
    return text;

  for (gsize i = 0; i < text->len; i++)
    {
      if (text->str[i] != '\r')
        text->str[length++] = text->str[i];
      else if (text->str[i + 1] != '\n')
        text->str[length++] = '\n';
    }
  return g_string_truncate (text, length);
}

/* Call it last, for a file that may have held several graphs. */
void
lks_dot_number_passes (LksReading *reading)
{
  GPtrArray *graphs = reading->fragment->graphs;

  for (guint i = 0, position = 0; graphs->len > 1 && i < graphs->len; i++)
    {
      LksGraph *graph = graphs->pdata[i];
      g_autofree char *title = g_strchomp (g_strdup_printf ("#%u %s", position++, graph->pass));

      graph->title = lks_graph_keep (graph, title);
      g_free (graph->name);
      graph->name = g_strjoin (
          " ", g_str_has_prefix (graph->sequence, graph->file) ? graph->sequence : graph->file,
          title, NULL);
      if (i + 1 < graphs->len &&
          strcmp (graph->sequence, ((LksGraph *) graphs->pdata[i + 1])->sequence) != 0)
        position = 0;
    }
}

/* Takes @graph, which may be NULL. */
void
lks_dot_add_pass (LksReading *reading, LksGraph *graph, const char *sequence, const char *pass)
{
  if (graph == NULL)
    return;

  graph->file = g_strdup (reading->fragment->file);
  graph->name = g_strdup (graph->file);
  graph->sequence = g_utf8_make_valid (sequence, -1);
  if (graph->pass == NULL)
    graph->pass = g_utf8_make_valid (pass, -1);
  g_ptr_array_add (reading->fragment->graphs, graph);
}
