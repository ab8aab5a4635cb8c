/* A kernel graph: what to draw, and beside it what matters when two are compared.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef struct
{
  const char *id;
  const char *label;     /* as Graphviz takes it */
  const char *shape;     /* or NULL */
  const char *text;      /* the label as plain text */
  const char *signature; /* the text without its dialect's noise */
  guint64 kind;          /* nodes of one kind may be versions of each other */
  guint32 cluster;       /* the innermost, or LKS_NONE */
  guint8 is_html;
  guint8 is_rounded;

} LksNode;

typedef enum
{
  LKS_EDGE_ARROW,
  LKS_EDGE_MAPPING,   /* an arrow between two halves of a graph, which can be switched off */
  LKS_EDGE_ORDER,     /* invisible: says which operand comes first */
  LKS_EDGE_REFERENCE, /* invisible: the tail's label names the head */
  LKS_EDGE_LAYOUT,    /* invisible, and means nothing */
} LksEdgeRole;

typedef struct
{
  guint32 tail;
  guint32 head;
  LksEdgeRole role;
  guint64 signature; /* operand number, port and the like */
  const char *label; /* plain text, or NULL, like the rest */
  const char *tail_port;
  const char *head_port;
  const char *style;
  const char *color;
  const char *stub_id; /* of the node that the file draws in place of this edge */
  guint32 position;    /* among the file's edges, by tail */
} LksEdge;

typedef struct
{
  const char *id;
  const char *text;
  const char *signature;
  guint32 parent;
} LksCluster;

typedef struct
{
  GStringChunk *strings;
  char *file;
  char *name;     /* the file, and the pass if the file holds several */
  char *sequence; /* graphs with the same one are passes over one kernel */
  char *pass;
  const char *dialect;
  const char *direction; /* rankdir, or NULL */
  gboolean is_directed;
  gboolean has_diff_colors; /* red, blue and yellow in its file are an earlier comparison's */

  GArray *nodes;    /* of LksNode */
  GArray *edges;    /* of LksEdge */
  GArray *clusters; /* of LksCluster, parents first */
} LksGraph;

LksGraph *lks_graph_new (void);
void lks_graph_free (LksGraph *self);
const char *lks_graph_keep (LksGraph *self, const char *text);
const char *lks_graph_get_sequence (const LksGraph *self);
gboolean lks_edge_is_visible (const LksEdge *edge);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksGraph, lks_graph_free)
