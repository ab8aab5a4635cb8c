/* SPDX-License-Identifier: MIT */

#include "compare/time/lks-call-pairs.h"

/* Two calls are one, renamed, from this likeness of their names or of their children. */
#define MIN_LIKENESS 0.5

/* Likeness is worked out for each two leftovers, so only among this many. */
#define MAX_LEFTOVERS 64

/* DistributedDataParallel or a compiler puts up to so many calls around a model. */
#define MAX_WRAPPERS 8

typedef struct
{
  LksCallPairs *self;
  const LksCalls *calls[LKS_N_SIDES];
  GPtrArray *children[LKS_N_SIDES]; /* for each call, an array of guint32 or NULL */
} Pairing;

static void
free_children (gpointer children)
{
  if (children != NULL)
    g_array_unref (children);
}

static GPtrArray *
list_children (const LksCalls *calls)
{
  GPtrArray *lists = g_ptr_array_new_with_free_func (free_children);

  if (calls == NULL)
    return lists;
  g_ptr_array_set_size (lists, (int) calls->calls->len);
  for (guint32 i = 1; i < lists->len; i++)
    {
      gpointer *list = &lists->pdata[lks_calls_get (calls, i)->parent];

      *list = g_array_append_val (*list != NULL ? *list : lks_array_new (sizeof (guint32)), i);
    }
  return lists;
}

static const LksCall *
get_call (const Pairing *pairing, LksSide side, guint32 call)
{
  return lks_calls_get (pairing->calls[side], call);
}

static GArray *
copy_children (const Pairing *pairing, LksSide side, guint32 call)
{
  GArray *children = call != LKS_NONE ? pairing->children[side]->pdata[call] : NULL;

  return children != NULL ? g_array_copy (children) : lks_array_new (sizeof (guint32));
}

static guint32
add_pair (Pairing *pairing, guint32 parent, const guint32 calls[LKS_N_SIDES])
{
  LksCallPairs *self = pairing->self;
  LksCallPair pair = { .parent = parent, .first_child = LKS_NONE, .next_sibling = LKS_NONE };

  LKS_FOR_EACH_SIDE (side)
    if (calls[side] != LKS_NONE)
      {
        pair.sides[side] = get_call (pairing, side, calls[side]);
        self->indexes[side][calls[side]] = self->pairs->len;
        if (calls[LKS_OTHER_SIDE (side)] == LKS_NONE &&
            pairing->calls[LKS_OTHER_SIDE (side)] != NULL)
          pair.status = lks_status_of_lone (side);
      }
  if (pair.sides[0] != NULL && pair.sides[1] != NULL &&
      strcmp (pair.sides[0]->label, pair.sides[1]->label) != 0)
    pair.status = LKS_STATUS_CHANGED;
  g_array_append_val (self->pairs, pair);
  return self->pairs->len - 1;
}

/* How many of @calls have a namesake among @others, which are of the other side. */
static guint
count_namesakes (const Pairing *pairing, LksSide side, GArray *calls, GArray *others)
{
  guint count = 0;

  for (guint i = 0; calls != NULL && others != NULL && i < MIN (calls->len, MAX_LEFTOVERS); i++)
    for (guint k = 0; k < MIN (others->len, MAX_LEFTOVERS); k++)
      count +=
          strcmp (get_call (pairing, side, *LKS_AT (calls, guint32, i))->label,
                  get_call (pairing, LKS_OTHER_SIDE (side), *LKS_AT (others, guint32, k))->label) ==
          0;
  return count;
}

/* Two functions of one file are not alike for that. */
static const char *
get_bare_name (const LksCall *call)
{
  return call->role == LKS_ROLE_FUNCTION && strrchr (call->label, ' ') != NULL
             ? strrchr (call->label, ' ') + 1
             : call->label;
}

