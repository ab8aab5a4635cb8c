/* SPDX-License-Identifier: MIT */

#include "model/lks-group-uses.h"

static int
compare_uses (gconstpointer a, gconstpointer b)
{
  const LksGroupUse *x = a, *y = b;

  return x->step != y->step ? LKS_COMPARE (x->step, y->step) : LKS_COMPARE (x->group, y->group);
}

/* Returns LksGroupUses, by step and then by group. */
GArray *
lks_run_list_group_uses (const LksRun *run)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  GArray *uses = lks_array_new (sizeof (LksGroupUse));

  LKS_FOR_EACH (LksRank, rank, run->ranks)
    {
      LksGroupUse last = { LKS_NONE, LKS_NONE };

      LKS_FOR_EACH (LksCollective, op, rank->collectives)
        {
          LksGroupUse use = { op->step, op->group };
          guint64 key = (guint64) op->step * run->groups->len + op->group;

          if (compare_uses (&use, &last) == 0)
            continue;
          last = use;
          if (g_hash_table_contains (seen, &key))
            continue;
          g_hash_table_add (seen, g_memdup2 (&key, sizeof key));
          g_array_append_val (uses, use);
        }
    }
  lks_array_sort (uses, compare_uses);
  return uses;
}
