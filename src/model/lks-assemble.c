/* SPDX-License-Identifier: MIT */

#include "model/lks-assemble-private.h"

#include "base/lks-text.h"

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

/* The one id in any file that ends as @id says, or else @id. */
static const char *
complete_id (GHashTable *whole_ids, const char *id)
{
  const char *found = id;
  GHashTableIter iter;
  gpointer whole;

  if (!g_str_has_prefix (id, LKS_GROUP_ID_ENDING))
    return id;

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

/* Afterwards collectives and links refer to the run's groups. */
static void
assemble_groups (LksRun *run, GPtrArray *fragments)
{
  g_autoptr (GHashTable) whole_ids = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) by_id = g_hash_table_new (NULL, NULL);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    LKS_FOR_EACH (LksGroup, mention, fragment->groups)
      if (!g_str_has_prefix (mention->id, LKS_GROUP_ID_ENDING))
        g_hash_table_add (whole_ids, (gpointer) mention->id);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    {
      g_autofree guint32 *indexes = lks_indexes_new (fragment->groups->len);

      for (guint i = 0; i < fragment->groups->len; i++)
        {
          const LksGroup *mention = LKS_AT (fragment->groups, LksGroup, i);
          const char *id = complete_id (whole_ids, mention->id);

          if (!g_hash_table_contains (by_id, id))
            {
              g_hash_table_insert (by_id, (gpointer) id, GUINT_TO_POINTER (run->groups->len));
              lks_groups_add (run->groups, id);
            }
          indexes[i] = GPOINTER_TO_UINT (g_hash_table_lookup (by_id, id));
          merge_group (LKS_AT (run->groups, LksGroup, indexes[i]), mention);
        }

      LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
        LKS_FOR_EACH (LksCollective, op, capture->rank.collectives)
          op->group = indexes[op->group];
      LKS_FOR_EACH (LksLink, link, fragment->links)
        link->group = indexes[link->group];
    }
}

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

/* While it collects counters a profiler runs each kernel alone, so the time between them is its
 * own. */
static void
close_up (LksCapture *capture)
{
  gint64 time = LKS_UNKNOWN;

  g_array_set_size (capture->rank.collectives, 0);
  LKS_FOR_EACH (LksEvent, kernel, capture->rank.device)
    if (kernel->span.start != LKS_UNKNOWN)
      {
        time = time != LKS_UNKNOWN ? time : kernel->span.start;
        kernel->span =
            (LksSpan){ time, MIN (time + lks_span_get_length (kernel->span), G_MAXINT64 / 2) };
        time = kernel->span.end;
      }
}

static void
drop_repeated_passes (GPtrArray *fragments)
{
  g_autoptr (GHashTable) best = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (int round = 0; round < 2; round++)
    LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
      {
        g_autofree char *folder =
            fragment->pass != LKS_PASS_NONE ? g_path_get_dirname (fragment->file) : NULL;
        const LksFragment *rival = folder != NULL ? g_hash_table_lookup (best, folder) : fragment;

        if (rival == NULL || rival->pass < fragment->pass)
          g_hash_table_insert (best, g_steal_pointer (&folder), fragment);
        else if (round == 1 && rival != fragment &&
                 (fragment->pass < rival->pass || fragment->pass < LKS_PASS_DATABASE))
          g_ptr_array_set_size (fragment->captures, 0);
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

/* Empties @fragments as it goes, so that a run is never in memory twice. */
void
lks_assemble (LksRun *run, GPtrArray *fragments)
{
  int stated_size;

  lks_assemble_replays (fragments);
  drop_repeated_passes (fragments);
  lks_assemble_repeats (run, fragments);
  lks_assemble_rank_numbers (run, fragments);
  lks_assemble_memory (run, fragments);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    {
      run->world_size = MAX (run->world_size, fragment->world_size);
      if (fragment->pass != LKS_PASS_NONE && fragment->pass < LKS_PASS_DATABASE)
        LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
          close_up (capture);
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
  assemble_groups (run, fragments);
  join_slices (fragments);
  lks_assemble_ranks (run, fragments);
  note_present_members (run);
  lks_assemble_links (run, fragments);
  note_missing_ranks (run, stated_size);

  lks_assemble_collectives (run);
  lks_assemble_clocks (run);
  lks_assemble_waits (run);
}
