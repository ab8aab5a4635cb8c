/* SPDX-License-Identifier: MIT */

#include "document/lks-digest-folder.h"

#include "base/lks-limits.h"
#include "base/lks-output.h"
#include "base/lks-parallel.h"
#include "formats/digest/lks-digest.h"
#include "formats/lks-clutter.h"
#include "formats/lks-digest-list.h"
#include "formats/lks-load.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* A log or recording that is larger stays where it is. */
#define MAX_CARRIED_SIZE (64 * LKS_MIB)

typedef enum
{
  OUTCOME_DIGESTED,
  OUTCOME_CARRIED,
  OUTCOME_CURRENT,
  OUTCOME_PASSED_OVER
} Outcome;

typedef struct
{
  LksFile *file;
  Outcome outcome;
  GPtrArray *problems;
  GError *error;
} Task;

typedef struct
{
  const char *output;
  guint n_files;
  GArray *tasks;
  const LksListing *listing;
} Job;

static gint64
get_modified (const GStatBuf *status)
{
  return CLAMP (status->st_mtim.tv_sec, 0, G_MAXINT32) * (gint64) 1000000000 +
         status->st_mtim.tv_nsec;
}

static gboolean
is_worth_carrying (const LksFragment *fragment, const LksFile *file)
{
  /* Damaged settings and graphs stay known as such. */
  if (fragment->recordings->len > 0 ||
      (file->use == LKS_USE_UNREADABLE && (file->topics & LKS_TOPIC_TRACES) == 0 &&
       g_access (file->path, R_OK) == 0))
    return file->size <= MAX_CARRIED_SIZE;
  return fragment->compile_log != NULL ||
         fragment->graphs->len + fragment->panels->len + fragment->schemas->len +
                 fragment->dumps->len >
             0 ||
         (fragment->settings->len > 0 && fragment->captures->len == 0);
}

/* The copy gets the original's time, by which the next run knows it. */
static gboolean
carry (const char *from, const char *to, const GStatBuf *status, GError **error)
{
  g_autofree char *contents = NULL;
  gsize length;

  if (!g_file_get_contents (from, &contents, &length, error) ||
      !lks_output_write_in_folder (to, contents, length, status->st_mode & 0666, error))
    return FALSE;
  utimensat (AT_FDCWD, to, (const struct timespec[]){ status->st_mtim, status->st_mtim }, 0);
  return TRUE;
}

/* Every file has one of the two, so that their number tells whether the folder is finished. */
static void
run_task (guint index, gpointer data)
{
  const Job *job = data;
  Task *task = LKS_AT (job->tasks, Task, index);
  g_autofree char *copy = g_build_filename (job->output, task->file->relative_path, NULL);
  g_autofree char *digest =
      g_strconcat (copy, g_str_has_suffix (copy, LKS_DIGEST_SUFFIX) ? "" : LKS_DIGEST_SUFFIX, NULL);
  g_autoptr (LksStrings) strings = NULL;
  g_autoptr (GBytes) bytes = NULL;
  GStatBuf status = { .st_mode = 0600 }, copied;
  gboolean is_there = g_stat (task->file->path, &status) == 0;
  LksDigestHeader header = { .size = (gint64) task->file->size,
                             .modified = task->file->modified,
                             .n_files = job->n_files };
  LksFragment *fragment;

  task->outcome = OUTCOME_CURRENT;
  if (is_there && (lks_digest_is_current (digest, header) ||
                   (g_stat (copy, &copied) == 0 && copied.st_size == status.st_size &&
                    get_modified (&copied) == header.modified)))
    return;
  strings = lks_strings_new ();
  fragment = lks_load_file (task->file, job->listing, strings, NULL);
  task->outcome = is_worth_carrying (fragment, task->file) ? OUTCOME_CARRIED : OUTCOME_DIGESTED;
  if (task->outcome == OUTCOME_DIGESTED && fragment->recordings->len > 0)
    lks_problems_add (
        fragment->problems, LKS_SEVERITY_ERROR, fragment->file, 0,
        _ ("Too large to be carried along with the digests (over 64 MiB), so it is not compared"));
  if (task->outcome == OUTCOME_DIGESTED)
    {
      /* A failure may pass, so it is tried again next time. */
      header.modified =
          lks_problems_have_error (fragment->problems) && g_access (task->file->path, R_OK) != 0
              ? 0
              : header.modified;
      bytes = lks_digest_pack (fragment, strings, header);
    }
  if ((bytes != NULL ? lks_output_write_in_folder (digest, g_bytes_get_data (bytes, NULL),
                                                   g_bytes_get_size (bytes), 0666, &task->error)
                     : carry (task->file->path, copy, &status, &task->error)) &&
      strcmp (copy, digest) != 0)
    g_unlink (bytes != NULL ? copy : digest);
  if (lks_use_is_passed_over (task->file->use))
    task->outcome = OUTCOME_PASSED_OVER;
  task->problems = g_ptr_array_ref (fragment->problems);
  lks_fragment_free (fragment);
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE ((*(LksFile *const *) b)->size, (*(LksFile *const *) a)->size);
}

