/* The options that narrow and arrange a comparison: one for each choice in the window.
 *
 * SPDX-License-Identifier: MIT
 */

#include "cli/lks-cli.h"

#include <glib/gi18n.h>

/* Each in the order of its enum. */
static const char *const groupings[] = { "name", "operator", "shapes", "class", "module", NULL };
static const char *const step_graph_nodes[] = { "operators", "kernels", NULL };
static const char *const alignments[] = { "fit", "step-start", "operator", "raw", NULL };
static const char *const measures[] = { "bandwidth", "size", "time", NULL };

static gboolean
parse_step (const char *option, const char *value, gpointer data, GError **error)
{
  return lks_step_range_parse (
      &((LksQuery *) data)->steps[strcmp (option, "--step") == 0 ? LKS_CANDIDATE : LKS_BASELINE],
      value, error);
}

static gboolean
parse_number (const char *option, const char *value, gpointer data, GError **error)
{
  LksQuery *query = data;
  gint64 number;

  if (!g_ascii_string_to_signed (value, 10, 0, G_MAXINT, &number, error))
    return FALSE;
  *(strcmp (option, "--rank") == 0     ? &query->rank
    : strcmp (option, "--warmup") == 0 ? &query->warmup
                                       : &query->expanded_rank) = (int) number;
  return TRUE;
}

static gboolean
parse_noise (const char *option, const char *value, gpointer data, GError **error)
{
  return lks_cli_parse_percent (value, &((LksQuery *) data)->noise, error);
}

static gboolean
parse_grouping (const char *option, const char *value, gpointer data, GError **error)
{
  int choice = 0;

  if (!lks_cli_parse_choice (
          g_str_has_suffix (value, "shapes") || strcmp (value, "shape") == 0 ? "shapes" : value,
          groupings, &choice, error))
    return FALSE;
  ((LksQuery *) data)->grouping = choice;
  return TRUE;
}

static gboolean
parse_grain (const char *option, const char *value, gpointer data, GError **error)
{
  return lks_cli_parse_choice (value, step_graph_nodes, &((LksQuery *) data)->graphs_kernels,
                               error);
}

static gboolean
parse_alignment (const char *option, const char *value, gpointer data, GError **error)
{
  int choice = 0;

  if (!lks_cli_parse_choice (strcmp (value, "step") == 0 ? "step-start" : value, alignments,
                             &choice, error))
    return FALSE;
  ((LksQuery *) data)->alignment = choice;
  return TRUE;
}

static gboolean
parse_measure (const char *option, const char *value, gpointer data, GError **error)
{
  int choice = 0;

  if (!lks_cli_parse_choice (value, measures, &choice, error))
    return FALSE;
  ((LksQuery *) data)->measure = choice;
  return TRUE;
}

static gboolean
parse_range (const char *option, const char *value, gpointer data, GError **error)
{
  return lks_query_parse_range (data, value, error);
}

static gboolean
parse_tolerance (const char *option, const char *value, gpointer data, GError **error)
{
  return lks_rules_parse_tolerance (&((LksQuery *) data)->rules, value, error);
}

static gboolean
check_query (GOptionContext *context, GOptionGroup *group, gpointer data, GError **error)
{
  LksQuery *query = data;

  if (!lks_rules_check (&query->rules, error))
    return FALSE;
  if (query->align_on != NULL)
    query->alignment = LKS_ALIGN_COLLECTIVE;
  if (query->align_on != NULL || query->alignment != LKS_ALIGN_COLLECTIVE)
    return TRUE;

  g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                       _ ("Say which collective to align on with --align-on"));
  return FALSE;
}