/* Its place in @calls, which may be NULL; or LKS_NONE. */
static guint32
find_labelled (const Pairing *pairing, LksSide side, GArray *calls, const char *label)
{
  for (guint i = 0; calls != NULL && i < calls->len; i++)
    if (strcmp (get_call (pairing, side, *LKS_AT (calls, guint32, i))->label, label) == 0)
      return i;
  return LKS_NONE;
}

static double
measure_likeness (const Pairing *pairing, guint32 before, guint32 after)
{
  const LksCall *a = get_call (pairing, LKS_BASELINE, before),
                *b = get_call (pairing, LKS_CANDIDATE, after);
  GArray *children[] = { pairing->children[LKS_BASELINE]->pdata[before],
                         pairing->children[LKS_CANDIDATE]->pdata[after] };
  LksSlice x = lks_slice (get_bare_name (a)), y = lks_slice (get_bare_name (b));
  gsize common = lks_slice_count_common (x, y), shorter = MIN (x.length, y.length), ending = 0;
  gboolean are_regions =
      lks_vocabulary_is_compiled_region (a->label) && lks_vocabulary_is_compiled_region (b->label);
  double by_children = 0, by_name;

  if (a->role != b->role || (a->role == LKS_ROLE_OPERATOR && !are_regions))
    return 0;

  /* One was put around the other. */
  if (find_labelled (pairing, LKS_CANDIDATE, children[LKS_CANDIDATE], a->label) != LKS_NONE ||
      find_labelled (pairing, LKS_BASELINE, children[LKS_BASELINE], b->label) != LKS_NONE)
    return 0;
  while (common + ending < shorter &&
         x.data[x.length - 1 - ending] == y.data[y.length - 1 - ending])
    ending++;
  if (children[0] != NULL && children[1] != NULL)
    by_children = (double) count_namesakes (pairing, LKS_BASELINE, children[0], children[1]) /
                  MIN (MAX (children[0]->len, children[1]->len), MAX_LEFTOVERS);
  by_name = (double) (common + ending) / (double) MAX (MAX (x.length, y.length), 1);

  /* A compiler numbers its regions as it comes to them, so all their names are alike. */
  return are_regions ? by_children + by_name / 100 : MAX (by_children, by_name) + by_children / 100;
}

static void pair_lists (Pairing *pairing, guint32 parent, GArray *const lists[LKS_N_SIDES]);

static void
descend (Pairing *pairing, guint32 parent, guint32 before, guint32 after)
{
  g_autoptr (GArray) a = copy_children (pairing, LKS_BASELINE, before);
  g_autoptr (GArray) b = copy_children (pairing, LKS_CANDIDATE, after);

  pair_lists (pairing, add_pair (pairing, parent, (const guint32[]){ before, after }),
              (GArray *const[]){ a, b });
}

/* Leaves in @lists the calls that found no namesake, here and below. */
static void
pair_namesakes (Pairing *pairing, guint32 parent, GArray *const lists[LKS_N_SIDES])
{
  g_autoptr (GHashTable) by_label = NULL;
  guint n_left = 0;

  if (lists[0]->len == 0 || lists[1]->len == 0)
    return;
  by_label = g_hash_table_new (g_str_hash, g_str_equal);
  LKS_FOR_EACH (guint32, call, lists[LKS_BASELINE])
    g_hash_table_insert (by_label, (gpointer) get_call (pairing, LKS_BASELINE, *call)->label, call);
  LKS_FOR_EACH (guint32, call, lists[LKS_CANDIDATE])
    {
      guint32 *namesake =
          g_hash_table_lookup (by_label, get_call (pairing, LKS_CANDIDATE, *call)->label);

      if (namesake == NULL || *namesake == LKS_NONE)
        continue;
      descend (pairing, parent, *namesake, *call);
      *namesake = *call = LKS_NONE;
    }
  LKS_FOR_EACH_SIDE (side)
    {
      n_left = 0;
      LKS_FOR_EACH (guint32, call, lists[side])
        if (*call != LKS_NONE)
          *LKS_AT (lists[side], guint32, n_left++) = *call;
      g_array_set_size (lists[side], n_left);
    }
}

