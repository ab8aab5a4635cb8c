/* SPDX-License-Identifier: MIT */

#include "formats/graphs/lks-cgraph.h"
#include "support/lks-test.h"

#include <sys/stat.h>

/* "id=colour" for each node that has one, and "tail>head=colour" for each such edge. */
static const char *
list_colors (const char *name)
{
  g_autofree char *message = NULL;
  gint64 line;
  g_autoptr (LksCgraph) graph = lks_cgraph_read (lks_slice (lks_test_read (lks_test_path (name))),
                                                 LKS_CGRAPH_TO_COPY, &line, &message);
  GString *text = g_string_new (NULL);

  g_assert_cmpstr (message, ==, NULL);
  for (Agnode_t *node = agfstnode (graph); node != NULL; node = agnxtnode (graph, node))
    {
      const char *color = agget (node, (char *) "color");

      if (color != NULL && color[0] != '\0')
        g_string_append_printf (text, "%s=%s ", agnameof (node), color);
      for (Agedge_t *edge = agfstout (graph, node); edge != NULL; edge = agnxtout (graph, edge))
        if ((color = agget (edge, (char *) "color")) != NULL && color[0] != '\0')
          g_string_append_printf (text, "%s>%s=%s ", agnameof (node), agnameof (aghead (edge)),
                                  color);
    }
  return lks_test_keep (g_strchomp (g_string_free (text, FALSE)));
}

static void
test_three_graphs (void)
{
  LksOutcome outcome = lks_test_run_cli (
      "dot-diff",
      lks_test_write ("0.dot", "digraph { a[]; m [label='f32[4] blue @@ invis']; a -> m }"),
      lks_test_write ("1.dot",
                      "digraph {\r\n  m [label='f32[8] blue @@ invis']\r\n  a -> m; m -> t\r\n}"),
      lks_test_write ("2.dot", "digraph { a; m [label='f32[8] blue @@ invis']; m -> a }"), "-o",
      lks_test_keep (g_strconcat (lks_test_path ("new"), "/run.v2", NULL)), NULL);

  g_assert_cmpint (outcome.status, ==, 0);
  g_assert_cmpstr (list_colors ("new/run.v2_0000.dot"), ==, "m=red");
  g_assert_cmpstr (list_colors ("new/run.v2_0001.dot"), ==, "m=blue m>t=yellow t=yellow a>m=red");
  g_assert_cmpstr (list_colors ("new/run.v2_0002.dot"), ==, "m>a=blue");
  lks_assert_contains (lks_test_read (lks_test_path ("new/run.v2_0000.dot")),
                       "f32[4] blue @@ invis");
  g_assert_true (g_str_has_prefix (lks_test_read (lks_test_path ("new/run.v2_0002.pdf")), "%PDF"));
}

static void
test_own_colors_survive_a_rerun (void)
{
  const char *before = lks_test_write ("0.dot", "digraph { a }"),
             *after = lks_test_write (
                 "1.dot",
                 "digraph { a -> b [color=green]; b [color=pink style=filled label='caf\xe9'] }");

  lks_test_run_cli ("dot-diff", "-d", before, after, "--output", lks_test_path ("x"), NULL);
  g_assert_cmpstr (list_colors ("x_0001.dot"), ==, "b=blue a>b=blue:green");
  lks_assert_contains (lks_test_read (lks_test_path ("x_0001.dot")), "fillcolor=pink");
  g_assert_false (g_file_test (lks_test_path ("x_0001.pdf"), G_FILE_TEST_EXISTS));

  lks_test_run_cli ("dot-diff", "--dot-only", lks_test_path ("x_0001.dot"), "-o",
                    lks_test_path ("y"), NULL);
  g_assert_cmpstr (list_colors ("y_0000.dot"), ==, "b=pink a>b=green");
}

static void
test_refusals (void)
{
  const char *sound = lks_test_write ("g_0001.dot", "digraph { a }");
  LksOutcome broken =
      lks_test_run_cli ("dot-diff", sound, lks_test_write ("bad.dot", "digraph {\n a -> }"), "-o",
                        lks_test_path ("x"), NULL);
  LksOutcome clash = lks_test_run_cli ("dot-diff", sound, sound, "-o", lks_test_path ("g"), NULL);

  g_assert_cmpint (broken.status, ==, 2);
  lks_assert_contains (broken.err, "bad.dot:2");
  g_assert_cmpint (clash.status, ==, 2);
  g_assert_cmpstr (lks_test_read (sound), ==, "digraph { a }");
  g_assert_false (g_file_test (lks_test_path ("x_0000.dot"), G_FILE_TEST_EXISTS) ||
                  g_file_test (lks_test_path ("g_0000.dot"), G_FILE_TEST_EXISTS));
}

static void
test_pdf_reaches_nowhere (void)
{
  const char *path = lks_test_write (
      "0.dot",
      "digraph { URL='secret' node [image='secret'] a [href='secret'] b [label=<<table><tr><td><IMG SRC='secret'/></td></tr></table>>] }");
  const char *helper =
      lks_test_write ("helper", lks_test_keep (g_strdup_printf ("#!/bin/sh\ncat >'%s'\necho done\n",
                                                                lks_test_path ("request"))));

  g_assert_no_errno (chmod (helper, 0700));
  g_setenv ("LOCKSTEP_LAYOUT_HELPER", helper, TRUE);
  g_assert_cmpint (lks_test_run_cli ("dot-diff", path, "-o", lks_test_path ("x"), NULL).status, ==,
                   0);
  g_unsetenv ("LOCKSTEP_LAYOUT_HELPER");
  g_assert_null (strstr (lks_test_read (lks_test_path ("request")), "secret"));
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/dot-diff/three-graphs", test_three_graphs);
  g_test_add_func ("/dot-diff/own-colors-survive-a-rerun", test_own_colors_survive_a_rerun);
  g_test_add_func ("/dot-diff/refusals", test_refusals);
  g_test_add_func ("/dot-diff/pdf-reaches-nowhere", test_pdf_reaches_nowhere);

  return g_test_run ();
}
