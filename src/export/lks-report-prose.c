/* The report for people: the largest changes of each kind. The JSON report has all of them.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-number.h"
#include "base/lks-symbol.h"
#include "base/lks-text.h"
#include "export/lks-compilation-report.h"
#include "export/lks-config-phrases.h"
#include "export/lks-file-report.h"
#include "export/lks-finding-phrases.h"
#include "export/lks-graph-prose.h"
#include "export/lks-kernel-labels.h"
#include "export/lks-memory-report.h"
#include "export/lks-metric-report.h"
#include "export/lks-phrases.h"
#include "export/lks-report.h"
#include "export/lks-source-phrases.h"
#include "export/lks-step-graph-report.h"
#include "export/lks-verdict-phrases.h"
#include "render/lks-labels.h"

#include <glib/gi18n.h>

#define MAX_RANKS 16
#define MAX_LINES_IN_PART 4
#define MIN_LINE_SHARE 0.005
#define MIN_CHANGE_SHARE 0.001
#define MAX_KERNELS 12
#define MAX_CONFIG_CHANGES 60
#define MAX_CONFIG_CHANGES_BESIDE_TIMES 12
#define MAX_SOURCES 16
#define MAX_PROBLEMS 20
#define MAX_VALUE_LENGTH 100
#define MAX_SHORT_VALUE 60

static void
print_omission (LksProse *page, int level, guint total, guint shown)
{
  if (total > shown)
    lks_prose_line (page, level, NULL, ngettext ("… and %u more", "… and %u more", total - shown),
                    total - shown);
}

static void
add_headings (LksProse *page, const char *subject)
{
  lks_prose_take_cell (page, g_strdup (subject));
  LKS_FOR_EACH_SIDE (side)
    lks_prose_take_cell (page, g_strdup (lks_side_get_label (side)));
  lks_prose_take_cell (page, g_strdup (_ ("Change")));
}

/* Takes @name. */
static void
add_times (LksProse *page, char *name, double before, double after)
{
  lks_prose_take_cell (page, name);
  lks_prose_take_cell (page, lks_format_quantity (before, LKS_UNIT_TIME));
  lks_prose_take_cell (page, lks_format_quantity (after, LKS_UNIT_TIME));
  lks_prose_take_cell (page, lks_format_change (after - before, LKS_UNIT_TIME));
}

/* One run alone has no other side, and no change. */
static void
finish_table (LksProse *page, const LksCommDiff *diff, guint n_columns)
{
  LKS_FOR_EACH_SIDE (side)
    if (diff->runs[side] == NULL)
      {
        lks_prose_drop_column (page, n_columns--, 1 + LKS_N_SIDES);
        lks_prose_drop_column (page, n_columns--, 1 + side);
        break;
      }
  lks_prose_table (page, n_columns);
}

static void
add_line (LksProse *page, const LksQueryReport *report, guint32 index, const char *indent)
{
  const LksLine *line = lks_account_get (report->account, index);
  g_autofree char *label = lks_phrase_line (report->time, line);
  g_autofree char *name = lks_text_shorten (label, MAX_SHORT_VALUE);

  add_times (page, g_strconcat (indent, name, NULL), line->times[0], line->times[1]);
}

static const char *
name_period (const LksTimeDiff *time)
{
  return lks_time_diff_is_whole (time) ? _ ("In the capture") : _ ("In the mean step");
}

/* A small line that changed more than its part did is needed to make sense of the others. */
static gboolean
is_worth_a_row (const LksLine *line, const LksLine *part, const LksLine *whole)
{
  double step = fmax (whole->times[0], whole->times[1]);

  return fmax (line->times[0], line->times[1]) >= MIN_LINE_SHARE * step ||
         fabs (line->times[1] - line->times[0]) >
             fmax (fabs (part->times[1] - part->times[0]), MIN_CHANGE_SHARE * step);
}