static void
pair_renamed (Pairing *pairing, guint32 parent, GArray *const lists[LKS_N_SIDES])
{
  for (guint i = MIN (lists[0]->len, MAX_LEFTOVERS); i-- > 0;)
    {
      guint32 before = *LKS_AT (lists[0], guint32, i);
      double most = MIN_LIKENESS;
      guint best = G_MAXUINT;

      for (guint k = 0; k < MIN (lists[1]->len, MAX_LEFTOVERS); k++)
        {
          double likeness = measure_likeness (pairing, before, *LKS_AT (lists[1], guint32, k));

          best = likeness >= most ? k : best;
          most = MAX (most, likeness);
        }
      for (guint k = 0; best != G_MAXUINT && k < i; k++)
        if (measure_likeness (pairing, *LKS_AT (lists[0], guint32, k),
                              *LKS_AT (lists[1], guint32, best)) > most)
          best = G_MAXUINT;
      if (best == G_MAXUINT)
        continue;
      descend (pairing, parent, before, *LKS_AT (lists[1], guint32, best));
      g_array_remove_index (lists[0], i);
      g_array_remove_index (lists[1], best);
    }
}

/* Whether one of @labels is within @wrapper, or within up to @depth more inside it. Every branch
 * calls the same operators, so those count only while @is_sole says that there is just one. */
static gboolean
wraps_any (const Pairing *pairing,
           LksSide side,
           guint32 wrapper,
           GHashTable *labels,
           int depth,
           gboolean is_sole)
{
  GArray *children = pairing->children[side]->pdata[wrapper];
  guint n_inner = 0;

  if (children == NULL)
    return FALSE;
  LKS_FOR_EACH (guint32, child, children)
    {
      const LksCall *call = get_call (pairing, side, *child);

      if ((is_sole ||
           (call->role != LKS_ROLE_OPERATOR && !(call->meaning & LKS_MEANS_FRAMEWORK))) &&
          g_hash_table_contains (labels, call->label))
        return TRUE;
      n_inner += !call->is_in_operator && !lks_call_is_backward_pass (call);
    }
  LKS_FOR_EACH (guint32, child, children)
    if (depth > 0 && !get_call (pairing, side, *child)->is_in_operator &&
        wraps_any (pairing, side, *child, labels, depth - 1, is_sole && n_inner == 1))
      return TRUE;
  return FALSE;
}

static gboolean
is_wrapper (const Pairing *pairing, LksSide side, guint32 call, GArray *others, int depth)
{
  g_autoptr (GHashTable) labels = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < MIN (others->len, MAX_LEFTOVERS); i++)
    g_hash_table_add (
        labels,
        (gpointer) get_call (pairing, LKS_OTHER_SIDE (side), *LKS_AT (others, guint32, i))->label);
  return others->len > 0 && wraps_any (pairing, side, call, labels, depth, TRUE);
}

/* A range or function that was put around calls leaves those calls what they were. */
static void
pair_through_wrappers (Pairing *pairing,
                       guint32 parent,
                       GArray *const lists[LKS_N_SIDES],
                       LksSide side,
                       int depth)
{
  GArray *others = lists[LKS_OTHER_SIDE (side)];

  for (guint i = MIN (lists[side]->len, MAX_LEFTOVERS); i-- > 0;)
    {
      guint32 wrapper = *LKS_AT (lists[side], guint32, i), calls[] = { LKS_NONE, LKS_NONE }, pair;
      g_autoptr (GArray) children = copy_children (pairing, side, wrapper);
      g_autoptr (GArray) none = lks_array_new (sizeof (guint32));
      GArray *inner[LKS_N_SIDES];

      if (!is_wrapper (pairing, side, wrapper, others, depth))
        continue;
      calls[side] = wrapper;
      pair = add_pair (pairing, parent, calls);
      inner[side] = children;
      inner[LKS_OTHER_SIDE (side)] = others;
      pair_namesakes (pairing, pair, inner);
      if (depth > 0)
        pair_through_wrappers (pairing, pair, inner, side, depth - 1);
      inner[LKS_OTHER_SIDE (side)] = none;
      pair_lists (pairing, pair, inner);
      g_array_remove_index (lists[side], i);
    }
}

