/* What one rank does in a step, as a list whose order does not depend on how long anything took.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/graph/lks-step-waits.h"
#include "analysis/ledger/lks-ledger.h"

/* A longer step is cut off: it is most likely a whole capture in which no step was found. */
#define LKS_MAX_STEP_ITEMS 50000

#define LKS_MAX_NAMED_KERNELS 4

typedef enum
{
  LKS_GRAIN_OPERATORS, /* those that give the device work */
  LKS_GRAIN_KERNELS,
  LKS_GRAIN_HOST, /* all operators, timed on the host */
} LksGrain;

/* An operator with its kernels, or one kernel, copy or collective. */
typedef struct
{
  const char *op; /* or NULL, like the next two */
  const char *shapes;
  const char *data_type;
  const char *kernels[LKS_MAX_NAMED_KERNELS];
  const char *recorded_name; /* of its first event, with any number that it has */
  guint n_kernels;
  guint64 name_hash;   /* of the operator, or else of the kernel */
  guint64 kernel_hash; /* of all its kernels; 0 without any */
  guint64 input_hash;

  guint32 call;
  guint32 place; /* the call whose modules and ranges it is drawn in */
  guint32 lane;  /* its stream; they are numbered from the one with the most items */
  gboolean is_backward;
  gboolean only_copies;
  gboolean kernels_vary; /* from step to step */
  gboolean is_bucket;    /* an all-reduce of whichever gradients were ready */
  gboolean waits;        /* for another stream */
  guint32 id;            /* its place before the items were put in order */
  gint64 issued;         /* G_MAXINT64 if nothing on its stream has a launch */
  double time;
} LksStepItem;

/* The steps that do the same work. Times are their means. */
typedef struct
{
  GArray *items;   /* of LksStepItem */
  GArray *waits;   /* of LksStepWait */
  guint64 outline; /* a hash of the names */
  guint64 hash;    /* of kernels and inputs too */
  guint32 step;    /* the first */
  guint n_steps;
  guint n_outlined; /* the steps with this outline */
  gboolean is_cut;
  gboolean shapes_vary; /* from step to step, so that some items have none */
} LksStepForm;

typedef struct
{
  LksStrings *strings;
  GArray *forms; /* of LksStepForm, the most usual first; none is empty */
  guint n_examined;
  gboolean has_waits; /* they were asked for, and the rank recorded some */
} LksStepWork;

LksStepWork *lks_step_work_new (const LksLedger *ledger,
                                guint32 rank,
                                LksGrain grain,
                                gboolean with_waits,
                                GCancellable *cancellable);
void lks_step_work_free (LksStepWork *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksStepWork, lks_step_work_free)
