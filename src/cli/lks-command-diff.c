/* lockstep-cli diff and show.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-locale.h"
#include "base/lks-locate.h"
#include "cli/lks-cli.h"
#include "cli/lks-gate.h"
#include "export/lks-report.h"

#include <glib/gi18n.h>
#include <gmodule.h>

enum
{
  FORMAT_TEXT,
  FORMAT_JSON,
  FORMAT_MARKDOWN,
  FORMAT_HTML
};

static const char *const formats[] = { "text", "json", "markdown", "html", NULL };

/* NULL if the module cannot be loaded. */
static const LksFigures *
load_figures (void)
{
  const LksFigures *figures = lks_load_module (LKS_FIGURES_MODULE, "lks_figures");

  if (figures == NULL)
    lks_cli_print_message (_ ("The report has no pictures: %s"), g_module_error ());
  return figures;
}

static GString *
write_report (const LksResults *results, int format, const char *output)
{
  if (format == FORMAT_JSON)
    return lks_report_to_json (results);
  if (format == FORMAT_HTML)
    return lks_report_to_html (results, load_figures ());
  return lks_report_to_prose (results, format == FORMAT_MARKDOWN      ? LKS_PROSE_MARKDOWN
                                       : lks_cli_wants_color (output) ? LKS_PROSE_COLORED_TEXT
                                                                      : LKS_PROSE_TEXT);
}

static LksExit
report (GOptionContext *context, GStrv *arguments, guint n_sides, GError **error)
{
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (LksComparison) comparison = NULL;
  g_autoptr (GString) text = NULL;
  g_autofree char *format_name = NULL;
  g_autofree char *output = NULL;
  g_auto (GStrv) conditions = NULL;
  int format = FORMAT_TEXT;
  LksGate gate;
  const GOptionEntry entries[] = {
    { "fail-on", 0, 0, G_OPTION_ARG_STRING_ARRAY, &conditions,
      lks_cli_describe_choices (_ ("Exit 1 on any of these; slower and memory may take =PERCENT"),
                                lks_gate_conditions),
      N_ ("LIST") },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name,
      lks_cli_describe_choices (_ ("The format of the report"), formats), N_ ("FORMAT") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("Write to this file"), N_ ("FILE") },
    G_OPTION_ENTRY_NULL,
  };

  lks_cli_add_query_options (context, query);
  g_option_context_add_main_entries (context, n_sides == LKS_N_SIDES ? entries : entries + 1,
                                     GETTEXT_PACKAGE);
  if (!lks_cli_parse (context, arguments, n_sides, n_sides, error) ||
      !lks_cli_parse_choice (format_name, formats, &format, error) ||
      (conditions != NULL && !lks_gate_parse (&gate, conditions, error)))
    return LKS_EXIT_TROUBLE;
  /* One who asks for a report gets all of it. Settings are small, and often explain a failure. */
  if (conditions != NULL && format_name == NULL && output == NULL)
    query->rules.unneeded = LKS_TOPIC_ANY & ~(gate.topics | LKS_TOPIC_CONFIG);
  if (format == FORMAT_JSON)
    lks_locale_reset ();
  query->omits_timeline = format != FORMAT_HTML && query->align_on == NULL;
  comparison = lks_cli_compare ((*arguments)[1], (*arguments)[2], query, error);
  if (comparison == NULL)
    return LKS_EXIT_TROUBLE;
  text = write_report (lks_comparison_get_results (comparison), format, output);
  if (!lks_cli_write (text, output, (const char *const *) *arguments + 1, error))
    return LKS_EXIT_TROUBLE;
  return conditions != NULL ? lks_gate_check (&gate, comparison, error) : LKS_EXIT_SUCCESS;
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
