/* The tables of times: the timeline as drawn, each rank's totals, and each pair of collectives.
 *
 * SPDX-License-Identifier: MIT
 */

#include "export/tables/lks-comm-tables.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

static const char *const match_names[] = { N_ ("certain"), N_ ("partial"), N_ ("inferred"),
                                           N_ ("doubtful") };

static const LksCommDiff *
get_diff (const LksTable *table)
{
  return ((const LksQueryReport *) table->source)->diff;
}

typedef struct
{
  const LksBar *bar;
  LksSide side;
} Drawn;

enum
{
  T_SIDE,
  T_RANK,
  T_STEP,
  T_GROUP,
  T_NAME,
  T_START,
  T_ELAPSE,
  T_PAIR,
  T_KIND,
  T_STATUS,
  T_WAIT,
  T_TRANSIT,
  T_MATCH,
  N_TIMELINE_FIELDS
};

static const LksField timeline_fields[N_TIMELINE_FIELDS] = {
  { "side", N_ ("Side"), LKS_UNIT_TEXT, 0 },
  { "rank", N_ ("Rank"), LKS_UNIT_COUNT, 0 },
  { "step", N_ ("Step"), LKS_UNIT_COUNT, 0 },
  { "group", N_ ("Group"), LKS_UNIT_TEXT, 0 },
  { "name", N_ ("Name"), LKS_UNIT_TEXT, 0 },
  { "start", N_ ("Start"), LKS_UNIT_TIME, LKS_FIELD_EXACT },
  { "elapse", N_ ("Elapsed"), LKS_UNIT_TIME, LKS_FIELD_EXACT },
  { "pair", N_ ("Pair"), LKS_UNIT_COUNT, 0 },
  { "kind", N_ ("Kind"), LKS_UNIT_TEXT, 0 },
  { "status", N_ ("Status"), LKS_UNIT_TEXT, 0 },
  { "wait", N_ ("Waiting"), LKS_UNIT_TIME, LKS_FIELD_EXACT },
  { "transit", N_ ("Transit"), LKS_UNIT_TIME, LKS_FIELD_EXACT },
  { "match", N_ ("Match"), LKS_UNIT_TEXT, 0 },
};

static const char *
get_status_name (const LksCollectivePair *pair)
{
  static const char *const names[] = { N_ ("paired"), N_ ("added"), N_ ("removed"),
                                       N_ ("resized") };

  return pair->status == LKS_STATUS_SAME && !lks_is_paired (pair->sides) ? N_ ("uncompared")
                                                                         : names[pair->status];
}

static void
fill_timeline (const LksTable *table, gconstpointer record, LksRow *row)
{
  const Drawn *drawn = record;
  const LksCommDiff *diff = get_diff (table);
  const LksCollectivePair *pair = lks_comm_diff_get_pair (diff, drawn->bar->pair);
  const LksCollective *op = lks_comm_diff_get_collective (diff, pair, drawn->side);
  LksCell *cells = row->cells;

  cells[T_SIDE].texts[0] = lks_side_to_string (drawn->side);
  cells[T_RANK].numbers[0] = lks_comm_diff_get_rank (diff, pair->rank, drawn->side)->number;
  cells[T_STEP].numbers[0] = lks_comm_diff_get_step_number (diff, pair->step, drawn->side);
  cells[T_GROUP].texts[0] = LKS_AT (diff->groups, LksGroupPair, pair->group)->name;
  cells[T_NAME].texts[0] = op->name;
  cells[T_START].numbers[0] = (double) drawn->bar->start;
  cells[T_ELAPSE].numbers[0] = lks_to_real (op->elapse);
  cells[T_PAIR].numbers[0] = lks_is_paired (pair->sides) ? (double) pair->number : NAN;
  cells[T_KIND].texts[0] = lks_kind_to_string (op->kind);
  cells[T_STATUS].texts[0] = get_status_name (pair);
  cells[T_WAIT].numbers[0] = lks_to_real (op->wait);
  cells[T_TRANSIT].numbers[0] = lks_to_real (op->transit);
  cells[T_MATCH].texts[0] = match_names[lks_comm_diff_judge_match (diff, pair)];
}

