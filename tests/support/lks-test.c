/* SPDX-License-Identifier: MIT */

#include "support/lks-test.h"

#include "base/lks-csv.h"
#include "base/lks-json.h"
#include "base/lks-number.h"
#include "export/lks-csv-writer.h"
#include "formats/lks-load.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <stdlib.h>

static char *scratch;

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *walk)
{
  return g_remove (path);
}

static void
remove_scratch (void)
{
  nftw (scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* GLib's own isolation of folders would hide the system's icons and MIME types from GTK. */
void
lks_test_init (int *argc, char ***argv)
{
  g_test_init (argc, argv, NULL);
  scratch = g_dir_make_tmp ("lockstep-test-XXXXXX", NULL);
  atexit (remove_scratch);
}

const char *
lks_test_keep (char *text)
{
  static GPtrArray *kept;

  if (kept == NULL)
    kept = g_ptr_array_new ();
  g_ptr_array_add (kept, text);
  return text;
}

/* In a folder of the running test's own. */
const char *
lks_test_path (const char *name)
{
  const char *path = lks_test_keep (g_build_filename (scratch, g_test_get_path (), name, NULL));

  g_assert_no_errno (g_mkdir_with_parents (lks_test_keep (g_path_get_dirname (path)), 0700));
  return path;
}

const char *
lks_test_write_bytes (const char *name, gconstpointer data, gsize length)
{
  const char *path = lks_test_path (name);

  g_assert_true (g_file_set_contents_full (path, data, (gssize) length,
                                           G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
  return path;
}

/* An apostrophe stands for a double quote, which keeps JSON and DOT in C strings readable. A
 * backquote stands for an apostrophe. */
const char *
lks_test_write (const char *name, const char *text)
{
  g_autofree char *contents = g_strdelimit (g_strdelimit (g_strdup (text), "'", '"'), "`", '\'');

  return lks_test_write_bytes (name, contents, strlen (contents));
}

const char *
lks_test_read (const char *path)
{
  g_autoptr (GError) error = NULL;
  char *text = NULL;

  g_file_get_contents (path, &text, NULL, &error);
  g_assert_no_error (error);
  return lks_test_keep (text);
}

static LksOutcome
run (char **argv)
{
  g_autoptr (GError) error = NULL;
  char *out, *err;
  int status;

  g_spawn_sync (NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, &status, &error);
  g_assert_no_error (error);
  if (!WIFEXITED (status))
    g_error ("%s crashed: %s", argv[0], err);
  return (LksOutcome){ WEXITSTATUS (status), lks_test_keep (out), lks_test_keep (err) };
}

const char *
lks_test_make_profile (const char *name, const char *options)
{
  const char *path = lks_test_path (name);
  g_auto (GStrv) words = g_strsplit (options, " ", -1);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) argv = NULL;

  g_strv_builder_add_many (builder, TEST_PYTHON, TEST_SOURCE_ROOT "/build-aux/make-profile.py",
                           path, NULL);
  g_strv_builder_addv (builder, (const char **) words);
  argv = g_strv_builder_end (builder);
  g_assert_cmpstr (run (argv).err, ==, "");
  return path;
}

const char *
lks_test_make_snapshot (const char *name, const char *options)
{
  lks_test_run_script (
      lks_test_keep (g_strdup_printf ("'%s' '%s/build-aux/madeup/snapshot.py' %s %s", TEST_PYTHON,
                                      TEST_SOURCE_ROOT, name, options)));
  return lks_test_path (name);
}

const char *
lks_test_sample (const char *name)
{
  const char *folder = g_getenv ("LOCKSTEP_SAMPLES");

  return lks_test_keep (g_build_filename (
      folder != NULL ? folder : TEST_SOURCE_ROOT "/../shared/samples", name, NULL));
}

/* Returns TRUE, having skipped the test, if there are none. */
gboolean
lks_test_skips_for_lack_of_samples (void)
{
  if (g_file_test (lks_test_sample ("ascend"), G_FILE_TEST_IS_DIR))
    return FALSE;

  g_test_skip ("Real profiles are not part of the project; LOCKSTEP_SAMPLES says where they are");
  return TRUE;
}

LksRun *
lks_test_load (const char *path)
{
  g_autoptr (GError) error = NULL;
  LksRun *loaded = lks_load (path, NULL, NULL, &error);

  g_assert_no_error (error);
  return loaded;
}

LksComparison *
lks_test_compare (const char *baseline, const char *candidate)
{
  LksComparison *comparison = lks_comparison_new ();

  lks_comparison_open (comparison, LKS_BASELINE, baseline);
  lks_comparison_open (comparison, LKS_CANDIDATE, candidate);
  lks_comparison_wait (comparison);
  LKS_FOR_EACH_SIDE (side)
    g_assert_no_error (lks_profile_get_error (lks_comparison_get_profile (comparison, side)));
  return comparison;
}

/* @query may be NULL. */
LksQueryReport *
lks_test_report (LksRun *baseline, LksRun *candidate, const LksQuery *query)
{
  g_autoptr (LksQuery) everything = lks_query_new ();
  g_autoptr (GError) error = NULL;
  LksQueryReport *report = lks_query_report_new (
      (LksRun *[]){ baseline, candidate }, query != NULL ? query : everything, NULL, NULL, &error);

  g_assert_no_error (error);
  return report;
}

/* Frees @table, and returns some of its CSV columns as "a b|a b|". Both lists take spaces. */
const char *
lks_test_columns (LksTable *table, const char *columns)
{
  g_autoptr (GString) written = lks_table_to_csv (table);

  lks_table_free (table);
  return lks_test_read_columns (lks_test_write_bytes ("table.csv", written->str, written->len),
                                columns);
}

/* Likewise, from a file of CSV. */
const char *
lks_test_read_columns (const char *path, const char *columns)
{
  g_autoptr (LksInput) input = lks_input_open (path, NULL, NULL, NULL);
  g_auto (GStrv) names = g_strsplit (columns, " ", -1);
  g_autoptr (LksCsv) csv = lks_csv_new (input, (const char *const *) names);
  GString *text = g_string_new (NULL);

  while (lks_csv_next_row (csv))
    for (char **name = names; *name != NULL; name++)
      {
        LksSlice cell = lks_csv_get_text (csv, lks_csv_find_column (csv, *name));

        g_assert_cmpuint (lks_csv_find_column (csv, *name), !=, LKS_NONE);
        g_string_append_printf (text, "%.*s%c", (int) MAX (cell.length, 1),
                                cell.length > 0 ? cell.data : "-", name[1] != NULL ? ' ' : '|');
      }
  return lks_test_keep (g_string_free (text, FALSE));
}

LksTree *
lks_test_parse_json (const char *text)
{
  g_autoptr (LksInput) input =
      lks_input_open (lks_test_write_bytes ("parsed.json", text, strlen (text)), NULL, NULL, NULL);
  g_autoptr (LksJson) json = lks_json_new (input);
  LksTree *tree = lks_json_read_tree (json);

  lks_json_expect_end (json);
  g_assert_cmpstr (lks_json_get_error (json), ==, NULL);
  return tree;
}

/* @path is keys and indexes, such as "graphs/0/nodes". */
const LksTree *
lks_test_find (const LksTree *tree, const char *path)
{
  g_auto (GStrv) parts = g_strsplit (path, "/", -1);

  for (char **part = parts; tree != NULL && *part != NULL; part++)
    {
      gint64 index = lks_parse_digits (*part, NULL);

      if (tree->kind == LKS_TREE_LIST)
        tree = index >= 0 && index < tree->children->len ? tree->children->pdata[index] : NULL;
      else
        tree = lks_tree_get (tree, *part);
    }
  return tree;
}

const char *
lks_test_text_at (const LksTree *tree, const char *path)
{
  const LksTree *found = lks_test_find (tree, path);

  return found != NULL ? lks_test_keep (lks_tree_to_text (found)) : NULL;
}

const char *
lks_test_list_problems (const LksRun *loaded)
{
  GString *text = g_string_new (NULL);

  LKS_FOR_EACH_POINTER (LksProblem, problem, loaded->problems)
    {
      g_autofree char *place = lks_problem_format_place (problem);

      g_string_append_printf (text, "%s: %s\n", place != NULL ? place : "-", problem->message);
    }
  return lks_test_keep (g_string_free (text, FALSE));
}

LksOutcome
lks_test_run_cli (const char *first, ...)
{
  g_autoptr (GPtrArray) argv = g_ptr_array_new ();
  va_list arguments;

  g_ptr_array_add (argv, (gpointer) TEST_PROGRAMS "/lockstep-cli");
  va_start (arguments, first);
  for (const char *argument = first; argument != NULL; argument = va_arg (arguments, const char *))
    g_ptr_array_add (argv, (gpointer) argument);
  va_end (arguments);
  g_ptr_array_add (argv, NULL);
  return run ((char **) argv->pdata);
}

/* Runs in the scratch folder, with lockstep-cli on the path. Every command has to succeed. */
LksOutcome
lks_test_run_script (const char *script)
{
  g_autofree char *whole =
      g_strconcat ("mkdir -p \"$1\"; cd \"$1\"; PATH=$2:$PATH; ", script, NULL);
  LksOutcome outcome = run ((char **) (const char *[]){ "/bin/sh", "-ec", whole, "sh",
                                                        lks_test_path (""), TEST_PROGRAMS, NULL });

  if (outcome.status != 0)
    g_error ("%s: exit %d: %s", script, outcome.status, outcome.err);
  return outcome;
}

LksTree *
lks_test_diff_json (const char *baseline, const char *candidate)
{
  LksOutcome outcome = lks_test_run_cli ("diff", baseline, candidate, "--format", "json", NULL);

  if (outcome.status != 0)
    g_error ("%s", outcome.err);
  return lks_test_parse_json (outcome.out);
}
