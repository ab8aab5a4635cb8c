/* What the findings have in common, where that names the edit: fused attention, another layout of
 * images, or work whose launches or whose slower host come with it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-work-units.h"

/* A kind of kernel came or went if it changed by this share of its longer time. */
#define CAME_OR_WENT 0.8

/* It names a finding from this share of that on. Fused attention is far faster than its parts. */
#define MIN_SHARE 0.2
#define MIN_SHARE_OF_FUSED 0.02

/* Between reruns, a host seldom changes by this share. */
#define BEYOND_DRIFT 0.25

typedef gboolean (*WorkTest) (const LksPosting *posting);

static gboolean
is_fused_attention (const LksPosting *posting)
{
  return posting->leaf->class == LKS_CLASS_ATTENTION;
}

static gboolean
is_softmax (const LksPosting *posting)
{
  return posting->leaf->class != LKS_CLASS_ATTENTION &&
         lks_vocabulary_is_softmax (posting->leaf->work->name);
}

static gboolean
converts_layout (const LksPosting *posting)
{
  return lks_vocabulary_converts_layout (posting->leaf->work->name);
}

static void
add_up (const LksSearch *self, WorkTest test, double times[LKS_N_SIDES])
{
  times[LKS_BASELINE] = times[LKS_CANDIDATE] = 0;
  LKS_FOR_EACH (LksPosting, posting, self->time->postings)
    if (posting->leaf->part == LKS_TIME_COMPUTE && lks_posting_is_work (posting) && test (posting))
      times[posting->side] += posting->leaf->time;
}

static gboolean
is_of_other_work (const LksFinding *finding)
{
  return finding->kind != LKS_FINDING_IDLE && finding->kind < LKS_FINDING_COLLECTIVES &&
         !isnan (finding->time) && lks_finding_get_mechanism (finding) == LKS_BY_REPLACED;
}

static void
note_attention (LksSearch *self)
{
  double fused[LKS_N_SIDES], softmax[LKS_N_SIDES];

  add_up (self, is_fused_attention, fused);
  add_up (self, is_softmax, softmax);
  if (fmin (fused[0], fused[1]) > 0 || (fused[1] - fused[0]) * (softmax[1] - softmax[0]) >= 0)
    return;
  LKS_FOR_EACH (LksFinding, finding, self->findings)
    if (is_of_other_work (finding) && lks_finding_has (finding, LKS_BY_CALLS) &&
        (softmax[1] - softmax[0]) / finding->time >= MIN_SHARE_OF_FUSED &&
        fused[finding->time < 0] <= finding->own_times[finding->time < 0] * (1 + TRIFLE) &&
        fused[finding->time < 0] >= MIN_SHARE * finding->own_times[finding->time < 0])
      {
        finding->swap = LKS_SWAP_ATTENTION;
        return;
      }
}

/* Where no strides were recorded, cuDNN's own conversions show the layout. A narrower type makes it
 * convert too. */
static void
note_layout (LksSearch *self)
{
  double times[LKS_N_SIDES];

  add_up (self, converts_layout, times);
  LKS_FOR_EACH (LksFinding, finding, self->findings)
    if (lks_finding_has (finding, LKS_BY_PRECISION) || finding->layouts[0] != LKS_TENSORS_UNKNOWN)
      return;
  LKS_FOR_EACH (LksFinding, finding, self->findings)
    if (is_of_other_work (finding) && lks_counts_differ (times, CAME_OR_WENT) &&
        (times[1] - times[0]) / finding->time >= MIN_SHARE)
      {
        finding->swap = LKS_SWAP_LAYOUT;
        memcpy (finding->converting, times, sizeof times);
        return;
      }
}

/* Where the host bounds a run, more work shows first as more launches. */
static void
note_source_of_launches (LksSearch *self)
{
  LKS_FOR_EACH (LksFinding, launches, self->findings)
    {
      if (lks_finding_get_mechanism (launches) != LKS_BY_LAUNCHES)
        continue;
      for (const LksFinding *work = launches + 1;
           work < LKS_AT (self->findings, LksFinding, self->findings->len); work++)
        if (work->time * launches->time > 0 && lks_finding_get_mechanism (work) == LKS_BY_CALLS)
          {
            launches->factor = work->factor;
            launches->recomputed = work->recomputed;
          }
    }
}

/* A host that has slept, or has gone through much memory, is slower for a while. */
static void
note_drift_beside_edit (LksSearch *self)
{
  LksFinding *first = LKS_AT (self->findings, LksFinding, 0);

  LKS_FOR_EACH (LksFinding, finding, self->findings)
    finding->is_beside_edit =
        lks_finding_get_mechanism (finding) == LKS_BY_UNIFORM &&
        finding->kind == LKS_FINDING_IDLE && lks_counts_differ (finding->amounts, BEYOND_DRIFT) &&
        !lks_finding_has (first, LKS_BY_UNIFORM) && first->time * finding->time > 0 &&
        (first->kind == LKS_FINDING_IDLE || lks_finding_has (first, LKS_BY_COPY) ||
         lks_finding_has (first, LKS_BY_CALLS));
}

/* The findings are in order. */
void
lks_search_note_swaps (LksSearch *self)
{
  if (self->is_processor || !lks_runs_have_same_device (self->diff->runs[0], self->diff->runs[1]))
    return;
  note_attention (self);
  note_layout (self);
  note_source_of_launches (self);
  note_drift_beside_edit (self);
}
