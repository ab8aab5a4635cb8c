/* What a rank spent its time on: work on the device, and operators and ranges on the host.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef struct
{
  gint64 start;
  gint64 end;
} LksSpan;

#define LKS_SPAN_UNKNOWN ((LksSpan){ LKS_UNKNOWN, LKS_UNKNOWN })

typedef enum
{
  LKS_WORK_COMPUTE,
  LKS_WORK_COMMUNICATION,
  LKS_WORK_COPY,
  LKS_WORK_HOST
} LksWork;

/* All that launches have in common. Interned, like its texts. Numbers are -1 where unknown. */
typedef struct
{
  const char *name;
  const char *owner;  /* the operator that launched it, or NULL */
  const char *shapes; /* of that operator's inputs, or NULL */
  gint32 grid[3];
  gint32 block[3];
  gint32 registers;
  gint32 shared_memory;
  gint64 work; /* an LksWork; this wide so that there is no padding */
} LksKernelType;

typedef struct
{
  const LksKernelType *type;
  LksSpan span;
  guint32 step;
  float own_share; /* of its time, that which is not spent in another of the list */
} LksKernel;

/* The sum of one hardware counter over the launches of one kernel. */
typedef struct
{
  const char *kernel;
  const char *name;
  double sum;
  gint64 n_launches;
} LksCounter;

LksKernelType lks_kernel_type_blank (const char *interned_name, LksWork work);
LksWork lks_work_from_kernel_name (const char *name);

static inline gint32
lks_kernel_number (gint64 value)
{
  return value >= 0 ? (gint32) MIN (value, G_MAXINT32) : -1;
}

static inline gint64
lks_span_get_length (LksSpan span)
{
  return span.start != LKS_UNKNOWN ? span.end - span.start : LKS_UNKNOWN;
}
