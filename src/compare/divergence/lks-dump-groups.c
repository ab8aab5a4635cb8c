/* SPDX-License-Identifier: MIT */

#include "compare/divergence/lks-dump-groups.h"

typedef struct
{
  GPtrArray *groups;
  GHashTable *by_member;  /* by a hash of name and rank: the declared group */
  GHashTable *undeclared; /* by name */
} Index;

static void
group_free (gpointer data)
{
  LksDumpGroup *group = data;

  g_array_unref (group->members);
  g_array_unref (group->collectives);
  g_array_unref (group->transfers);
  g_free (group);
}

static LksDumpGroup *
add_group (Index *self, const char *name)
{
  LksDumpGroup *group = g_new (LksDumpGroup, 1);

  *group = (LksDumpGroup){ .name = name,
                           .members = lks_array_new (sizeof (int)),
                           .collectives = lks_array_new (sizeof (LksDumpPart)),
                           .transfers = lks_array_new (sizeof (LksDumpPart)) };
  g_ptr_array_add (self->groups, group);
  return group;
}

static guint64
get_key (const char *name, int rank)
{
  return lks_hash_mix (lks_hash_text (name), (guint64) rank);
}

static LksDumpGroup *
find_declared (const Index *self, const char *name, int rank)
{
  guint64 key = get_key (name, rank);

  return g_hash_table_lookup (self->by_member, &key);
}

/* A rank is in one group of each name, so its first member identifies a declared group. */
static void
declare (Index *self, const LksGroup *config)
{
  LksDumpGroup *group;

  if (config->members->len == 0 ||
      find_declared (self, config->id, *LKS_AT (config->members, int, 0)) != NULL)
    return;
  group = add_group (self, config->id);
  group->is_declared = TRUE;
  g_array_append_vals (group->members, config->members->data, config->members->len);
  LKS_FOR_EACH (int, rank, config->members)
    g_hash_table_insert (self->by_member,
                         g_memdup2 (&(guint64){ get_key (config->id, *rank) }, sizeof (guint64)),
                         group);
}

static LksDumpGroup *
find_group (Index *self, const char *name, int rank)
{
  LksDumpGroup *group = find_declared (self, name, rank);

  if (group != NULL)
    return group;
  group = g_hash_table_lookup (self->undeclared, name);
  if (group == NULL)
    g_hash_table_insert (self->undeclared, (gpointer) name, group = add_group (self, name));
  if (group->members->len == 0 || *LKS_AT (group->members, int, group->members->len - 1) != rank)
    g_array_append_val (group->members, rank);
  return group;
}

/* Returns the LksDumpGroups that have any entry. */
GPtrArray *
lks_dump_groups_new (const LksRun *run)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new ();
  g_autoptr (GHashTable) by_member =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GHashTable) undeclared = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) by_name = g_hash_table_new (NULL, NULL);
  GPtrArray *used = g_ptr_array_new_with_free_func (group_free);
  Index index = { all, by_member, undeclared };

  LKS_FOR_EACH_POINTER (LksDump, dump, run->dumps)
    LKS_FOR_EACH (LksGroup, config, dump->groups)
      declare (&index, config);
  LKS_FOR_EACH_POINTER (LksDump, dump, run->dumps)
    LKS_FOR_EACH (LksDumpEntry, entry, dump->entries)
      {
        LksDumpGroup *group = find_group (&index, entry->group, dump->rank);

        *(LksDumpPart *) lks_array_grow (entry->is_point_to_point ? group->transfers
                                                                  : group->collectives) =
            (LksDumpPart){ dump, entry };
      }
  LKS_FOR_EACH_POINTER (LksDumpGroup, group, all)
    {
      LksDumpGroup *namesake = g_hash_table_lookup (by_name, group->name);

      if (group->collectives->len + group->transfers->len == 0)
        {
          group_free (group);
          continue;
        }
      if (namesake != NULL)
        namesake->shares_name = group->shares_name = TRUE;
      g_hash_table_insert (by_name, (gpointer) group->name, group);
      g_ptr_array_add (used, group);
    }
  return used;
}
