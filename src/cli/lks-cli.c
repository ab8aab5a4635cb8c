/* SPDX-License-Identifier: MIT */

#include "cli/lks-cli.h"

#include "base/lks-output.h"
#include "base/lks-text.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

/* Leaves the command's name and its operands in @arguments. */
gboolean
lks_cli_parse (GOptionContext *context,
               GStrv *arguments,
               guint min_operands,
               guint max_operands,
               GError **error)
{
  guint length = 0;

  if (!g_option_context_parse_strv (context, arguments, error))
    return FALSE;

  /* GOption keeps a "--" that protects something. */
  for (gsize i = 0, n_removed = 0; (*arguments)[i] != NULL; i++)
    {
      if (n_removed == 0 && strcmp ((*arguments)[i], "--") == 0)
        {
          g_free ((*arguments)[i]);
          n_removed++;
        }
      else
        (*arguments)[length++] = (*arguments)[i];
    }
  (*arguments)[length] = NULL;

  if (length - 1 >= min_operands && length - 1 <= max_operands)
    return TRUE;

  g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                       length - 1 < min_operands ? _ ("Too few arguments")
                                                 : _ ("Too many arguments"));
  return FALSE;
}

/* A @text of NULL leaves @choice as it is. */
gboolean
lks_cli_parse_choice (const char *text, const char *const *choices, int *choice, GError **error)
{
  g_autofree char *list = NULL;

  for (int i = 0; text != NULL && choices[i] != NULL; i++)
    if (strcmp (text, choices[i]) == 0)
      {
        *choice = i;
        return TRUE;
      }
  if (text == NULL)
    return TRUE;

  list = g_strjoinv (", ", (char **) choices);
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _ ("“%s” is not one of: %s"), text,
               list);
  return FALSE;
}

/* For --help, from which the shells' completion reads the choices. @description is translated. */
const char *
lks_cli_describe_choices (const char *description, const char *const *choices)
{
  g_autofree char *list = g_strjoinv ("|", (char **) choices);
  g_autofree char *text = g_strdup_printf ("%s [%s]", description, list);

  return g_intern_string (text);
}

/* Takes "5" or "2.5%". */
gboolean
lks_cli_parse_percent (const char *text, double *share, GError **error)
{
  char *end;

  *share = g_ascii_strtod (text, &end) / 100;
  if (g_ascii_isdigit (text[text[0] == '.']) && end[*end == '%'] == '\0')
    return TRUE;
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _ ("“%s” is not a percentage"),
               text);
  return FALSE;
}

/* One line on standard error, inert whatever it quotes. */
void
lks_cli_print_message (const char *format, ...)
{
  g_autofree char *message = NULL;
  g_autofree char *inert = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  inert = lks_text_for_terminal (message);
  fprintf (stderr, "%s\n", inert);
}

/* In the form that editors jump to. */
void
lks_cli_print_problem (const LksProblem *problem, const char *folder)
{
  g_autofree char *place = lks_problem_format_place (problem);
  g_autofree char *path = g_build_filename (folder, place, NULL);

  lks_cli_print_message ("%s: %s: %s", path,
                         problem->severity == LKS_SEVERITY_ERROR ? _ ("error") : _ ("warning"),
                         problem->message);
}

/* @run is NULL if the problem is with both sides. */
static void
print_problem (const LksProblem *problem, const LksRun *run)
{
  g_autofree char *folder = run != NULL && run->is_single_file && problem->file != NULL
                                ? g_path_get_dirname (run->path)
                                : g_strdup (run != NULL ? run->path : g_get_prgname ());

  lks_cli_print_problem (problem, folder);
}

static void
print_problems (LksComparison *comparison)
{
  GListModel *problems = lks_comparison_get_problems (comparison);

  for (guint i = 0; i < g_list_model_get_n_items (problems); i++)
    {
      g_autoptr (LksItem) item = g_list_model_get_item (problems, i);
      const LksSidedProblem *sided = lks_item_get_pointer (item);
      const LksRun *run =
          sided->side >= 0 ? lks_comparison_get_diff (comparison)->runs[sided->side] : NULL;

      print_problem (sided->problem, run);
    }
}

static void
on_activity (LksProfile *profile)
{
  g_autofree char *inert = lks_text_for_terminal (lks_profile_get_activity (profile));
  g_autofree char *line = lks_text_shorten (inert, 78);

  fprintf (stderr, CLEAR_LINE "%s", line);
}

/* Takes a reference for good: freeing millions of small parts takes longer than exiting. */
static void
keep_until_exit (gpointer reference)
{
  static GSList *kept;

  kept = g_slist_prepend (kept, reference);
}

