/* The structure that rocRoller writes into labels, stub nodes and invisible arrows.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/graphs/lks-dialect.h"

#include "base/lks-number.h"

#define REFERENCE "DataFlowTag("

static guint32
find_node (GHashTable *by_id, const char *half, gint64 number)
{
  char id[64];

  g_snprintf (id, sizeof id, "%s%" G_GINT64_FORMAT, half, number);
  return GPOINTER_TO_UINT (g_hash_table_lookup (by_id, id)) - 1;
}

static gboolean
is_stub (const LksNode *node)
{
  return g_str_has_prefix (node->id, "to_coord_") || g_str_has_prefix (node->id, "to_cntrl_");
}

/* A stub's label reads "<control>-><coordinate>: <role>". Of a mapping's two stubs, one will do. */
static void
add_mapping (LksGraph *graph, GHashTable *by_id, const LksNode *stub)
{
  const char *p = stub->text;
  LksEdge edge = { .role = LKS_EDGE_MAPPING, .style = "dotted", .stub_id = stub->id };

  edge.head = find_node (by_id, "cntrl", lks_parse_digits (p, &p));
  if (!g_str_has_prefix (stub->id, "to_coord_") || !g_str_has_prefix (p, "->"))
    return;

  edge.tail = find_node (by_id, "coord", lks_parse_digits (p + 2, &p));
  edge.signature = lks_hash_text (p);
  if (edge.head != LKS_NONE && edge.tail != LKS_NONE)
    g_array_append_val (graph->edges, edge);
}

/* Turns the numbers of other nodes in a label into edges. */
static void
extract_references (LksGraph *graph, GHashTable *by_id, guint32 index)
{
  const char *rest = LKS_AT (graph->nodes, LksNode, index)->text;

  for (guint n_references = 1; (rest = strstr (rest, REFERENCE)) != NULL; n_references++)
    {
      LksEdge edge = { .tail = index, .role = LKS_EDGE_REFERENCE, .signature = n_references };

      edge.head = find_node (by_id, "coord", lks_parse_digits (rest + strlen (REFERENCE), &rest));
      if (edge.head != LKS_NONE)
        g_array_append_val (graph->edges, edge);
    }
}

static void
remove_stubs (LksGraph *graph)
{
  g_autofree guint32 *indexes = lks_indexes_new (graph->nodes->len);
  guint n_nodes = 0, n_edges = 0;

  for (guint32 i = 0; i < graph->nodes->len; i++)
    if (!is_stub (LKS_AT (graph->nodes, LksNode, i)))
      {
        indexes[i] = n_nodes++;
        *LKS_AT (graph->nodes, LksNode, indexes[i]) = *LKS_AT (graph->nodes, LksNode, i);
      }

  LKS_FOR_EACH (LksEdge, edge, graph->edges)
    {
      edge->tail = indexes[edge->tail];
      edge->head = indexes[edge->head];
      if (edge->tail != LKS_NONE && edge->head != LKS_NONE)
        *LKS_AT (graph->edges, LksEdge, n_edges++) = *edge;
    }

  g_array_set_size (graph->nodes, n_nodes);
  g_array_set_size (graph->edges, n_edges);
}

void
lks_rocroller_restructure (LksGraph *graph)
{
  g_autoptr (GHashTable) by_id = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint32 i = 0; i < graph->nodes->len; i++)
    g_hash_table_insert (by_id, (gpointer) LKS_AT (graph->nodes, LksNode, i)->id,
                         GUINT_TO_POINTER (i + 1));

  LKS_FOR_EACH (LksEdge, edge, graph->edges)
    {
      if (g_strcmp0 (edge->style, "invis") == 0)
        edge->role = LKS_EDGE_ORDER;
      else if (g_strcmp0 (edge->style, "dotted") == 0)
        edge->role = LKS_EDGE_MAPPING;
    }

  for (guint32 i = 0; i < graph->nodes->len; i++)
    {
      const LksNode *node = LKS_AT (graph->nodes, LksNode, i);

      if (is_stub (node))
        add_mapping (graph, by_id, node);
      else
        extract_references (graph, by_id, i);
    }
  remove_stubs (graph);
}
