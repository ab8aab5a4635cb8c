/* lockstep-cli first-diff.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-locale.h"
#include "cli/lks-cli.h"
#include "export/lks-report.h"

#include <glib/gi18n.h>

static const char *const formats[] = { "text", "json", NULL };

static LksExit
run_first_diff (GOptionContext *context, GStrv *arguments, GError **error)
{
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (LksComparison) comparison = NULL;
  g_autoptr (GString) text = NULL;
  g_autofree char *format_name = NULL;
  g_autofree char *output = NULL;
  const LksDivergence *divergence;
  const LksDiff *diff;
  int is_json = FALSE;
  const GOptionEntry entries[] = {
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name,
      lks_cli_describe_choices (_ ("The format of the report"), formats), N_ ("FORMAT") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("Write to this file"), N_ ("FILE") },
    G_OPTION_ENTRY_NULL,
  };

  lks_cli_add_query_options (context, query);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!lks_cli_parse (context, arguments, 2, 2, error) ||
      !lks_cli_parse_choice (format_name, formats, &is_json, error))
    return LKS_EXIT_TROUBLE;
  if (is_json)
    lks_locale_reset ();
  query->rules.reads_any_file = query->omits_timeline = TRUE;
  comparison = lks_cli_compare ((*arguments)[1], (*arguments)[2], query, error);
  if (comparison == NULL)
    return LKS_EXIT_TROUBLE;
  divergence = lks_comparison_get_divergence (comparison);
  diff = lks_comparison_get_diff (comparison);
  if (divergence->sources->len == 0 && !lks_diff_has_folders_of_graphs (diff))
    {
      g_set_error_literal (
          error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
          _ ("Neither side has logs, recordings, collectives or graphs; “lockstep-cli diff” compares settings"));
      return LKS_EXIT_TROUBLE;
    }
  text = is_json ? lks_divergence_to_json (lks_comparison_get_results (comparison))
                 : lks_divergence_to_prose (lks_comparison_get_results (comparison),
                                            lks_cli_wants_color (output) ? LKS_PROSE_COLORED_TEXT
                                                                         : LKS_PROSE_TEXT);
  if (!lks_cli_write (text, output, (const char *const *) *arguments + 1, error))
    return LKS_EXIT_TROUBLE;
  if (divergence->n_diverged > 0 ||
      (lks_diff_has_folders_of_graphs (diff) && lks_diff_count_changed_graphs (diff) > 0))
    return LKS_EXIT_HOLDS;
  return lks_cli_exit (lks_cli_check_whole (
      comparison, LKS_TOPIC_RECORDS | LKS_TOPIC_TRACES | LKS_TOPIC_GRAPHS, error));
}

const LksCommand lks_command_first_diff = {
  "first-diff", N_ ("A B"), N_ ("Find the first point where two files or folders stop agreeing"),
  run_first_diff
};
