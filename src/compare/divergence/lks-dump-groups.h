/* The process groups in a run's flight-recorder dumps. A group is its name and its members:
 * siblings that were split from one group can share a name.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-run.h"

typedef struct
{
  const LksDump *dump;
  const LksDumpEntry *entry;
} LksDumpPart;

typedef struct
{
  const char *name;
  gboolean shares_name;
  gboolean is_declared;
  GArray *members;     /* of int: in the group's order as declared, or else as seen */
  GArray *collectives; /* of LksDumpPart, by rank and then as issued */
  GArray *transfers;   /* likewise, the sends and receives */
} LksDumpGroup;

GPtrArray *lks_dump_groups_new (const LksRun *run);
