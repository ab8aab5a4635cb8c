/* SPDX-License-Identifier: MIT */

#include "model/lks-assemble-private.h"

#include "base/lks-text.h"

#include <glib/gi18n.h>

static void
join_slices (GPtrArray *fragments)
{
  g_autoptr (GHashTable) wholes = g_hash_table_new (g_str_hash, g_str_equal);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    {
      LksCapture *whole;

      if (fragment->whole == NULL || fragment->captures->len != 1)
        continue;

      whole = g_hash_table_lookup (wholes, fragment->whole);
      if (whole == NULL)
        g_hash_table_insert (wholes, fragment->whole, fragment->captures->pdata[0]);
      else
        {
          lks_capture_absorb (whole, fragment->captures->pdata[0]);
          g_ptr_array_set_size (fragment->captures, 0);
        }
    }
}

static void
note_untimed_kernels (LksFragment *fragment)
{
  guint n_kernels = 0, n_untimed = 0;

  LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
    LKS_FOR_EACH (LksEvent, kernel, capture->rank.device)
      {
        n_kernels++;
        n_untimed += kernel->span.start == LKS_UNKNOWN;
      }
  if (n_untimed > 0)
    lks_problems_add (fragment->problems, LKS_SEVERITY_WARNING, fragment->file, 0,
                      _ ("%u of %u kernels have no usable timing, and are only counted"), n_untimed,
                      n_kernels);
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static void
take_facts (LksRun *run, LksFragment *fragment)
{
  for (int i = 0; i < LKS_N_TRAITS; i++)
    LKS_FOR_EACH_POINTER (char, text, fragment->traits[i])
      if (!g_ptr_array_find (run->traits[i], text, NULL))
        {
          g_ptr_array_add (run->traits[i], text);
          g_ptr_array_sort (run->traits[i], compare_texts);
        }
}

static void
note_present_members (LksRun *run)
{
  for (guint32 i = 0; i < run->ranks->len; i++)
    {
      const LksRank *rank = lks_run_get_rank (run, i);

      LKS_FOR_EACH (LksCollective, op, rank->collectives)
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
note_missing_ranks (LksRun *run, int stated_size)
{
  g_autofree char *present = lks_run_format_ranks (run);

  LKS_FOR_EACH (LksGroup, group, run->groups)
    if (group->members->len > 0)
      run->world_size =
          MAX (run->world_size, *LKS_AT (group->members, int, group->members->len - 1) + 1);

  if (run->ranks->len > 0 && (int) run->ranks->len < run->world_size)
    lks_problems_add (
        run->problems, LKS_SEVERITY_WARNING, NULL, 0,
        run->world_size == stated_size
            ? _ ("Only %u of %d ranks are present: %s")
            : _ ("Only %u of %d ranks are present, and the job may have had more: %s"),
        run->ranks->len, run->world_size, present);
}

static void
note_missing_digests (LksRun *run, GPtrArray *fragments)
{
  gint64 n_expected = 0;

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    n_expected = MAX (n_expected, fragment->n_files_in_run);
  if (n_expected > fragments->len && !run->is_single_file)
    lks_problems_add (
        run->problems, LKS_SEVERITY_ERROR, NULL, 0,
        _ ("Only %u of the run’s %lld files are here; run “lockstep-cli digest” again to finish"),
        fragments->len, (long long) n_expected);
}

static void
move_items (GPtrArray *to, GPtrArray *from)
{
  gsize n_items;
  g_autofree gpointer *items = g_ptr_array_steal (from, &n_items);

  for (gsize i = 0; i < n_items; i++)
    g_ptr_array_add (to, items[i]);
}

static int
compare_dumps (gconstpointer a, gconstpointer b)
{
  const LksDump *x = *(LksDump *const *) a, *y = *(LksDump *const *) b;

  return x->rank != y->rank ? LKS_COMPARE (x->rank, y->rank)
                            : LKS_COMPARE (y->entries->len, x->entries->len);
}

/* A rank may have been dumped in both forms, or more than once. The fullest counts. */
static void
choose_dumps (LksRun *run)
{
  g_ptr_array_sort (run->dumps, compare_dumps);
  for (guint i = run->dumps->len; i-- > 1;)
    {
      const LksDump *dump = run->dumps->pdata[i], *kept = run->dumps->pdata[i - 1];

      if (dump->rank != kept->rank)
        continue;
      if (dump->entries->len != kept->entries->len)
        lks_problems_add (run->problems, LKS_SEVERITY_WARNING, dump->file, 0,
                          _ ("Left out, since “%s” is a fuller dump of rank %d"), kept->file,
                          kept->rank);
      g_ptr_array_remove_index (run->dumps, i);
    }
}

/* Empties @fragments as it goes, so that a run is never in memory twice. @communication
 * is as in LksRules. */
void
lks_assemble (LksRun *run, GPtrArray *fragments, GStrv communication)
{
  int stated_size;

  lks_assemble_replays (fragments);
  lks_assemble_passes (fragments);
  lks_assemble_strays (fragments);
  lks_assemble_repeats (run, fragments);
  lks_assemble_replicas (run, fragments);
  lks_assemble_rank_numbers (run, fragments);
  lks_assemble_memory (run, fragments);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    {
      run->world_size = MAX (run->world_size, fragment->world_size);
      run->lacks_launches |= fragment->lacks_launches;
      note_untimed_kernels (fragment);
      take_facts (run, fragment);
      move_items (run->problems, fragment->problems);
      move_items (run->graphs, fragment->graphs);
      move_items (run->panels, fragment->panels);
      move_items (run->counter_tables, fragment->counter_tables);
      move_items (run->settings, fragment->settings);
      move_items (run->recordings, fragment->recordings);
      move_items (run->schemas, fragment->schemas);
      move_items (run->dumps, fragment->dumps);
    }
  choose_dumps (run);

  note_missing_digests (run, fragments);
  stated_size = run->world_size;
  lks_assemble_groups (run, fragments);
  join_slices (fragments);
  lks_assemble_step_numbers (run, fragments);
  lks_assemble_ranks (run, fragments);
  lks_assemble_named_kernels (run, communication);
  note_present_members (run);
  lks_assemble_links (run, fragments);
  note_missing_ranks (run, stated_size);

  lks_assemble_collectives (run);
  lks_assemble_clocks (run);
  lks_assemble_waits (run);
}
