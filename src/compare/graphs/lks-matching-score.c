/* How good a pair two vertices would make, given the pairs so far.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/graphs/lks-matching.h"

/* The most arcs of a vertex that is looked through in search of pairs. */
#define MAX_BEARING_ARCS 16

/* Bounds that look in a dense graph. */
#define MAX_BEARING_VISITS 2048

/* What counts for an offer, beside each unit of agreement and each depth of equal surroundings. */
enum
{
  SCORE_AGREEMENT = 4,
  SCORE_CONFLICT = -4,
  SCORE_DEPTH = 2,
  SCORE_SIGNATURE = 30,
  SCORE_KIND = 12,
  SCORE_SAME_BEARING = 12,
  SCORE_OTHER_BEARING = -3,
  SCORE_OTHER_FINGERPRINT = -8,
  SCORE_OTHER_SPELLING = -2,
  SCORE_ID = 1,
};

/* Returns one bit for each way from @v through unpaired vertices to a pair. */
static guint64
take_bearings (const LksMatching *matching,
               guint32 v,
               guint32 previous,
               guint64 way,
               int n_steps,
               int *n_visits)
{
  guint64 bearings = 0;

  if (lks_matching_get_degree (matching, v) > MAX_BEARING_ARCS || ++*n_visits > MAX_BEARING_VISITS)
    return 0;

  LKS_FOR_EACH_ARC (arc, matching, v)
    {
      guint32 partner = matching->partners[arc->to];
      guint64 further = way * 31 + arc->label;

      if (arc->to == previous || arc->weight == 1)
        continue;
      if (partner != LKS_NONE && previous != LKS_NONE)
        bearings |= G_GUINT64_CONSTANT (1) << lks_hash_mix (further, MIN (arc->to, partner)) % 64;
      else if (partner == LKS_NONE && n_steps > 1)
        bearings |= take_bearings (matching, arc->to, v, further, n_steps - 1, n_visits);
    }
  return bearings;
}

/* Tells look-alikes apart by the pairs that lie a few steps beyond them. */
static int
compare_bearings (const LksMatching *matching, guint32 a, guint32 b)
{
  /* The denser the graph, the nearer its pairs, and the more each step costs. */
  const LksGraph *graph = matching->graphs[LKS_BASELINE];
  guint32 mean_degree = 2 * graph->edges->len / MAX (graph->nodes->len, 1);
  int n_steps = mean_degree < 3 ? 6 : mean_degree < 5 ? 4 : 2;
  int n_visits[LKS_N_SIDES] = { 0, 0 };
  guint64 from_a = take_bearings (matching, a, LKS_NONE, 0, n_steps, &n_visits[LKS_BASELINE]);
  guint64 from_b = take_bearings (matching, b, LKS_NONE, 0, n_steps, &n_visits[LKS_CANDIDATE]);

  if (MAX (n_visits[LKS_BASELINE], n_visits[LKS_CANDIDATE]) > MAX_BEARING_VISITS)
    return 0;
  return SCORE_SAME_BEARING * MIN (__builtin_popcountll (from_a & from_b), 3) +
         SCORE_OTHER_BEARING * MIN (__builtin_popcountll (from_a ^ from_b), 6);
}

int
lks_matching_score (const LksMatching *matching, guint32 a, guint32 b, LksEvidence evidence)
{
  int depth = 0;

  while (depth < LKS_N_DEPTHS &&
         matching->surroundings[a][depth] == matching->surroundings[b][depth])
    depth++;

  return SCORE_AGREEMENT * MIN (evidence.agreement, 4 * LKS_ARC_WEIGHT) +
         SCORE_CONFLICT * evidence.conflict + SCORE_DEPTH * depth +
         (depth > 0                                  ? SCORE_SIGNATURE
          : matching->kinds[a] == matching->kinds[b] ? SCORE_KIND
                                                     : 0) +
         (matching->fingerprints[a] != matching->fingerprints[b] ? SCORE_OTHER_FINGERPRINT : 0) +
         (matching->spellings[a] != matching->spellings[b] ? SCORE_OTHER_SPELLING : 0) +
         compare_bearings (matching, a, b) + (matching->same_id[a] == b ? SCORE_ID : 0);
}
