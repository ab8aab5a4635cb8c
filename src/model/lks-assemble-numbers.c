/* Finds the rank of each file that does not state one.
 *
 * SPDX-License-Identifier: MIT
 */

#include "model/lks-assemble-private.h"

#include "base/lks-limits.h"
#include "base/lks-number.h"
#include "base/lks-text.h"
#include "model/lks-config.h"
#include "model/lks-counters.h"

#include <glib/gi18n.h>

typedef struct
{
  GHashTable *folder_ranks;
  GHashTable *taken;
  GHashTable *guesses; /* by origin */
  int *next_guesses;   /* for each repeat */
  GHashTable *guessed_processes;
  GHashTable *device_ranks; /* by the folder of a process and the number of a device */
} Numbering;

/* The nearest folder above @file that belongs to one rank. */
static char *
find_rank_folder (const Numbering *numbering, const char *file)
{
  g_autofree char *folder = g_path_get_dirname (file);

  if (g_hash_table_contains (numbering->folder_ranks, folder))
    return g_steal_pointer (&folder);
  return strcmp (folder, file) != 0 ? find_rank_folder (numbering, folder) : NULL;
}

static int
find_rank_in_name (const char *file)
{
  int rank = LKS_NO_RANK;

  for (const char *p = strcasestr (file, "rank"); p != NULL; p = strcasestr (p + 1, "rank"))
    {
      gint64 number = lks_parse_digits (p + 4 + strspn (p + 4, "-_= "), NULL);

      if (number >= 0 && number <= LKS_LIMIT_RANK)
        rank = (int) number;
    }
  return rank;
}

/* From one file alone; LKS_NO_RANK if it does not say. */
int
lks_assemble_guess_stated_rank (const LksFragment *fragment, const LksCapture *capture)
{
  if (capture->rank.number != LKS_NO_RANK)
    return capture->rank.number;
  return fragment->folder_rank != LKS_NO_RANK ? fragment->folder_rank
                                              : find_rank_in_name (fragment->file);
}

static int
find_stated_rank (const Numbering *numbering, const char *file)
{
  g_autofree char *folder = find_rank_folder (numbering, file);
  int rank = folder != NULL
                 ? GPOINTER_TO_INT (g_hash_table_lookup (numbering->folder_ranks, folder))
                 : LKS_NO_RANK;

  return rank != LKS_NO_RANK ? rank : find_rank_in_name (file);
}

/* Files of one process share a folder of their own, or a name up to its time stamp. */
static char *
get_origin (const Numbering *numbering, const char *file)
{
  char *folder = find_rank_folder (numbering, file);

  if (folder != NULL)
    return folder;

  for (const char *dot = strchr (file, '.'); dot != NULL; dot = strchr (dot + 1, '.'))
    if (strspn (dot + 1, "0123456789") >= strlen ("1600000000"))
      return g_strndup (file, dot - file);
  return g_strdup (file);
}

static int
get_first_rank (const LksFragment *fragment)
{
  return fragment->captures->len > 0 ? ((LksCapture *) fragment->captures->pdata[0])->rank.number
                                     : LKS_NO_RANK;
}

static int
guess_rank (Numbering *numbering, const LksFragment *fragment, guint capture)
{
  g_autofree char *process = get_origin (
      numbering, fragment->pass != LKS_PASS_NONE && fragment->whole != NULL ? fragment->whole
                                                                            : fragment->file);
  g_autofree char *origin = g_strdup_printf ("%s#%u", process, capture);
  int *next_guess = &numbering->next_guesses[fragment->repeat];
  gboolean is_further =
      capture > 0 &&
      g_hash_table_contains (numbering->taken, GINT_TO_POINTER (get_first_rank (fragment)));
  gpointer rank;

  if (g_hash_table_lookup_extended (numbering->guesses, origin, NULL, &rank))
    return GPOINTER_TO_INT (rank);

  /* The further devices of a rank come after the ranks of the job, present or not. */
  if (is_further)
    *next_guess = MAX (*next_guess, fragment->world_size);
  else
    g_hash_table_add (numbering->guessed_processes, g_steal_pointer (&process));
  while (g_hash_table_contains (numbering->taken, GINT_TO_POINTER (*next_guess)))
    (*next_guess)++;
  g_hash_table_insert (numbering->guesses, g_steal_pointer (&origin),
                       GINT_TO_POINTER (*next_guess));
  return (*next_guess)++;
}

