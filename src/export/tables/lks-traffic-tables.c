/* The tables of what was moved: bandwidth, and the sizes of packets.
 *
 * SPDX-License-Identifier: MIT
 */

#include "export/tables/lks-comm-tables.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

enum
{
  B_RANK,
  B_TRANSPORT,
  B_STATISTIC,
  B_KIND,
  B_MESSAGE,
  B_BANDWIDTH,
  B_BUS_BANDWIDTH,
  B_SIZE,
  B_TIME,
  B_LARGE_RATIO,
  B_COUNT,
  N_BANDWIDTH_FIELDS
};

static const LksField bandwidth_fields[N_BANDWIDTH_FIELDS] = {
  { "rank", N_ ("Rank"), LKS_UNIT_COUNT, 0 },
  { "transport", N_ ("Transport"), LKS_UNIT_TEXT, 0 },
  { "statistic", N_ ("Over Ranks"), LKS_UNIT_TEXT, LKS_FIELD_KEYWORD },
  { "kind", N_ ("Kind"), LKS_UNIT_TEXT, 0 },
  { "message", N_ ("Message"), LKS_UNIT_SIZE, LKS_FIELD_EXACT },
  { "bandwidth", N_ ("Bandwidth"), LKS_UNIT_BANDWIDTH, LKS_FIELD_BENEFIT },
  { "bus_bandwidth", N_ ("Bus Bandwidth"), LKS_UNIT_BANDWIDTH, LKS_FIELD_BENEFIT },
  { "size", N_ ("Size"), LKS_UNIT_SIZE, LKS_FIELD_COMPARED },
  { "time", N_ ("Time"), LKS_UNIT_TIME, LKS_FIELD_COST },
  { "large_packet_ratio", N_ ("Large Packets"), LKS_UNIT_RATIO, LKS_FIELD_COMPARED },
  { "count", N_ ("Count"), LKS_UNIT_COUNT, LKS_FIELD_COMPARED },
};

static const LksTransport transports[] = { LKS_TRANSPORT_SDMA, LKS_TRANSPORT_HCCS,
                                           LKS_TRANSPORT_PCIE, LKS_TRANSPORT_SIO,
                                           LKS_TRANSPORT_RDMA, LKS_TRANSPORT_UB };

/* Ranks with no traffic are left out, or they would drag the minimum to 0. */
static void
add_statistics (LksTable *table, const LksCommDiff *diff, LksTransport transport)
{
  static const char *const names[] = { N_ ("average"), N_ ("maximum"), N_ ("minimum"),
                                       N_ ("spread") };
  double values[LKS_N_SIDES][G_N_ELEMENTS (names)], times[LKS_N_SIDES] = { NAN, NAN };

  LKS_FOR_EACH_SIDE (side)
    {
      double sum = 0, most = NAN, least = NAN, time = 0;
      guint n_ranks = 0;

      LKS_FOR_EACH (LksRankPair, rank, diff->ranks)
        {
          const LksTraffic *traffic = &rank->totals[side].traffic[transport];
          double bandwidth = lks_round (lks_traffic_get_bandwidth (traffic), 4);

          if (rank->is_selected && traffic->size > 0)
            {
              sum += bandwidth;
              most = fmax (most, bandwidth);
              least = fmin (least, bandwidth);
              time += traffic->time;
              n_ranks++;
            }
        }
      memcpy (values[side],
              (double[]){ n_ranks > 0 ? sum / n_ranks : NAN, most, least, most - least },
              sizeof values[side]);
      times[side] = n_ranks > 0 ? time : NAN;
    }

  for (gsize i = 0;
       i < G_N_ELEMENTS (names) && !(isnan (times[LKS_BASELINE]) && isnan (times[LKS_CANDIDATE]));
       i++)
    {
      LksRow *row = lks_table_add_row (table);
      LksCell *cells = row->cells;

      row->is_neutral = strcmp (names[i], "spread") == 0;
      cells[B_TRANSPORT].texts[0] = lks_transport_to_string (transport);
      cells[B_STATISTIC].texts[0] = names[i];
      LKS_FOR_EACH_SIDE (side)
        {
          cells[B_BANDWIDTH].numbers[side] = values[side][i];
          cells[B_TIME].numbers[side] = i == 0 ? times[side] : NAN;
        }
    }
}

