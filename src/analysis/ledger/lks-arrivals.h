/* How each rank's part in a collective divides into waiting for a peer, and moving data.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-run.h"

/* Each moment counts once, as the first of these that is going on. */
typedef enum
{
  LKS_TIME_COMPUTE,
  LKS_TIME_TRANSFER,
  LKS_TIME_UNSPLIT, /* communication that is not known to be transfer or waiting */
  LKS_TIME_WAITING,
  LKS_TIME_COPIES,
  LKS_TIME_IDLE,
  LKS_N_TIMES,
} LksTime;

/* The stretches of a collective, in order. Any can be empty. */
typedef struct
{
  LksSpan for_peer; /* waiting for the last to arrive */
  LksSpan waiting;  /* that the profiler recorded beyond that */
  LksSpan unsplit;
  LksSpan transfer;
} LksPhases;

LksMember *lks_find_last_arrivals (const LksRun *run);
LksPhases lks_split_collective (const LksRun *run,
                                const LksMember *last_arrivals,
                                guint32 rank,
                                const LksCollective *op);
const char *lks_time_to_string (LksTime part);
