/* Joins what the files say of groups. A group is its name and its members: groups that were split
 * off side by side can share a name, but no rank is in two of them.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

typedef struct
{
  LksRun *run;
  GHashTable *whole_ids;
  GHashTable *completions; /* of the ids that are only endings */
  GHashTable *namesakes;   /* by id */
} Joining;

/* The groups of one id. */
typedef struct
{
  GHashTable *by_member; /* indexes plus 1 */
  guint n_declared;
  guint32 first_declared;
  guint32 undeclared;
} Namesakes;

static void
namesakes_free (gpointer data)
{
  g_hash_table_unref (((Namesakes *) data)->by_member);
  g_free (data);
}

static int
compare_ints (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (*(const int *) a, *(const int *) b);
}

/* The one id in any file that ends as @id says, or else @id. */
static const char *
complete_id (GHashTable *whole_ids, const char *id)
{
  const char *found = id;
  GHashTableIter iter;
  gpointer whole;

  for (g_hash_table_iter_init (&iter, whole_ids); g_hash_table_iter_next (&iter, &whole, NULL);)
    {
      if (!g_str_has_suffix (whole, id + strlen (LKS_GROUP_ID_ENDING)))
        continue;
      if (found != id)
        return id;
      found = whole;
    }
  return found;
}

static const char *
get_whole_id (Joining *self, const char *id)
{
  if (!g_str_has_prefix (id, LKS_GROUP_ID_ENDING))
    return id;
  if (!g_hash_table_contains (self->completions, id))
    g_hash_table_insert (self->completions, (gpointer) id,
                         (gpointer) complete_id (self->whole_ids, id));
  return g_hash_table_lookup (self->completions, id);
}

static Namesakes *
ensure_namesakes (Joining *self, const char *id)
{
  if (!g_hash_table_contains (self->namesakes, id))
    g_hash_table_insert (
        self->namesakes, (gpointer) id,
        g_memdup2 (&(Namesakes){ g_hash_table_new (NULL, NULL), 0, LKS_NONE, LKS_NONE },
                   sizeof (Namesakes)));
  return g_hash_table_lookup (self->namesakes, id);
}

static guint32
find_by_member (const Namesakes *namesakes, int rank)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (namesakes->by_member, GINT_TO_POINTER (rank))) - 1;
}

/* Some files list only the members that were kept, so the longest list is the best. */
static guint32
join_declared (Joining *self, const char *id, const LksGroup *mention)
{
  Namesakes *namesakes = ensure_namesakes (self, id);
  guint32 index = LKS_NONE;
  LksGroup *group;

  for (guint i = 0; index == LKS_NONE && i < mention->members->len; i++)
    index = find_by_member (namesakes, *LKS_AT (mention->members, int, i));
  if (index == LKS_NONE)
    {
      index = self->run->groups->len;
      lks_groups_add (self->run->groups, id)->declared = TRUE;
      if (namesakes->n_declared++ == 0)
        namesakes->first_declared = index;
    }
  group = LKS_AT (self->run->groups, LksGroup, index);
  if (mention->members->len > group->members->len)
    {
      g_array_append_vals (g_array_set_size (group->members, 0), mention->members->data,
                           mention->members->len);
      g_array_sort (group->members, compare_ints);
      LKS_FOR_EACH (int, member, group->members)
        g_hash_table_insert (namesakes->by_member, GINT_TO_POINTER (*member),
                             GUINT_TO_POINTER (index + 1));
    }
  return index;
}

/* @rank is one that used the group, or LKS_NO_RANK. */
static guint32
join_undeclared (Joining *self, const char *id, int rank)
{
  Namesakes *namesakes = ensure_namesakes (self, id);

  if (find_by_member (namesakes, rank) != LKS_NONE)
    return find_by_member (namesakes, rank);
  if (namesakes->n_declared == 1)
    return namesakes->first_declared;
  if (namesakes->undeclared == LKS_NONE)
    {
      namesakes->undeclared = self->run->groups->len;
      lks_groups_add (self->run->groups, id);
    }
  return namesakes->undeclared;
}

/* For each group of @fragment, a rank that used it. */
static int *
find_users (const LksFragment *fragment)
{
  int *users = g_new (int, fragment->groups->len + 1);

  for (guint i = 0; i < fragment->groups->len; i++)
    users[i] = fragment->captures->len == 1
                   ? ((LksCapture *) fragment->captures->pdata[0])->rank.number
                   : LKS_NO_RANK;
  LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
    LKS_FOR_EACH (LksCollective, op, capture->rank.collectives)
      users[op->group] = capture->rank.number;
  return users;
}

static void
join_fragment (Joining *self, LksFragment *fragment)
{
  g_autofree guint32 *indexes = lks_indexes_new (fragment->groups->len);
  g_autofree int *users = find_users (fragment);

  for (guint i = 0; i < fragment->groups->len; i++)
    {
      const LksGroup *mention = LKS_AT (fragment->groups, LksGroup, i);
      const char *id = get_whole_id (self, mention->id);
      LksGroup *group;

      indexes[i] = mention->members->len > 0 ? join_declared (self, id, mention)
                                             : join_undeclared (self, id, users[i]);
      group = LKS_AT (self->run->groups, LksGroup, indexes[i]);
      group->role = group->role != NULL ? group->role : mention->role;
    }
  LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
    LKS_FOR_EACH (LksCollective, op, capture->rank.collectives)
      op->group = indexes[op->group];
  LKS_FOR_EACH (LksLink, link, fragment->links)
    link->group = indexes[link->group];
}

/* Afterwards collectives and links refer to the run's groups. */
void
lks_assemble_groups (LksRun *run, GPtrArray *fragments)
{
  g_autoptr (GHashTable) whole_ids = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) completions = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) namesakes = g_hash_table_new_full (NULL, NULL, NULL, namesakes_free);
  Joining self = { run, whole_ids, completions, namesakes };

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    LKS_FOR_EACH (LksGroup, mention, fragment->groups)
      if (!g_str_has_prefix (mention->id, LKS_GROUP_ID_ENDING))
        g_hash_table_add (whole_ids, (gpointer) mention->id);
  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    LKS_FOR_EACH (LksGroup, mention, fragment->groups)
      if (mention->members->len > 0)
        join_declared (&self, get_whole_id (&self, mention->id), mention);
  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    join_fragment (&self, fragment);
}
