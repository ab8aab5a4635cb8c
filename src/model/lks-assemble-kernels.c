/* Makes collectives of the kernels that the user says are communication.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

#include "model/lks-shelf.h"

typedef struct
{
  LksRun *run;
  GPtrArray *regexes;
  GHashTable *new_types; /* by the old type; NULL for one that stays */
  guint32 group;
} Naming;

static const LksEventType *
find_new_type (Naming *self, const LksEventType *type)
{
  LksEventType changed = *type;
  gpointer found = NULL;

  if (g_hash_table_lookup_extended (self->new_types, type, NULL, &found))
    return found;
  changed.role = LKS_ROLE_COLLECTIVE;
  LKS_FOR_EACH_POINTER (GRegex, regex, self->regexes)
    if (type->role != LKS_ROLE_COLLECTIVE && g_regex_match (regex, type->name, 0, NULL))
      found = (gpointer) lks_strings_add_record (self->run->strings, &changed, sizeof changed);
  g_hash_table_insert (self->new_types, (gpointer) type, found);
  return found;
}

static guint32
ensure_unnamed_group (LksRun *run)
{
  for (guint32 i = 0; i < run->groups->len; i++)
    if (LKS_AT (run->groups, LksGroup, i)->id[0] == '\0' &&
        !LKS_AT (run->groups, LksGroup, i)->declared)
      return i;
  lks_groups_add (run->groups, lks_strings_add (run->strings, ""));
  return run->groups->len - 1;
}

/* Its kind follows from its name or, failing that, from the operator that launched it. */
static void
add_collective (Naming *self, const LksRank *rank, const LksEvent *kernel)
{
  const LksEvent *caller = lks_rank_find_operator (rank, kernel);
  LksCollective op = lks_collective_blank ();

  if (self->group == LKS_NONE)
    self->group = ensure_unnamed_group (self->run);
  op.name = kernel->type->name;
  op.kind = lks_kind_from_name (op.name);
  if (op.kind == LKS_KIND_OTHER && caller != NULL)
    op.kind = lks_kind_from_name (caller->type->name);
  op.flags = LKS_COLLECTIVE_SPINS;
  op.start = kernel->span.start;
  op.elapse = lks_span_get_length (kernel->span);
  op.issued = lks_rank_get_issue_time (rank, kernel);
  op.step = kernel->step;
  op.group = self->group;
  g_array_append_val (rank->collectives, op);
}

/* A shelved rank as it was, and what to change in its events whenever they are fetched. */
typedef struct
{
  LksRank *rank;
  GHashTable *new_types;
} Renaming;

static void
change_types (GArray *work, GHashTable *new_types)
{
  LKS_FOR_EACH (LksEvent, kernel, work)
    {
      const LksEventType *type = g_hash_table_lookup (new_types, kernel->type);

      kernel->type = type != NULL ? type : kernel->type;
    }
}

static gboolean
fetch_and_change (gpointer data, LksRank *rank, GError **error)
{
  const Renaming *renaming = data;
  g_autoptr (LksRank) opened = lks_rank_open (renaming->rank);

  change_types (opened->device, renaming->new_types);
  lks_rank_swap_events (rank, opened);
  return lks_rank_check_shelf (renaming->rank, error);
}

static void
renaming_free (gpointer data)
{
  lks_rank_close (((Renaming *) data)->rank);
  g_hash_table_unref (((Renaming *) data)->new_types);
  g_free (data);
}

static void
change_rank (Naming *self, LksRank *rank)
{
  g_autoptr (LksRank) opened = lks_rank_open (rank);
  LksShelf *shelf = rank->shelf;

  LKS_FOR_EACH (LksEvent, kernel, opened->device)
    if (find_new_type (self, kernel->type) != NULL && !kernel->is_earlier)
      add_collective (self, opened, kernel);
  lks_array_sort (rank->collectives, lks_collective_compare);
  change_types (rank->device, self->new_types);
  if (shelf == NULL)
    return;
  rank->shelf = lks_shelf_new (
      fetch_and_change,
      g_memdup2 (&(Renaming){ lks_rank_share (rank), g_hash_table_ref (self->new_types) },
                 sizeof (Renaming)),
      renaming_free, shelf->n_work);
  lks_shelf_unref (shelf);
}

/* A pattern that is not valid matches nothing. */
void
lks_assemble_named_kernels (LksRun *run, GStrv patterns)
{
  g_autoptr (GPtrArray) regexes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_regex_unref);
  g_autoptr (GHashTable) new_types = g_hash_table_new (NULL, NULL);
  Naming self = { run, regexes, new_types, LKS_NONE };

  for (char **pattern = patterns; pattern != NULL && *pattern != NULL; pattern++)
    {
      GRegex *regex = g_regex_new (*pattern, G_REGEX_RAW, 0, NULL);

      if (regex != NULL)
        g_ptr_array_add (regexes, regex);
    }
  if (regexes->len == 0)
    return;
  LKS_FOR_EACH (LksRank, rank, run->ranks)
    change_rank (&self, rank);
}
