/* analysis.db of one rank, and cluster_analysis.db with its present and its 2024 table names.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/ascend/lks-ascend.h"

#include "base/lks-number.h"
#include "formats/lks-database.h"

#include <glib/gi18n.h>

#define TABLES(...) ((const char *const[]){ __VA_ARGS__, NULL })

typedef struct
{
  LksReading *reading;
  LksDatabase *database;
  gboolean is_cluster;
  GHashTable *collectives; /* by rank, step, group and name: the index in its capture, plus one */
} Reader;

/* A row of the bandwidth table, which has one for each packet size and comes in any order. */
typedef struct
{
  LksCapture *capture;
  guint32 op;
  LksTransfer transfer;
  LksPackets packets;
} Traffic;

static double
get_time (LksRows *rows, const char *column)
{
  return lks_to_real (lks_rows_get_fixed (rows, column, LKS_MILLISECONDS + 3)) / 1000;
}

static guint32
get_group (Reader *reader, LksRows *rows)
{
  LksReading *reading = reader->reading;
  guint32 group = lks_fragment_ensure_group (
      reading->fragment,
      lks_strings_add_slice (reading->strings, lks_rows_get_text (rows, "group_name")));
  g_autoptr (LksTree) ranks =
      lks_rows_has_column (rows, "rank_set")
          ? lks_tree_new_scalar (lks_rows_get_text (rows, "rank_set"), LKS_TREE_DOUBLE_QUOTED)
          : NULL;

  lks_reading_declare_members (reading, group, ranks);
  return group;
}

/* NULL for a row of totals, or of no rank. */
static LksCapture *
get_capture (Reader *reader, LksRows *rows)
{
  int rank = reader->is_cluster
                 ? lks_reading_check_rank (reader->reading, lks_rows_get_fixed (rows, "rank_id", 0))
                 : LKS_NO_RANK;

  if (lks_ascend_is_total (lks_rows_get_text (rows, "hccl_op_name")) ||
      (reader->is_cluster && rank == LKS_NO_RANK))
    return NULL;
  return lks_fragment_ensure_capture (reader->reading->fragment, rank);
}

static char *
make_key (const LksCapture *capture, LksRows *rows)
{
  return g_strdup_printf (
      "%d/%s/%s/%s", capture->rank.number, lks_rows_get_text (rows, "step").data,
      lks_rows_get_text (rows, "group_name").data, lks_rows_get_text (rows, "hccl_op_name").data);
}

static void
read_times (Reader *reader)
{
  g_autoptr (LksRows) rows = lks_database_scan (
      reader->database, reader->reading,
      TABLES ("CommAnalyzerTime", "ClusterCommunicationTime", "ClusterCommAnalyzerTime"));

  while (lks_rows_next (rows))
    {
      LksCapture *capture = get_capture (reader, rows);
      LksCollective op = lks_collective_blank ();

      if (capture == NULL)
        continue;

      lks_ascend_name_collective (reader->reading, &op, lks_rows_get_text (rows, "hccl_op_name"));
      op.group = get_group (reader, rows);
      op.step = lks_capture_ensure_step (capture,
                                         lks_ascend_parse_step (lks_rows_get_text (rows, "step")));
      op.start = lks_rows_get_fixed (rows, "start_timestamp", LKS_MICROSECONDS);
      op.elapse = lks_rows_get_fixed (
          rows, lks_rows_has_column (rows, "elapse_time") ? "elapse_time" : "elapsed_time",
          LKS_MILLISECONDS);
      op.transit = lks_rows_get_fixed (rows, "transit_time", LKS_MILLISECONDS);
      op.wait = lks_rows_get_fixed (rows, "wait_time", LKS_MILLISECONDS);
      op.synchronization = lks_rows_get_fixed (rows, "synchronization_time", LKS_MILLISECONDS);
      lks_ascend_check_times (reader->reading, &op, 0);

      lks_capture_add_collective (capture, &op);
      g_hash_table_insert (reader->collectives, make_key (capture, rows),
                           GUINT_TO_POINTER (capture->rank.collectives->len));
    }
}

static int
compare_traffic (gconstpointer a, gconstpointer b)
{
  const Traffic *x = a, *y = b;

  if (x->capture != y->capture)
    return LKS_COMPARE (x->capture->rank.number, y->capture->rank.number);
  return x->op != y->op ? LKS_COMPARE (x->op, y->op)
                        : LKS_COMPARE (x->transfer.transport, y->transfer.transport);
}

/* Each row repeats its transfer's size and time, so those are taken once. */
static void
attach_traffic (GArray *all)
{
  const Traffic *previous = NULL;

  g_array_sort (all, compare_traffic);
  LKS_FOR_EACH (Traffic, traffic, all)
    {
      LksRank *rank = &traffic->capture->rank;
      LksCollective *op = LKS_AT (rank->collectives, LksCollective, traffic->op);

      if (previous == NULL || compare_traffic (previous, traffic) != 0)
        {
          op->first_transfer = op->n_transfers++ == 0 ? rank->transfers->len : op->first_transfer;
          traffic->transfer.first_packet = rank->packets->len;
          g_array_append_val (rank->transfers, traffic->transfer);
        }
      if (traffic->packets.size >= 0 && traffic->packets.count > 0)
        {
          g_array_append_val (rank->packets, traffic->packets);
          LKS_AT (rank->transfers, LksTransfer, rank->transfers->len - 1)->n_packets++;
        }
      previous = traffic;
    }
}