/* The parts of the step, and the lines in each that changed most. */
static void
print_account (LksProse *page, const LksQueryReport *report)
{
  const LksLine *whole = lks_account_get (report->account, LKS_ROOT_LINE);

  add_headings (page, name_period (report->time));
  LKS_FOR_EACH (guint32, part, whole->children)
    {
      GArray *children = lks_account_get (report->account, *part)->children;

      add_line (page, report, *part, "");
      for (guint i = 0; i < MIN (children->len, MAX_LINES_IN_PART); i++)
        if (is_worth_a_row (lks_account_get (report->account, *LKS_AT (children, guint32, i)),
                            lks_account_get (report->account, *part), whole))
          add_line (page, report, *LKS_AT (children, guint32, i), "· ");
    }
  add_line (page, report, LKS_ROOT_LINE, "");
  finish_table (page, report->diff, 4);
}

static void
print_timed (LksProse *page, const char *tone, double change, const char *text)
{
  g_autofree char *time = lks_format_change (change, LKS_UNIT_TIME);

  lks_prose_entry (page, tone, time, text);
}

static void
print_findings (LksProse *page, const LksResults *results)
{
  const LksSummary *summary = results->summary;
  g_autofree char *rest = lks_phrase_rest (summary);
  gboolean needs_other = FALSE;

  if (summary->findings->len > 0)
    lks_prose_heading (page, _ ("Findings"));
  for (guint i = 0; i <= summary->findings->len; i++)
    {
      const LksFinding *finding =
          i < summary->findings->len ? LKS_AT (summary->findings, LksFinding, i) : NULL;
      gboolean is_timed = finding != NULL && !isnan (finding->time + summary->other);
      g_autofree char *text = finding != NULL ? lks_phrase_finding (results, finding) : NULL;

      if (needs_other && !is_timed)
        print_timed (page, NULL, summary->other, rest);
      needs_other = is_timed;
      if (is_timed)
        print_timed (page,
                     lks_pace_to_string (finding->time > 0 ? LKS_PACE_SLOWER : LKS_PACE_FASTER),
                     finding->time, text);
      else if (finding != NULL && isnan (summary->other))
        lks_prose_line (page, 1, NULL, "%s", text);
      else if (finding != NULL)
        lks_prose_entry (page, NULL, NULL, text);
    }
}

static void
print_summary (LksProse *page, const LksResults *results, const LksFigures *figures)
{
  LksPace pace = results->report->time->pace;
  g_autofree char *verdict = lks_phrase_verdict (results);
  g_autofree char *evidence = lks_phrase_verdict_evidence (results);
  g_autoptr (GPtrArray) notes = lks_phrase_steps (results);

  g_ptr_array_extend_and_steal (notes, lks_phrase_caveats (results));
  lks_prose_heading (page, _ ("Summary"));
  lks_prose_line (page, 1, pace >= LKS_PACE_SLOWER ? lks_pace_to_string (pace) : "strong", "%s",
                  verdict);
  lks_prose_line (page, 1, NULL, "%s", evidence);
  LKS_FOR_EACH_POINTER (char, note, notes)
    lks_prose_line (page, 1, NULL, "%s", note);
  print_findings (page, results);
  if (lks_account_get (results->report->account, LKS_ROOT_LINE)->children == NULL ||
      lks_time_diff_lacks_one_device (results->report->time))
    return;
  lks_prose_heading (page, _ ("Where the time goes"));
  if (figures != NULL)
    figures->add_summary (page, results);
  print_account (page, results->report);
}

static int
compare_changes (gconstpointer a, gconstpointer b, gpointer report)
{
  return LKS_COMPARE (
      fmax (fabs (lks_query_report_get_rank_change (report, *(const guint32 *) b)), 0),
      fmax (fabs (lks_query_report_get_rank_change (report, *(const guint32 *) a)), 0));
}

