/* SPDX-License-Identifier: MIT */

#include "formats/lks-load.h"
#include "model/lks-config.h"
#include "model/lks-graph.h"
#include "support/lks-test.h"

#include <sys/stat.h>
#include <unistd.h>

#define GRAPH "digraph { a -> b }"

static const char *
explain_failure (const char *path)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (lks_load (path, NULL, NULL, &error));
  lks_assert_contains (error->message, path);
  return lks_test_keep (g_strdup (error->message));
}

static const char *
list_problems_beside_graph (const char *name, const char *text)
{
  g_autoptr (LksRun) run = NULL;
  const char *path = lks_test_write (lks_test_keep (g_build_filename ("run", name, NULL)), text);

  lks_test_write ("run/z-sound.dot", GRAPH);
  run = lks_test_load (lks_test_path ("run"));
  g_assert_cmpuint (run->graphs->len, ==, 1);
  g_assert_no_errno (unlink (path));
  return lks_test_list_problems (run);
}

static void
test_nothing_usable (void)
{
  lks_assert_contains (explain_failure (lks_test_path ("absent")), "No such file");
  g_assert_no_errno (mkdir (lks_test_path ("empty"), 0700));
  lks_assert_contains (explain_failure (lks_test_path ("empty")), "is empty");
  lks_test_write ("raw/run_agent_info.csv", "unparsed");
  lks_assert_contains (explain_failure (lks_test_path ("raw")), "Looked for");
}

static void
test_found_by_content_at_any_depth (void)
{
  g_autoptr (LksRun) run = NULL;

  lks_test_write ("run/a/b/c/dump", "// no suffix\n" GRAPH);
  lks_test_write ("run/x/anything.txt", "Panel Config:\n  id: 1\n");
  lks_test_write ("run/.git/old.dot", GRAPH);
  lks_test_write ("run/a/._dump", GRAPH);
  run = lks_test_load (lks_test_path ("run"));

  g_assert_cmpuint (run->graphs->len, ==, 1);
  g_assert_cmpuint (run->panels->len, ==, 1);
  g_assert_cmpstr (lks_test_list_problems (run), ==, "");
}

static void
test_odd_entries (void)
{
  g_autoptr (LksRun) run = NULL;

  lks_test_write ("run/caf\xe9.dot", GRAPH);
  g_assert_no_errno (mkfifo (lks_test_path ("run/pipe"), 0600));
  g_assert_no_errno (symlink (".", lks_test_path ("run/loop")));
  run = lks_test_load (lks_test_path ("run"));

  g_assert_cmpuint (run->graphs->len, ==, 1);
  g_assert_cmpstr (
      lks_test_list_problems (run), ==,
      "loop: A link to a folder that was already read, left out\npipe: A pipe, socket or device, left out\n"
      "caf\xef\xbf\xbd.dot: The file’s name is not UTF-8, and is shown with replacements\n");
}

static void
test_broken_graph_spares_the_next (void)
{
  g_autofree char *opening = g_strnfill (20000, '{');
  g_autofree char *closing = g_strnfill (20000, '}');

  lks_assert_contains (list_problems_beside_graph ("a.dot", "digraph {\n a -> b\n c -> -> d\n}"),
                       "a.dot:3: Not valid DOT: syntax error near '->'");
  lks_assert_contains (list_problems_beside_graph ("a.dot", "digraph {\n a [label='cut"),
                       "a.dot:2: Not valid DOT");
  lks_assert_contains (list_problems_beside_graph ("a.dot", "digraph {\n a [label=<<b>cut"),
                       "a.dot:2: Not valid DOT");
  lks_assert_contains (list_problems_beside_graph ("a.dot", "digraph {\n a /* cut"),
                       "a.dot:2: Not valid DOT");
  lks_assert_contains (
      list_problems_beside_graph (
          "a.dot", lks_test_keep (g_strconcat ("digraph ", opening, "a", closing, NULL))),
      "a.dot:1: Nested or chained more deeply");
  g_assert_cmpstr (list_problems_beside_graph ("a.dot", ""), ==, "a.dot:1: The file is empty\n");
  g_assert_cmpstr (list_problems_beside_graph ("a.dot", "<html>"), ==,
                   "a.dot:1: Expected a Graphviz graph\n");
}

static void
test_graphs_of_one_file_share_nothing (void)
{
  g_autoptr (LksRun) run = lks_test_load (lks_test_write (
      "a.dot", "digraph {\n a -> b\n}\ndigraph {\n b -> \"%1\" -> <c> -> b -> \"%1\"\n}\n"
               "digraph {\n ->\n}\n"));
  const LksGraph *second = run->graphs->pdata[1];

  g_assert_cmpuint (second->nodes->len, ==, 3);
  g_assert_cmpuint (second->edges->len, ==, 4);
  g_assert_cmpstr (LKS_AT (second->nodes, LksNode, 0)->id, ==, "b");
  g_assert_cmpstr (LKS_AT (second->nodes, LksNode, 2)->id, ==, "c");
  lks_assert_contains (lks_test_list_problems (run), "a.dot:8: Not valid DOT");
}

static void
test_yaml_limits (void)
{
  g_autoptr (GString) bomb =
      g_string_new ("Panel Config:\n  a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n");
  g_autofree char *brackets = g_strnfill (300, '[');

  for (int i = 1; i < 12; i++)
    g_string_append_printf (bomb, "  a%d: &a%d [*a%d, *a%d, *a%d, *a%d, *a%d]\n", i, i, i - 1,
                            i - 1, i - 1, i - 1, i - 1);

  lks_assert_contains (list_problems_beside_graph ("p.yaml", bomb->str),
                       "Over the limit on values");
  lks_assert_contains (
      list_problems_beside_graph ("p.yaml",
                                  lks_test_keep (g_strconcat ("Panel Config: ", brackets, NULL))),
      "p.yaml:1: Over the limit on nesting");
  lks_assert_contains (
      list_problems_beside_graph ("p.yaml", "Panel Config:\n  id: 1\n   title: [\n"),
      "p.yaml:3: Not valid YAML");
}

static void
test_yaml_merges_and_repeats (void)
{
  g_autoptr (LksRun) run = lks_test_load (lks_test_write (
      "p.yaml", "shared: &s {a: 1, b: 2}\nPanel Config:\n  <<: *s\n  b: 3\n  c: 4\n  c: 5\n"));

  g_assert_cmpstr (lks_test_keep (lks_tree_to_text (((LksPanel *) run->panels->pdata[0])->body)),
                   ==, "{b: 3, c: 5, a: 1}");
  g_assert_cmpstr (lks_test_list_problems (run), ==,
                   "p.yaml:6: The key “c” is repeated; its last value is used\n");
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/load/nothing-usable", test_nothing_usable);
  g_test_add_func ("/load/found-by-content-at-any-depth", test_found_by_content_at_any_depth);
  g_test_add_func ("/load/odd-entries", test_odd_entries);
  g_test_add_func ("/load/broken-graph-spares-the-next", test_broken_graph_spares_the_next);
  g_test_add_func ("/load/graphs-of-one-file-share-nothing", test_graphs_of_one_file_share_nothing);
  g_test_add_func ("/load/yaml-limits", test_yaml_limits);
  g_test_add_func ("/load/yaml-merges-and-repeats", test_yaml_merges_and_repeats);

  return g_test_run ();
}
