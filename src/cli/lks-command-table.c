/* lockstep-cli table.
 *
 * SPDX-License-Identifier: MIT
 */

#include "cli/lks-cli.h"
#include "document/lks-table-model.h"
#include "export/lks-csv-writer.h"
#include "export/lks-metric-report.h"
#include "export/tables/lks-comm-tables.h"
#include "export/tables/lks-config-table.h"
#include "export/tables/lks-kernel-table.h"
#include "export/tables/lks-ledger-tables.h"
#include "export/tables/lks-memory-table.h"
#include "export/tables/lks-metric-tables.h"

#include <glib/gi18n.h>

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
make_metrics_table (const LksResults *results)
{
  g_autofree char *advice = lks_advise_on_panels (results->metrics);
  LksTable *table = lks_metrics_table_new (results->metrics);

  if (advice != NULL)
    {
      lks_cli_print_message ("%s: %s", g_get_prgname (), advice);
      table->empty_reason = NULL;
    }
  return table;
}

static LksTable *
make_counters_table (const LksResults *results)
{
  return lks_counters_table_new (results->metrics);
}

static LksTable *
make_config_table (const LksResults *results)
{
  return lks_config_table_new (results->diff->config);
}

/* Snapshots have memory, but no ranks. */
static LksTable *
make_memory_table (const LksResults *results)
{
  return lks_memory_table_new (results->report);
}

/* Each has one of the two functions. */
static const struct
{
  const char *name;
  LksTableFunc make_of_ranks;
  LksTable *(*make) (const LksResults *results);
} tables[] = {
  { "timeline", lks_timeline_table_new, NULL },
  { "durations", lks_durations_table_new, NULL },
  { "operators", lks_collectives_table_new, NULL },
  { "bandwidth", lks_bandwidth_table_new, NULL },
  { "packets", lks_packets_table_new, NULL },
  { "matrix", lks_matrix_table_new, NULL },
  { "slow-ranks", lks_slow_ranks_table_new, NULL },
  { "advice", lks_advice_table_new, NULL },
  { "kernels", lks_kernel_table_new, NULL },
  { "ledger", lks_ledger_table_new, NULL },
  { "calls", lks_calls_table_new, NULL },
  { "memory", NULL, make_memory_table },
  { "config", NULL, make_config_table },
  { "metrics", NULL, make_metrics_table },
  { "counters", NULL, make_counters_table },
};

static GStrv
list_names (void)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    g_strv_builder_add (names, tables[i].name);
  return g_strv_builder_end (names);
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
  g_auto (GStrv) names = list_names ();
  g_autofree char *list = g_strjoinv (", ", names);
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
      !lks_cli_parse_choice ((*arguments)[1], (const char *const *) names, &which, error))
    return LKS_EXIT_TROUBLE;

  lks_locale_reset ();
  comparison = lks_cli_compare ((*arguments)[2], (*arguments)[3], query, error);
  if (comparison == NULL)
    return LKS_EXIT_TROUBLE;

  report = lks_comparison_get_report (comparison);
  if (tables[which].make != NULL)
    table = tables[which].make (lks_comparison_get_results (comparison));
  else if (report != NULL)
    table = tables[which].make_of_ranks (report);
  else
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                           _ ("Neither side has a profile of any rank"));
      return LKS_EXIT_TROUBLE;
    }

  if (sort_column != NULL && !sort (table, sort_column, error))
    return LKS_EXIT_TROUBLE;
  if (table->records->len == 0 && table->empty_reason != NULL)
    lks_cli_print_message ("%s: %s", g_get_prgname (), table->empty_reason);

  csv = lks_table_to_csv (table);
  return lks_cli_exit (lks_cli_write (csv, output, (const char *const *) *arguments + 2, error));
}

const LksCommand lks_command_table = { "table", N_ ("NAME BASELINE [CANDIDATE]"),
                                       N_ ("Print a table of the window as CSV"), run_table };