static void
print_ranks (LksProse *page, const LksQueryReport *report)
{
  const LksCommDiff *diff = report->diff;
  g_autoptr (GArray) ranks = lks_array_new (sizeof (guint32));

  for (guint32 i = 0; i < diff->ranks->len; i++)
    if (LKS_AT (diff->ranks, LksRankPair, i)->is_selected)
      g_array_append_val (ranks, i);
  if (ranks->len > MAX_RANKS)
    g_array_sort_with_data (ranks, compare_changes, (gpointer) report);
  add_headings (page, lks_time_diff_is_whole (report->time) ? _ ("Rank, in the capture")
                                                            : _ ("Rank, in the mean step"));
  for (guint i = 0; i < MIN (ranks->len, MAX_RANKS); i++)
    {
      guint32 rank = *LKS_AT (ranks, guint32, i);

      add_times (page, g_strdup_printf ("%d", LKS_AT (diff->ranks, LksRankPair, rank)->number),
                 report->communication[LKS_BASELINE][rank],
                 report->communication[LKS_CANDIDATE][rank]);
    }
  finish_table (page, diff, 4);
  print_omission (page, 1, ranks->len, MAX_RANKS);
}

static void
print_communication (LksProse *page, const LksQueryReport *report, const LksFigures *figures)
{
  g_autofree char *counts = lks_phrase_collective_counts (report->diff);
  g_autoptr (GPtrArray) notes = lks_phrase_communication (report);

  if (report->diff->collectives->len == 0)
    return;
  lks_prose_heading (page, _ ("Communication"));
  lks_prose_line (page, 1, NULL, "%s", counts);
  if (figures != NULL)
    figures->add_timeline (page, report);
  print_ranks (page, report);
  LKS_FOR_EACH_POINTER (char, note, notes)
    lks_prose_line (page, 1, NULL, "%s", note);
}

/* A side that has kernels, but not this one, spent no time on it. */
static double
get_step_time (const LksKernelGroup *group, LksSide side)
{
  return group->sides[side].total != LKS_UNKNOWN ||
                 (group->sides[side].count == 0 && group->status != LKS_STATUS_SAME)
             ? group->sides[side].step_time
             : NAN;
}

static void
print_kernels (LksProse *page, const LksKernelDiff *kernels, const LksTimeDiff *time)
{
  g_autofree char *counts = lks_phrase_kernel_counts (kernels);
  g_autoptr (GHashTable) labels = lks_label_kernels (kernels, MAX_KERNELS);

  lks_prose_heading (page, _ ("Kernels"));
  lks_prose_line (page, 1, NULL, "%s", counts);
  add_headings (page, name_period (time));
  lks_prose_take_cell (page, g_strdup (_ ("Count")));
  for (guint i = 0; i < MIN (kernels->groups->len, MAX_KERNELS); i++)
    {
      const LksKernelGroup *group = kernels->groups->pdata[i];
      const LksKernelSum *sides = group->sides;
      g_autofree char *name = g_hash_table_contains (labels, group)
                                  ? g_strdup (g_hash_table_lookup (labels, group))
                                  : lks_symbol_get_gist (group->name);
      g_autofree char *before = lks_format_quantity (sides[0].step_count, LKS_UNIT_RATE);
      g_autofree char *after = lks_format_quantity (sides[1].step_count, LKS_UNIT_RATE);
      g_autofree char *shapes =
          group->shapes != NULL ? lks_text_shorten (group->shapes, MAX_SHORT_VALUE / 2) : NULL;

      add_times (page, g_strjoin (" ", name, shapes, NULL), get_step_time (group, LKS_BASELINE),
                 get_step_time (group, LKS_CANDIDATE));
      lks_prose_take_cell (page, strcmp (before, after) == 0 ||
                                         (group->status == LKS_STATUS_SAME &&
                                          MIN (sides[0].count, sides[1].count) == 0)
                                     ? g_strdup (sides[0].count > 0 ? before : after)
                                     : g_strdup_printf ("%s → %s", before, after));
    }
  finish_table (page, kernels->diff, 5);
  print_omission (page, 1, kernels->groups->len, MAX_KERNELS);
}

/* Two long values that begin alike lose that beginning, or they could read the same. */
static char *
shorten_value (const LksConfigNode *node, LksSide side)
{
  g_autofree char *value = lks_phrase_config_value (node, side);
  g_autofree char *other = lks_phrase_config_value (node, LKS_OTHER_SIDE (side));
  gsize same = 0;

  while (other != NULL && value[same] != '\0' && value[same] == other[same])
    same++;
  if (same <= MAX_VALUE_LENGTH / 2 || MAX (strlen (value), strlen (other)) <= MAX_VALUE_LENGTH)
    return lks_text_shorten (value, MAX_VALUE_LENGTH);
  g_free (other);
  other =
      g_strconcat ("…", g_utf8_find_prev_char (value, value + same - MAX_VALUE_LENGTH / 5), NULL);
  return lks_text_shorten (other, MAX_VALUE_LENGTH);
}

