/* The ledgers of two runs added up by kind: part, class of kernel, operator, kernel. Immutable.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/time/lks-time-diff.h"

#define LKS_ROOT_LINE 0

typedef enum
{
  LKS_LINE_WHOLE,
  LKS_LINE_PART,   /* its number is an LksTime */
  LKS_LINE_CLASS,  /* an LksClass */
  LKS_LINE_REASON, /* an LksReason */
  LKS_LINE_RANK,   /* the number of the rank that was waited for */
  LKS_LINE_COLLECTIVE,
  LKS_LINE_OPERATOR,
  LKS_LINE_KERNEL,
  LKS_LINE_CALL, /* a pair of calls with this name */
  LKS_LINE_REST, /* small lines, together */
} LksLineKind;

/* Why there was no work. */
typedef enum
{
  LKS_REASON_INPUT,
  LKS_REASON_HOST_CODE,
  LKS_REASON_LAUNCHING,
  LKS_REASON_SYNC,
  LKS_REASON_ALLOCATION,
  LKS_REASON_COMPILATION,
  LKS_REASON_PROFILER,
  LKS_REASON_LATENCY,
  LKS_REASON_UNRECORDED,
  LKS_REASON_FIRST_CALL,
  LKS_N_REASONS,
} LksReason;

typedef struct
{
  guint32 parent;   /* comes before it */
  GArray *children; /* of guint32: parts in their order, and others by their change; or NULL */
  LksLineKind kind;
  guint32 number;
  const char *name;          /* not translated */
  double times[LKS_N_SIDES]; /* NAN for a side that has no steps */
} LksLine;

typedef struct
{
  LksStrings *strings;
  GArray *lines; /* of LksLine */
} LksAccount;

LksAccount *lks_account_new (const LksTimeDiff *time);
void lks_account_free (LksAccount *self);
GPtrArray *lks_account_list_path (const LksAccount *self, guint32 line);
GArray *lks_account_list_leaves (const LksAccount *self);
LksReason lks_posting_get_reason (const LksPosting *self, const LksTimeDiff *time);

static inline LksLine *
lks_account_get (const LksAccount *self, guint32 line)
{
  return LKS_AT (self->lines, LksLine, line);
}
