/* Sums over collectives. A sum leaves unknown values out, and is unknown if they all are.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-run.h"

typedef struct
{
  gint64 size;
  double time;
  gint64 n_packets;
  gint64 n_large_packets;
} LksTraffic;

typedef struct
{
  guint n_collectives;
  gint64 start; /* the earliest, corrected for clock offset */
  gint64 elapse;
  gint64 wait;
  gint64 transit;
  gint64 synchronization;
  gint64 idle;
  LksTraffic traffic[LKS_N_TRANSPORTS];
} LksTotals;

void lks_totals_init (LksTotals *self);
void lks_totals_add (LksTotals *self, const LksRank *rank, const LksCollective *op);

double lks_traffic_get_bandwidth (const LksTraffic *self);
double lks_bus_bandwidth_factor (LksKind kind, guint n_ranks);
