/* Findings about a run of which only the host was recorded: it used a device all the same, or it
 * did itself what the other run gave to one.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-search.h"

/* The host reads a number of its own in about a microsecond. */
#define MIN_WAIT_NS 100000

/* A run is the processor's if that surely computes this share of its heavy operators. */
#define MIN_PROCESSOR_SHARE 0.5

static gboolean
is_reading_back (const LksSearch *self, guint32 index, gconstpointer data)
{
  const LksPosting *posting = lks_search_get (self, index);

  return posting->leaf->cause == LKS_TIME_COMPUTE &&
         (lks_search_get_call (self, posting)->meaning & LKS_MEANS_READING_BACK);
}

void
lks_search_unseen_device (LksSearch *self)
{
  g_autoptr (LksClaim) claim =
      self->has_device ? NULL : lks_search_select (self, is_reading_back, NULL);
  double counts[LKS_N_SIDES] = { 0 };
  const LksLeaf *longest = NULL;
  LksFinding *finding;

  if (claim == NULL)
    return;
  LKS_FOR_EACH (guint32, index, claim)
    {
      const LksLeaf *leaf = lks_search_get (self, *index)->leaf;

      counts[lks_search_get (self, *index)->side] += leaf->count;
      longest = longest == NULL || leaf->busy > longest->busy ? leaf : longest;
    }
  if (longest == NULL || longest->busy < MIN_WAIT_NS * longest->count ||
      lks_search_test (self, claim) == LKS_SIGNAL_NOISE)
    return;
  finding = lks_search_add (self, LKS_FINDING_KERNEL, LKS_BY_SYNC, claim);
  finding->subject = longest->work->name;
  finding->grouping = LKS_GROUP_BY_OPERATOR;
  memcpy (finding->counts, counts, sizeof counts);
}

/* The sides cannot be compared, so this finding is outside the sum. */
void
lks_search_move_to_device (LksSearch *self)
{
  LksSide host = self->time->steps[LKS_BASELINE]->has_device ? LKS_CANDIDATE : LKS_BASELINE;
  LksFinding finding = lks_finding_blank (LKS_FINDING_COMPUTE);
  double classes[LKS_N_CLASSES][LKS_N_SIDES] = { 0 }, heavy = 0, computed = 0;
  gboolean is_computed[LKS_N_CLASSES] = { FALSE };

  LKS_FOR_EACH (LksPosting, posting, self->time->postings)
    if (posting->leaf->part == LKS_TIME_COMPUTE && lks_class_is_heavy (posting->class))
      {
        classes[posting->class][posting->side] += posting->leaf->time;
        is_computed[posting->class] |=
            posting->side == host &&
            (lks_search_get_call (self, posting)->meaning & LKS_MEANS_PROCESSOR);
      }
  for (LksClass class = 0; class < LKS_N_CLASSES; class ++)
    {
      heavy += classes[class][host];
      computed += is_computed[class] ? classes[class][host] : 0;
      finding.class = classes[class][host] > classes[finding.class][host] ? class : finding.class;
    }
  if (!(computed / heavy >= MIN_PROCESSOR_SHARE) ||
      classes[finding.class][LKS_OTHER_SIDE (host)] == 0)
    return;
  finding.mechanisms[0] = LKS_BY_REPLACED;
  finding.grouping = LKS_GROUP_BY_CLASS;
  finding.subject = lks_class_to_string (finding.class);
  memcpy (finding.amounts, classes[finding.class], sizeof finding.amounts);
  g_array_append_val (self->findings, finding);
}