/* Loads and compares, reporting progress and problems. @candidate may be NULL. */
LksComparison *
lks_cli_compare (const char *baseline, const char *candidate, const LksQuery *query, GError **error)
{
  g_autoptr (LksComparison) comparison = lks_comparison_new ();
  const char *paths[] = { baseline, candidate };
  gboolean shows_progress = isatty (STDERR_FILENO) && g_strcmp0 (g_getenv ("TERM"), "dumb") != 0;
  const GError *failure = NULL;

  /* First for its rules, which choose the files, and below for the rest, which opening resets. */
  if (query != NULL)
    lks_selection_set_query (lks_comparison_get_selection (comparison), query);
  LKS_FOR_EACH_SIDE (side)
    {
      if (paths[side] == NULL)
        continue;

      lks_comparison_open (comparison, side, paths[side]);
      if (shows_progress)
        g_signal_connect (lks_comparison_get_profile (comparison, side), "notify::activity",
                          G_CALLBACK (on_activity), NULL);
    }

  if (query != NULL)
    lks_selection_set_query (lks_comparison_get_selection (comparison), query);
  lks_comparison_wait (comparison);
  lks_scratch_yield_to_signal ();
  if (shows_progress)
    fputs (CLEAR_LINE, stderr);

  LKS_FOR_EACH_SIDE (side)
    if (failure == NULL && paths[side] != NULL)
      failure = lks_profile_get_error (lks_comparison_get_profile (comparison, side));
  if (failure == NULL)
    failure = lks_comparison_get_query_error (comparison);
  if (failure != NULL)
    {
      g_propagate_error (error, g_error_copy (failure));
      return NULL;
    }

  print_problems (comparison);
  keep_until_exit (g_object_ref (comparison));
  return g_steal_pointer (&comparison);
}

static gboolean
spoils (const LksSidedProblem *sided, const LksDiff *diff, LksTopics topics)
{
  const char *file = sided->problem->file;
  const LksInventoryItem *item =
      sided->side >= 0 ? lks_inventory_find (diff->runs[sided->side]->inventory, file) : NULL;
  const LksInventoryItem *twin =
      item != NULL && lks_diff_has_both_sides (diff)
          ? lks_inventory_find (diff->runs[LKS_OTHER_SIDE (sided->side)]->inventory, file)
          : NULL;

  if (item != NULL && (item->topics & topics) == 0)
    return FALSE;

  /* Settings that do not parse only earn a warning, but they may hide a change. */
  return sided->problem->severity == LKS_SEVERITY_ERROR ||
         (twin != NULL && twin->use == LKS_USE_CONFIG && item->use == LKS_USE_UNREADABLE);
}

/* No file that could not be read is evidence that nothing changed, if it bears on @topics. */
gboolean
lks_cli_check_whole (LksComparison *comparison, LksTopics topics, GError **error)
{
  gboolean is_whole = TRUE;

  LKS_FOR_EACH_POINTER (LksSidedProblem, sided, lks_comparison_get_results (comparison)->problems)
    is_whole = is_whole && !spoils (sided, lks_comparison_get_diff (comparison), topics);
  if (is_whole)
    return TRUE;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                       _ ("Not every file could be read whole, so the answer is unknown"));
  return FALSE;
}

/* For commands that write files from what they read, and so cannot go on without part of it. */
LksRun *
lks_cli_load_whole (const char *path, GError **error)
{
  g_autoptr (LksProfile) profile = lks_profile_new (path);

  return lks_cli_await_whole (profile, error);
}

LksRun *
lks_cli_await_whole (LksProfile *profile, GError **error)
{
  gboolean is_whole = TRUE;
  LksRun *run;

  while (lks_profile_get_state (profile) == LKS_PROFILE_LOADING)
    g_main_context_iteration (NULL, TRUE);

  run = lks_profile_get_run (profile);
  if (run == NULL)
    {
      g_propagate_error (error, g_error_copy (lks_profile_get_error (profile)));
      return NULL;
    }

  LKS_FOR_EACH_POINTER (LksProblem, problem, run->problems)
    {
      print_problem (problem, run);
      is_whole = is_whole && problem->severity != LKS_SEVERITY_ERROR;
    }
  keep_until_exit (lks_run_ref (run));
  if (is_whole)
    return lks_run_ref (run);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("“%s” could not be read whole, so nothing was written"), run->path);
  return NULL;
}

gboolean
lks_cli_wants_color (const char *output)
{
  const char *no_color = g_getenv ("NO_COLOR");

  return output == NULL && isatty (STDOUT_FILENO) && (no_color == NULL || no_color[0] == '\0') &&
         g_strcmp0 (g_getenv ("TERM"), "dumb") != 0;
}

/* To the file @output, which may not lie in any of @inputs, or else to standard output. */
gboolean
lks_cli_write (const GString *text, const char *output, const char *const *inputs, GError **error)
{
  if (output != NULL && strcmp (output, "-") != 0)
    return lks_output_check_outside_all (output, inputs, error) &&
           lks_output_write (output, text->str, text->len, error);

  if (fwrite (text->str, 1, text->len, stdout) == text->len && fflush (stdout) == 0)
    return TRUE;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (errno),
               _ ("Cannot write to standard output: %s"), g_strerror (errno));
  return FALSE;
}
