/* SPDX-License-Identifier: MIT */

#include "export/lks-phrases.h"

#include "base/lks-number.h"

#include "base/lks-text.h"
#include "export/lks-advice-phrases.h"
#include "render/lks-labels.h"

#include <glib/gi18n.h>

/* Adds an item to a list, unless the count is 0. @format holds one %u. */
static void
add_count (GString *list, const char *format, guint count)
{
  if (count == 0)
    return;
  if (list->len > 0)
    g_string_append (list, ", ");

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  g_string_append_printf (list, format, count);
#pragma GCC diagnostic pop
}

static char *
finish_list (GString *list, const char *if_empty)
{
  return g_string_free (list->len > 0 ? list : g_string_append (list, if_empty), FALSE);
}

char *
lks_phrase_run (const LksRun *run)
{
  guint n_passed_over = lks_inventory_count_passed_over (run->inventory);
  GString *list = g_string_new (NULL);

  add_count (list, ngettext ("%u rank", "%u ranks", run->ranks->len), run->ranks->len);
  add_count (list, ngettext ("%u step", "%u steps", run->steps->len), run->steps->len);
  add_count (list, ngettext ("%u graph", "%u graphs", run->graphs->len), run->graphs->len);
  add_count (list, ngettext ("%u panel", "%u panels", run->panels->len), run->panels->len);
  add_count (list,
             ngettext ("%u flight-recorder dump", "%u flight-recorder dumps", run->dumps->len),
             run->dumps->len);
  if (run->ranks->len == 0)
    add_count (list, ngettext ("memory of %u device", "memory of %u devices", run->memory->len),
               run->memory->len);
  if (run->ranks->len == 0)
    add_count (list,
               ngettext ("%u file of metrics", "%u files of metrics", run->counter_tables->len),
               run->counter_tables->len);
  if (!run->is_single_file || run->graphs->len + run->panels->len + run->settings->len == 0)
    add_count (list, ngettext ("%u other file", "%u other files", run->recordings->len),
               run->recordings->len);
  add_count (list, ngettext ("%u file passed over", "%u files passed over", n_passed_over),
             n_passed_over);
  return finish_list (list, _ ("settings only"));
}

char *
lks_phrase_kernel_counts (const LksKernelDiff *kernels)
{
  GString *list = g_string_new (NULL);
  guint counts[LKS_N_STATUSES] = { 0 }, n_groups = kernels->groups->len;
  g_autofree char *share = lks_format_quantity (kernels->paired_share, LKS_UNIT_RATIO);

  LKS_FOR_EACH_POINTER (LksKernelGroup, group, kernels->groups)
    counts[group->status]++;
  add_count (
      list,
      kernels->grouping == LKS_GROUP_BY_CLASS    ? ngettext ("%u class", "%u classes", n_groups)
      : kernels->grouping == LKS_GROUP_BY_MODULE ? ngettext ("%u module", "%u modules", n_groups)
      : kernels->grouping == LKS_GROUP_BY_NAME   ? ngettext ("%u name", "%u names", n_groups)
                                               : ngettext ("%u operator", "%u operators", n_groups),
      n_groups);
  add_count (list, ngettext ("%u added", "%u added", counts[LKS_STATUS_ADDED]),
             counts[LKS_STATUS_ADDED]);
  add_count (list, ngettext ("%u removed", "%u removed", counts[LKS_STATUS_REMOVED]),
             counts[LKS_STATUS_REMOVED]);
  if (counts[LKS_STATUS_SAME] < n_groups &&
      counts[LKS_STATUS_ADDED] + counts[LKS_STATUS_REMOVED] < n_groups)
    g_string_append_printf (list, _ ("; %s of the time is paired"), share);
  return finish_list (list, _ ("No kernels"));
}

static void
add_counts (GString *list, const guint counts[LKS_N_STATUSES])
{
  add_count (list, ngettext ("%u added", "%u added", counts[LKS_STATUS_ADDED]),
             counts[LKS_STATUS_ADDED]);
  add_count (list, ngettext ("%u removed", "%u removed", counts[LKS_STATUS_REMOVED]),
             counts[LKS_STATUS_REMOVED]);
  add_count (list, ngettext ("%u changed", "%u changed", counts[LKS_STATUS_CHANGED]),
             counts[LKS_STATUS_CHANGED]);
  add_count (list, ngettext ("%u moved", "%u moved", counts[LKS_STATUS_MOVED]),
             counts[LKS_STATUS_MOVED]);
}

char *
lks_phrase_counts (const guint counts[LKS_N_STATUSES])
{
  GString *list = g_string_new (NULL);

  add_counts (list, counts);
  return finish_list (list, _ ("No differences"));
}

