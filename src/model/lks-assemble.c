/* SPDX-License-Identifier: MIT */

#include "model/lks-assemble-private.h"

#include <glib/gi18n.h>

static int
compare_ints (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (*(const int *) a, *(const int *) b);
}

static void
merge_group (LksGroup *group, const LksGroup *mention)
{
  if (group->role == NULL)
    group->role = mention->role;

  /* Long lists of members get shortened, so the longest is the best. */
  if (mention->members->len > group->members->len)
    {
      g_array_set_size (group->members, 0);
      g_array_append_vals (group->members, mention->members->data, mention->members->len);
      g_array_sort (group->members, compare_ints);
      group->declared = TRUE;
    }
}

/* Afterwards operators and links refer to the run's groups. */
static void
assemble_groups (LksRun *run, GPtrArray *fragments)
{
  g_autoptr (GHashTable) by_id = g_hash_table_new (NULL, NULL);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    {
      g_autofree guint32 *indexes = lks_indexes_new (fragment->groups->len);

      for (guint i = 0; i < fragment->groups->len; i++)
        {
          const LksGroup *mention = LKS_AT (fragment->groups, LksGroup, i);

          if (!g_hash_table_contains (by_id, mention->id))
            {
              g_hash_table_insert (by_id, (gpointer) mention->id,
                                   GUINT_TO_POINTER (run->groups->len));
              lks_groups_add (run->groups, mention->id);
            }
          indexes[i] = GPOINTER_TO_UINT (g_hash_table_lookup (by_id, mention->id));
          merge_group (LKS_AT (run->groups, LksGroup, indexes[i]), mention);
        }

      LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
        LKS_FOR_EACH (LksOperator, op, capture->rank.operators)
          op->group = indexes[op->group];
      LKS_FOR_EACH (LksLink, link, fragment->links)
        link->group = indexes[link->group];
    }
}

static void
note_present_members (LksRun *run)
{
  for (guint32 i = 0; i < run->ranks->len; i++)
    {
      const LksRank *rank = lks_run_get_rank (run, i);

      LKS_FOR_EACH (LksOperator, op, rank->operators)
        {
          LksGroup *group = LKS_AT (run->groups, LksGroup, op->group);

          if (group->present->len > 0 &&
              *LKS_AT (group->present, guint32, group->present->len - 1) == i)
            continue;

          g_array_append_val (group->present, i);
          if (!group->declared)
            g_array_append_val (group->members, rank->number);
        }
    }
}

static void
note_missing_ranks (LksRun *run)
{
  g_autofree char *present = lks_run_format_ranks (run);
  gboolean is_stated = run->world_size > 0;

  LKS_FOR_EACH (LksGroup, group, run->groups)
    if (group->members->len > 0)
      run->world_size =
          MAX (run->world_size, *LKS_AT (group->members, int, group->members->len - 1) + 1);

  if (run->ranks->len > 0 && (int) run->ranks->len < run->world_size)
    lks_problems_add (run->problems, LKS_SEVERITY_WARNING, NULL, 0,
                      is_stated ? _ ("Only %u of %d ranks are present: %s")
                                : _ ("Only %u of %d ranks or more are present: %s"),
                      run->ranks->len, run->world_size, present);
}

static void
move_items (GPtrArray *to, GPtrArray *from)
{
  gsize n_items;
  g_autofree gpointer *items = g_ptr_array_steal (from, &n_items);

  for (gsize i = 0; i < n_items; i++)
    g_ptr_array_add (to, items[i]);
}

/* Empties @fragments as it goes, so that a run is never in memory twice. */
void
lks_assemble (LksRun *run, GPtrArray *fragments)
{
  lks_assemble_rank_numbers (run, fragments);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    {
      run->world_size = MAX (run->world_size, fragment->world_size);
      move_items (run->problems, fragment->problems);
      move_items (run->graphs, fragment->graphs);
      move_items (run->panels, fragment->panels);
      move_items (run->settings, fragment->settings);
    }

  assemble_groups (run, fragments);
  lks_assemble_ranks (run, fragments);
  note_present_members (run);
  lks_assemble_links (run, fragments);
  note_missing_ranks (run);

  lks_assemble_collectives (run);
  lks_assemble_clocks (run);
  lks_assemble_waits (run);
}
