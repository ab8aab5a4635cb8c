/* The flight-recorder dumps of one run against each other: who never entered a collective, and who
 * entered another.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-text.h"
#include "compare/divergence/lks-sources.h"

#include <glib/gi18n.h>

typedef struct
{
  const LksDump *dump;
  const LksDumpEntry *entry;
} Part;

typedef struct
{
  const char *name;
  GArray *declared;   /* of int, or NULL */
  GArray *parts;      /* of Part, by sequence */
  GHashTable *latest; /* by rank: its last entry */
} Group;

typedef struct
{
  const LksDumpEntry *usual;
  const LksDumpEntry *odd;    /* NULL if the others never entered */
  GArray *ranks[LKS_N_SIDES]; /* of int: those with the usual entry, and the others */
  guint n_stalled;            /* others that are not themselves waiting anywhere */
  guint n_without_dump;
} Fault;

typedef struct
{
  GHashTable *dumps;   /* by rank */
  GHashTable *waiting; /* ranks */
  GArray *faults;
} Inquiry;

static void
group_free (gpointer data)
{
  Group *group = data;

  g_array_unref (group->parts);
  g_hash_table_unref (group->latest);
  g_free (group);
}

static void
fault_clear (gpointer data)
{
  LKS_FOR_EACH_SIDE (camp)
    g_array_unref (((Fault *) data)->ranks[camp]);
}

static GPtrArray *
list_groups (const LksRun *run)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func (group_free);
  g_autoptr (GHashTable) by_name = g_hash_table_new (NULL, NULL);

  LKS_FOR_EACH_POINTER (LksDump, dump, run->dumps)
    LKS_FOR_EACH (LksDumpEntry, entry, dump->entries)
      {
        Group *group = g_hash_table_lookup (by_name, entry->group);

        if (entry->is_point_to_point)
          continue;
        if (group == NULL)
          {
            group = g_memdup2 (&(Group){ entry->group, NULL, lks_array_new (sizeof (Part)),
                                         g_hash_table_new (NULL, NULL) },
                               sizeof (Group));
            g_ptr_array_add (groups, group);
            g_hash_table_insert (by_name, (gpointer) entry->group, group);
          }
        *(Part *) lks_array_grow (group->parts) = (Part){ dump, entry };
        g_hash_table_insert (group->latest, GINT_TO_POINTER (dump->rank), entry);
      }
  LKS_FOR_EACH_POINTER (LksDump, dump, run->dumps)
    LKS_FOR_EACH (LksGroup, config, dump->groups)
      {
        Group *group = g_hash_table_lookup (by_name, config->id);

        if (group != NULL && config->members->len > 0)
          group->declared = config->members;
      }
  return groups;
}

/* A dump may hold unfinished entries only. Then the rank's counter tells, taken to be numbered as
 * its peers' is. */
static gboolean
has_entered (const Inquiry *self, const Group *group, int rank, const LksDumpEntry *entry)
{
  const LksDumpEntry *latest = g_hash_table_lookup (group->latest, GINT_TO_POINTER (rank));
  const LksDump *dump = g_hash_table_lookup (self->dumps, GINT_TO_POINTER (rank));

  if (latest != NULL)
    return latest->sequence >= entry->sequence;
  if (dump == NULL)
    return entry->is_finished;
  LKS_FOR_EACH (LksDumpStatus, status, dump->statuses)
    if (status->local_group == entry->local_group)
      return status->last_enqueued >= entry->sequence;
  return entry->is_finished;
}

static gboolean
are_alike (const LksDumpEntry *a, const LksDumpEntry *b)
{
  gboolean is_even =
      a->kind == LKS_KIND_ALL_REDUCE || a->kind == LKS_KIND_BROADCAST || a->kind == LKS_KIND_REDUCE;

  return strcmp (a->operation, b->operation) == 0 &&
         (a->data_types == b->data_types || a->data_types[0] == '\0' || b->data_types[0] == '\0') &&
         (!is_even || a->inputs == b->inputs);
}

/* Boyer and Moore's vote. */
static const LksDumpEntry *
find_usual (const Part *parts, guint n_parts)
{
  const LksDumpEntry *usual = parts->entry;

  for (guint i = 0, lead = 0; i < n_parts; i++)
    {
      usual = lead == 0 ? parts[i].entry : usual;
      lead += are_alike (usual, parts[i].entry) ? 1 : -1;
    }
  return usual;
}

static void
add_rank (GArray *ranks, int rank)
{
  if (ranks->len == 0 || *LKS_AT (ranks, int, ranks->len - 1) != rank)
    g_array_append_val (ranks, rank);
}

/* Returns whether the collective has a fault. */
static gboolean
check_collective (Inquiry *self,
                  const Group *group,
                  GArray *members,
                  const Part *parts,
                  guint n_parts)
{
  Fault fault = { .usual = find_usual (parts, n_parts),
                  .ranks = { lks_array_new (sizeof (int)), lks_array_new (sizeof (int)) } };

  for (guint i = 0; i < n_parts; i++)
    {
      gboolean is_odd = !are_alike (fault.usual, parts[i].entry);

      add_rank (fault.ranks[is_odd], parts[i].dump->rank);
      fault.odd = is_odd && fault.odd == NULL ? parts[i].entry : fault.odd;
    }
  LKS_FOR_EACH (int, rank, members)
    if (fault.odd == NULL && !has_entered (self, group, *rank, fault.usual))
      {
        add_rank (fault.ranks[1], *rank);
        fault.n_stalled += !g_hash_table_contains (self->waiting, GINT_TO_POINTER (*rank));
        fault.n_without_dump += !g_hash_table_contains (self->dumps, GINT_TO_POINTER (*rank));
      }
  if (fault.ranks[1]->len == 0)
    {
      fault_clear (&fault);
      return FALSE;
    }
  g_array_append_val (self->faults, fault);
  return TRUE;
}

