/* lockstep-cli dot-diff.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-output.h"
#include "base/lks-text.h"
#include "cli/lks-cli.h"
#include "cli/lks-dot-diff.h"
#include "export/lks-phrases.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *const *paths;
  const char *base;
  gboolean is_dot_only;
  GPtrArray *runs;
  GPtrArray *steps;
} Series;

static const LksGraph *
get_graph (const Series *series, guint index)
{
  return ((LksRun *) series->runs->pdata[index])->graphs->pdata[0];
}

static char *
name_output (const Series *series, guint index, const char *suffix)
{
  return g_strdup_printf ("%s_%04u.%s", series->base, index, suffix);
}

/* Everything is read and checked before anything is written. */
static gboolean
read_series (Series *series, GError **error)
{
  for (guint i = 0; series->paths[i] != NULL; i++)
    {
      g_autofree char *dot_name = name_output (series, i, "dot");
      g_autofree char *pdf_name = name_output (series, i, "pdf");
      LksRun *run = lks_cli_load_whole (series->paths[i], error);

      if (run == NULL)
        return FALSE;
      g_ptr_array_add (series->runs, run);

      if (!run->is_single_file || run->graphs->len != 1)
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                       _ ("“%s” is not a file with one graph"), run->path);
          return FALSE;
        }
      if (!lks_output_check_outside_all (dot_name, series->paths, error) ||
          !lks_output_check_outside_all (pdf_name, series->paths, error))
        return FALSE;
      if (i > 0)
        g_ptr_array_add (series->steps, lks_graph_diff_new (get_graph (series, i - 1),
                                                            get_graph (series, i), NULL));
    }
  return TRUE;
}

static gboolean
write_graph (const Series *series, guint index, gboolean as_pdf, GString *summary, GError **error)
{
  const LksGraphDiff *before = index > 0 ? series->steps->pdata[index - 1] : NULL;
  const LksGraphDiff *after = index < series->steps->len ? series->steps->pdata[index] : NULL;
  g_autofree char *name = name_output (series, index, as_pdf ? "pdf" : "dot");
  g_autofree char *inert_name = lks_text_for_terminal (name);
  g_autofree char *counts = before != NULL && !as_pdf ? lks_phrase_graph_counts (before) : NULL;
  g_autoptr (GString) dot = lks_dot_diff_write (series->paths[index], get_graph (series, index),
                                                before, after, as_pdf, error);
  g_autoptr (GBytes) pdf = dot != NULL && as_pdf ? lks_dot_to_pdf (dot, error) : NULL;

  if (dot == NULL || (as_pdf && pdf == NULL) || !lks_output_make_parents (name, error))
    return FALSE;

  g_string_append_printf (summary, "%s%s%s\n", inert_name, counts != NULL ? ": " : "",
                          counts != NULL ? counts : "");
  return as_pdf
             ? lks_output_write (name, g_bytes_get_data (pdf, NULL), g_bytes_get_size (pdf), error)
             : lks_output_write (name, dot->str, dot->len, error);
}

static LksExit
run_dot_diff (GOptionContext *context, GStrv *arguments, GError **error)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) lks_run_unref);
  g_autoptr (GPtrArray) steps =
      g_ptr_array_new_with_free_func ((GDestroyNotify) lks_graph_diff_unref);
  g_autoptr (GString) summary = g_string_new (NULL);
  g_autofree char *base = NULL;
  Series series = { .runs = runs, .steps = steps };
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &base,
      N_ ("Write BASE_0000.dot and so on; dot_output by default"), N_ ("BASE") },
    { "dot-only", 'd', 0, G_OPTION_ARG_NONE, &series.is_dot_only, N_ ("Write no PDF files"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!lks_cli_parse (context, arguments, 1, G_MAXUINT, error))
    return LKS_EXIT_TROUBLE;

  series.paths = (const char *const *) *arguments + 1;
  series.base = base != NULL ? base : "dot_output";
  if (!read_series (&series, error))
    return LKS_EXIT_TROUBLE;

  for (guint i = 0; i < runs->len; i++)
    if (!write_graph (&series, i, FALSE, summary, error) ||
        (!series.is_dot_only && !write_graph (&series, i, TRUE, summary, error)))
      return LKS_EXIT_TROUBLE;
  return lks_cli_exit (lks_cli_write (summary, NULL, NULL, error));
}

const LksCommand lks_command_dot_diff = {
  "dot-diff", N_ ("FILE..."), N_ ("Outline what changes from each DOT file to the next"),
  run_dot_diff
};
