/* communication.json of one rank, and cluster_communication.json of them all.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/ascend/lks-ascend.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

static void
read_times (LksJson *json, LksCollective *op)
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
            packets.time = lks_ascend_read_time (json);
        }
      if (packets.size >= 0 && packets.count > 0 && transfer->n_packets < G_MAXUINT16)
        {
          g_array_append_val (rank->packets, packets);
          transfer->n_packets++;
        }
    }
}

static void
read_transfer (LksJson *json, LksRank *rank, LksCollective *op, LksTransport transport)
{
  LksTransfer transfer = {
    .size = LKS_UNKNOWN, .time = NAN, .transport = transport, .first_packet = rank->packets->len
  };
  LksSlice key;

  if (!lks_json_enter_object (json))
    return;

  while (lks_json_next_key (json, &key))
    {
      if (lks_slice_is (key, "Transit Size(MB)"))
        transfer.size = lks_json_read_fixed (json, LKS_MEGABYTES);
      else if (lks_slice_is (key, "Transit Time(ms)"))
        transfer.time = lks_ascend_read_time (json);
      else if (lks_slice_is (key, "Size Distribution"))
        read_distribution (json, rank, &transfer);
      else
        lks_json_skip (json);

      /* Unused transports are there too, filled with zeros. */
      if (transfer.size == 0 && transfer.time == 0)
        {
          lks_json_skip_members (json);
          return;
        }
    }
  transfer.size = MAX (transfer.size, 0);
  transfer.time = fmax (transfer.time, 0);
  if ((transfer.size > 0 || transfer.time > 0) && op->n_transfers < LKS_N_TRANSPORTS)
    {
      g_array_append_val (rank->transfers, transfer);
      op->n_transfers++;
    }
}

static void
read_transfers (LksJson *json, LksRank *rank, LksCollective *op)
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
read_collective (LksAscendWalk *walk, LksCollective op, int rank)
{
  LksCapture *capture = lks_fragment_ensure_capture (walk->reading->fragment, rank);
  LksJson *json = walk->json;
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
  lks_ascend_check_times (walk->reading, &op,
                          op.start > 0 && op.elapse >= 0 ? 0 : lks_json_get_line (json));
  op.step = lks_capture_ensure_step (capture, walk->step);
  lks_capture_add_collective (capture, &op);
}

/* A cluster's file has a level of ranks below each collective. */
static void
read_entry (LksAscendWalk *walk, LksSlice key)
{
  LksCollective op = lks_collective_blank ();

  lks_ascend_name_collective (walk->reading, &op,
                              lks_ascend_split_key (walk->reading, key, &op.group));
  lks_reading_declare_members (walk->reading, op.group, walk->rank_set);

  if (!walk->is_cluster)
    read_collective (walk, op, LKS_NO_RANK);
  else if (lks_json_enter_object (walk->json))
    while (lks_json_next_key (walk->json, &key))
      {
        int rank = lks_reading_check_rank (walk->reading, lks_parse_fixed (key, 0));

        if (rank != LKS_NO_RANK)
          read_collective (walk, op, rank);
        else
          lks_json_skip (walk->json);
      }
}

static void
read_communication (LksReading *reading)
{
  lks_ascend_walk (reading, read_entry);
}

static const char *const usual_names[] = { "communication.json", "cluster_communication.json",
                                           NULL };

static gboolean
recognize (const LksReading *reading)
{
  return lks_reading_get_first_character (reading) == '{' &&
         (lks_slice_contains (reading->head, "\"Communication Time Info\"") ||
          (lks_reading_is_named (reading, usual_names) && lks_ascend_looks_idle (reading)));
}

const LksFormat lks_format_ascend_communication = {
  N_ ("Ascend communication times"),
  recognize,
  read_communication,
  usual_names,
};
