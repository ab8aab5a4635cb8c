/* SPDX-License-Identifier: MIT */

#include "compare/config/lks-keyed-pairs.h"

#include "base/lks-align.h"

/* For each item of the candidate, its partner. Items with one key pair from the last, which is the
 * one that a profiler uses. */
static guint32 *
find_partners (const GPtrArray *baseline, const GPtrArray *candidate, LksKeyFunc get_key)
{
  g_autoptr (GHashTable) last_with_key =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree guint32 *previous = lks_indexes_new (baseline->len);
  guint32 *partners = lks_indexes_new (candidate->len);

  for (guint32 i = 0; i < baseline->len; i++)
    {
      char *key = get_key (baseline->pdata[i]);

      previous[i] = GPOINTER_TO_UINT (g_hash_table_lookup (last_with_key, key)) - 1;
      g_hash_table_insert (last_with_key, key, GUINT_TO_POINTER (i + 1));
    }

  for (guint32 i = candidate->len; i-- > 0;)
    {
      char *key = get_key (candidate->pdata[i]);

      partners[i] = GPOINTER_TO_UINT (g_hash_table_lookup (last_with_key, key)) - 1;
      g_hash_table_insert (
          last_with_key, key,
          GUINT_TO_POINTER (partners[i] != LKS_NONE ? previous[partners[i]] + 1 : 0));
    }
  return partners;
}

/* Returns LksKeyedPairs in the candidate's order, each removed item where it used to be. */
GArray *
lks_pair_by_key (const GPtrArray *baseline, const GPtrArray *candidate, LksKeyFunc get_key)
{
  g_autofree guint32 *partners = find_partners (baseline, candidate, get_key);
  g_autofree guint64 *before = g_new (guint64, baseline->len + 1);
  g_autofree guint64 *after = g_new (guint64, candidate->len + 1);
  g_autofree guint32 *in_order = NULL;
  GArray *pairs = lks_array_new (sizeof (LksKeyedPair));
  guint32 next = 0;

  for (guint32 i = 0; i < baseline->len; i++)
    before[i] = G_MAXUINT64;
  for (guint32 i = 0; i < candidate->len; i++)
    {
      after[i] = i;
      if (partners[i] != LKS_NONE)
        before[partners[i]] = i;
    }
  in_order = lks_align (after, candidate->len, before, baseline->len);

  for (guint32 i = 0; i <= candidate->len; i++)
    {
      guint32 reached = i < candidate->len ? in_order[i] : baseline->len;

      for (; next < baseline->len &&
             (before[next] == G_MAXUINT64 || (reached != LKS_NONE && next <= reached));
           next++)
        {
          if (next == reached)
            {
              next++;
              break;
            }
          if (before[next] == G_MAXUINT64)
            *(LksKeyedPair *) lks_array_grow (pairs) =
                (LksKeyedPair){ { baseline->pdata[next], NULL }, { next, LKS_NONE }, FALSE };
        }

      if (i < candidate->len)
        *(LksKeyedPair *) lks_array_grow (pairs) =
            (LksKeyedPair){ { partners[i] != LKS_NONE ? baseline->pdata[partners[i]] : NULL,
                              candidate->pdata[i] },
                            { partners[i], i },
                            partners[i] != LKS_NONE && in_order[i] == LKS_NONE };
    }
  return pairs;
}

static char *
get_member_key (const LksTree *member)
{
  return g_strdup (member->key);
}

/* Whatever is not a map has no members. */
GArray *
lks_pair_members (const LksTree *baseline, const LksTree *candidate)
{
  return lks_pair_by_key (lks_tree_get_children (baseline, LKS_TREE_MAP),
                          lks_tree_get_children (candidate, LKS_TREE_MAP), get_member_key);
}