char *
lks_phrase_collective_counts (const LksCommDiff *diff)
{
  GString *list = g_string_new (NULL);
  guint n_resized = diff->counts[LKS_STATUS_CHANGED];
  guint n_lone = diff->counts[LKS_STATUS_SAME] + n_resized - diff->n_paired;

  add_count (list, ngettext ("%u collective paired", "%u collectives paired", diff->n_paired),
             diff->n_paired);
  add_count (list, ngettext ("%u of them resized", "%u of them resized", n_resized), n_resized);
  add_count (list, ngettext ("%u added", "%u added", diff->counts[LKS_STATUS_ADDED]),
             diff->counts[LKS_STATUS_ADDED]);
  add_count (list, ngettext ("%u removed", "%u removed", diff->counts[LKS_STATUS_REMOVED]),
             diff->counts[LKS_STATUS_REMOVED]);

  if (diff->runs[LKS_BASELINE] == NULL || diff->runs[LKS_CANDIDATE] == NULL)
    add_count (list, ngettext ("%u collective", "%u collectives", n_lone), n_lone);
  else
    add_count (list, ngettext ("%u not compared", "%u not compared", n_lone), n_lone);
  return finish_list (list, _ ("No collectives were recorded"));
}

typedef gboolean (*RankTest) (const LksQueryReport *report, guint32 rank, LksSide side);

static gboolean
is_late (const LksQueryReport *report, guint32 rank, LksSide side)
{
  return report->is_late[side][rank];
}

static gboolean
has_clock_offset (const LksQueryReport *report, guint32 rank, LksSide side)
{
  return lks_comm_diff_get_rank (report->diff, rank, side)->clock_offset != 0;
}

/* NULL if no rank passes. */
static char *
list_ranks (const LksQueryReport *report, LksSide side, RankTest test)
{
  g_autoptr (GArray) numbers = lks_array_new (sizeof (int));

  for (guint32 i = 0; i < report->diff->ranks->len; i++)
    {
      const LksRank *rank = lks_comm_diff_get_rank (report->diff, i, side);

      if (rank != NULL && test (report, i, side))
        g_array_append_val (numbers, rank->number);
    }
  return numbers->len > 0 ? lks_format_ranges (LKS_AT (numbers, int, 0), numbers->len) : NULL;
}

static void
add_clock_note (GPtrArray *notes, const LksQueryReport *report, LksSide side)
{
  g_autofree char *ranks = list_ranks (report, side, has_clock_offset);
  g_autofree char *most = NULL;
  gint64 largest = 0;

  if (ranks == NULL)
    return;

  LKS_FOR_EACH (LksRank, rank, report->diff->runs[side]->ranks)
    largest = ABS (rank->clock_offset) > ABS (largest) ? rank->clock_offset : largest;
  most = lks_format_change ((double) largest, LKS_UNIT_TIME);
  /* Translators: a side, a list of ranks, and a time. */
  g_ptr_array_add (notes,
                   g_strdup_printf (_ ("%s: clock skew is corrected on ranks %s, by up to %s"),
                                    lks_side_get_label (side), ranks, most));
}

/* Returns sentences about the whole selection, the most telling first. */
GPtrArray *
lks_phrase_communication (const LksQueryReport *report)
{
  GPtrArray *notes = g_ptr_array_new_with_free_func (g_free);
  gboolean is_inferred = FALSE;

  for (int side = LKS_CANDIDATE; side >= LKS_BASELINE; side--)
    {
      g_autofree char *late = list_ranks (report, side, is_late);

      /* Translators: a side, and a list of ranks. */
      if (late != NULL)
        g_ptr_array_add (notes,
                         g_strdup_printf (strpbrk (late, "-,") != NULL
                                              ? _ ("%s: in most steps the others wait for ranks %s")
                                              : _ ("%s: in most steps the others wait for rank %s"),
                                          lks_side_get_label (side), late));
    }

  for (LksAdviceRule rule = 0; rule < LKS_N_ADVICE_RULES; rule++)
    {
      const LksVerdict *verdicts = report->advice->verdicts[rule];

      /* Translators: a word such as “new”, a condition, and its remedy. */
      if (MAX (verdicts[LKS_BASELINE], verdicts[LKS_CANDIDATE]) == LKS_VERDICT_FOUND)
        g_ptr_array_add (
            notes, g_strdup_printf (
                       _ ("Advice (%s): %s. %s."),
                       _ (lks_verdicts_to_string (verdicts[LKS_BASELINE], verdicts[LKS_CANDIDATE])),
                       lks_advice_rule_get_condition (rule), lks_advice_rule_get_remedy (rule)));
    }

  LKS_FOR_EACH_SIDE (side)
    {
      add_clock_note (notes, report, side);
      if (report->diff->runs[side] != NULL)
        LKS_FOR_EACH (LksGroup, group, report->diff->runs[side]->groups)
          is_inferred = is_inferred || (group->id[0] == '\0' && group->present->len > 1);
    }

  if (is_inferred)
    g_ptr_array_add (
        notes,
        g_strdup (_ (
            "The files name no group, so matches across ranks are inferred from the order of collectives")));
  return notes;
}

