/* SPDX-License-Identifier: MIT */

#include "compare/lks-pairing.h"

/* Times, process ids and hashes have at least this many digits; "gfx942" does not. */
#define MIN_VOLATILE_DIGITS 4

typedef char *(*KeyFunc) (const char *name);

static void
set_pair_free (gpointer data)
{
  LksSetPair *pair = data;

  LKS_FOR_EACH_SIDE (side)
    g_ptr_array_unref (pair->items[side]);
  g_free (pair);
}

static void
collect_sets (GPtrArray *pairs, const GPtrArray *items, LksSide side, LksSetNameFunc get_name)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; items != NULL && i < items->len; i++)
    {
      const char *name = get_name (items->pdata[i]);
      LksSetPair *pair = g_hash_table_lookup (by_name, name);

      if (pair == NULL)
        {
          pair = g_new0 (LksSetPair, 1);
          pair->names[side] = name;
          LKS_FOR_EACH_SIDE (each)
            pair->items[each] = g_ptr_array_new ();
          g_ptr_array_add (pairs, pair);
          g_hash_table_insert (by_name, (gpointer) name, pair);
        }
      g_ptr_array_add (pair->items[side], items->pdata[i]);
    }
}

static char *
key_exactly (const char *name)
{
  return g_strdup (name);
}

static char *
key_without_stamps (const char *name)
{
  GString *key = g_string_new (NULL);

  for (const char *p = name; *p != '\0';)
    {
      gsize n_digits = strspn (p, "0123456789");

      if (n_digits < MIN_VOLATILE_DIGITS)
        g_string_append_len (key, p, (gssize) MAX (n_digits, 1));
      p += MAX (n_digits, 1);
    }
  return g_string_free (key, FALSE);
}

static char *
key_by_last_part (const char *name)
{
  g_autofree char *last = g_path_get_basename (name);

  return key_without_stamps (last);
}

static char *
key_anything (const char *name)
{
  return g_strdup ("");
}

static gboolean
is_only_on (const LksSetPair *pair, LksSide side)
{
  return pair->names[side] != NULL && pair->names[LKS_OTHER_SIDE (side)] == NULL;
}

/* Sets with equal keys pair in order. */
static void
join_by (GPtrArray *pairs, KeyFunc get_key)
{
  g_autoptr (GHashTable) waiting =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_queue_free);

  LKS_FOR_EACH_POINTER (LksSetPair, pair, pairs)
    {
      LksSide side = is_only_on (pair, LKS_BASELINE) ? LKS_BASELINE : LKS_CANDIDATE;
      g_autofree char *key = is_only_on (pair, side) ? get_key (pair->names[side]) : NULL;
      GQueue *queue = key != NULL ? g_hash_table_lookup (waiting, key) : NULL;

      if (key != NULL && side == LKS_BASELINE)
        {
          if (queue == NULL)
            g_hash_table_insert (waiting, g_steal_pointer (&key), queue = g_queue_new ());
          g_queue_push_tail (queue, pair);
        }
      else if (queue != NULL && !g_queue_is_empty (queue))
        {
          LksSetPair *partner = g_queue_pop_head (queue);

          partner->names[side] = g_steal_pointer (&pair->names[side]);
          g_ptr_array_extend (partner->items[side], pair->items[side], NULL, NULL);
        }
    }

  for (guint i = pairs->len; i-- > 0;)
    {
      const LksSetPair *pair = pairs->pdata[i];

      if (pair->names[LKS_BASELINE] == NULL && pair->names[LKS_CANDIDATE] == NULL)
        g_ptr_array_remove_index (pairs, i);
    }
}

/* Returns LksSetPairs that borrow the items and their names. Either array may be NULL. */
GPtrArray *
lks_pair_sets (const GPtrArray *baseline, const GPtrArray *candidate, LksSetNameFunc get_name)
{
  GPtrArray *pairs = g_ptr_array_new_with_free_func (set_pair_free);

  collect_sets (pairs, baseline, LKS_BASELINE, get_name);
  collect_sets (pairs, candidate, LKS_CANDIDATE, get_name);

  join_by (pairs, key_exactly);
  join_by (pairs, key_without_stamps);
  join_by (pairs, key_by_last_part);

  /* When each side has one set, those are meant, whatever they are called. */
  if (pairs->len == 2)
    join_by (pairs, key_anything);
  return pairs;
}
