/* lockstep-cli diff and show.
 *
 * SPDX-License-Identifier: MIT
 */

#include "cli/lks-cli.h"
#include "export/lks-report.h"

#include <glib/gi18n.h>

enum
{
  FORMAT_TEXT,
  FORMAT_JSON
};

static LksExit
report (GOptionContext *context, GStrv *arguments, guint n_sides, GError **error)
{
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (LksComparison) comparison = NULL;
  g_autoptr (GString) text = NULL;
  g_autofree char *format_name = NULL;
  g_autofree char *output = NULL;
  int format = FORMAT_TEXT;
  const GOptionEntry entries[] = {
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name, N_ ("text or json"), N_ ("FORMAT") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("Write to this file"), N_ ("FILE") },
    G_OPTION_ENTRY_NULL,
  };

  lks_cli_add_query_options (context, query);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!lks_cli_parse (context, arguments, n_sides, n_sides, error) ||
      !lks_cli_parse_choice (format_name, (const char *const[]){ "text", "json", NULL }, &format,
                             error))
    return LKS_EXIT_TROUBLE;

  if (format == FORMAT_JSON)
    lks_locale_reset ();

  comparison = lks_cli_compare ((*arguments)[1], (*arguments)[2], query, error);
  if (comparison == NULL)
    return LKS_EXIT_TROUBLE;

  text = format == FORMAT_JSON ? lks_report_to_json (comparison)
                               : lks_report_to_text (comparison, lks_cli_wants_color (output));
  return lks_cli_exit (lks_cli_write (text, output, (const char *const *) *arguments + 1, error));
}

static LksExit
run_diff (GOptionContext *context, GStrv *arguments, GError **error)
{
  return report (context, arguments, 2, error);
}

static LksExit
run_show (GOptionContext *context, GStrv *arguments, GError **error)
{
  return report (context, arguments, 1, error);
}

const LksCommand lks_command_diff = { "diff", N_ ("BASELINE CANDIDATE"),
                                      N_ ("Compare two profile folders or files"), run_diff };

const LksCommand lks_command_show = { "show", N_ ("PROFILE"), N_ ("Describe one profile"),
                                      run_show };