static void
print_config_change (LksProse *page, const LksConfigNode *node)
{
  g_autofree char *place = lks_phrase_config_place (node);
  g_autofree char *title = lks_text_shorten (place, 2 * MAX_VALUE_LENGTH);

  if (node->nuance != LKS_NUANCE_NONE)
    lks_prose_line (page, 1, lks_status_to_string (node->status), "%s %s (%s)",
                    lks_status_get_sign (node->status), title, lks_phrase_nuance (node->nuance));
  else
    lks_prose_line (page, 1, lks_status_to_string (node->status), "%s %s",
                    lks_status_get_sign (node->status), title);
  LKS_FOR_EACH_SIDE (side)
    if (node->texts[side] != NULL &&
        (node->kind != LKS_CONFIG_METRIC || node->status == LKS_STATUS_MOVED))
      {
        g_autofree char *value = shorten_value (node, side);

        lks_prose_line (page, 2, NULL, "%s: %s", lks_side_to_string (side), value);
      }
}

static void
print_config (LksProse *page, const LksDiff *diff)
{
  const LksConfigNode *root = diff->config;
  g_autoptr (GPtrArray) changes = lks_config_node_list_changes (root);
  g_autoptr (GPtrArray) telling = lks_summary_list_settings (diff);
  g_autofree char *counts = lks_phrase_counts (root->counts);
  guint n_shown = 0, n_folded = 0,
        most = page->folds ? MAX_CONFIG_CHANGES_BESIDE_TIMES : MAX_CONFIG_CHANGES;

  lks_prose_heading (page, _ ("Config"));
  lks_prose_line (page, 1, NULL, "%s", counts);
  LKS_FOR_EACH_POINTER (LksConfigNode, group, root->repeats)
    if (n_shown < most)
      {
        print_config_change (page, group);
        n_shown++;
        n_folded += group->children->len - 1;
      }

  /* Beside times, what can bear on them comes first, and host names are left to the count. */
  LKS_FOR_EACH_POINTER (LksConfigNode, node, page->folds && telling->len > 0 ? telling : changes)
    if (node->nuance != LKS_NUANCE_RENUMBERED && !node->is_repeated && n_shown < most)
      {
        print_config_change (page, node);
        n_shown++;
      }
  print_omission (page, 1, changes->len, n_shown + n_folded);
}

static void
print_source (LksProse *page, int level, const LksSource *source)
{
  const LksDifference *first = lks_source_get_first (source);
  g_auto (LksDifferenceWords) words =
      first != NULL ? lks_word_difference (source, first) : (LksDifferenceWords){ 0 };
  g_autofree char *name = lks_phrase_source_name (source);
  g_autofree char *state = lks_phrase_source_state (source);
  g_autofree char *story = first != NULL ? lks_phrase_difference (source, first) : NULL;
  g_autofree char *place = first != NULL ? lks_phrase_place (source, first) : NULL;
  g_autoptr (GPtrArray) notes = lks_phrase_source_notes (source);

  lks_prose_line (page, level, first != NULL ? lks_status_to_string (LKS_STATUS_CHANGED) : NULL,
                  "%s: %s", name, state);
  if (first != NULL &&
      (words.sentence != NULL || strlen (story) < strlen (place) + MAX_SHORT_VALUE))
    lks_prose_line (page, level + 1, "strong", "%s", story);
  else if (first != NULL)
    {
      lks_prose_line (page, level + 1, "strong", "%s:", place);
      LKS_FOR_EACH_SIDE (side)
        lks_prose_line (page, level + 2, lks_status_to_string (lks_status_of_lone (side)), "%s %s",
                        lks_status_get_sign (lks_status_of_lone (side)),
                        words.texts[side] != NULL ? words.texts[side] : _ ("(nothing)"));
    }
  LKS_FOR_EACH_POINTER (char, note, notes)
    lks_prose_line (page, level + 1, NULL, "%s", note);
}

