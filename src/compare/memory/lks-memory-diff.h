/* The memory of two runs, paired by rank and device. Immutable, and shared by reference.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "analysis/memory/lks-memory-use.h"
#include "compare/communication/lks-comm-diff.h"
#include "compare/memory/lks-owner-tree.h"

#define LKS_MAX_BLAMED 2

/* The gravest first. */
typedef enum
{
  LKS_MEMORY_RAN_OUT,
  LKS_MEMORY_GROWS,
  LKS_MEMORY_PEAK_GREW,
  LKS_MEMORY_PEAK_SHRANK,
  LKS_MEMORY_STOPPED_GROWING,
  LKS_MEMORY_UNUSED, /* far more is reserved than allocated */
  LKS_N_MEMORY_FINDINGS
} LksMemoryFindingKind;

typedef struct _LksMemoryPair LksMemoryPair;

typedef struct
{
  const LksFrame *frame; /* or NULL */
  gint64 bytes;          /* its part of the finding's */
} LksBlame;

typedef struct
{
  LksMemoryFindingKind kind;
  const LksMemoryPair *pair;
  LksSide side;       /* that it is about; the candidate for a change of the peak */
  gint64 bytes;       /* the change, the growth in a step, the request, or what is unused */
  gint64 time;        /* the moment to look at, on that side */
  gboolean is_shared; /* the baseline has it as well, so it is no difference */
  guint n_alike;      /* how many later pairs have a finding of this kind too */
  LksBlame owners[LKS_MAX_BLAMED];
  LksBlame place; /* the innermost module or function under which most of it lies */
} LksMemoryFinding;

struct _LksMemoryPair
{
  int rank; /* these two are the candidate's, if it has the device */
  const char *device;
  LksMemoryUse *sides[LKS_N_SIDES]; /* either may be NULL */
  LksOwnerPairing pairing;
  LksOwner *owners; /* at each side's peak, by owner */
  GArray *findings; /* of LksMemoryFinding */
};

typedef struct
{
  LksRun *runs[LKS_N_SIDES]; /* either may be NULL */
  GPtrArray *pairs;          /* of LksMemoryPair, the worst first; empty if nothing was recorded */
  GPtrArray *findings;       /* of each kind that is news, that of the worst pair */
} LksMemoryDiff;

LksMemoryDiff *lks_memory_diff_new (LksRun *const runs[LKS_N_SIDES],
                                    const LksCommDiff *ranks,
                                    GCancellable *cancellable);
LksMemoryDiff *lks_memory_diff_ref (LksMemoryDiff *self);
void lks_memory_diff_unref (LksMemoryDiff *self);
gboolean lks_memory_diff_has_both_sides (const LksMemoryDiff *self);

gboolean
lks_memory_pair_is_traced (const LksMemoryDiff *diff, const LksMemoryPair *self, LksSide side);
double lks_memory_pair_get_change (const LksMemoryPair *self);
void lks_memory_pair_get_peak_times (const LksMemoryPair *self, gint64 times[LKS_N_SIDES]);

static inline gboolean
lks_memory_pair_is_of_host (const LksMemoryPair *self)
{
  return strcmp (self->device, LKS_DEVICE_HOST) == 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksMemoryDiff, lks_memory_diff_unref)
