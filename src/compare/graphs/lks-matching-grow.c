/* Grows a pairing outwards from the vertices that are surest, always taking the best offer next.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/graphs/lks-matching.h"

#include <stdlib.h>

/* Between more look-alike neighbours than this, offering every pair would cost too much. */
#define MAX_OFFERS_PER_GROUP 64

/* What counts for an offer, beside each unit of agreement and each depth of equal surroundings. */
enum
{
  SCORE_AGREEMENT = 4,
  SCORE_CONFLICT = -4,
  SCORE_DEPTH = 2,
  SCORE_SIGNATURE = 40,
  SCORE_KIND = 12,
  SCORE_ONLY_CHOICE = 40,
  SCORE_ID = 1,
};

typedef struct
{
  int score;
  guint32 a;
  guint32 b;
  guint8 is_only_choice;
  guint8 reason;
} Offer;

typedef struct
{
  guint64 key;
  guint32 vertex;
} Keyed;

typedef struct
{
  LksMatching *matching;
  GArray *offers; /* a binary heap */
  GArray *keyed;
  GCancellable *cancellable;
} Growth;

typedef void (*GroupFunc) (Growth *self, const Keyed *a, guint n_a, const Keyed *b, guint n_b);

static void
push (GArray *heap, Offer offer)
{
  guint i = heap->len;

  g_array_set_size (heap, i + 1);
  for (; i > 0 && LKS_AT (heap, Offer, (i - 1) / 2)->score < offer.score; i = (i - 1) / 2)
    *LKS_AT (heap, Offer, i) = *LKS_AT (heap, Offer, (i - 1) / 2);
  *LKS_AT (heap, Offer, i) = offer;
}

static Offer
pop (GArray *heap)
{
  Offer *offers = LKS_AT (heap, Offer, 0);
  Offer best = offers[0], last = offers[heap->len - 1];
  guint length = heap->len - 1, i = 0;

  for (guint child = 1; child < length; i = child, child = 2 * i + 1)
    {
      child += child + 1 < length && offers[child + 1].score > offers[child].score;
      if (offers[child].score <= last.score)
        break;
      offers[i] = offers[child];
    }
  offers[i] = last;
  g_array_set_size (heap, length);
  return best;
}

/* Returns FALSE if the two may not pair as things stand. */
static gboolean
appraise (const LksMatching *matching, Offer *offer)
{
  guint32 a = offer->a, b = offer->b;
  LksEvidence evidence = lks_matching_weigh (matching, a, b);
  int depth = 0;

  while (depth < LKS_N_DEPTHS &&
         matching->surroundings[a][depth] == matching->surroundings[b][depth])
    depth++;

  offer->score = SCORE_AGREEMENT * MIN (evidence.agreement, 4 * LKS_ARC_WEIGHT) +
                 SCORE_CONFLICT * evidence.conflict + SCORE_DEPTH * depth +
                 (depth > 0                                  ? SCORE_SIGNATURE
                  : matching->kinds[a] == matching->kinds[b] ? SCORE_KIND
                                                             : 0) +
                 (offer->is_only_choice ? SCORE_ONLY_CHOICE : 0) +
                 (matching->same_id[a] == b ? SCORE_ID : 0);
  return lks_matching_may_pair (matching, a, b, evidence);
}

static void
make_offer (Growth *self, guint32 a, guint32 b, gboolean is_only_choice, LksPairReason reason)
{
  Offer offer = { 0, a, b, is_only_choice, reason };

  if (appraise (self->matching, &offer))
    push (self->offers, offer);
}

static int
compare_keyed (const void *a, const void *b)
{
  const Keyed *x = a, *y = b;

  return x->key != y->key ? LKS_COMPARE (x->key, y->key) : LKS_COMPARE (x->vertex, y->vertex);
}

/* Calls @func for each key that both sides have. */
static void
for_each_group (Growth *self, GArray *keyed, GroupFunc func)
{
  Keyed *items = LKS_AT (keyed, Keyed, 0);

  if (keyed->len < 2)
    return;

  qsort (items, keyed->len, sizeof *items, compare_keyed);
  for (guint first = 0, middle, end = 0; first < keyed->len; first = end)
    {
      for (middle = first; end < keyed->len && items[end].key == items[first].key; end++)
        middle += lks_matching_get_side (self->matching, items[end].vertex) == LKS_BASELINE;
      if (first < middle && middle < end)
        func (self, items + first, middle - first, items + middle, end - middle);
    }
}

static void
offer_look_alikes (Growth *self, const Keyed *a, guint n_a, const Keyed *b, guint n_b)
{
  if ((guint64) n_a * n_b > MAX_OFFERS_PER_GROUP)
    return;

  for (guint i = 0; i < n_a; i++)
    for (guint k = 0; k < n_b; k++)
      make_offer (self, a[i].vertex, b[k].vertex, n_a == 1 && n_b == 1, LKS_PAIRED_BY_NEIGHBOURS);
}

