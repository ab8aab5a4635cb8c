/* Pairs the items of two steps, in order.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-align.h"
#include "compare/step-graph/lks-step-outline.h"

#include <math.h>

typedef enum
{
  BY_SCOPE = 1 << 0,
  BY_NAME = 1 << 1,
  BY_INPUTS = 1 << 2,
  BY_KERNELS = 1 << 3,
  BY_MAGNITUDE = 1 << 4,
} Key;

/* The most that a plan has. */
#define N_ROUNDS 4

/* Each round pairs what the ones before left between their pairs. Any key can mislead: modules are
 * renumbered, shapes recur by chance, a replayed graph has no operators. So the best plan wins. */
static const Key plans[][N_ROUNDS] = {
  { BY_SCOPE | BY_NAME | BY_INPUTS, BY_SCOPE | BY_NAME, BY_NAME, BY_KERNELS },
  { BY_SCOPE | BY_NAME, BY_NAME, BY_KERNELS },
  { BY_NAME | BY_INPUTS | BY_KERNELS, BY_NAME, BY_KERNELS },
  { BY_KERNELS, BY_NAME },
};

/* Where a side has more of one name, nothing but their times tells which of them are gone. */
static const Key timed_plan[N_ROUNDS] = { BY_NAME | BY_INPUTS | BY_MAGNITUDE, BY_SCOPE | BY_NAME,
                                          BY_NAME, BY_KERNELS };

enum
{
  SCORE_PAIRED = 2,
  SCORE_SAME = 1,
  SCORE_SAME_SCOPE = 1,
  SCORE_MOST = SCORE_PAIRED + SCORE_SAME + SCORE_SAME_SCOPE,
};

typedef struct
{
  GArray *const *items;
  const LksCallPairs *calls;
  guint32 *scopes[LKS_N_SIDES];
} Pairing;

/* The module or range that @pair is or lies in, or else the root. */
guint32
lks_call_pairs_find_scope (const LksCallPairs *calls, guint32 pair)
{
  for (; pair != LKS_ROOT_CALL; pair = lks_call_pairs_get (calls, pair)->parent)
    {
      const LksCall *call = lks_call_pair_get_latest (lks_call_pairs_get (calls, pair));

      if (call->role == LKS_ROLE_MODULE ||
          (call->role == LKS_ROLE_RANGE && !(call->meaning & LKS_MEANS_BACKWARD)))
        break;
    }
  return pair;
}

static gboolean
texts_agree (const char *a, const char *b)
{
  return a == NULL || b == NULL || strcmp (a, b) == 0;
}

/* What only one side recorded, or what varies within a run, is no difference. */
gboolean
lks_step_items_agree (const LksStepItem *a, const LksStepItem *b)
{
  return (a->op == NULL || b->op == NULL || a->name_hash == b->name_hash) &&
         texts_agree (a->shapes, b->shapes) && texts_agree (a->data_type, b->data_type) &&
         (a->kernel_hash == b->kernel_hash || a->kernels_vary || b->kernels_vary);
}

static const LksStepItem *
get_item (const Pairing *self, LksSide side, guint32 index)
{
  return LKS_AT (self->items[side], LksStepItem, index);
}

static guint64 *
list_keys (const Pairing *self, LksSide side, Key key)
{
  guint64 *keys = g_new (guint64, self->items[side]->len + 1);

  for (guint32 i = 0; i < self->items[side]->len; i++)
    {
      const LksStepItem *item = get_item (self, side, i);
      guint64 kernels = item->n_kernels > 0 ? item->kernel_hash : item->name_hash;

      keys[i] = lks_hash_mix (key & BY_SCOPE ? self->scopes[side][i] : 0,
                              key & BY_NAME ? item->name_hash : 0);
      keys[i] = lks_hash_mix (keys[i], key & BY_INPUTS ? item->input_hash : 0);
      keys[i] = lks_hash_mix (keys[i], key & BY_KERNELS ? kernels : 0);
      keys[i] =
          lks_hash_mix (keys[i], key & BY_MAGNITUDE ? (guint64) log10 (fmax (item->time, 1)) : 0);
    }
  return keys;
}

static guint32 *
follow_plan (const Pairing *self, const Key *plan, guint *score)
{
  guint32 n_before = self->items[LKS_BASELINE]->len;
  guint32 *partners = lks_indexes_new (n_before);

  for (int i = 0; i < N_ROUNDS && plan[i] != 0; i++)
    {
      g_autofree guint64 *before = list_keys (self, LKS_BASELINE, plan[i]);
      g_autofree guint64 *after = list_keys (self, LKS_CANDIDATE, plan[i]);

      lks_align_gaps (before, n_before, after, self->items[LKS_CANDIDATE]->len, partners);
    }

  *score = 0;
  for (guint32 i = 0; i < n_before; i++)
    if (partners[i] != LKS_NONE)
      *score += SCORE_PAIRED +
                SCORE_SAME * lks_step_items_agree (get_item (self, LKS_BASELINE, i),
                                                   get_item (self, LKS_CANDIDATE, partners[i])) +
                SCORE_SAME_SCOPE *
                    (self->scopes[LKS_BASELINE][i] == self->scopes[LKS_CANDIDATE][partners[i]]);
  return partners;
}

