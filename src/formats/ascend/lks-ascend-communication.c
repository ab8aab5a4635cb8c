/* communication.json of one rank, and cluster_communication.json of them all.
 *
 * The levels above an operator differ between versions and tools, so each key is told by its
 * form: a set of ranks, a step, a section, an operator or a rank.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/ascend/lks-ascend.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

typedef struct
{
  LksReading *reading;
  LksJson *json;
  gboolean is_cluster;
  guint n_incomplete;
  gint64 first_incomplete_line;
} Reader;

static double
read_time (LksJson *json)
{
  /* Picoseconds first: bandwidths of tiny transfers would suffer from rounding to nanoseconds. */
  return lks_to_real (lks_json_read_fixed (json, LKS_MILLISECONDS + 3)) / 1000;
}

static void
read_times (LksJson *json, LksOperator *op)
{
  LksSlice key;

  if (!lks_json_enter_object (json))
    return;

  while (lks_json_next_key (json, &key))
    {
      if (lks_slice_is (key, "Start Timestamp(us)"))
        op->start = lks_json_read_fixed (json, LKS_MICROSECONDS);
      else if (lks_slice_is (key, "Elapse Time(ms)"))
        op->elapse = lks_json_read_fixed (json, LKS_MILLISECONDS);
      else if (lks_slice_is (key, "Transit Time(ms)"))
        op->transit = lks_json_read_fixed (json, LKS_MILLISECONDS);
      else if (lks_slice_is (key, "Wait Time(ms)"))
        op->wait = lks_json_read_fixed (json, LKS_MILLISECONDS);
      else if (lks_slice_is (key, "Synchronization Time(ms)"))
        op->synchronization = lks_json_read_fixed (json, LKS_MILLISECONDS);
      else
        lks_json_skip (json);
    }
}

static void
read_distribution (LksJson *json, LksRank *rank, LksTransfer *transfer)
{
  LksSlice key;

  if (!lks_json_enter_object (json))
    return;

  while (lks_json_next_key (json, &key))
    {
      LksPackets packets = { lks_parse_fixed (key, LKS_MEGABYTES), 0, 0 };

      if (!lks_json_enter_array (json))
        continue;

      for (int i = 0; lks_json_next_item (json); i++)
        {
          if (i == 0)
            packets.count = lks_json_read_fixed (json, 0);
          else
            packets.time = read_time (json);
        }
      if (packets.size >= 0 && packets.count > 0)
        {
          g_array_append_val (rank->packets, packets);
          transfer->n_packets++;
        }
    }
}

static void
read_transfer (LksJson *json, LksRank *rank, LksOperator *op, LksTransport transport)
{
  LksTransfer transfer = { .transport = transport, .first_packet = rank->packets->len };
  LksSlice key;

  if (!lks_json_enter_object (json))
    return;

  while (lks_json_next_key (json, &key))
    {
      if (lks_slice_is (key, "Transit Size(MB)"))
        transfer.size = lks_json_read_fixed (json, LKS_MEGABYTES);
      else if (lks_slice_is (key, "Transit Time(ms)"))
        transfer.time = read_time (json);
      else if (lks_slice_is (key, "Size Distribution"))
        read_distribution (json, rank, &transfer);
      else
        lks_json_skip (json);
    }

  /* Unused transports are there too, filled with zeros. */
  if ((transfer.size > 0 || transfer.time > 0) && op->n_transfers < LKS_N_TRANSPORTS)
    {
      g_array_append_val (rank->transfers, transfer);
      op->n_transfers++;
    }
}

static void
read_transfers (LksJson *json, LksRank *rank, LksOperator *op)
{
  LksSlice key;

  if (!lks_json_enter_object (json))
    return;

  while (lks_json_next_key (json, &key))
    {
      LksTransport transport = lks_transport_from_name (key);

      if (transport < LKS_N_TRANSPORTS)
        read_transfer (json, rank, op, transport);
      else
        lks_json_skip (json);
    }
}