static void
read_bandwidths (Reader *reader)
{
  g_autoptr (LksRows) rows =
      lks_database_scan (reader->database, reader->reading,
                         TABLES ("CommAnalyzerBandwidth", "ClusterCommunicationBandwidth",
                                 "ClusterCommAnalyzerBandwidth"));
  g_autoptr (GArray) all = lks_array_new (sizeof (Traffic));

  while (lks_rows_next (rows))
    {
      LksCapture *capture = get_capture (reader, rows);
      g_autofree char *key = capture != NULL ? make_key (capture, rows) : NULL;
      Traffic traffic = {
        .capture = capture,
        .op = key != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (reader->collectives, key)) - 1
                          : LKS_NONE,
        .transfer = { .size = lks_rows_get_fixed (rows, "transit_size", LKS_MEGABYTES),
                      .time = get_time (rows, "transit_time"),
                      .transport = lks_transport_from_name (lks_rows_get_text (
                          rows, lks_rows_has_column (rows, "band_type") ? "band_type"
                                                                        : "transport_type")) },
        .packets = { lks_rows_get_fixed (rows, "package_size", LKS_MEGABYTES),
                     lks_rows_get_fixed (rows, "count", 0), get_time (rows, "total_duration") },
      };

      if (traffic.op != LKS_NONE && traffic.transfer.transport < LKS_N_TRANSPORTS &&
          (traffic.transfer.size > 0 || traffic.transfer.time > 0))
        g_array_append_val (all, traffic);
    }
  attach_traffic (all);
}

static void
read_links (Reader *reader)
{
  LksReading *reading = reader->reading;
  g_autoptr (LksRows) rows = lks_database_scan (
      reader->database, reading,
      TABLES ("CommAnalyzerMatrix", "ClusterCommunicationMatrix", "ClusterCommAnalyzerMatrix"));

  while (lks_rows_next (rows))
    {
      LksSlice entry = lks_rows_get_text (rows, "hccl_op_name");
      LksLink link = lks_ascend_start_link (
          reading, entry, lks_ascend_parse_step (lks_rows_get_text (rows, "step")));

      if (lks_ascend_is_total (entry))
        continue;

      link.group = get_group (reader, rows);
      link.is_positional = !reader->is_cluster;
      link.size = lks_rows_get_fixed (rows, "transit_size", LKS_MEGABYTES);
      link.time = get_time (rows, "transit_time");
      link.transport = lks_transport_from_name (lks_rows_get_text (rows, "transport_type"));
      link.collective_name =
          lks_strings_add_slice (reading->strings, lks_rows_get_text (rows, "op_name"));
      lks_ascend_add_link (reading, link, lks_rows_get_fixed (rows, "src_rank", 0),
                           lks_rows_get_fixed (rows, "dst_rank", 0));
    }
}

static void
read_groups_and_steps (Reader *reader)
{
  g_autoptr (LksRows) groups =
      lks_database_scan (reader->database, reader->reading, TABLES ("CommunicationGroupMapping"));
  g_autoptr (LksRows) steps = lks_database_scan (reader->database, reader->reading,
                                                 TABLES ("StepTraceTime", "ClusterStepTraceTime"));

  while (lks_rows_next (groups))
    {
      g_autoptr (LksTree) ranks =
          lks_tree_new_scalar (lks_rows_get_text (groups, "rank_set"), LKS_TREE_DOUBLE_QUOTED);

      lks_ascend_declare_group (reader->reading, lks_rows_get_text (groups, "group_name").data,
                                lks_rows_get_text (groups, "pg_name").data, ranks);
    }

  while (lks_rows_next (steps))
    lks_ascend_declare_step (
        reader->reading, lks_rows_get_text (steps, "step"), lks_rows_get_text (steps, "type"),
        lks_rows_get_fixed (steps, "index", 0),
        (LksStatedSteps){
            1, lks_rows_get_fixed (steps, "computing", LKS_MICROSECONDS),
            lks_rows_get_fixed (steps, "communication_not_overlapped", LKS_MICROSECONDS),
            lks_rows_get_fixed (steps, "free", LKS_MICROSECONDS) });
}

static const char *const cluster_tables[] = {
  "ClusterCommunicationTime",  "ClusterCommAnalyzerTime", "ClusterCommunicationMatrix",
  "ClusterCommAnalyzerMatrix", "ClusterStepTraceTime",    NULL
};

static void
read_database (LksReading *reading)
{
  g_autoptr (LksDatabase) database = lks_database_open_to_read (reading);
  g_autoptr (GHashTable) collectives =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Reader reader = { reading, database,
                    database != NULL && lks_database_find_table (database, cluster_tables) != NULL,
                    collectives };

  if (database == NULL)
    return;

  reading->fragment->detail =
      reader.is_cluster ? LKS_DETAIL_CLUSTER_DATABASE : LKS_DETAIL_RANK_DATABASE;
  if (!reader.is_cluster)
    {
      lks_fragment_ensure_capture (reading->fragment, LKS_NO_RANK);
      lks_ascend_claim_folder (reading, LKS_NO_RANK);
    }

  read_times (&reader);
  read_bandwidths (&reader);
  read_links (&reader);
  read_groups_and_steps (&reader);
}

static gboolean
recognize (const LksReading *reading)
{
  g_autoptr (LksDatabase) database = lks_database_open (reading);

  return database != NULL &&
         (lks_database_find_table (database, cluster_tables) != NULL ||
          lks_database_find_table (database, TABLES ("CommAnalyzerTime", "CommAnalyzerMatrix",
                                                     "StepTraceTime")) != NULL);
}

const LksFormat lks_format_ascend_analysis_db = {
  N_ ("an Ascend analysis database"),
  recognize,
  read_database,
  TABLES ("analysis.db", "cluster_analysis.db", "communication_analyzer.db"),
};