static void
add_rank_traffic (LksTable *table, const LksRankPair *rank, LksTransport transport)
{
  LksCell *cells;

  if (rank->totals[LKS_BASELINE].traffic[transport].size == LKS_UNKNOWN &&
      rank->totals[LKS_CANDIDATE].traffic[transport].size == LKS_UNKNOWN)
    return;

  cells = lks_table_add_row (table)->cells;
  cells[B_RANK].numbers[0] = rank->number;
  cells[B_TRANSPORT].texts[0] = lks_transport_to_string (transport);

  LKS_FOR_EACH_SIDE (side)
    {
      const LksTraffic *traffic = &rank->totals[side].traffic[transport];

      cells[B_BANDWIDTH].numbers[side] = lks_traffic_get_bandwidth (traffic);
      cells[B_SIZE].numbers[side] = lks_to_real (traffic->size);
      cells[B_TIME].numbers[side] = traffic->size != LKS_UNKNOWN ? traffic->time : NAN;
      cells[B_LARGE_RATIO].numbers[side] =
          traffic->n_packets > 0 ? (double) traffic->n_large_packets / (double) traffic->n_packets
                                 : NAN;
    }
}

/* Sums for one kind and size of thing. */
typedef struct
{
  guint class;
  gint64 size;
  double counts[LKS_N_SIDES];
  double times[LKS_N_SIDES];
  double bus_sizes[LKS_N_SIDES];
} Bucket;

static int
compare_buckets (gconstpointer a, gconstpointer b, gpointer data)
{
  const Bucket *x = a, *y = b;

  return x->class != y->class ? LKS_COMPARE (x->class, y->class) : LKS_COMPARE (x->size, y->size);
}

static Bucket *
ensure_bucket (GTree *buckets, guint class, gint64 size)
{
  Bucket wanted = { .class = class, .size = size };
  Bucket *bucket = g_tree_lookup (buckets, &wanted);

  if (bucket == NULL)
    {
      bucket = g_memdup2 (&wanted, sizeof wanted);
      g_tree_insert (buckets, bucket, bucket);
    }
  return bucket;
}

static gboolean
add_collective_row (gpointer key, gpointer value, gpointer table)
{
  const Bucket *bucket = value;
  LksCell *cells = lks_table_add_row (table)->cells;

  cells[B_KIND].texts[0] = lks_kind_to_string (bucket->class);
  cells[B_MESSAGE].numbers[0] = (double) bucket->size;

  LKS_FOR_EACH_SIDE (side)
    if (bucket->counts[side] > 0)
      {
        cells[B_COUNT].numbers[side] = bucket->counts[side];
        cells[B_SIZE].numbers[side] = bucket->counts[side] * (double) bucket->size;
        cells[B_TIME].numbers[side] = bucket->times[side];
        cells[B_BANDWIDTH].numbers[side] =
            lks_ratio (cells[B_SIZE].numbers[side], bucket->times[side]);
        cells[B_BUS_BANDWIDTH].numbers[side] =
            lks_ratio (bucket->bus_sizes[side], bucket->times[side]);
      }
  return FALSE;
}

/* Where no transport is recorded, a collective's own size and time give its bandwidth. */
static void
add_collectives (LksTable *table, const LksCommDiff *diff)
{
  g_autoptr (GTree) buckets = g_tree_new_full (compare_buckets, NULL, g_free, NULL);

  LKS_FOR_EACH_SIDE (side)
    {
      g_autofree guint8 *is_counted =
          diff->runs[side] != NULL ? g_new0 (guint8, diff->runs[side]->meetings->len + 1) : NULL;

      LKS_FOR_EACH (LksCollectivePair, pair, diff->collectives)
        {
          const LksCollective *op = lks_comm_diff_get_collective (diff, pair, side);
          Bucket *bucket;

          if (is_counted == NULL || op == NULL || op->size == LKS_UNKNOWN ||
              isnan (lks_collective_get_moving_time (op)) || !lks_comm_diff_selects (diff, pair) ||
              is_counted[op->meeting])
            continue;

          is_counted[op->meeting] = TRUE;
          bucket = ensure_bucket (buckets, op->kind, op->size);
          bucket->counts[side]++;
          bucket->times[side] += lks_collective_get_moving_time (op);
          bucket->bus_sizes[side] +=
              (double) op->size *
              lks_bus_bandwidth_factor (op->kind, lks_comm_diff_count_members (diff, op, side));
        }
    }
  g_tree_foreach (buckets, add_collective_row, table);
}