static void
append_sides (GString *text, const double times[LKS_N_SIDES])
{
  g_autofree char *change =
      lks_format_change (times[LKS_CANDIDATE] - times[LKS_BASELINE], LKS_UNIT_TIME);
  g_autofree char *before = lks_format_quantity (times[LKS_BASELINE], LKS_UNIT_TIME);
  g_autofree char *after = lks_format_quantity (times[LKS_CANDIDATE], LKS_UNIT_TIME);

  g_string_append_printf (text, "\n%s → %s (%s)", before, after, change);
}

/* Several lines, for a tooltip. */
char *
lks_phrase_rank (const LksQueryReport *report, guint32 rank)
{
  const LksRankPair *pair = LKS_AT (report->diff->ranks, LksRankPair, rank);
  GString *text = g_string_new (NULL);

  g_string_printf (text, _ ("Rank %d, time in communication in the mean step"), pair->number);
  append_sides (text, (const double[]){ report->communication[LKS_BASELINE][rank],
                                        report->communication[LKS_CANDIDATE][rank] });

  LKS_FOR_EACH_SIDE (side)
    {
      const LksRank *own = lks_comm_diff_get_rank (report->diff, rank, side);
      g_autofree char *offset = own != NULL && own->clock_offset != 0
                                    ? lks_format_change ((double) own->clock_offset, LKS_UNIT_TIME)
                                    : NULL;
      g_autofree char *spread =
          offset != NULL ? lks_format_quantity (lks_to_real (own->clock_spread), LKS_UNIT_TIME)
                         : NULL;

      if (offset != NULL)
        g_string_append_printf (g_string_append_c (text, '\n'), _ ("%s: clock offset %s ± %s"),
                                lks_side_get_label (side), offset, spread);
    }
  return g_string_free (text, FALSE);
}

char *
lks_phrase_collective_place (const LksCommDiff *diff, const LksCollectivePair *pair)
{
  return g_strdup_printf (
      _ ("Rank %d, step %d, group %s"), LKS_AT (diff->ranks, LksRankPair, pair->rank)->number,
      lks_comm_diff_get_step_number (diff, pair->step, lks_latest_side (pair->sides)),
      LKS_AT (diff->groups, LksGroupPair, pair->group)->name);
}

/* Several lines, for a tooltip. */
char *
lks_phrase_collective (const LksCommDiff *diff, guint32 index)
{
  const LksCollectivePair *pair = lks_comm_diff_get_pair (diff, index);
  g_autofree char *place = lks_phrase_collective_place (diff, pair);
  GString *text = g_string_new (lks_kind_to_string (lks_comm_diff_get_latest (diff, pair)->kind));
  double times[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    times[side] = pair->sides[side] != LKS_NONE
                      ? lks_to_real (lks_comm_diff_get_collective (diff, pair, side)->elapse)
                      : NAN;

  if (pair->status != LKS_STATUS_SAME)
    g_string_append_printf (text, " · %s", lks_status_get_label (pair->status));
  append_sides (text, times);
  g_string_append_printf (text, "\n%s", place);
  return g_string_free (text, FALSE);
}

/* NULL if the match across ranks is certain. */
const char *
lks_phrase_match (const LksCommDiff *diff, const LksCollectivePair *pair)
{
  switch (lks_comm_diff_judge_match (diff, pair))
    {
    case LKS_MATCH_DOUBTFUL:
      return _ ("the match across ranks is doubtful");
    case LKS_MATCH_INFERRED:
      return _ ("the match across ranks is inferred");
    case LKS_MATCH_PARTIAL:
      return _ ("some of its ranks are missing");
    default:
      return NULL;
    }
}

char *
lks_phrase_graph_counts (const LksGraphDiff *diff)
{
  GString *list = g_string_new (NULL);
  guint n_edges = diff->edge_counts[LKS_STATUS_ADDED] + diff->edge_counts[LKS_STATUS_REMOVED];
  guint n_clusters = diff->clusters->len - diff->cluster_counts[LKS_STATUS_SAME];
  guint n_nodes = diff->nodes->len;

  if (diff->graphs[LKS_BASELINE] == NULL || diff->graphs[LKS_CANDIDATE] == NULL)
    {
      add_count (list, ngettext ("%u node", "%u nodes", n_nodes), n_nodes);
      if (!diff->is_pass && !lks_graph_diff_is_empty (diff))
        g_string_append_printf (list, ", %s",
                                diff->graphs[LKS_BASELINE] != NULL ? _ ("only in the baseline")
                                                                   : _ ("only in the candidate"));
      return finish_list (list, _ ("Empty"));
    }

  add_counts (list, diff->node_counts);
  add_count (list, ngettext ("%u edge differs", "%u edges differ", n_edges), n_edges);
  add_count (list, ngettext ("%u cluster differs", "%u clusters differ", n_clusters), n_clusters);
  return finish_list (list, _ ("No differences"));
}