static int
compare_drawn (gconstpointer a, gconstpointer b, gpointer data)
{
  const LksBar *x = ((const Drawn *) a)->bar, *y = ((const Drawn *) b)->bar;

  return x->start != y->start ? LKS_COMPARE (x->start, y->start) : LKS_COMPARE (x->end, y->end);
}

LksTable *
lks_timeline_table_new (const LksQueryReport *report)
{
  LksTable *table =
      lks_table_new (timeline_fields, N_TIMELINE_FIELDS, sizeof (Drawn), fill_timeline, report);

  LKS_FOR_EACH_SIDE (side)
    for (guint32 rank = 0; rank < report->diff->ranks->len; rank++)
      {
        GArray *bars = lks_timeline_get_lane (report->timeline, rank, side)->bars;
        guint first = table->records->len;

        LKS_FOR_EACH (LksBar, bar, bars)
          *(Drawn *) lks_array_grow (table->records) = (Drawn){ bar, side };
        if (bars->len > 0)
          g_qsort_with_data (LKS_AT (table->records, Drawn, first), (int) bars->len, sizeof (Drawn),
                             compare_drawn, NULL);
      }
  return table;
}

/* The fields that a rank's totals and a single collective share. */
enum
{
  ELAPSE,
  WAIT,
  TRANSIT,
  SYNCHRONIZATION,
  IDLE,
  START,
  WAIT_RATIO,
  SYNCHRONIZATION_RATIO,
  SDMA_BANDWIDTH,
  SDMA_TIME,
  RDMA_BANDWIDTH,
  RDMA_TIME,
  N_MEASURES
};

/* clang-format off */
#define MEASURE_FIELDS                                                                     \
  { "elapse", N_ ("Elapsed"), LKS_UNIT_TIME, LKS_FIELD_COST },                             \
  { "wait", N_ ("Waiting"), LKS_UNIT_TIME, LKS_FIELD_COST },                               \
  { "transit", N_ ("Transit"), LKS_UNIT_TIME, LKS_FIELD_COST },                            \
  { "synchronization", N_ ("Synchronisation"), LKS_UNIT_TIME, LKS_FIELD_COST },            \
  { "idle", N_ ("Idle"), LKS_UNIT_TIME, LKS_FIELD_COST },                                  \
  { "start", N_ ("Start"), LKS_UNIT_TIME, LKS_FIELD_COMPARED },                            \
  { "wait_ratio", N_ ("Waiting Ratio"), LKS_UNIT_RATIO, LKS_FIELD_COMPARED },              \
  { "synchronization_ratio", N_ ("Sync Ratio"), LKS_UNIT_RATIO, LKS_FIELD_COMPARED },      \
  { "sdma_bandwidth", N_ ("SDMA Bandwidth"), LKS_UNIT_BANDWIDTH, LKS_FIELD_BENEFIT },      \
  { "sdma_time", N_ ("SDMA Time"), LKS_UNIT_TIME, LKS_FIELD_COST },                        \
  { "rdma_bandwidth", N_ ("RDMA Bandwidth"), LKS_UNIT_BANDWIDTH, LKS_FIELD_BENEFIT },      \
  { "rdma_time", N_ ("RDMA Time"), LKS_UNIT_TIME, LKS_FIELD_COST }

/* clang-format on */

