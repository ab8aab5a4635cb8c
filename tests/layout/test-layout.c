/* SPDX-License-Identifier: MIT */

#include "layout/lks-layout.h"
#include "render/lks-graph-view.h"
#include "render/lks-image.h"
#include "support/lks-test.h"

#include <glib/gstdio.h>

#define REAL_HELPER TEST_PROGRAMS "/lockstep-layout"

static LksScene *
lay_out (const char *before,
         const char *after,
         const LksFoldOptions *options,
         guint timeout_ms,
         GError **error)
{
  g_autoptr (LksComparison) comparison =
      lks_test_compare (lks_test_write ("a.dot", before), lks_test_write ("b.dot", after));
  LksDiff *diff = lks_comparison_get_diff (comparison);

  return lks_layout (diff, ((LksGraphPair *) diff->graphs->pdata[0])->diff, options, timeout_ms,
                     NULL, error);
}

static LksScene *
lay_out_plainly (const char *before, const char *after)
{
  g_autoptr (GError) error = NULL;
  LksScene *scene = lay_out (before, after, &(LksFoldOptions){ .context = 1 }, 60000, &error);

  g_assert_no_error (error);
  g_assert_cmpstr (scene->fallback_reason, ==, NULL);
  return scene;
}

static const char *
list_texts (const LksScene *scene)
{
  GString *texts = g_string_new (NULL);

  LKS_FOR_EACH (LksShape, shape, scene->shapes)
    if (shape->kind == LKS_SHAPE_TEXT)
      g_string_append_printf (texts, shape->flags & LKS_SHAPE_BOLD ? "*%s|" : "%s|", shape->text);
  return lks_test_keep (g_string_free (texts, FALSE));
}

static void
use_helper (const char *script)
{
  const char *path = script != NULL ? lks_test_write ("helper", script) : REAL_HELPER;

  if (script != NULL)
    g_assert_no_errno (g_chmod (path, 0700));
  g_setenv ("LOCKSTEP_LAYOUT_HELPER", path, TRUE);
}

static void
test_record_and_html_labels (void)
{
  const char *graph =
      "digraph { subgraph cluster_a { label='In' r [shape=record label='{top|{<p0>left|\\<right\\>}}'] }"
      "h [label=<<b>bold</b><br/>x &lt; y>] r:p0 -> h [label='say \\'hi\\' &amp; \\\\'] }";
  g_autoptr (LksScene) scene = lay_out_plainly (graph, graph);

  g_assert_cmpstr (list_texts (scene), ==, "In|say \"hi\" & \\|top|left|<right>|*bold|x < y|");
}

static void
test_both_graphs_in_one_layout (void)
{
  g_autoptr (LksScene) scene =
      lay_out_plainly ("digraph { a -> gone; gone -> gone2; a -> m; m [label='Mul 1'] }",
                       "digraph { new -> a; a -> m; m [label='Mul 2'] }");
  guint counts[LKS_N_STATUSES] = { 0 };

  LKS_FOR_EACH (LksSceneItem, item, scene->items)
    {
      if (item->kind != LKS_ITEM_NODE)
        continue;

      counts[lks_scene_get_status (scene, item)]++;
      g_assert_cmpuint (lks_scene_pick (scene, (item->bounds.x0 + item->bounds.x1) / 2,
                                        (item->bounds.y0 + item->bounds.y1) / 2),
                        ==, item->index);
    }

  g_assert_cmpmem (counts, sizeof counts, ((guint[LKS_N_STATUSES]){ 1, 1, 2, 1 }), sizeof counts);
  lks_assert_contains (list_texts (scene), "Mul 2|Mul 1|");
}

static void
test_files_are_not_read (void)
{
  const char *graph =
      "digraph { a [image='/etc/hostname' shape=custom shapefile='/etc/hostname' URL='http://x'] b [label=<<table><tr><td><IMG SRC='/etc/hostname'/></td><td>t</td></tr></table>>] }";
  g_autoptr (LksScene) scene = NULL;

  use_helper (lks_test_keep (g_strdup_printf ("#!/bin/sh\ntee '%s' | '" REAL_HELPER "' '$1'\n",
                                              lks_test_path ("request"))));
  scene = lay_out_plainly (graph, graph);
  use_helper (NULL);

  g_assert_cmpstr (list_texts (scene), ==, "a|t|");
  g_assert_null (strstr (lks_test_read (lks_test_path ("request")), "hostname"));
  g_assert_null (strstr (lks_test_read (lks_test_path ("request")), "http"));
}

static const char *
make_chain (int length, int odd_one)
{
  GString *dot = g_string_new ("digraph {\n");

  for (int i = 0; i < length; i++)
    g_string_append_printf (dot, "n%d [label='Op %s'] n%d -> n%d\n", i,
                            i == odd_one ? "odd" : "even", i, i + 1);
  return lks_test_keep (g_string_free (g_string_append (dot, "}"), FALSE));
}

