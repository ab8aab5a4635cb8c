/* The report for a terminal: the largest changes, with everything from a file made inert.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-number.h"
#include "base/lks-text.h"
#include "export/lks-phrases.h"
#include "export/lks-report.h"
#include "export/lks-source-phrases.h"

#include <glib/gi18n.h>

/* The JSON report has everything. */
#define MAX_RANKS 16
#define MAX_NODES 12
#define MAX_SOURCES 16
#define MAX_SHORT_VALUE 60
#define MAX_CONFIG_CHANGES 60
#define MAX_VALUE_LENGTH 100

#define BOLD "1"

typedef struct
{
  GString *text;
  gboolean use_color;
} Page;

static const char *const status_styles[LKS_N_STATUSES] = { NULL, "34", "31", "35", "2", "33" };

static void G_GNUC_PRINTF (4, 5)
    print_line (Page *page, int indent, const char *style, const char *format, ...)
{
  g_autofree char *line = NULL;
  g_autofree char *inert = NULL;
  va_list arguments;

  va_start (arguments, format);
  line = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  inert = g_strchomp (lks_text_for_terminal (line));

  if (style != NULL && page->use_color)
    g_string_append_printf (page->text, "%*s\033[%sm%s\033[0m\n", indent, "", style, inert);
  else
    g_string_append_printf (page->text, "%*s%s\n", indent, "", inert);
}

static void
print_heading (Page *page, const char *heading)
{
  g_string_append_c (page->text, '\n');
  print_line (page, 0, BOLD, "%s", heading);
}

static void
print_omission (Page *page, int indent, guint total, guint shown)
{
  if (total > shown)
    print_line (page, indent, NULL, ngettext ("… and %u more", "… and %u more", total - shown),
                total - shown);
}

/* Takes @cell. */
static void
append_cell (GString *line, int width, char *cell)
{
  g_string_append_printf (line, "%*s%s", (int) MAX (width - g_utf8_strlen (cell, -1), 1), "", cell);
  g_free (cell);
}

static int
compare_changes (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (fmax (fabs (lks_rank_pair_get_change (*(LksRankPair *const *) b)), 0),
                      fmax (fabs (lks_rank_pair_get_change (*(LksRankPair *const *) a)), 0));
}

static void
print_rank (Page *page, const LksRankPair *rank)
{
  g_autoptr (GString) line = g_string_new (NULL);

  append_cell (line, 6, g_strdup_printf ("%d", rank->number));
  LKS_FOR_EACH_SIDE (side)
    append_cell (line, 12,
                 lks_format_quantity (lks_to_real (rank->totals[side].elapse), LKS_UNIT_TIME));
  append_cell (line, 12, lks_format_change (lks_rank_pair_get_change (rank), LKS_UNIT_TIME));
  append_cell (line, 16,
               lks_format_change (lks_to_real (rank->totals[LKS_CANDIDATE].wait) -
                                      lks_to_real (rank->totals[LKS_BASELINE].wait),
                                  LKS_UNIT_TIME));
  print_line (page, 0, NULL, "%s", line->str);
}

static void
print_ranks (Page *page, const LksCommDiff *diff)
{
  g_autoptr (GPtrArray) ranks = g_ptr_array_new ();
  g_autoptr (GString) line = g_string_new (NULL);

  LKS_FOR_EACH (LksRankPair, rank, diff->ranks)
    if (rank->is_selected)
      g_ptr_array_add (ranks, rank);
  if (ranks->len > MAX_RANKS)
    g_ptr_array_sort (ranks, compare_changes);

  append_cell (line, 6, g_strdup (_ ("Rank")));
  LKS_FOR_EACH_SIDE (side)
    append_cell (line, 12, g_strdup (lks_side_get_label (side)));
  append_cell (line, 12, g_strdup (_ ("Change")));
  append_cell (line, 16, g_strdup (_ ("In waiting")));
  print_line (page, 0, BOLD, "%s", line->str);

  for (guint i = 0; i < MIN (ranks->len, MAX_RANKS); i++)
    print_rank (page, ranks->pdata[i]);
  print_omission (page, 2, ranks->len, MAX_RANKS);
}

static void
print_communication (Page *page, const LksCommReport *report)
{
  g_autofree char *counts = lks_phrase_operator_counts (report->diff);
  g_autoptr (GPtrArray) notes = lks_phrase_communication (report);

  print_heading (page, _ ("Communication"));
  print_line (page, 2, NULL, "%s", counts);
  if (report->diff->operators->len == 0)
    return;

  print_ranks (page, report->diff);
  LKS_FOR_EACH_POINTER (char, note, notes)
    print_line (page, 2, NULL, "%s", note);
}

static void
print_graph (Page *page, const LksGraphPair *pair)
{
  g_autofree char *counts = lks_phrase_graph_counts (pair->diff);
  guint n_shown = 0;

  print_line (page, 2, NULL, "%s: %s%s%s", pair->name, counts,
              pair->is_first_difference ? " ← " : "",
              pair->is_first_difference ? _ ("first pass that differs") : "");
  if (pair->graphs[LKS_BASELINE] == NULL || pair->graphs[LKS_CANDIDATE] == NULL)
    return;

  LKS_FOR_EACH (LksMergedNode, node, pair->diff->nodes)
    {
      g_autofree char *label = NULL;

      if (node->status == LKS_STATUS_SAME || n_shown++ >= MAX_NODES)
        continue;

      label = lks_text_shorten (lks_merged_node_get_latest (node)->text, MAX_VALUE_LENGTH);
      print_line (page, 4, status_styles[node->status], "%s %s", lks_status_get_sign (node->status),
                  label);
    }
  print_omission (page, 4, n_shown, MAX_NODES);
}

