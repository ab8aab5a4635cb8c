/* SPDX-License-Identifier: MIT */

#include "compare/step-graph/lks-step-outline.h"

/* The most parts in a unit that repeats. A layer without modules has a few hundred kernels. */
#define MAX_PERIOD 1024

/* A box around several parts must spare the reader at least this many. */
#define MIN_SPARED 4

typedef struct
{
  guint period;
  guint count;
} Repeat;

void
lks_part_free (LksPart *self)
{
  g_clear_pointer (&self->children, g_ptr_array_unref);
  g_free (self);
}

static GPtrArray *
parts_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) lks_part_free);
}

static LksPart *
group_new (guint32 scope, gboolean is_backward)
{
  LksPart *self = g_new (LksPart, 1);

  *self = (LksPart){ .children = parts_new (),
                     .pair.scope = scope,
                     .last_scope = scope,
                     .is_backward = is_backward,
                     .repeats = 1 };
  return self;
}

static LksPart *
leaf_new (const LksItemPair *pair)
{
  LksPart *self = g_new (LksPart, 1);

  *self = (LksPart){ .pair = *pair, .last_scope = pair->scope, .repeats = 1 };
  LKS_FOR_EACH_SIDE (side)
    {
      const LksStepItem *item = pair->sides[side];

      self->hash = lks_hash_mix (self->hash, item != NULL ? item->name_hash + item->lane : 0);
      self->hash = lks_hash_mix (
          self->hash, item != NULL ? item->kernel_hash + item->input_hash + item->waits : 0);
      self->times[side] = item != NULL ? item->time : 0;
    }
  return self;
}

/* Returns the group for @scope at the end of the tree, and opens it if the last part is another. */
static LksPart *
enter (LksPart *root, const LksCallPairs *calls, guint32 scope, gboolean is_backward)
{
  LksPart *outer, *last;

  if (scope == LKS_ROOT_CALL)
    return root;
  outer = enter (root, calls,
                 lks_call_pairs_find_scope (calls, lks_call_pairs_get (calls, scope)->parent),
                 is_backward);
  last = outer->children->len > 0 ? outer->children->pdata[outer->children->len - 1] : NULL;
  if (last == NULL || last->children == NULL || last->pair.scope != scope ||
      last->is_backward != is_backward)
    g_ptr_array_add (outer->children, last = group_new (scope, is_backward));
  return last;
}

/* The longest stretch from the first of @hashes that is one unit over and over. */
static Repeat
find_repeat (const guint64 *hashes, guint length)
{
  Repeat best = { 1, 1 };

  for (guint period = 1; period <= MIN (length / 2, MAX_PERIOD); period++)
    {
      guint end = period, count;

      /* A multiple of the best period reaches no further, as long as it fits in its stretch. */
      if (period % best.period == 0 && 2 * period <= best.period * best.count)
        continue;
      while (end < length && hashes[end] == hashes[end - period])
        end++;
      count = end / period;
      if (count > 1 && period * count > best.period * best.count &&
          (period == 1 || period * (count - 1) >= MIN_SPARED))
        best = (Repeat){ period, count };
    }
  return best;
}

static void
absorb (LksPart *self, const LksPart *twin)
{
  LKS_FOR_EACH_SIDE (side)
    self->times[side] += twin->times[side];
  if (self->children != NULL && twin->children != NULL)
    for (guint i = 0; i < MIN (self->children->len, twin->children->len); i++)
      absorb (self->children->pdata[i], twin->children->pdata[i]);
}

static void fold_children (LksPart *self);

/* Takes the parts of @repeat, and returns the one that stands for them. */
static LksPart *
fold_repeat (LksPart **parts, Repeat repeat)
{
  LksPart *folded = parts[0];
  guint32 last_scope = parts[repeat.count - 1]->last_scope;

  for (guint i = repeat.period; i < repeat.period * repeat.count; i++)
    {
      absorb (parts[i % repeat.period], parts[i]);
      lks_part_free (parts[i]);
    }
  if (repeat.period > 1)
    {
      folded = group_new (LKS_NONE, FALSE);
      for (guint i = 0; i < repeat.period; i++)
        g_ptr_array_add (folded->children, parts[i]);
      fold_children (folded);
    }
  else
    folded->last_scope = last_scope;
  folded->repeats *= repeat.count;
  folded->hash = lks_hash_mix (folded->hash, repeat.count);
  return folded;
}

static void
fold_children (LksPart *self)
{
  gsize length = 0;
  g_autofree LksPart **parts = (LksPart **) g_ptr_array_steal (self->children, &length);
  g_autofree guint64 *hashes = g_new0 (guint64, length + 1);

  for (gsize i = 0; i < length; i++)
    hashes[i] = parts[i]->hash;
  for (gsize i = 0; i < length;)
    {
      Repeat repeat = find_repeat (hashes + i, length - i);
      LksPart *part = fold_repeat (parts + i, repeat);

      g_ptr_array_add (self->children, part);
      self->hash = lks_hash_mix (self->hash, part->hash);
      i += (gsize) repeat.period * repeat.count;
    }
}

/* Layers are told apart by their numbers alone. */
static guint64
hash_title (const LksCallPairs *calls, guint32 scope)
{
  guint64 hash = 0;

  for (const char *p = lks_call_pair_get_latest (lks_call_pairs_get (calls, scope))->label;
       *p != '\0'; p++)
    if (!g_ascii_isdigit (*p))
      hash = lks_hash_mix (hash, (guchar) *p);
  return hash;
}

static void
fold_group (LksPart *self, const LksCallPairs *calls)
{
  LKS_FOR_EACH_POINTER (LksPart, child, self->children)
    if (child->children != NULL)
      fold_group (child, calls);
  self->hash = hash_title (calls, self->pair.scope) + self->is_backward;
  fold_children (self);
}

/* @pairs are LksItemPairs. Returns the root. */
LksPart *
lks_step_outline_new (GArray *pairs, const LksCallPairs *calls)
{
  LksPart *root = group_new (LKS_ROOT_CALL, FALSE);

  LKS_FOR_EACH (LksItemPair, pair, pairs)
    {
      gboolean is_backward = FALSE;

      LKS_FOR_EACH_SIDE (side)
        is_backward |= pair->sides[side] != NULL && pair->sides[side]->is_backward;
      g_ptr_array_add (enter (root, calls, pair->scope, is_backward)->children, leaf_new (pair));
    }
  fold_group (root, calls);
  return root;
}