/* How many of @operators, which are of the other side, the backward pass among @calls has. */
static guint
count_in_backward_pass (const Pairing *pairing, LksSide side, GArray *calls, GArray *operators)
{
  guint32 place = find_labelled (pairing, side, calls, LKS_BACKWARD_PASS);

  return place != LKS_NONE
             ? count_namesakes (pairing, side,
                                pairing->children[side]->pdata[*LKS_AT (calls, guint32, place)],
                                operators)
             : 0;
}

/* A new range around the model takes the model's backward pass along, and leaves that of the loss.
 * Takes that of @side out of its list if most of it went so, and returns it; or LKS_NONE. */
static guint32
hold_back_backward_pass (const Pairing *pairing, GArray *const lists[LKS_N_SIDES], LksSide side)
{
  LksSide other = LKS_OTHER_SIDE (side);
  guint32 place = lists[other]->len > 0
                      ? find_labelled (pairing, side, lists[side], LKS_BACKWARD_PASS)
                      : LKS_NONE;
  guint32 pass = place != LKS_NONE ? *LKS_AT (lists[side], guint32, place) : LKS_NONE;

  for (guint i = 0; pass != LKS_NONE && i < MIN (lists[other]->len, MAX_LEFTOVERS); i++)
    {
      guint32 call = *LKS_AT (lists[other], guint32, i);
      GArray *operators = pairing->children[side]->pdata[pass];

      if (get_call (pairing, other, call)->role == LKS_ROLE_RANGE &&
          find_labelled (pairing, side, lists[side], get_call (pairing, other, call)->label) ==
              LKS_NONE &&
          count_in_backward_pass (pairing, other, pairing->children[other]->pdata[call],
                                  operators) >
              count_in_backward_pass (pairing, other, lists[other], operators))
        {
          g_array_remove_index (lists[side], place);
          return pass;
        }
    }
  return LKS_NONE;
}

static void
pair_lists (Pairing *pairing, guint32 parent, GArray *const lists[LKS_N_SIDES])
{
  guint32 held[LKS_N_SIDES];

  LKS_FOR_EACH_SIDE (side)
    held[side] = hold_back_backward_pass (pairing, lists, side);
  pair_namesakes (pairing, parent, lists);
  pair_renamed (pairing, parent, lists);
  LKS_FOR_EACH_SIDE (side)
    if (held[side] != LKS_NONE)
      g_array_append_val (lists[side], held[side]);
  LKS_FOR_EACH_SIDE (side)
    if (lists[LKS_OTHER_SIDE (side)]->len > 0)
      pair_through_wrappers (pairing, parent, lists, side, MAX_WRAPPERS);
  LKS_FOR_EACH (guint32, call, lists[LKS_BASELINE])
    descend (pairing, parent, *call, LKS_NONE);
  LKS_FOR_EACH (guint32, call, lists[LKS_CANDIDATE])
    descend (pairing, parent, LKS_NONE, *call);
}