static void
read_operator (Reader *reader, LksOperator op, int rank, int step)
{
  LksCapture *capture = lks_fragment_ensure_capture (reader->reading->fragment, rank);
  LksJson *json = reader->json;
  LksSlice key;

  op.first_transfer = capture->rank.transfers->len;
  if (lks_json_enter_object (json))
    while (lks_json_next_key (json, &key))
      {
        if (lks_slice_is (key, "Communication Time Info"))
          read_times (json, &op);
        else if (lks_slice_is (key, "Communication Bandwidth Info"))
          read_transfers (json, &capture->rank, &op);
        else
          lks_json_skip (json);
      }

  if (lks_json_get_error (json) != NULL)
    return;
  if (op.start <= 0)
    op.start = LKS_UNKNOWN;
  if (op.elapse < 0)
    op.elapse = LKS_UNKNOWN;
  if ((op.start == LKS_UNKNOWN || op.elapse == LKS_UNKNOWN) && reader->n_incomplete++ == 0)
    reader->first_incomplete_line = lks_json_get_line (json);

  op.step = lks_capture_ensure_step (capture, step);
  lks_capture_add_operator (capture, &op);
}

static void
read_named_operator (Reader *reader, LksSlice key, int step)
{
  LksOperator op = lks_operator_blank ();

  lks_ascend_name_operator (reader->reading, &op,
                            lks_ascend_split_key (reader->reading, key, &op.group));

  if (!reader->is_cluster)
    read_operator (reader, op, LKS_NO_RANK, step);
  else if (lks_json_enter_object (reader->json))
    while (lks_json_next_key (reader->json, &key))
      {
        int rank = lks_reading_check_rank (reader->reading, lks_parse_fixed (key, 0));

        if (rank != LKS_NO_RANK)
          read_operator (reader, op, rank, step);
        else
          lks_json_skip (reader->json);
      }
}

static void
read_level (Reader *reader, int step, guint depth)
{
  LksSlice key;

  if (!lks_json_enter_object (reader->json))
    return;

  while (lks_json_next_key (reader->json, &key))
    {
      LksAscendLevel level = lks_ascend_classify_key (key);

      if (depth == 0)
        reader->is_cluster = level == LKS_ASCEND_RANK_SET || level == LKS_ASCEND_SECTION;

      if (level == LKS_ASCEND_TOTAL)
        lks_json_skip (reader->json);
      else if (level == LKS_ASCEND_ENTRY)
        read_named_operator (reader, key, step);
      else if (level == LKS_ASCEND_STEP)
        {
          int number = lks_ascend_parse_step (key);

          if (!reader->is_cluster)
            lks_capture_ensure_step (
                lks_fragment_ensure_capture (reader->reading->fragment, LKS_NO_RANK), number);
          read_level (reader, number, depth + 1);
        }
      else
        read_level (reader, step, depth + 1);
    }
}

static void
read_communication (LksReading *reading)
{
  g_autoptr (LksJson) json = lks_json_new (reading->input);
  Reader reader = { .reading = reading, .json = json };

  read_level (&reader, LKS_NO_STEP, 0);
  lks_reading_finish_json (reading, json);

  reading->fragment->detail = reader.is_cluster ? LKS_DETAIL_CLUSTER_TEXT : LKS_DETAIL_RANK_TEXT;
  if (!reader.is_cluster)
    lks_ascend_claim_folder (reading, LKS_NO_RANK);
  if (reader.n_incomplete > 0)
    lks_reading_warn (reading, reader.first_incomplete_line,
                      ngettext ("%u operator has no usable start or elapsed time",
                                "%u operators have no usable start or elapsed time",
                                reader.n_incomplete),
                      reader.n_incomplete);
}

static const char *const usual_names[] = { "communication.json", "cluster_communication.json",
                                           NULL };

static gboolean
recognize (const LksReading *reading)
{
  return lks_reading_get_first_character (reading) == '{' &&
         (lks_slice_contains (reading->head, "\"Communication Time Info\"") ||
          (lks_reading_is_named (reading, usual_names) &&
           lks_slice_contains (reading->head, "\"step")));
}

const LksFormat lks_format_ascend_communication = {
  N_ ("Ascend communication times"),
  recognize,
  read_communication,
  usual_names,
};
