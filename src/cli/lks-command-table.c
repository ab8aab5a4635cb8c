/* lockstep-cli table.
 *
 * SPDX-License-Identifier: MIT
 */

#include "cli/lks-cli.h"
#include "compare/communication/lks-comm-tables.h"
#include "compare/config/lks-config-table.h"
#include "compare/kernels/lks-kernel-table.h"
#include "compare/memory/lks-memory-table.h"
#include "compare/metrics/lks-metric-tables.h"
#include "compare/time/lks-ledger-tables.h"
#include "export/lks-csv-writer.h"
#include "export/lks-metric-report.h"

#include <glib/gi18n.h>

static const char *const names[] = { "timeline", "durations", "operators",  "bandwidth",
                                     "packets",  "matrix",    "slow-ranks", "advice",
                                     "kernels",  "ledger",    "calls",      "memory",
                                     "config",   "metrics",   "counters",   NULL };

static const LksTableFunc rank_tables[] = {
  lks_timeline_table_new,   lks_durations_table_new, lks_collectives_table_new,
  lks_bandwidth_table_new,  lks_packets_table_new,   lks_matrix_table_new,
  lks_slow_ranks_table_new, lks_advice_table_new,    lks_kernel_table_new,
  lks_ledger_table_new,     lks_calls_table_new,     lks_memory_table_new,
};

static gboolean
sort (LksTable *table, const char *column, GError **error)
{
  gboolean descending = column[0] == '-';
  guint field;
  LksPart part;

  if (!lks_csv_find_field (table, column + descending, &field, &part))
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   _ ("The table has no column “%s”"), column + descending);
      return FALSE;
    }
  lks_table_reorder (table, field, part, descending);
  return TRUE;
}

/* Says what to do if a side has no panels. */
static LksTable *
make_metrics_table (const LksMetricDiff *diff)
{
  g_autofree char *advice = lks_advise_on_panels (diff);
  LksTable *table = lks_metrics_table_new (diff);

  if (advice != NULL)
    {
      lks_cli_print_message ("%s: %s", g_get_prgname (), advice);
      table->excuse = NULL;
    }
  return table;
}

static LksExit
run_table (GOptionContext *context, GStrv *arguments, GError **error)
{
  g_autoptr (LksQuery) query = lks_query_new ();
  g_autoptr (LksComparison) comparison = NULL;
  g_autoptr (LksTable) table = NULL;
  g_autoptr (GString) csv = NULL;
  g_autofree char *output = NULL;
  g_autofree char *sort_column = NULL;
  g_autofree char *list = g_strjoinv (", ", (char **) names);
  g_autofree char *description = g_strdup_printf (_ ("NAME is one of: %s\n"), list);
  const LksQueryReport *report;
  int which = 0;
  const GOptionEntry entries[] = {
    { "sort", 0, 0, G_OPTION_ARG_STRING, &sort_column,
      N_ ("Sort by a column; a minus before it reverses the order"), N_ ("COLUMN") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("Write to this file"), N_ ("FILE") },
    G_OPTION_ENTRY_NULL,
  };

  lks_cli_add_query_options (context, query);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  g_option_context_set_description (context, description);
  if (!lks_cli_parse (context, arguments, 2, 3, error) ||
      !lks_cli_parse_choice ((*arguments)[1], names, &which, error))
    return LKS_EXIT_TROUBLE;

  lks_locale_reset ();
  comparison = lks_cli_compare ((*arguments)[2], (*arguments)[3], query, error);
  if (comparison == NULL)
    return LKS_EXIT_TROUBLE;

  /* Snapshots have memory, but no ranks. */
  report = strcmp (names[which], "memory") == 0 ? lks_comparison_get_results (comparison)->report
                                                : lks_comparison_get_report (comparison);
  if (which == G_N_ELEMENTS (rank_tables))
    table = lks_config_table_new (lks_comparison_get_diff (comparison)->config);
  else if (strcmp (names[which], "metrics") == 0)
    table = make_metrics_table (lks_comparison_get_results (comparison)->metrics);
  else if (strcmp (names[which], "counters") == 0)
    table = lks_counters_table_new (lks_comparison_get_results (comparison)->metrics);
  else if (report != NULL)
    table = rank_tables[which](report);
  else
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                           _ ("Neither side has a profile of any rank"));
      return LKS_EXIT_TROUBLE;
    }

  if (sort_column != NULL && !sort (table, sort_column, error))
    return LKS_EXIT_TROUBLE;
  if (table->records->len == 0 && table->excuse != NULL)
    lks_cli_print_message ("%s: %s", g_get_prgname (), table->excuse);

  csv = lks_table_to_csv (table);
  return lks_cli_exit (lks_cli_write (csv, output, (const char *const *) *arguments + 2, error));
}

const LksCommand lks_command_table = { "table", N_ ("NAME BASELINE [CANDIDATE]"),
                                       N_ ("Print a table of the window as CSV"), run_table };
