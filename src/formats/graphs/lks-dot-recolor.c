/* SPDX-License-Identifier: MIT */

#include "formats/graphs/lks-dot-recolor.h"

#include "formats/graphs/lks-cgraph.h"
#include "formats/graphs/lks-dot.h"
#include "formats/graphs/lks-label.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>

/* Holds an element's own colour, or "none", while it is outlined; so outlines never pile up. */
#define OWN_COLOR "own_color"

static const char *const diff_colors[] = { "red", "blue", "yellow", NULL };

/* What would make Graphviz read a file, or put a link into its output. */
static const char *const reaching_attributes[] = {
  "image",   "shapefile", "imagepath", "fontpath", "URL",      "href",      "edgeURL", "edgehref",
  "headURL", "headhref",  "tailURL",   "tailhref", "labelURL", "labelhref", NULL,
};

static const char *
get (void *object, const char *attribute)
{
  const char *value = agget (object, (char *) attribute);

  return value != NULL ? value : "";
}

static void
set (void *object, const char *attribute, const char *value)
{
  agsafeset (object, (char *) attribute, (char *) value, (char *) "");
}

static void
clear_old_outline (void *object, const LksOutlines *outlines)
{
  g_autofree char *own = g_strdup (get (object, OWN_COLOR));

  if (own[0] != '\0')
    {
      set (object, "color", strcmp (own, "none") != 0 ? own : "");
      set (object, OWN_COLOR, "");
    }
  else if (outlines->clears_diff_colors && g_strv_contains (diff_colors, get (object, "color")))
    set (object, "color", "");
}

/* An element's own colour stays visible: beside the outline of an edge, or within a node. */
static void
outline (void *object, const char *color)
{
  g_autofree char *own = g_strdup (get (object, "color"));
  g_autofree char *both =
      g_strjoin (":", color, own[0] != '\0' && agobjkind (object) != AGNODE ? own : NULL, NULL);
  gboolean is_filled = strstr (get (object, "style"), "filled") != NULL;
  const char *refuge = is_filled ? "fillcolor" : "fontcolor";

  if (agobjkind (object) == AGNODE && get (object, refuge)[0] == '\0' &&
      (own[0] != '\0' || is_filled))
    set (object, refuge, own[0] != '\0' ? own : "lightgrey");

  set (object, OWN_COLOR, own[0] != '\0' ? own : "none");
  set (object, "color", both);
}

static void
disarm (void *object)
{
  static const char *const labels[] = { "label", "xlabel", "headlabel", "taillabel" };

  for (const char *const *attribute = reaching_attributes; *attribute != NULL; attribute++)
    if (get (object, *attribute)[0] != '\0')
      set (object, *attribute, "");

  for (gsize i = 0; i < G_N_ELEMENTS (labels); i++)
    {
      const char *label = get (object, labels[i]);
      g_autofree char *text =
          strcasestr (label, "<img") != NULL || strcasestr (label, "href") != NULL
              ? lks_label_to_text (label, LKS_LABEL_HTML, "")
              : NULL;

      if (text != NULL && aghtmlstr ((char *) label))
        set (object, labels[i], text);
    }
}

static void
disarm_graph (Agraph_t *graph)
{
  /* The defaults for nodes and edges are written out too. */
  for (int kind = AGNODE; kind <= AGEDGE; kind++)
    for (const char *const *attribute = reaching_attributes; *attribute != NULL; attribute++)
      if (agattr (graph, kind, (char *) *attribute, NULL) != NULL)
        agattr (graph, kind, (char *) *attribute, (char *) "");

  disarm (graph);
  for (Agraph_t *subgraph = agfstsubg (graph); subgraph != NULL; subgraph = agnxtsubg (subgraph))
    disarm_graph (subgraph);
}

static void
treat (void *object, const char *color, const LksOutlines *outlines, gboolean for_rendering)
{
  clear_old_outline (object, outlines);
  if (color != NULL)
    outline (object, color);
  if (for_rendering)
    disarm (object);
}

static GString *
write_graph (Agraph_t *graph)
{
  char *text = NULL;
  size_t length = 0;
  FILE *stream = open_memstream (&text, &length);
  GString *dot;

  if (stream == NULL || agwrite (graph, stream) != 0 || fclose (stream) != 0)
    g_error ("Out of memory while writing a graph");

  dot = g_string_new_len (text, (gssize) length);
  free (text);
  return dot;
}

/* @path holds one graph. With @for_rendering, the result refers to no other file or address. */
GString *
lks_dot_recolor (const char *path,
                 const LksOutlines *outlines,
                 gboolean for_rendering,
                 GError **error)
{
  g_autoptr (LksInput) input = lks_input_open (path, NULL, NULL, error);
  g_autoptr (GString) text = input != NULL ? lks_dot_read_text (input) : NULL;
  g_autoptr (LksCgraph) graph = NULL;
  g_autofree char *message = NULL;
  guint position = 0;
  gint64 line;

  if (input == NULL)
    return NULL;
  if (text != NULL && lks_dot_starts_graph (lks_slice (text->str)))
    graph = lks_cgraph_read (lks_slice (text->str), LKS_CGRAPH_TO_WRITE, &line, &message);
  if (graph == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("“%s” is not a DOT file"), path);
      return NULL;
    }

  if (for_rendering)
    disarm_graph (graph);

  for (Agnode_t *node = agfstnode (graph); node != NULL; node = agnxtnode (graph, node))
    {
      g_autofree char *id = g_utf8_make_valid (agnameof (node), -1);

      treat (node, g_hash_table_lookup (outlines->nodes, id), outlines, for_rendering);
      for (Agedge_t *edge = agfstout (graph, node); edge != NULL; edge = agnxtout (graph, edge))
        treat (edge, g_hash_table_lookup (outlines->edges, GUINT_TO_POINTER (position++)), outlines,
               for_rendering);
    }
  return write_graph (graph);
}