/* A file that describes one device of a process ends with the number of that device. */
static void
note_rank_folders (Numbering *numbering, GPtrArray *fragments)
{
  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    {
      const char *dot =
          fragment->folder_order != NULL ? strrchr (fragment->folder_order, '.') : NULL;

      if (fragment->rank_folder == NULL)
        continue;
      if (fragment->folder_rank != LKS_NO_RANK ||
          !g_hash_table_contains (numbering->folder_ranks, fragment->rank_folder))
        g_hash_table_insert (numbering->folder_ranks, fragment->rank_folder,
                             GINT_TO_POINTER (fragment->folder_rank));
      if (fragment->folder_rank != LKS_NO_RANK && dot != NULL)
        g_hash_table_insert (numbering->device_ranks,
                             g_strconcat (fragment->rank_folder, dot, NULL),
                             GINT_TO_POINTER (fragment->folder_rank + 1));
    }
}

static int
find_device_rank (const Numbering *numbering,
                  const LksFragment *fragment,
                  const LksCapture *capture)
{
  g_autofree char *key = fragment->rank_folder != NULL
                             ? g_strdup_printf ("%s.%" G_GINT64_FORMAT, fragment->rank_folder,
                                                lks_capture_get_device (capture))
                             : g_strdup ("");

  return GPOINTER_TO_INT (g_hash_table_lookup (numbering->device_ranks, key)) - 1;
}

static int
compare_folder_orders (gconstpointer a, gconstpointer b)
{
  return lks_text_compare_naturally ((*(LksFragment *const *) a)->folder_order,
                                     (*(LksFragment *const *) b)->folder_order);
}

static void
guess_ordered_folders (Numbering *numbering, GPtrArray *fragments)
{
  g_autoptr (GPtrArray) ordered = g_ptr_array_new ();
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    if (fragment->folder_order != NULL &&
        find_stated_rank (numbering, fragment->file) == LKS_NO_RANK)
      g_ptr_array_add (ordered, fragment);
  g_ptr_array_sort (ordered, compare_folder_orders);
  LKS_FOR_EACH_POINTER (LksFragment, fragment, ordered)
    {
      const char *folder = fragment->rank_folder != NULL ? fragment->rank_folder : fragment->file;
      guint n_devices = GPOINTER_TO_UINT (g_hash_table_lookup (counts, folder));

      guess_rank (numbering, fragment, n_devices);
      g_hash_table_insert (counts, (gpointer) folder, GUINT_TO_POINTER (n_devices + 1));
    }
}

void
lks_assemble_rank_numbers (LksRun *run, GPtrArray *fragments)
{
  g_autoptr (GHashTable) folder_ranks = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) guesses = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree int *next_guesses = g_new0 (int, run->n_repeats);
  g_autoptr (GHashTable) processes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) device_ranks =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Numbering numbering = { folder_ranks, taken, guesses, next_guesses, processes, device_ranks };
  guint n_guesses;

  note_rank_folders (&numbering, fragments);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    LKS_FOR_EACH_POINTER (LksCapture, capture, fragment->captures)
      {
        if (capture->rank.number == LKS_NO_RANK)
          capture->rank.number = fragment->captures->len == 1
                                     ? find_stated_rank (&numbering, fragment->file)
                                     : find_device_rank (&numbering, fragment, capture);
        if (capture->rank.number != LKS_NO_RANK)
          g_hash_table_add (taken, GINT_TO_POINTER (capture->rank.number));
      }

  guess_ordered_folders (&numbering, fragments);

  LKS_FOR_EACH_POINTER (LksFragment, fragment, fragments)
    {
      int rank =
          fragment->settings->len > 0 ? find_stated_rank (&numbering, fragment->file) : LKS_NO_RANK;

      for (guint i = 0; i < fragment->captures->len; i++)
        {
          LksCapture *capture = fragment->captures->pdata[i];

          if (capture->rank.number == LKS_NO_RANK)
            capture->rank.number = guess_rank (&numbering, fragment, i);
          rank = get_first_rank (fragment);
        }
      LKS_FOR_EACH_POINTER (LksSettings, settings, fragment->settings)
        settings->rank = rank;
      LKS_FOR_EACH_POINTER (LksCounters, table, fragment->counter_tables)
        table->rank = rank != LKS_NO_RANK ? rank : find_stated_rank (&numbering, fragment->file);
      LKS_FOR_EACH_POINTER (LksMemory, memory, fragment->memory)
        if (memory->rank == LKS_NO_RANK)
          memory->rank = rank != LKS_NO_RANK ? rank : find_stated_rank (&numbering, fragment->file);
    }

  /* A lone process is rank 0, and its devices are in order, without any guessing. */
  n_guesses = g_hash_table_size (processes) / run->n_repeats;
  if (n_guesses > 0 && n_guesses + g_hash_table_size (taken) > 1)
    lks_problems_add (
        run->problems, LKS_SEVERITY_WARNING, NULL, 0,
        ngettext ("%u process does not state its rank; it was given the first free number",
                  "%u processes do not state their ranks; they were numbered in order", n_guesses),
        n_guesses);
}