static void
test_large_graph_is_folded (void)
{
  g_autoptr (GArray) opened = lks_array_new (sizeof (guint32));
  g_autoptr (LksScene) scene = lay_out_plainly (make_chain (1000, -1), make_chain (1000, 400));
  g_autoptr (LksScene) wider = NULL;

  g_assert_cmpuint (scene->fold->n_hidden, ==, 998);
  lks_assert_contains (list_texts (scene), "399 more|");
  lks_assert_contains (list_texts (scene), "599 more|");

  g_array_append_vals (opened, LKS_AT (scene->fold->nodes, LksShownNode, 3)->hidden->data, 5);
  wider = lay_out (make_chain (1000, -1), make_chain (1000, 400),
                   &(LksFoldOptions){ .context = 1, .opened = opened }, 60000, NULL);
  g_assert_cmpuint (wider->fold->n_hidden, ==, 993);
}

static void
test_far_node_has_context (void)
{
  g_autoptr (GArray) opened = lks_array_new (sizeof (guint32));
  g_autoptr (LksScene) scene = NULL;

  *(guint32 *) lks_array_grow (opened) = 800;
  scene = lay_out (make_chain (1000, -1), make_chain (1000, 400),
                   &(LksFoldOptions){ .context = 1, .opened = opened }, 60000, NULL);
  g_assert_cmpuint (scene->fold->n_hidden, ==, 995);
}

static void
test_minimap_covers_nothing (void)
{
  g_autoptr (LksScene) scene = lay_out_plainly (make_chain (40, -1), make_chain (40, 20));
  LksGraphView view = { .scene = scene,
                        .width = 400,
                        .height = 300,
                        .y = scene->height / 2,
                        .zoom = 2,
                        .has_minimap = TRUE };
  guint n_on_map = 0, n_on_nodes = 0;

  /* From here the chain reaches to the right edge of the pane, and beyond. */
  view.x = scene->width / 2 - 80;
  for (int i = 0; i < 40 * 30; i++)
    {
      LksGraphView probe = view;
      div_t cell = div (i, 40);
      gboolean is_on_map =
          lks_graph_view_follow_minimap (&probe, 10.0 * cell.rem, 10.0 * cell.quot);
      gboolean is_on_node =
          lks_graph_view_pick (&view, 10.0 * cell.rem, 10.0 * cell.quot) != LKS_NONE;

      g_assert_false (is_on_map && is_on_node);
      n_on_map += is_on_map;
      n_on_nodes += is_on_node;
    }
  g_assert_cmpuint (n_on_map, >, 0);
  g_assert_cmpuint (n_on_nodes, >, 0);
}

static void
test_crash_falls_back (void)
{
  g_autoptr (LksScene) scene = NULL;

  use_helper ("#!/bin/sh\n[ $1 = sfdp ] || kill -KILL $$\nexec '" REAL_HELPER "' sfdp\n");
  scene = lay_out ("digraph { a -> b }", "digraph { a -> b }", &(LksFoldOptions){ 0 }, 60000, NULL);
  use_helper (NULL);

  g_assert_cmpstr (scene->fallback_reason, ==, "Graphviz crashed, so this is a simpler layout");
  g_assert_cmpstr (list_texts (scene), ==, "a|b|");
}

static void
test_timeout (void)
{
  g_autoptr (GError) error = NULL;

  use_helper ("#!/bin/sh\nexec sleep 600\n");
  g_assert_null (lay_out ("digraph { a }", "digraph { a }", &(LksFoldOptions){ 0 }, 30, &error));
  use_helper (NULL);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT);
}

static void
test_images (void)
{
  static const char *const signatures[] = { "<svg", "%PDF", "PNG" };
  g_autoptr (LksScene) scene = lay_out_plainly ("digraph { a -> b }", "digraph { a -> b -> c }");
  LksGraphView view = lks_graph_view_for_export (&(LksGraphView){ .scene = scene });

  for (LksImageFormat format = LKS_IMAGE_SVG; format <= LKS_IMAGE_PNG; format++)
    {
      g_autoptr (GBytes) image =
          lks_image_render (format, view.width, view.height, lks_graph_view_paint, &view, NULL);
      LksSlice bytes = { g_bytes_get_data (image, NULL), g_bytes_get_size (image) };

      g_assert_true (lks_slice_contains ((LksSlice){ bytes.data, 64 }, signatures[format]));

      /* The blue of the added node. */
      g_assert_true (format != LKS_IMAGE_SVG || lks_slice_contains (bytes, "rgb(10.196078%,"));
    }
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  use_helper (NULL);
  g_test_add_func ("/layout/record-and-html-labels", test_record_and_html_labels);
  g_test_add_func ("/layout/both-graphs-in-one-layout", test_both_graphs_in_one_layout);
  g_test_add_func ("/layout/files-are-not-read", test_files_are_not_read);
  g_test_add_func ("/layout/large-graph-is-folded", test_large_graph_is_folded);
  g_test_add_func ("/layout/far-node-has-context", test_far_node_has_context);
  g_test_add_func ("/layout/minimap-covers-nothing", test_minimap_covers_nothing);
  g_test_add_func ("/layout/crash-falls-back", test_crash_falls_back);
  g_test_add_func ("/layout/timeout", test_timeout);
  g_test_add_func ("/layout/images", test_images);

  return g_test_run ();
}