/* Among the inputs, the list of another folder of digests. */
static void
drop_lists (GPtrArray *files)
{
  for (guint i = files->len; i-- > 0;)
    if (lks_digest_list_is_named (((LksFile *) files->pdata[i])->relative_path))
      g_ptr_array_remove_index (files, i);
}

static void
sweep_folders (const char *output, GArray *tasks)
{
  g_autoptr (GHashTable) finished = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  LKS_FOR_EACH (Task, task, tasks)
    if (task->error == NULL)
      {
        char *copy = g_build_filename (output, task->file->relative_path, NULL);

        g_hash_table_add (finished, g_strconcat (copy, LKS_DIGEST_SUFFIX, NULL));
        g_hash_table_add (finished, copy);
      }
  lks_output_remove_unfinished (finished);
}

/* Every task tells the same, so that is left to the first. */
static void
tell_passed_over (const GPtrArray *files, LksInventory *inventory, LksDigestTally *tally)
{
  tally->n_passed_over += lks_inventory_count_passed_over (inventory);
  LKS_FOR_EACH_POINTER (LksFile, file, files)
    lks_inventory_add (inventory, file->relative_path, file->size, LKS_USE_TRACE, 0);
  lks_clutter_explain_unread_profiles (inventory, tally->problems);
}

/* Files are dealt out by size, so the shards are about even. Problems are added to the tally's. */
gboolean
lks_digest_folder (const char *path,
                   const char *output,
                   const LksRules *rules,
                   LksShard shard,
                   LksDigestTally *tally,
                   GError **error)
{
  g_autoptr (LksInventory) inventory = lks_inventory_new ();
  LksListing listing = { rules, inventory, tally->problems, NULL, FALSE };
  g_autoptr (LksScratch) scratch = NULL;
  g_autoptr (GPtrArray) files = lks_load_list (path, &listing, &scratch, error);
  g_autoptr (GArray) tasks = lks_array_new (sizeof (Task));
  g_autoptr (GError) failure = NULL;
  guint *const counts[] = { &tally->n_digested, &tally->n_carried, &tally->n_current,
                            &tally->n_passed_over };

  if (files == NULL || !lks_output_check_outside (output, path, error) ||
      !lks_output_check_outside (path, output, error))
    return FALSE;
  drop_lists (files);
  if (shard.index == 0)
    tell_passed_over (files, inventory, tally);
  if (files->len == 0)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                   inventory->items->len == 0 ? _ ("The folder “%s” is empty")
                                              : _ ("There is nothing to digest in “%s”"),
                   path);
      return FALSE;
    }
  if (!lks_digest_list_write (output, path, files, inventory, rules->communication, error))
    return FALSE;

  /* A file is the same to us whether or not it was named. */
  listing.is_single_file = FALSE;
  g_ptr_array_sort (files, compare_sizes);
  for (guint64 i = shard.index; i < files->len; i += shard.count)
    ((Task *) lks_array_grow (tasks))->file = files->pdata[i];
  lks_parallel_for (tasks->len, run_task, &(Job){ output, files->len, tasks, &listing }, NULL);
  sweep_folders (output, tasks);

  LKS_FOR_EACH (Task, task, tasks)
    {
      ++*counts[task->outcome];
      if (task->problems != NULL)
        g_ptr_array_extend_and_steal (tally->problems, task->problems);
      if (failure == NULL)
        failure = g_steal_pointer (&task->error);
      g_clear_error (&task->error);
    }
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}