static void
fill_measures (LksCell *cells, LksSide side, const LksTotals *totals, gint64 origin)
{
  const LksTraffic *sdma = &totals->traffic[LKS_TRANSPORT_SDMA],
                   *rdma = &totals->traffic[LKS_TRANSPORT_RDMA];
  double wait = lks_to_real (totals->wait), transit = lks_to_real (totals->transit),
         synchronization = lks_to_real (totals->synchronization);

  cells[ELAPSE].numbers[side] = lks_to_real (totals->elapse);
  cells[WAIT].numbers[side] = wait;
  cells[TRANSIT].numbers[side] = transit;
  cells[SYNCHRONIZATION].numbers[side] = synchronization;
  cells[IDLE].numbers[side] = lks_to_real (totals->idle);
  cells[START].numbers[side] =
      totals->start != LKS_UNKNOWN ? (double) (totals->start - origin) : NAN;
  cells[WAIT_RATIO].numbers[side] = lks_ratio (wait, wait + transit);
  cells[SYNCHRONIZATION_RATIO].numbers[side] =
      lks_ratio (synchronization, synchronization + transit);
  cells[SDMA_BANDWIDTH].numbers[side] = lks_traffic_get_bandwidth (sdma);
  cells[SDMA_TIME].numbers[side] = sdma->size != LKS_UNKNOWN ? sdma->time : NAN;
  cells[RDMA_BANDWIDTH].numbers[side] = lks_traffic_get_bandwidth (rdma);
  cells[RDMA_TIME].numbers[side] = rdma->size != LKS_UNKNOWN ? rdma->time : NAN;
}

enum
{
  D_RANK,
  D_MEASURES,
  D_COLLECTIVES = D_MEASURES + N_MEASURES,
  D_CLOCK_OFFSET,
  D_CLOCK_SPREAD,
  N_DURATION_FIELDS
};

static const LksField duration_fields[N_DURATION_FIELDS] = {
  { "rank", N_ ("Rank"), LKS_UNIT_COUNT, 0 },
  MEASURE_FIELDS,
  { "operators", N_ ("Collectives"), LKS_UNIT_COUNT, LKS_FIELD_COMPARED },
  { "clock_offset", N_ ("Clock Offset"), LKS_UNIT_TIME, LKS_FIELD_COMPARED },
  { "clock_spread", N_ ("Clock Spread"), LKS_UNIT_TIME, LKS_FIELD_COMPARED },
};

static void
fill_durations (const LksTable *table, gconstpointer record, LksRow *row)
{
  const LksCommDiff *diff = get_diff (table);
  guint32 index = *(const guint32 *) record;
  const LksRankPair *pair = LKS_AT (diff->ranks, LksRankPair, index);

  row->cells[D_RANK].numbers[0] = pair->number;
  LKS_FOR_EACH_SIDE (side)
    {
      const LksRank *rank = lks_comm_diff_get_rank (diff, index, side);

      if (rank == NULL)
        continue;

      fill_measures (row->cells + D_MEASURES, side, &pair->totals[side], diff->origins[side]);
      row->cells[D_COLLECTIVES].numbers[side] = pair->totals[side].n_collectives;
      row->cells[D_CLOCK_OFFSET].numbers[side] = (double) rank->clock_offset;
      row->cells[D_CLOCK_SPREAD].numbers[side] = lks_to_real (rank->clock_spread);
    }
}

LksTable *
lks_durations_table_new (const LksQueryReport *report)
{
  LksTable *table =
      lks_table_new (duration_fields, N_DURATION_FIELDS, sizeof (guint32), fill_durations, report);

  for (guint32 i = 0; i < report->diff->ranks->len; i++)
    {
      const LksRankPair *rank = LKS_AT (report->diff->ranks, LksRankPair, i);

      if (rank->is_selected && rank->n_collectives > 0)
        g_array_append_val (table->records, i);
    }
  table->empty_reason = _ ("No collectives were recorded");
  return table;
}

enum
{
  O_RANK,
  O_STEP,
  O_GROUP,
  O_KIND,
  O_STATUS,
  O_MEASURES,
  O_SIZE = O_MEASURES + N_MEASURES,
  O_ALGORITHM_BANDWIDTH,
  O_BUS_BANDWIDTH,
  O_NAME,
  O_MATCH,
  O_PAIR,
  N_COLLECTIVE_FIELDS
};