LksTable *
lks_bandwidth_table_new (const LksQueryReport *report)
{
  LksTable *table = lks_table_new_stored (bandwidth_fields, N_BANDWIDTH_FIELDS);

  add_statistics (table, report->diff, LKS_TRANSPORT_SDMA);
  add_statistics (table, report->diff, LKS_TRANSPORT_RDMA);
  LKS_FOR_EACH (LksRankPair, rank, report->diff->ranks)
    for (gsize i = 0; rank->is_selected && i < G_N_ELEMENTS (transports); i++)
      add_rank_traffic (table, rank, transports[i]);
  add_collectives (table, report->diff);

  table->empty_reason = _ (
      "Bandwidth needs Ascend transfers from level 1, or PyTorch traces with message sizes from at least two ranks");
  return table;
}

enum
{
  P_TRANSPORT,
  P_SIZE,
  P_COUNT,
  P_TIME,
  N_PACKET_FIELDS
};

static const LksField packet_fields[N_PACKET_FIELDS] = {
  { "transport", N_ ("Transport"), LKS_UNIT_TEXT, 0 },
  { "packet_size", N_ ("Packet Size"), LKS_UNIT_SIZE, 0 },
  { "count", N_ ("Packets"), LKS_UNIT_COUNT, LKS_FIELD_COMPARED },
  { "time", N_ ("Time"), LKS_UNIT_TIME, LKS_FIELD_COST },
};

static void
count_packets (GTree *buckets, const LksRank *rank, const LksCollective *op, LksSide side)
{
  for (guint i = 0; i < op->n_transfers; i++)
    {
      const LksTransfer *transfer = LKS_AT (rank->transfers, LksTransfer, op->first_transfer + i);

      for (guint k = 0; k < transfer->n_packets; k++)
        {
          const LksPackets *packets =
              LKS_AT (rank->packets, LksPackets, transfer->first_packet + k);
          Bucket *bucket = ensure_bucket (buckets, transfer->transport, packets->size);

          bucket->counts[side] += (double) packets->count;
          bucket->times[side] += packets->time;
        }
    }
}

LksTable *
lks_packets_table_new (const LksQueryReport *report)
{
  const LksCommDiff *diff = report->diff;
  LksTable *table = lks_table_new_stored (packet_fields, N_PACKET_FIELDS);
  g_autoptr (GTree) buckets = g_tree_new_full (compare_buckets, NULL, g_free, NULL);
  gboolean has_packets[LKS_N_SIDES] = { FALSE, FALSE };

  LKS_FOR_EACH (LksCollectivePair, pair, diff->collectives)
    LKS_FOR_EACH_SIDE (side)
      if (pair->sides[side] != LKS_NONE && lks_comm_diff_selects (diff, pair))
        {
          const LksRank *rank = lks_comm_diff_get_rank (diff, pair->rank, side);

          count_packets (buckets, rank, lks_comm_diff_get_collective (diff, pair, side), side);
          has_packets[side] = has_packets[side] || rank->packets->len > 0;
        }

  for (GTreeNode *node = g_tree_node_first (buckets); node != NULL; node = g_tree_node_next (node))
    {
      const Bucket *bucket = g_tree_node_value (node);
      LksCell *cells = lks_table_add_row (table)->cells;

      cells[P_TRANSPORT].texts[0] = lks_transport_to_string (bucket->class);
      cells[P_SIZE].numbers[0] = (double) bucket->size;
      LKS_FOR_EACH_SIDE (side)
        if (has_packets[side])
          {
            cells[P_COUNT].numbers[side] = bucket->counts[side];
            cells[P_TIME].numbers[side] = bucket->times[side];
          }
    }

  table->empty_reason =
      _ ("These files record no packets. Ascend does from level 1; PyTorch traces never do");
  return table;
}