static void
print_sources (LksProse *page, int level, const LksDivergence *divergence, guint n_wanted)
{
  guint n_shown = MIN (divergence->sources->len, n_wanted);

  for (guint i = 0; i < n_shown; i++)
    print_source (page, level, divergence->sources->pdata[i]);
  print_omission (page, level, divergence->sources->len, n_shown);
}

GString *
lks_divergence_to_prose (const LksResults *results, LksProseFormat format)
{
  LksProse page = lks_prose_begin (format, _ ("Divergence"));

  print_sources (&page, 0, results->divergence, MAX (results->divergence->n_diverged, MAX_SOURCES));
  if (lks_diff_has_folders_of_graphs (results->diff))
    lks_prose_graphs (&page, results->diff, NULL);
  lks_prose_not_compared (&page, results->diff->runs);
  return lks_prose_end (&page);
}

/* A terminal has shown them already. */
static void
print_problems (LksProse *page, GPtrArray *problems)
{
  lks_prose_line (
      page, 0, NULL,
      ngettext ("%u problem was reported.", "%u problems were reported.", problems->len),
      problems->len);
  for (guint i = 0; page->format >= LKS_PROSE_MARKDOWN && i < MIN (problems->len, MAX_PROBLEMS);
       i++)
    {
      const LksSidedProblem *sided = problems->pdata[i];
      g_autofree char *place = lks_problem_format_place (sided->problem);

      lks_prose_line (page, 1, NULL, "%s%s%s%s%s",
                      sided->side >= 0 ? lks_side_get_label (sided->side) : "",
                      sided->side >= 0 ? ": " : "", place != NULL ? place : "",
                      place != NULL ? ": " : "", sided->problem->message);
    }
}

static GString *
write_report (const LksResults *results, LksProseFormat format, const LksFigures *figures)
{
  LksDiff *diff = results->diff;
  const LksQueryReport *report = lks_results_get_ranks (results);
  LksProse page = lks_prose_begin (format, _ ("Lockstep Report"));

  LKS_FOR_EACH_SIDE (side)
    if (diff->runs[side] != NULL)
      {
        g_autofree char *contents = lks_phrase_run (lks_results_get_run (results, side));

        lks_prose_line (&page, 0, NULL, "%s: %s (%s)", lks_side_get_label (side),
                        diff->runs[side]->path, contents);
      }
  if (results->problems->len > 0)
    print_problems (&page, results->problems);
  if (report != NULL)
    {
      print_summary (&page, results, figures);
      page.folds = TRUE;
      print_communication (&page, report, figures);
    }
  if (report != NULL && report->kernels->groups->len > 0)
    print_kernels (&page, report->kernels, report->time);
  lks_prose_write_memory (&page, results->report, figures);
  lks_prose_add_metrics (&page, results->metrics,
                         report != NULL && report->query->steps[LKS_CANDIDATE].first >= 0);
  lks_prose_step_graph (&page, results, figures);
  if (diff->compilations != NULL)
    lks_prose_compilations (&page, diff);
  if (diff->graphs->len > 0)
    lks_prose_graphs (&page, diff, figures);
  if (diff->config->children->len > 0 && lks_diff_has_both_sides (diff))
    print_config (&page, diff);
  if (results->divergence != NULL && results->divergence->sources->len > 0)
    {
      lks_prose_heading (&page, _ ("Divergence"));
      print_sources (&page, 1, results->divergence, MAX_SOURCES / 2);
    }
  lks_prose_passed_over (&page, diff->runs);
  return lks_prose_end (&page);
}

GString *
lks_report_to_prose (const LksResults *results, LksProseFormat format)
{
  return write_report (results, format, NULL);
}

/* With no @figures, it has no pictures. */
GString *
lks_report_to_html (const LksResults *results, const LksFigures *figures)
{
  return write_report (results, LKS_PROSE_HTML, figures);
}
