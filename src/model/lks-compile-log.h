/* What torch.compile did in one process: its graphs, its graph breaks and its recompilations.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

typedef enum
{
  LKS_COMPILE_GRAPH,
  LKS_COMPILE_BREAK,
  LKS_COMPILE_AGAIN,
  LKS_N_COMPILE_KINDS
} LksCompileKind;

/* Any text may be NULL. */
typedef struct
{
  LksCompileKind kind;
  const char *reason;
  const char *source; /* FILE:LINE in the user's program */
} LksCompileEvent;

/* How well one kind of event is known. */
typedef enum
{
  LKS_COMPILE_UNKNOWN,
  LKS_COMPILE_INFERRED, /* from the graphs; there may have been more */
  LKS_COMPILE_LOGGED,
} LksCompileBasis;

typedef struct
{
  GStringChunk *strings;
  GArray *events;
  LksCompileBasis bases[LKS_N_COMPILE_KINDS];
} LksCompileLog;

LksCompileLog *lks_compile_log_new (void);
void lks_compile_log_free (LksCompileLog *self);
void lks_compile_log_add (LksCompileLog *self,
                          LksCompileKind kind,
                          const char *reason,
                          const char *source);
