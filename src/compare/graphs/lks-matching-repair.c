/* Improves a pairing by local exchanges, mending what a greedy choice got wrong.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/graphs/lks-matching.h"

/* Repairs stop when a round improves nothing, or after so many. */
#define MAX_ROUNDS 8

/* Exchanges are looked for only around vertices with at most this many arcs. */
#define MAX_DEGREE 32

/* What a pair saves against removing one vertex and adding the other, as in measure_cost(). */
static int
get_worth (const LksMatching *self, guint32 a)
{
  guint32 b = a != LKS_NONE ? self->partners[a] : LKS_NONE;

  if (b == LKS_NONE)
    return 0;
  return (self->signatures[a] == self->signatures[b] ? 4 : 2) * LKS_ARC_WEIGHT +
         lks_matching_weigh (self, a, b).agreement;
}

static gboolean
try_to_pair (LksMatching *self, guint32 a, guint32 b)
{
  if (a == LKS_NONE || b == LKS_NONE ||
      !lks_matching_may_pair (self, a, b, lks_matching_weigh (self, a, b)))
    return FALSE;

  lks_matching_pair (self, a, b, LKS_PAIRED_BY_NEIGHBOURS);
  return TRUE;
}

/* Pairs @v with @wanted, and their former partners with each other, if that is worth more. */
static gboolean
try_exchange (LksMatching *self, guint32 v, guint32 wanted)
{
  guint32 jilted = self->partners[v], rival = self->partners[wanted];
  LksPairReason reason = self->reasons[v], rival_reason = self->reasons[wanted];
  int before = get_worth (self, v) + get_worth (self, rival);

  lks_matching_unpair (self, v);
  lks_matching_unpair (self, wanted);
  if (try_to_pair (self, v, wanted))
    {
      try_to_pair (self, rival, jilted);
      if (get_worth (self, v) + get_worth (self, rival) > before)
        return TRUE;
    }

  lks_matching_unpair (self, v);
  if (rival != LKS_NONE)
    {
      lks_matching_unpair (self, rival);
      lks_matching_pair (self, rival, wanted, rival_reason);
    }
  if (jilted != LKS_NONE)
    lks_matching_pair (self, v, jilted, reason);
  return FALSE;
}

static gboolean
is_content (const LksMatching *self, guint32 v)
{
  guint32 partner = self->partners[v];

  return partner != LKS_NONE && self->signatures[v] == self->signatures[partner] &&
         lks_matching_weigh (self, v, partner).conflict == 0;
}

/* A better partner would be next to the partner of a neighbour. */
static gboolean
improve (LksMatching *self, guint32 v)
{
  LKS_FOR_EACH_ARC (arc, self, v)
    {
      guint32 image = self->partners[arc->to];

      if (image == LKS_NONE || lks_matching_get_degree (self, image) > MAX_DEGREE)
        continue;

      LKS_FOR_EACH_ARC (back, self, image)
        if (back->to != self->partners[v] && back->weight == arc->weight &&
            try_exchange (self, v, back->to))
          return TRUE;
    }
  return FALSE;
}

void
lks_matching_repair (LksMatching *self, GCancellable *cancellable)
{
  gboolean improved = TRUE;

  for (int round = 0; improved && round < MAX_ROUNDS && !g_cancellable_is_cancelled (cancellable);
       round++)
    {
      improved = FALSE;
      for (guint32 v = 0; v < lks_matching_get_size (self); v++)
        if (lks_matching_get_degree (self, v) <= MAX_DEGREE && !is_content (self, v) &&
            improve (self, v))
          improved = TRUE;
    }
}
