/* The options about hardware metrics.
 *
 * SPDX-License-Identifier: MIT
 */

#include "cli/lks-cli.h"

#include <glib/gi18n.h>

static gboolean
parse_panels (const char *option, const char *value, gpointer data, GError **error)
{
  LksMetricQuery *query = &((LksQuery *) data)->metrics;
  g_autofree char *name = g_filename_display_name (value);

  g_free (query->panels);
  query->panels = g_strdup (value);
  if (g_file_test (value, G_FILE_TEST_IS_DIR))
    return TRUE;
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
               _ ("--panels takes a folder, and “%s” is none"), name);
  return FALSE;
}

static gboolean
parse_normalization (const char *option, const char *value, gpointer data, GError **error)
{
  g_autofree char *name = g_strdelimit (g_strdup (value), "_", '-');
  int choice = 0;

  if (!lks_cli_parse_choice (name, lks_normalization_list_names (), &choice, error))
    return FALSE;
  ((LksQuery *) data)->metrics.normalization = choice;
  return TRUE;
}

static gboolean
parse_threshold (const char *option, const char *value, gpointer data, GError **error)
{
  return lks_cli_parse_percent (value, &((LksQuery *) data)->metrics.threshold, error);
}

/* @group has @query as its data. */
void
lks_cli_add_metric_options (GOptionGroup *group, LksQuery *query)
{
  const GOptionEntry entries[] = {
    { "panels", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, parse_panels,
      N_ ("The panels of rocprofiler-compute, or a folder of them for each architecture"),
      N_ ("DIR") },
    { "kernel", 0, 0, G_OPTION_ARG_FILENAME, &query->metrics.kernel,
      N_ ("Only the metrics of this kernel; a part of its name will do"), N_ ("NAME") },
    { "normalize", 0, 0, G_OPTION_ARG_CALLBACK, parse_normalization,
      lks_cli_describe_choices (_ ("What counts are divided by"), lks_normalization_list_names ()),
      N_ ("MODE") },
    { "metric-threshold", 0, 0, G_OPTION_ARG_CALLBACK, parse_threshold,
      N_ ("A smaller change of a metric is none (default 5)"), N_ ("PERCENT") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_group_add_entries (group, entries);
}