static const LksField collective_fields[N_COLLECTIVE_FIELDS] = {
  { "rank", N_ ("Rank"), LKS_UNIT_COUNT, 0 },
  { "step", N_ ("Step"), LKS_UNIT_COUNT, 0 },
  { "group", N_ ("Group"), LKS_UNIT_TEXT, 0 },
  { "kind", N_ ("Kind"), LKS_UNIT_TEXT, 0 },
  { "status", N_ ("Status"), LKS_UNIT_TEXT, LKS_FIELD_KEYWORD },
  MEASURE_FIELDS,
  { "size", N_ ("Message"), LKS_UNIT_SIZE, LKS_FIELD_COMPARED | LKS_FIELD_EXACT },
  { "algorithm_bandwidth", N_ ("Algorithm Bandwidth"), LKS_UNIT_BANDWIDTH, LKS_FIELD_BENEFIT },
  { "bus_bandwidth", N_ ("Bus Bandwidth"), LKS_UNIT_BANDWIDTH, LKS_FIELD_BENEFIT },
  { "name", N_ ("Name"), LKS_UNIT_TEXT, LKS_FIELD_COMPARED },
  { "match", N_ ("Match"), LKS_UNIT_TEXT, LKS_FIELD_KEYWORD },
  { "pair", N_ ("Pair"), LKS_UNIT_COUNT, 0 },
};

static void
fill_collectives (const LksTable *table, gconstpointer record, LksRow *row)
{
  const LksCommDiff *diff = get_diff (table);
  const LksCollectivePair *pair =
      lks_comm_diff_get_pair (diff, row->pair = *(const guint32 *) record);
  LksCell *cells = row->cells;

  row->status = pair->status;
  cells[O_RANK].numbers[0] = LKS_AT (diff->ranks, LksRankPair, pair->rank)->number;
  cells[O_STEP].numbers[0] =
      lks_comm_diff_get_step_number (diff, pair->step, lks_latest_side (pair->sides));
  cells[O_GROUP].texts[0] = LKS_AT (diff->groups, LksGroupPair, pair->group)->name;
  cells[O_KIND].texts[0] = lks_kind_to_string (lks_comm_diff_get_latest (diff, pair)->kind);
  cells[O_STATUS].texts[0] = get_status_name (pair);
  cells[O_MATCH].texts[0] = match_names[lks_comm_diff_judge_match (diff, pair)];
  cells[O_PAIR].numbers[0] = pair->number;

  LKS_FOR_EACH_SIDE (side)
    {
      const LksCollective *op = lks_comm_diff_get_collective (diff, pair, side);
      LksTotals totals;

      if (op == NULL)
        continue;

      lks_totals_init (&totals);
      lks_totals_add (&totals, lks_comm_diff_get_rank (diff, pair->rank, side), op);
      fill_measures (cells + O_MEASURES, side, &totals, diff->origins[side]);
      cells[O_NAME].texts[side] = op->name;
      cells[O_SIZE].numbers[side] = lks_to_real (op->size);
      cells[O_ALGORITHM_BANDWIDTH].numbers[side] =
          lks_ratio (lks_to_real (op->size), lks_collective_get_moving_time (op));
      cells[O_BUS_BANDWIDTH].numbers[side] =
          cells[O_ALGORITHM_BANDWIDTH].numbers[side] *
          lks_bus_bandwidth_factor (op->kind, lks_comm_diff_count_members (diff, op, side));
    }
}

LksTable *
lks_collectives_table_new (const LksQueryReport *report)
{
  LksTable *table = lks_table_new (collective_fields, N_COLLECTIVE_FIELDS, sizeof (guint32),
                                   fill_collectives, report);

  for (guint32 i = 0; i < report->diff->collectives->len; i++)
    if (lks_comm_diff_selects (report->diff, lks_comm_diff_get_pair (report->diff, i)))
      g_array_append_val (table->records, i);
  table->empty_reason = _ ("No collectives were recorded");
  return table;
}