void
lks_cli_add_query_options (GOptionContext *context, LksQuery *query)
{
  GOptionGroup *group = g_option_group_new (NULL, NULL, NULL, query, NULL);
  const GOptionEntry entries[] = {
    { "step", 0, 0, G_OPTION_ARG_CALLBACK, parse_step, N_ ("Only these steps"), "N[-M]" },
    { "baseline-step", 0, 0, G_OPTION_ARG_CALLBACK, parse_step, N_ ("Other steps for the baseline"),
      "N[-M]" },
    { "step-marker", 0, 0, G_OPTION_ARG_STRING, &query->step_marker,
      N_ ("The host range or kernel that marks a step"), N_ ("REGEX") },
    { "step-kind", 0, 0, G_OPTION_ARG_STRING, &query->step_kind,
      N_ ("Only steps of this kind, such as decode"), N_ ("NAME") },
    { "warmup", 0, 0, G_OPTION_ARG_CALLBACK, parse_number,
      N_ ("Leave out the first steps of each side"), "N" },
    { "noise", 0, 0, G_OPTION_ARG_CALLBACK, parse_noise,
      N_ ("A smaller change of a step is none (default 2)"), N_ ("PERCENT") },
    { "group-by", 0, 0, G_OPTION_ARG_CALLBACK, parse_grouping,
      lks_cli_describe_choices (_ ("What to group kernels by"), groupings), N_ ("KEY") },
    { "step-graph", 0, 0, G_OPTION_ARG_CALLBACK, parse_grain,
      lks_cli_describe_choices (_ ("The nodes of the step’s graph"), step_graph_nodes),
      N_ ("NODES") },
    { "expand", 0, 0, G_OPTION_ARG_CALLBACK, parse_number,
      N_ ("Show this rank’s kernels on the timeline"), "N" },
    { "group", 0, 0, G_OPTION_ARG_STRING, &query->group,
      N_ ("Only the groups with this name, role or id"), N_ ("NAME") },
    { "rank", 0, 0, G_OPTION_ARG_CALLBACK, parse_number, N_ ("Only this rank"), "N" },
    { "operator", 0, 0, G_OPTION_ARG_STRING, &query->collective_name,
      N_ ("Only collectives with this name or kind"), N_ ("NAME") },
    { "rank-map", 0, 0, G_OPTION_ARG_STRING, &query->rank_map,
      N_ ("Pair baseline ranks with candidate ranks by hand"), "B=C,..." },
    { "align", 0, 0, G_OPTION_ARG_CALLBACK, parse_alignment,
      lks_cli_describe_choices (_ ("How to align the timeline"), alignments), N_ ("MODE") },
    { "align-on", 0, 0, G_OPTION_ARG_STRING, &query->align_on,
      N_ ("Line up the ends of a collective, by name or pair number"), N_ ("OPERATOR") },
    { "entry", 0, 0, G_OPTION_ARG_STRING, &query->entry,
      N_ ("The entry of the matrix, such as total or allreduce-top1"), N_ ("NAME") },
    { "self-links", 0, 0, G_OPTION_ARG_NONE, &query->self_links,
      N_ ("Keep links from a rank to itself in the matrix"), NULL },
    { "measure", 0, 0, G_OPTION_ARG_CALLBACK, parse_measure,
      lks_cli_describe_choices (_ ("What --range applies to"), measures), N_ ("NAME") },
    { "range", 0, 0, G_OPTION_ARG_CALLBACK, parse_range,
      N_ ("Keep the links of the matrix in this range of GB/s, MB or ms"), "MIN:MAX" },
    { "schema", 0, 0, G_OPTION_ARG_FILENAME, &query->rules.schema,
      N_ ("The Cap’n Proto schema of the recordings"), N_ ("FILE") },
    { "import-path", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &query->rules.import_folders,
      N_ ("Where the schema’s imports are"), N_ ("DIR") },
    { "root", 0, 0, G_OPTION_ARG_STRING, &query->rules.roots,
      N_ ("The types of a recording’s messages"), N_ ("HEADER,BODY") },
    { "ignore", 0, 0, G_OPTION_ARG_STRING_ARRAY, &query->rules.fields,
      N_ ("A field of records that does not count"), N_ ("FIELD") },
    { "ignore-pattern", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &query->rules.patterns,
      N_ ("Text in logs and records that does not count"), N_ ("REGEX") },
    { "tolerance", 0, 0, G_OPTION_ARG_CALLBACK, parse_tolerance,
      N_ ("Numbers in logs and records that are this close are equal"), N_ ("RELATIVE") },
    { "communication", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &query->rules.communication,
      N_ ("Further kernels that are communication"), N_ ("REGEX") },
    { "exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &query->rules.excludes,
      N_ ("Pass over the paths that match"), N_ ("GLOB") },
    { "exact", 0, 0, G_OPTION_ARG_NONE, &query->rules.is_exact,
      N_ ("Mask nothing in logs and recordings"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_group_add_entries (group, entries);
  lks_cli_add_metric_options (group, query);
  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_group_set_parse_hooks (group, NULL, check_query);
  g_option_context_set_main_group (context, group);
}