/* The pairs whose times are orders of magnitude apart. */
static guint
count_unlikely (const Pairing *self, const guint32 *partners)
{
  guint n_unlikely = 0;

  for (guint32 i = 0; i < self->items[LKS_BASELINE]->len; i++)
    if (partners[i] != LKS_NONE)
      n_unlikely += fabs (log10 (get_item (self, LKS_BASELINE, i)->time /
                                 get_item (self, LKS_CANDIDATE, partners[i])->time)) >= 2;
  return n_unlikely;
}

/* Takes @best. Times only choose among pairings that are otherwise as good. */
static guint32 *
break_tie (const Pairing *self, guint32 *best, guint best_score)
{
  guint n_unlikely = count_unlikely (self, best), score = 0;
  g_autofree guint32 *timed = n_unlikely > 0 ? follow_plan (self, timed_plan, &score) : NULL;

  if (timed == NULL || score != best_score || count_unlikely (self, timed) >= n_unlikely)
    return best;
  g_free (best);
  return g_steal_pointer (&timed);
}

static guint32 *
find_partners (const Pairing *self, GCancellable *cancellable)
{
  guint most = SCORE_MOST * MIN (self->items[LKS_BASELINE]->len, self->items[LKS_CANDIDATE]->len);
  guint best_score = 0;
  guint32 *best = lks_indexes_new (self->items[LKS_BASELINE]->len);

  for (gsize i = 0;
       i < G_N_ELEMENTS (plans) && best_score < most && !g_cancellable_is_cancelled (cancellable);
       i++)
    {
      guint score;
      g_autofree guint32 *partners = follow_plan (self, plans[i], &score);

      if (score > best_score)
        {
          g_free (best);
          best = g_steal_pointer (&partners);
          best_score = score;
        }
    }
  return break_tie (self, best, best_score);
}

/* The innermost call around both. Callers come before their calls. */
static guint32
find_common_call (const LksCallPairs *calls, guint32 a, guint32 b)
{
  while (a != b)
    if (a > b)
      a = lks_call_pairs_get (calls, a)->parent;
    else
      b = lks_call_pairs_get (calls, b)->parent;
  return a;
}

/* Lone items of both sides are woven together so that a module is left only once. */
static void
add_gap (const Pairing *self, GArray *pairs, guint32 next[LKS_N_SIDES], const guint32 *ends)
{
  while (next[LKS_BASELINE] < ends[LKS_BASELINE] || next[LKS_CANDIDATE] < ends[LKS_CANDIDATE])
    {
      guint32 last =
          pairs->len > 0 ? LKS_AT (pairs, LksItemPair, pairs->len - 1)->scope : LKS_ROOT_CALL;
      gint64 nearness[LKS_N_SIDES] = { -1, -1 };
      LksItemPair *pair = lks_array_grow (pairs);
      LksSide taken;

      LKS_FOR_EACH_SIDE (side)
        if (next[side] < ends[side])
          nearness[side] = find_common_call (self->calls, last, self->scopes[side][next[side]]);
      taken = nearness[LKS_CANDIDATE] > nearness[LKS_BASELINE] ? LKS_CANDIDATE : LKS_BASELINE;
      pair->sides[taken] = get_item (self, taken, next[taken]);
      pair->scope = self->scopes[taken][next[taken]++];
    }
}

/* Returns LksItemPairs that keep the order of both sides. A side without a step has no items. */
GArray *
lks_step_items_pair (GArray *const items[LKS_N_SIDES],
                     const LksCallPairs *calls,
                     GCancellable *cancellable)
{
  g_autofree guint32 *before = g_new0 (guint32, items[LKS_BASELINE]->len + 1);
  g_autofree guint32 *after = g_new0 (guint32, items[LKS_CANDIDATE]->len + 1);
  g_autofree guint32 *partners = NULL;
  Pairing self = { items, calls, { before, after } };
  GArray *pairs = lks_array_new (sizeof (LksItemPair));
  guint32 next[LKS_N_SIDES] = { 0, 0 };

  LKS_FOR_EACH_SIDE (side)
    for (guint32 i = 0; i < items[side]->len; i++)
      self.scopes[side][i] =
          lks_call_pairs_find_scope (calls, calls->indexes[side][get_item (&self, side, i)->place]);
  partners = find_partners (&self, cancellable);

  for (guint32 i = 0; i < items[LKS_BASELINE]->len; i++)
    {
      guint32 k = partners[i];

      if (k == LKS_NONE)
        continue;
      add_gap (&self, pairs, next, (const guint32[]){ i, k });

      /* A replayed kernel has lost its module, which the other side may know. */
      *(LksItemPair *) lks_array_grow (pairs) =
          (LksItemPair){ { get_item (&self, LKS_BASELINE, i), get_item (&self, LKS_CANDIDATE, k) },
                         get_item (&self, LKS_CANDIDATE, k)->op != NULL ? after[k] : before[i] };
      next[LKS_BASELINE]++;
      next[LKS_CANDIDATE]++;
    }
  add_gap (&self, pairs, next,
           (const guint32[]){ items[LKS_BASELINE]->len, items[LKS_CANDIDATE]->len });
  return pairs;
}