static int
compare_parts (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const Part *) a)->entry->sequence, ((const Part *) b)->entry->sequence);
}

/* Everything after a group's first fault follows from it. */
static void
check_group (Inquiry *self, const Group *group)
{
  g_autoptr (GArray) seen = lks_array_new (sizeof (int));
  g_autoptr (GArray) parts = lks_array_new (sizeof (Part));

  LKS_FOR_EACH (Part, part, group->parts)
    add_rank (seen, part->dump->rank);
  g_array_sort (group->parts, compare_parts);
  for (guint i = 0; i < group->parts->len; i++)
    {
      const Part *part = LKS_AT (group->parts, Part, i);

      /* The parts of a coalesced operation share a number; each rank's first stands for them. */
      if (parts->len == 0 || part[-1].dump != part->dump)
        g_array_append_vals (parts, part, 1);
      if (i + 1 < group->parts->len && compare_parts (part, part + 1) == 0)
        continue;
      if (check_collective (self, group, group->declared != NULL ? group->declared : seen,
                            LKS_AT (parts, Part, 0), parts->len))
        return;
      g_array_set_size (parts, 0);
    }
}

/* Causes before their effects: mismatches, then ranks that are stalled outside any collective. */
static int
compare_faults (gconstpointer a, gconstpointer b)
{
  const Fault *x = a, *y = b;

  if ((x->odd != NULL) != (y->odd != NULL))
    return x->odd != NULL ? -1 : 1;
  return x->n_stalled != y->n_stalled ? LKS_COMPARE (y->n_stalled, x->n_stalled)
                                      : LKS_COMPARE (x->usual->created, y->usual->created);
}

static void
add_fault (LksSource *source, const Fault *fault)
{
  g_autofree char *most = lks_format_ranks (LKS_AT (fault->ranks[0], int, 0), fault->ranks[0]->len);
  g_autofree char *others =
      lks_format_ranks (LKS_AT (fault->ranks[1], int, 0), fault->ranks[1]->len);
  g_autofree char *usual = lks_dump_entry_describe (fault->usual);
  g_autofree char *odd = fault->odd != NULL ? lks_dump_entry_describe (fault->odd) : NULL;
  const char *where = lks_source_print (source, _ ("group %s, sequence %lld"), fault->usual->group,
                                        (long long) fault->usual->sequence);
  const char *absence =
      fault->n_without_dump == 0 ? _ ("never entered") : _ ("left no sign of entering");
  LksSourceRow *row = lks_source_add_row (source, LKS_STATUS_CHANGED);

  row->places[0] = row->places[1] = where;
  row->texts[0] = lks_source_print (source, "%s: %s", most, usual);
  row->texts[1] = lks_source_print (source, "%s: %s", others, odd != NULL ? odd : absence);
  /* Translators: ranks, “never entered”, a kind of collective, and more ranks. */
  lks_source_add_difference (source, where)->sentence =
      odd == NULL ? lks_source_print (source, _ ("%s %s the %s that %s entered"), others, absence,
                                      fault->usual->operation, most)
                  : lks_source_print (source, _ ("%s: %s; but %s: %s"), others, odd, most, usual);
  if (source->rank < 0)
    source->rank = *LKS_AT (fault->ranks[1], int, 0);
}

void
lks_sources_add_hangs (GPtrArray *sources, const LksRun *run, LksSide side)
{
  g_autoptr (GHashTable) dumps = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) waiting = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) faults = lks_array_new (sizeof (Fault));
  g_autoptr (GPtrArray) groups = list_groups (run);
  Inquiry inquiry = { dumps, waiting, faults };
  LksSource *source;

  if (run->dumps->len < 2)
    return;
  g_array_set_clear_func (faults, fault_clear);
  LKS_FOR_EACH_POINTER (LksDump, dump, run->dumps)
    {
      g_hash_table_insert (dumps, GINT_TO_POINTER (dump->rank), dump);
      LKS_FOR_EACH (LksDumpEntry, entry, dump->entries)
        if (!entry->is_finished)
          g_hash_table_add (waiting, GINT_TO_POINTER (dump->rank));
    }
  LKS_FOR_EACH_POINTER (Group, group, groups)
    check_group (&inquiry, group);
  g_array_sort (faults, compare_faults);

  source = lks_source_new ("%s", side == LKS_BASELINE ? _ ("flight recorders of the baseline")
                                                      : _ ("flight recorders of the candidate"));
  source->side = (int) side;
  source->titles[0] = _ ("Entered");
  source->titles[1] = _ ("The others");
  lks_source_set_count (source, side, "ranks", run->dumps->len);
  lks_source_set_count (source, side, "groups", groups->len);
  lks_source_add_once (source, source->ignored, _ ("sends and receives"));
  LKS_FOR_EACH (Fault, fault, faults)
    add_fault (source, fault);
  g_ptr_array_add (sources, source);
}