static void
offer_strangers (Growth *self, const Keyed *a, guint n_a, const Keyed *b, guint n_b)
{
  if ((guint64) n_a * n_b > MAX_OFFERS_PER_GROUP)
    return;

  for (guint i = 0; i < n_a; i++)
    for (guint k = 0; k < n_b; k++)
      if (self->matching->signatures[a[i].vertex] != self->matching->signatures[b[k].vertex])
        make_offer (self, a[i].vertex, b[k].vertex, FALSE, LKS_PAIRED_BY_NEIGHBOURS);
}

static void
offer_neighbours (Growth *self, guint32 a, gboolean look_alikes)
{
  const LksMatching *matching = self->matching;
  const guint32 ends[] = { a, matching->partners[a] };

  g_array_set_size (self->keyed, 0);
  LKS_FOR_EACH_SIDE (side)
    LKS_FOR_EACH_ARC (arc, matching, ends[side])
      {
        Keyed item = { lks_hash_mix (arc->label, look_alikes ? matching->signatures[arc->to] : 0),
                       arc->to };

        if (matching->partners[arc->to] == LKS_NONE)
          g_array_append_val (self->keyed, item);
      }
  for_each_group (self, self->keyed, look_alikes ? offer_look_alikes : offer_strangers);
}

static void
spread_from (Growth *self, guint32 a)
{
  offer_neighbours (self, a, TRUE);
  offer_neighbours (self, a, FALSE);
}

static void
accept_offers (Growth *self)
{
  LksMatching *matching = self->matching;

  while (self->offers->len > 0)
    {
      Offer offer = pop (self->offers);
      int promised = offer.score;

      if (matching->partners[offer.a] != LKS_NONE || matching->partners[offer.b] != LKS_NONE ||
          !appraise (matching, &offer))
        continue;

      if (offer.score < promised)
        push (self->offers, offer);
      else
        {
          lks_matching_pair (matching, offer.a, offer.b, offer.reason);
          spread_from (self, offer.a);
        }
    }
}

static void
offer_landmark (Growth *self, const Keyed *a, guint n_a, const Keyed *b, guint n_b)
{
  if (n_a == 1 && n_b == 1)
    make_offer (self, a->vertex, b->vertex, TRUE, LKS_PAIRED_BY_UNIQUE_SURROUNDINGS);
}

/* Among equals, any start is as good as another, so long as it contradicts nothing. */
static void
seed_islands (Growth *self, const Keyed *a, guint n_a, const Keyed *b, guint n_b)
{
  LksMatching *matching = self->matching;
  guint first_free = 0;

  for (guint i = 0; i < n_a && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      guint n_tried = 0;

      while (first_free < n_b && matching->partners[b[first_free].vertex] != LKS_NONE)
        first_free++;

      for (guint k = first_free;
           k < n_b && n_tried < MAX_OFFERS_PER_GROUP && matching->partners[a[i].vertex] == LKS_NONE;
           k++)
        {
          n_tried++;
          if (matching->partners[b[k].vertex] != LKS_NONE ||
              lks_matching_weigh (matching, a[i].vertex, b[k].vertex).conflict >= LKS_ARC_WEIGHT)
            continue;

          lks_matching_pair (matching, a[i].vertex, b[k].vertex, LKS_PAIRED_BY_LABEL);
          spread_from (self, a[i].vertex);
          accept_offers (self);
        }
    }
}

static void
group_unpaired (Growth *self, int depth, GroupFunc func)
{
  const LksMatching *matching = self->matching;
  g_autoptr (GArray) keyed = lks_array_new (sizeof (Keyed));

  for (guint32 v = 0; v < lks_matching_get_size (matching); v++)
    {
      Keyed item = { matching->surroundings[v][depth], v };

      if (matching->partners[v] == LKS_NONE)
        g_array_append_val (keyed, item);
    }
  for_each_group (self, keyed, func);
}

/* Extends whatever pairs there are. */
void
lks_matching_grow (LksMatching *self, GCancellable *cancellable)
{
  g_autoptr (GArray) offers = g_array_new (FALSE, FALSE, sizeof (Offer));
  g_autoptr (GArray) keyed = g_array_new (FALSE, FALSE, sizeof (Keyed));
  Growth growth = { self, offers, keyed, cancellable };
  static const int landmark_depths[] = { 8, 4, 2, 1, 0 };

  for (guint32 a = 0; a < self->first[LKS_CANDIDATE]; a++)
    if (self->partners[a] != LKS_NONE)
      spread_from (&growth, a);

  for (gsize i = 0; i < G_N_ELEMENTS (landmark_depths); i++)
    group_unpaired (&growth, landmark_depths[i], offer_landmark);
  accept_offers (&growth);

  for (int depth = LKS_N_DEPTHS - 1; depth >= 0 && !g_cancellable_is_cancelled (cancellable);
       depth--)
    group_unpaired (&growth, depth, seed_islands);
}
