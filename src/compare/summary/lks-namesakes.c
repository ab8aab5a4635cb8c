/* Which calls are one piece of code. For each pair of calls, its namesake is the first of those.
 *
 * SPDX-License-Identifier: MIT
 */

#include "compare/summary/lks-host-search.h"

#include "base/lks-symbol.h"

/* Layers changed together if so many did, and one in so many. Their numbers are as close. */
#define MIN_LAYERS_ALONG 3
#define MAX_LAYER_STRIDE 4

/* Each of those has this share of the largest change among them. */
#define MIN_SHARE_ALONG (1.0 / 3)

typedef struct
{
  guint32 first;
  guint n_names;
  guint n_along;
  double most;   /* change of one name */
  double lowest; /* number */
  double highest;
} Layers;

/* For each pair of calls, the first with its name, if it is a function or range. */
guint32 *
lks_search_find_namesakes (const LksSearch *self)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (g_str_hash, g_str_equal);
  guint32 *namesakes = lks_indexes_new (self->time->calls->pairs->len);

  for (guint32 i = 0; i < self->time->calls->pairs->len; i++)
    {
      const LksCall *call = lks_call_pair_get_latest (get_pair (self, i));

      if (!g_hash_table_contains (firsts, call->name))
        g_hash_table_insert (firsts, (gpointer) call->name, GUINT_TO_POINTER (i));
      namesakes[i] = call->is_in_operator || (call->meaning & LKS_MEANS_BACKWARD)
                         ? i
                         : GPOINTER_TO_UINT (g_hash_table_lookup (firsts, call->name));
    }
  return namesakes;
}

/* Ranges that are numbered by layer are one piece of code, and become namesakes. They stay apart if
 * only a few of them have the @changes. */
void
lks_search_join_layers (const LksSearch *self, const double *changes, guint32 *namesakes)
{
  guint n_calls = self->time->calls->pairs->len;
  g_autoptr (GHashTable) by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autofree Layers **families = g_new0 (Layers *, n_calls);
  g_autofree double *sums = g_new0 (double, n_calls);

  for (guint32 i = 1; i < n_calls; i++)
    sums[namesakes[i]] += changes[i];
  for (guint32 i = 1; i < n_calls; i++)
    {
      const LksCall *call = lks_call_pair_get_latest (get_pair (self, i));
      g_autofree char *name = namesakes[i] == i && call->role == LKS_ROLE_RANGE &&
                                      !call->is_in_operator && !(call->meaning & LKS_MEANS_COMPILED)
                                  ? lks_symbol_mask_number (call->name)
                                  : NULL;
      double number;

      if (name == NULL)
        continue;
      if ((families[i] = g_hash_table_lookup (by_name, name)) == NULL)
        g_hash_table_insert (
            by_name, g_steal_pointer (&name),
            families[i] = g_memdup2 (&(Layers){ .first = i, .lowest = INFINITY }, sizeof (Layers)));
      families[i]->n_names++;
      number = (double) g_ascii_strtoull (strpbrk (call->name, "0123456789"), NULL, 10);
      families[i]->lowest = fmin (families[i]->lowest, number);
      families[i]->highest = fmax (families[i]->highest, number);
      families[i]->most = fabs (sums[i]) > fabs (families[i]->most) ? sums[i] : families[i]->most;
    }
  for (guint32 i = 1; i < n_calls; i++)
    if (families[i] != NULL)
      families[i]->n_along += sums[i] / families[i]->most >= MIN_SHARE_ALONG;
  for (guint32 i = 1; i < n_calls; i++)
    {
      const Layers *layers = families[namesakes[i]];

      if (layers != NULL && layers->n_along >= MIN_LAYERS_ALONG &&
          layers->n_along * MAX_LAYER_STRIDE >= layers->n_names &&
          layers->highest - layers->lowest < MAX_LAYER_STRIDE * layers->n_names)
        namesakes[i] = layers->first;
    }
}

/* Whether the namesakes of @call are numbered ranges. */
gboolean
lks_search_spans_layers (const LksSearch *self, const guint32 *namesakes, guint32 call)
{
  const char *name = lks_call_pair_get_latest (get_pair (self, call))->name;

  for (guint32 i = 1; namesakes[call] != LKS_ROOT_CALL && i < self->time->calls->pairs->len; i++)
    if (namesakes[i] == namesakes[call] &&
        strcmp (lks_call_pair_get_latest (get_pair (self, i))->name, name) != 0)
      return TRUE;
  return FALSE;
}

gboolean
lks_search_is_recursive (const LksSearch *self, const guint32 *namesakes, guint32 call)
{
  for (guint32 outer = call; (outer = get_pair (self, outer)->parent) != LKS_NONE;)
    if (namesakes[outer] == namesakes[call])
      return TRUE;
  return FALSE;
}

/* A stall in the allocator can move from one call of an operator to another. */
static void
join_offsetting_operators (const LksSearch *self, const double *changes, guint32 *namesakes)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint32 i = 1; i < self->time->calls->pairs->len; i++)
    {
      const LksCall *call = lks_call_pair_get_latest (get_pair (self, i));
      guint32 first;

      if (!call->is_in_operator || fabs (changes[i]) < self->least)
        continue;
      first = GPOINTER_TO_UINT (g_hash_table_lookup (firsts, call->name));
      if (first == LKS_ROOT_CALL)
        g_hash_table_insert (firsts, (gpointer) call->name, GUINT_TO_POINTER (i));
      else if (changes[first] * changes[i] < 0)
        namesakes[i] = first;
    }
}

static gboolean
is_lone_range (const LksSearch *self, guint32 call)
{
  const LksCallPair *pair = get_pair (self, call);

  return (pair->sides[0] == NULL || pair->sides[1] == NULL) &&
         lks_call_pair_get_latest (pair)->role == LKS_ROLE_RANGE &&
         (pair->parent == LKS_ROOT_CALL || is_lone_range (self, pair->parent));
}

/* Ranges that one side put around code that the other leaves unnamed are that same code. */
static void
see_through_ranges (const LksSearch *self, LksClaim *all, guint32 *namesakes)
{
  double unnamed = 0, ranged = 0;

  LKS_FOR_EACH (guint32, index, all)
    {
      guint32 call = lks_search_get (self, *index)->call;

      unnamed += call == LKS_ROOT_CALL ? lks_search_weigh (self, *index) : 0;
      ranged += is_lone_range (self, call) ? lks_search_weigh (self, *index) : 0;
    }
  for (guint32 i = 0;
       ranged != 0 && unnamed / ranged <= -MIN_OWN_SHARE && i < self->time->calls->pairs->len; i++)
    if (is_lone_range (self, i))
      namesakes[i] = LKS_ROOT_CALL;
}

/* Joins what only goes by other names, as far as the host's time shows that. */
void
lks_search_join_same_code (const LksSearch *self, gboolean joins_layers, guint32 *namesakes)
{
  g_autoptr (LksClaim) all = lks_search_select (self, is_host_time, NULL);
  g_autofree double *changes = lks_search_add_up_calls (self, all);

  if (joins_layers)
    lks_search_join_layers (self, changes, namesakes);
  see_through_ranges (self, all, namesakes);
  join_offsetting_operators (self, changes, namesakes);
}
