/* One rank's part in one communication. Times are nanoseconds, sizes bytes.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef enum
{
  LKS_KIND_OTHER,
  LKS_KIND_ALL_REDUCE,
  LKS_KIND_ALL_GATHER,
  LKS_KIND_REDUCE_SCATTER,
  LKS_KIND_ALL_TO_ALL,
  LKS_KIND_BROADCAST,
  LKS_KIND_REDUCE,
  LKS_KIND_GATHER,
  LKS_KIND_SCATTER,
  LKS_KIND_BARRIER,
  LKS_KIND_SEND,
  LKS_KIND_RECEIVE,
  LKS_KIND_SEND_RECEIVE,
  LKS_N_KINDS,
} LksKind;

typedef enum
{
  LKS_TRANSPORT_RDMA,
  LKS_TRANSPORT_SDMA, /* includes the next three */
  LKS_TRANSPORT_HCCS,
  LKS_TRANSPORT_PCIE,
  LKS_TRANSPORT_SIO,
  LKS_TRANSPORT_LOCAL,
  LKS_TRANSPORT_UB, /* no part of SDMA */
  LKS_N_TRANSPORTS,
} LksTransport;

typedef enum
{
  LKS_COLLECTIVE_INFERRED = 1 << 0,    /* matched across ranks by position, with no group named */
  LKS_COLLECTIVE_DOUBTFUL = 1 << 1,    /* the matched parts never ran at the same time */
  LKS_COLLECTIVE_PARTIAL = 1 << 2,     /* members are missing, so transit is an upper bound */
  LKS_COLLECTIVE_UNEVEN = 1 << 3,      /* each member moves a different amount */
  LKS_COLLECTIVE_MISALIGNED = 1 << 4,  /* a copy's size is no multiple of the link's unit */
  LKS_COLLECTIVE_SPINS = 1 << 5,       /* waiting is not recorded, and follows from the peers */
  LKS_COLLECTIVE_TASKS_KNOWN = 1 << 6, /* its copies were recorded */
} LksCollectiveFlags;

typedef struct
{
  const char *name;
  const char *data_type; /* or NULL */
  gint64 start;
  gint64 elapse;
  gint64 wait;
  gint64 transit;
  gint64 synchronization;
  gint64 size;     /* of the message */
  gint64 issued;   /* orders a group's collectives as the host issued them */
  gint64 sequence; /* equal on every member, where the format has such a number */
  guint32 step;
  guint32 group;
  guint32 meeting;
  guint32 first_transfer;
  gint32 peer; /* the other end of a send or receive, or -1 */
  guint8 n_transfers;
  guint8 kind;
  guint8 flags;
} LksCollective;

/* What a collective moved over one transport. */
typedef struct
{
  gint64 size;
  double time;
  guint32 first_packet;
  guint16 n_packets;
  guint8 transport;
} LksTransfer;

/* All packets of one size within a transfer. */
typedef struct
{
  gint64 size;
  gint64 count;
  double time;
} LksPackets;

LksCollective lks_collective_blank (void);
int lks_collective_compare (gconstpointer a, gconstpointer b);
void lks_collective_set_message (LksCollective *self, const char *data_type, gint64 n_elements);
double lks_collective_get_moving_time (const LksCollective *self);
gint64 lks_collective_get_end (const LksCollective *self);
gint64 lks_collective_get_idle (const LksCollective *self);
gboolean lks_collective_synchronizes (const LksCollective *self);
gboolean lks_collective_matches (const LksCollective *self, const char *search);

LksKind lks_kind_from_name (const char *name);
const char *lks_kind_to_string (LksKind kind);
gboolean lks_kind_is_point_to_point (LksKind kind);

LksTransport lks_transport_from_name (LksSlice name);
const char *lks_transport_to_string (LksTransport transport);

const char *lks_data_type_normalize (const char *spelling);
