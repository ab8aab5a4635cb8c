/* The tables of findings: slow ranks with their worst collectives, and the advisor's rules.
 *
 * SPDX-License-Identifier: MIT
 */

#include "export/tables/lks-comm-tables.h"

#include "base/lks-number.h"
#include "export/lks-advice-phrases.h"

#include <glib/gi18n.h>

static LksStatus
get_status (LksVerdict before, LksVerdict after)
{
  if (before == LKS_VERDICT_UNCHECKED || after == LKS_VERDICT_UNCHECKED || before == after)
    return LKS_STATUS_SAME;
  return after == LKS_VERDICT_FOUND ? LKS_STATUS_ADDED : LKS_STATUS_REMOVED;
}

static void
name_collective (LksCell *cell, const LksCommDiff *diff, guint32 index)
{
  const LksCollectivePair *pair = lks_comm_diff_get_pair (diff, index);

  LKS_FOR_EACH_SIDE (side)
    cell->texts[side] = pair->sides[side] != LKS_NONE
                            ? lks_comm_diff_get_collective (diff, pair, side)->name
                            : NULL;
}

enum
{
  S_GROUP,
  S_RANK,
  S_STATUS,
  S_COLLECTIVE,
  S_LAG,
  S_ELAPSE,
  S_FAST_ELAPSE,
  S_FAST_RANK,
  N_SLOW_FIELDS
};

static const LksField slow_fields[N_SLOW_FIELDS] = {
  { "group", N_ ("Group"), LKS_UNIT_TEXT, 0 },
  { "rank", N_ ("Slow Rank"), LKS_UNIT_COUNT, 0 },
  { "status", N_ ("Status"), LKS_UNIT_TEXT, LKS_FIELD_KEYWORD },
  { "operator", N_ ("Worst Collectives"), LKS_UNIT_TEXT, LKS_FIELD_COMPARED },
  { "lag", N_ ("Late By"), LKS_UNIT_TIME, LKS_FIELD_COST | LKS_FIELD_EXACT },
  { "elapse", N_ ("Its Time"), LKS_UNIT_TIME, LKS_FIELD_COMPARED | LKS_FIELD_EXACT },
  { "fast_elapse", N_ ("Fast Rank's Time"), LKS_UNIT_TIME, LKS_FIELD_COMPARED | LKS_FIELD_EXACT },
  { "fast_rank", N_ ("Fast Rank"), LKS_UNIT_TEXT, LKS_FIELD_COMPARED },
};

static const LksSlowRank *
find_slow_rank (const LksSlowRanks *slow, guint32 rank)
{
  for (guint i = 0; i < slow->n_ranks; i++)
    if (slow->ranks[i].rank == rank)
      return &slow->ranks[i];
  return NULL;
}

static const LksSlowCollective *
find_slow_collective (const LksSlowRank *slow, guint32 pair)
{
  for (guint i = 0; slow != NULL && i < slow->n_collectives; i++)
    if (slow->collectives[i].pair == pair)
      return &slow->collectives[i];
  return NULL;
}