static void
add_up (LksCallPairs *self, const LksLedger *ledger, LksSide side)
{
  LKS_FOR_EACH (LksLeaf, leaf, ledger->leaves)
    {
      LksCallTotals *totals =
          &lks_call_pairs_get (self, self->indexes[side][leaf->call])->totals[side];

      totals->ledger += leaf->time;
      totals->device += ledger->steps->has_device ? leaf->busy : 0;
    }
  for (guint32 i = self->pairs->len; i-- > 0;)
    {
      LksCallPair *pair = lks_call_pairs_get (self, i);
      LksCallTotals *totals = &pair->totals[side], *outer;

      if (pair->sides[side] != NULL)
        {
          totals->count = pair->sides[side]->count;
          totals->host += pair->sides[side]->host;
          totals->blocked += pair->sides[side]->blocked;
          totals->n_launches += pair->sides[side]->n_launches;
          totals->n_syncs += pair->sides[side]->n_syncs;
          totals->lent += pair->sides[side]->lent;
        }
      if (pair->parent == LKS_NONE)
        continue;
      outer = &lks_call_pairs_get (self, pair->parent)->totals[side];
      outer->host += totals->host;
      outer->blocked += totals->blocked;
      outer->device += totals->device;
      outer->ledger += totals->ledger;
      outer->n_launches += totals->n_launches;
      outer->n_syncs += totals->n_syncs;
      outer->lent += totals->lent;
    }
}

/* Borrows @ledgers, of which one may be NULL. */
LksCallPairs *
lks_call_pairs_new (LksLedger *const ledgers[LKS_N_SIDES])
{
  LksCallPairs *self = g_new (LksCallPairs, 1);
  Pairing pairing = { .self = self };

  self->pairs = lks_array_new (sizeof (LksCallPair));
  LKS_FOR_EACH_SIDE (side)
    {
      pairing.calls[side] = ledgers[side] != NULL ? ledgers[side]->calls : NULL;
      pairing.children[side] = list_children (pairing.calls[side]);
      self->indexes[side] = lks_indexes_new (pairing.children[side]->len);
    }
  descend (&pairing, LKS_NONE, ledgers[0] != NULL ? LKS_ROOT_CALL : LKS_NONE,
           ledgers[1] != NULL ? LKS_ROOT_CALL : LKS_NONE);
  for (guint32 i = self->pairs->len; i-- > 1;)
    {
      LksCallPair *pair = lks_call_pairs_get (self, i),
                  *parent = lks_call_pairs_get (self, pair->parent);

      pair->next_sibling = parent->first_child;
      parent->first_child = i;
    }
  LKS_FOR_EACH_SIDE (side)
    {
      if (ledgers[side] != NULL)
        add_up (self, ledgers[side], side);
      g_ptr_array_unref (pairing.children[side]);
    }
  return self;
}

void
lks_call_pairs_free (LksCallPairs *self)
{
  LKS_FOR_EACH_SIDE (side)
    g_free (self->indexes[side]);
  g_array_unref (self->pairs);
  g_free (self);
}

/* The names from the outermost call down to @pair, which may be LKS_NONE. */
GPtrArray *
lks_call_pairs_list_path (const LksCallPairs *self, guint32 pair)
{
  GPtrArray *path = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (; pair != LKS_NONE && pair != LKS_ROOT_CALL; pair = lks_call_pairs_get (self, pair)->parent)
    g_ptr_array_insert (
        path, 0, (gpointer) lks_call_pair_get_latest (lks_call_pairs_get (self, pair))->name);
  return path;
}

gboolean
lks_call_pairs_is_within (const LksCallPairs *self, guint32 pair, guint32 outer)
{
  while (pair > outer && pair != LKS_NONE)
    pair = lks_call_pairs_get (self, pair)->parent;
  return pair == outer;
}

/* The innermost Python function at or around @pair that means none of @avoided, or LKS_NONE. */
guint32
lks_call_pairs_find_function (const LksCallPairs *self, guint32 pair, LksMeaning avoided)
{
  for (; pair != LKS_NONE; pair = lks_call_pairs_get (self, pair)->parent)
    {
      const LksCall *call = lks_call_pair_get_latest (lks_call_pairs_get (self, pair));

      if (call->role == LKS_ROLE_FUNCTION && !(call->meaning & avoided))
        break;
    }
  return pair;
}