static void
print_config_change (Page *page, const LksConfigNode *node)
{
  g_autofree char *place = lks_config_node_format_place (node);
  g_autofree char *title = lks_text_shorten (place, 2 * MAX_VALUE_LENGTH);

  if (node->nuance != LKS_NUANCE_NONE)
    print_line (page, 2, status_styles[node->status], "%s %s (%s)",
                lks_status_get_sign (node->status), title, lks_nuance_get_label (node->nuance));
  else
    print_line (page, 2, status_styles[node->status], "%s %s", lks_status_get_sign (node->status),
                title);

  LKS_FOR_EACH_SIDE (side)
    if (node->texts[side] != NULL &&
        (node->kind != LKS_CONFIG_METRIC || node->status == LKS_STATUS_MOVED))
      {
        g_autofree char *value = lks_text_shorten (node->texts[side], MAX_VALUE_LENGTH);

        print_line (page, 6, NULL, "%s: %s", lks_side_to_string (side), value);
      }
}

static void
print_config (Page *page, const LksConfigNode *root)
{
  g_autoptr (GPtrArray) changes = lks_config_node_list_changes (root);
  g_autofree char *counts = lks_phrase_counts (root->counts);
  guint n_shown = 0;

  print_heading (page, _ ("Config"));
  print_line (page, 2, NULL, "%s", counts);

  LKS_FOR_EACH_POINTER (LksConfigNode, node, changes)
    if (node->nuance != LKS_NUANCE_RENUMBERED && n_shown < MAX_CONFIG_CHANGES)
      {
        print_config_change (page, node);
        n_shown++;
      }
  print_omission (page, 2, changes->len, n_shown);
}

static void
print_source (Page *page, int indent, const LksSource *source)
{
  const LksDifference *first = lks_source_get_first (source);
  g_autofree char *state = lks_phrase_source_state (source);
  g_autofree char *story = first != NULL ? lks_phrase_difference (first) : NULL;
  g_autoptr (GPtrArray) notes = lks_phrase_source_notes (source);

  print_line (page, indent, first != NULL ? status_styles[LKS_STATUS_CHANGED] : NULL, "%s: %s",
              source->name, state);
  if (first != NULL &&
      (first->sentence != NULL || strlen (story) < strlen (first->where) + MAX_SHORT_VALUE))
    print_line (page, indent + 2, BOLD, "%s", story);
  else if (first != NULL)
    {
      print_line (page, indent + 2, BOLD, "%s:", first->where);
      LKS_FOR_EACH_SIDE (side)
        print_line (page, indent + 4, status_styles[lks_status_of_lone (side)], "%s %s",
                    lks_status_get_sign (lks_status_of_lone (side)),
                    first->texts[side] != NULL ? first->texts[side] : _ ("(nothing)"));
    }
  LKS_FOR_EACH_POINTER (char, note, notes)
    print_line (page, indent + 2, NULL, "%s", note);
}

static void
print_sources (Page *page, int indent, const LksDivergence *divergence)
{
  guint n_shown = MIN (divergence->sources->len, MAX_SOURCES);

  for (guint i = 0; i < n_shown; i++)
    print_source (page, indent, divergence->sources->pdata[i]);
  print_omission (page, indent, divergence->sources->len, n_shown);
}

GString *
lks_divergence_to_text (LksComparison *comparison, gboolean use_color)
{
  Page page = { g_string_new (NULL), use_color };

  print_sources (&page, 0, lks_comparison_get_divergence (comparison));
  return page.text;
}

GString *
lks_report_to_text (LksComparison *comparison, gboolean use_color)
{
  const LksDiff *diff = lks_comparison_get_diff (comparison);
  const LksCommReport *report = lks_comparison_get_report (comparison);
  const LksDivergence *divergence = lks_comparison_get_divergence (comparison);
  guint n_problems = g_list_model_get_n_items (lks_comparison_get_problems (comparison));
  Page page = { g_string_new (NULL), use_color };

  LKS_FOR_EACH_SIDE (side)
    if (diff->runs[side] != NULL)
      {
        g_autofree char *contents = lks_phrase_run (diff->runs[side]);

        print_line (&page, 0, NULL, "%s: %s (%s)", lks_side_get_label (side),
                    diff->runs[side]->path, contents);
      }
  if (n_problems > 0)
    print_line (&page, 0, NULL,
                ngettext ("%u problem was reported.", "%u problems were reported.", n_problems),
                n_problems);

  if (report != NULL)
    print_communication (&page, report);

  if (diff->graphs->len > 0)
    print_heading (&page, _ ("Graphs"));
  LKS_FOR_EACH_POINTER (LksGraphPair, pair, diff->graphs)
    print_graph (&page, pair);

  if (diff->config->children->len > 0 && lks_diff_has_both_sides (diff))
    print_config (&page, diff->config);
  if (divergence != NULL && divergence->sources->len > 0)
    {
      print_heading (&page, _ ("Divergence"));
      print_sources (&page, 2, divergence);
    }
  return page.text;
}