/* For the rank as a whole, or with a @pair, for one of its collectives. */
static void
add_slow_row (LksTable *table,
              const LksQueryReport *report,
              guint32 group,
              guint32 rank,
              guint32 pair)
{
  const LksCommDiff *diff = report->diff;
  LksRow *row = lks_table_add_row (table);
  LksCell *cells = row->cells;
  LksVerdict verdicts[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    {
      const LksSlowRanks *all = &report->slow_ranks[side][group];
      const LksSlowRank *slow = find_slow_rank (all, rank);
      const LksSlowCollective *op = find_slow_collective (slow, pair);

      if (pair == LKS_NONE ? slow == NULL : op == NULL)
        {
          verdicts[side] = all->is_judged && lks_comm_diff_get_rank (diff, rank, side) != NULL
                               ? LKS_VERDICT_CLEAR
                               : LKS_VERDICT_UNCHECKED;
          continue;
        }

      verdicts[side] = LKS_VERDICT_FOUND;
      cells[S_LAG].numbers[side] = (double) (op != NULL ? op->lag : slow->lag);
      cells[S_FAST_ELAPSE].numbers[side] =
          (double) (op != NULL ? op->fast_elapse : all->fast_total);
      cells[S_ELAPSE].numbers[side] =
          cells[S_FAST_ELAPSE].numbers[side] - cells[S_LAG].numbers[side];
      cells[S_FAST_RANK].texts[side] = lks_strings_take (
          table->strings,
          g_strdup_printf ("%d", lks_comm_diff_get_rank (diff, all->fast_rank, side)->number));
      row->pair = op != NULL                ? pair
                  : slow->n_collectives > 0 ? slow->collectives[0].pair
                                            : row->pair;
    }

  row->status = get_status (verdicts[LKS_BASELINE], verdicts[LKS_CANDIDATE]);
  cells[S_GROUP].texts[0] = LKS_AT (diff->groups, LksGroupPair, group)->name;
  cells[S_RANK].numbers[0] = LKS_AT (diff->ranks, LksRankPair, rank)->number;
  cells[S_STATUS].texts[0] =
      lks_verdicts_to_string (verdicts[LKS_BASELINE], verdicts[LKS_CANDIDATE]);
  if (pair != LKS_NONE)
    name_collective (&cells[S_COLLECTIVE], diff, pair);
}

/* The candidate's come first, and then those that only the baseline has. */
static void
add_slow_rank (LksTable *table, const LksQueryReport *report, guint32 group, guint32 rank)
{
  const LksSlowRank *before = find_slow_rank (&report->slow_ranks[LKS_BASELINE][group], rank);
  const LksSlowRank *after = find_slow_rank (&report->slow_ranks[LKS_CANDIDATE][group], rank);

  if (!LKS_AT (report->diff->ranks, LksRankPair, rank)->is_selected)
    return;

  add_slow_row (table, report, group, rank, LKS_NONE);
  for (guint i = 0; after != NULL && i < after->n_collectives; i++)
    add_slow_row (table, report, group, rank, after->collectives[i].pair);
  for (guint i = 0; before != NULL && i < before->n_collectives; i++)
    if (find_slow_collective (after, before->collectives[i].pair) == NULL)
      add_slow_row (table, report, group, rank, before->collectives[i].pair);
}

LksTable *
lks_slow_ranks_table_new (const LksQueryReport *report)
{
  LksTable *table = lks_table_new_stored (slow_fields, N_SLOW_FIELDS);

  for (guint32 group = 0; group < report->diff->groups->len; group++)
    {
      const LksSlowRanks *before = &report->slow_ranks[LKS_BASELINE][group],
                         *after = &report->slow_ranks[LKS_CANDIDATE][group];

      for (guint i = 0; i < after->n_ranks; i++)
        add_slow_rank (table, report, group, after->ranks[i].rank);
      for (guint i = 0; i < before->n_ranks; i++)
        if (find_slow_rank (after, before->ranks[i].rank) == NULL)
          add_slow_rank (table, report, group, before->ranks[i].rank);
    }

  table->empty_reason = _ (
      "No rank spends a tenth less time in its group's collectives than another. Pipeline groups and uneven exchanges cannot be judged this way");
  return table;
}

enum
{
  A_RULE,
  A_STATUS,
  A_RANK,
  A_TRANSPORT,
  A_COLLECTIVE,
  A_SMALL_SHARE,
  A_SMALL,
  A_TRANSFERS,
  A_TIME,
  A_BANDWIDTH,
  A_CONDITION,
  A_REMEDY,
  N_ADVICE_FIELDS
};

static const LksField advice_fields[N_ADVICE_FIELDS] = {
  { "rule", N_ ("Rule"), LKS_UNIT_TEXT, 0 },
  { "status", N_ ("Status"), LKS_UNIT_TEXT, LKS_FIELD_KEYWORD },
  { "rank", N_ ("Rank"), LKS_UNIT_COUNT, 0 },
  { "transport", N_ ("Transport"), LKS_UNIT_TEXT, 0 },
  { "operator", N_ ("Collective"), LKS_UNIT_TEXT, LKS_FIELD_COMPARED },
  { "small_share", N_ ("Share Small"), LKS_UNIT_RATIO, LKS_FIELD_COST },
  { "small", N_ ("Small"), LKS_UNIT_COUNT, LKS_FIELD_COMPARED },
  { "transfers", N_ ("Transfers"), LKS_UNIT_COUNT, LKS_FIELD_COMPARED },
  { "time", N_ ("Time"), LKS_UNIT_TIME, LKS_FIELD_COST },
  { "bandwidth", N_ ("Bandwidth"), LKS_UNIT_BANDWIDTH, LKS_FIELD_BENEFIT },
  { "condition", N_ ("Condition"), LKS_UNIT_TEXT, LKS_FIELD_PROSE },
  { "remedy", N_ ("Remedy"), LKS_UNIT_TEXT, LKS_FIELD_PROSE },
};

static void
fill_advice (const LksTable *table, gconstpointer record, LksRow *row)
{
  const LksCommDiff *diff = ((const LksQueryReport *) table->source)->diff;
  const LksAdviceItem *finding = record;
  LksVerdict before = finding->sides[LKS_BASELINE].verdict,
             after = finding->sides[LKS_CANDIDATE].verdict;
  LksCell *cells = row->cells;

  row->status = get_status (before, after);
  row->pair = finding->pair;
  cells[A_RULE].texts[0] = lks_advice_rule_to_string (finding->rule);
  cells[A_STATUS].texts[0] = lks_verdicts_to_string (before, after);
  cells[A_TRANSPORT].texts[0] = lks_transport_to_string (finding->transport);
  cells[A_CONDITION].texts[0] = lks_advice_rule_get_condition (finding->rule);
  cells[A_REMEDY].texts[0] =
      MAX (before, after) == LKS_VERDICT_FOUND       ? lks_advice_rule_get_remedy (finding->rule)
      : MAX (before, after) == LKS_VERDICT_UNCHECKED ? lks_advice_rule_get_need (finding->rule)
                                                     : NULL;

  if (finding->pair != LKS_NONE)
    {
      cells[A_RANK].numbers[0] =
          LKS_AT (diff->ranks, LksRankPair, lks_comm_diff_get_pair (diff, finding->pair)->rank)
              ->number;
      name_collective (&cells[A_COLLECTIVE], diff, finding->pair);
    }

  LKS_FOR_EACH_SIDE (side)
    {
      const LksAdviceEvidence *evidence = &finding->sides[side];

      if (MAX (before, after) != LKS_VERDICT_FOUND || evidence->verdict == LKS_VERDICT_UNCHECKED)
        continue;

      cells[A_TIME].numbers[side] = evidence->time;
      cells[A_BANDWIDTH].numbers[side] = evidence->bandwidth;
      if (evidence->n_transfers == 0)
        continue;

      cells[A_SMALL].numbers[side] = evidence->n_small;
      cells[A_TRANSFERS].numbers[side] = evidence->n_transfers;
      cells[A_SMALL_SHARE].numbers[side] = (double) evidence->n_small / evidence->n_transfers;
    }
}

/* The findings, and then a row for each rule that has none, saying whether it could be checked. */
LksTable *
lks_advice_table_new (const LksQueryReport *report)
{
  LksTable *table =
      lks_table_new (advice_fields, N_ADVICE_FIELDS, sizeof (LksAdviceItem), fill_advice, report);

  g_array_append_vals (table->records, report->advice->findings->data,
                       report->advice->findings->len);

  for (LksAdviceRule rule = 0; rule < LKS_N_ADVICE_RULES; rule++)
    {
      const LksVerdict *verdicts = report->advice->verdicts[rule];
      LksAdviceItem none = { rule,
                             LKS_N_TRANSPORTS,
                             LKS_NONE,
                             { { .verdict = verdicts[LKS_BASELINE] },
                               { .verdict = verdicts[LKS_CANDIDATE] } } };

      if (MAX (verdicts[LKS_BASELINE], verdicts[LKS_CANDIDATE]) != LKS_VERDICT_FOUND)
        g_array_append_val (table->records, none);
    }
  return table;
}
