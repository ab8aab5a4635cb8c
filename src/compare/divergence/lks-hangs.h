/* What the flight-recorder dumps of one run say about why it hangs.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/divergence/lks-dump-groups.h"

/* Causes come before what may be their effects. */
typedef enum
{
  LKS_FAULT_MISMATCH,    /* the others entered something else */
  LKS_FAULT_IMBALANCE,   /* an all-to-all does not receive as much as it sends */
  LKS_FAULT_ABSENCE,     /* the others never entered */
  LKS_FAULT_STANDSTILL,  /* all entered and none finished; the others never started */
  LKS_FAULT_LEFT_BEHIND, /* most finished, and the others did not */
} LksHangFaultKind;

typedef struct
{
  LksHangFaultKind kind;
  const LksDumpGroup *group;
  const LksDumpEntry *usual;
  const LksDumpEntry *odd; /* of a mismatch */
  GArray *most;            /* of int: the ranks with the usual entry */
  GArray *others;          /* of int */
  guint n_unlike_both;     /* ranks of a mismatch that entered yet another thing */
  guint n_stalled;         /* others that are not themselves waiting anywhere */
  guint n_without_dump;
  gint64 n_sent; /* elements, of an imbalance */
  gint64 n_received;
  gint64 n_in_batches[2]; /* elements of the usual and the odd call, if they are batches that start
                             alike */
  gboolean has_timed_out;
} LksHangFault;

GArray *lks_faults_find (const LksRun *run, GPtrArray *groups);
