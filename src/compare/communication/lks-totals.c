/* SPDX-License-Identifier: MIT */

#include "compare/communication/lks-totals.h"

#include "base/lks-number.h"

/* From so many bytes on, a packet counts as large. */
#define LARGE_PACKET_BETWEEN_HOSTS 500000
#define LARGE_PACKET_WITHIN_HOST 32000000

void
lks_totals_init (LksTotals *self)
{
  *self = (LksTotals){ 0,           LKS_UNKNOWN, LKS_UNKNOWN, LKS_UNKNOWN,
                       LKS_UNKNOWN, LKS_UNKNOWN, LKS_UNKNOWN, { { 0 } } };
  for (int i = 0; i < LKS_N_TRANSPORTS; i++)
    self->traffic[i].size = LKS_UNKNOWN;
}

static void
add_transfer (LksTraffic *traffic, const LksRank *rank, const LksTransfer *transfer)
{
  gint64 large = transfer->transport == LKS_TRANSPORT_RDMA ? LARGE_PACKET_BETWEEN_HOSTS
                                                           : LARGE_PACKET_WITHIN_HOST;

  traffic->size = lks_add_known (traffic->size, transfer->size);
  traffic->time += transfer->time;

  for (guint i = 0; i < transfer->n_packets; i++)
    {
      const LksPackets *packets = LKS_AT (rank->packets, LksPackets, transfer->first_packet + i);

      traffic->n_packets = lks_add_known (traffic->n_packets, packets->count);
      if (packets->size > large)
        traffic->n_large_packets = lks_add_known (traffic->n_large_packets, packets->count);
    }
}

void
lks_totals_add (LksTotals *self, const LksRank *rank, const LksCollective *op)
{
  self->n_collectives++;
  if (op->start != LKS_UNKNOWN)
    self->start = lks_min_known (self->start, op->start - rank->clock_offset);
  self->elapse = lks_add_known (self->elapse, op->elapse);
  self->wait = lks_add_known (self->wait, op->wait);
  self->transit = lks_add_known (self->transit, op->transit);
  self->synchronization = lks_add_known (self->synchronization, op->synchronization);
  self->idle = lks_add_known (self->idle, lks_collective_get_idle (op));

  for (guint i = 0; i < op->n_transfers; i++)
    {
      const LksTransfer *transfer = LKS_AT (rank->transfers, LksTransfer, op->first_transfer + i);

      add_transfer (&self->traffic[transfer->transport], rank, transfer);
    }
}

/* Summed size over summed time. Bytes per nanosecond are GB/s. */
double
lks_traffic_get_bandwidth (const LksTraffic *self)
{
  return lks_ratio (lks_to_real (self->size), self->time);
}

/* Turns a collective's algorithm bandwidth into the load on each link, as nccl-tests does. */
double
lks_bus_bandwidth_factor (LksKind kind, guint n_ranks)
{
  double others = n_ranks > 0 ? (n_ranks - 1.0) / n_ranks : NAN;

  if (kind == LKS_KIND_ALL_REDUCE)
    return 2 * others;
  if (kind == LKS_KIND_ALL_GATHER || kind == LKS_KIND_REDUCE_SCATTER || kind == LKS_KIND_ALL_TO_ALL)
    return others;
  return 1;
}
