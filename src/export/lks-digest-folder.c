/* SPDX-License-Identifier: MIT */

#include "export/lks-digest-folder.h"

#include "base/lks-limits.h"
#include "base/lks-output.h"
#include "base/lks-parallel.h"
#include "formats/digest/lks-digest.h"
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
  OUTCOME_CURRENT
} Outcome;

typedef struct
{
  const LksFile *file;
  Outcome outcome;
  GPtrArray *problems;
  GError *error;
} Task;

typedef struct
{
  const char *output;
  guint n_files;
  GArray *tasks;
} Job;

static gint64
get_modified (const GStatBuf *status)
{
  return CLAMP (status->st_mtim.tv_sec, 0, G_MAXINT32) * (gint64) 1000000000 +
         status->st_mtim.tv_nsec;
}

static gboolean
is_worth_carrying (const LksFragment *fragment, guint64 size)
{
  if (fragment->recordings->len > 0)
    return size <= MAX_CARRIED_SIZE;
  return fragment->graphs->len + fragment->panels->len + fragment->schemas->len +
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
  LksDigestHeader header = { .size = status.st_size,
                             .modified = get_modified (&status),
                             .n_files = job->n_files };
  LksFragment *fragment;

  task->outcome = OUTCOME_CURRENT;
  if (is_there && (lks_digest_is_current (digest, header) ||
                   (g_stat (copy, &copied) == 0 && copied.st_size == status.st_size &&
                    get_modified (&copied) == header.modified)))
    return;
  strings = lks_strings_new ();
  fragment = lks_load_file (task->file, FALSE, strings, NULL, NULL);
  task->outcome =
      is_worth_carrying (fragment, task->file->size) ? OUTCOME_CARRIED : OUTCOME_DIGESTED;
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
  task->problems = g_ptr_array_ref (fragment->problems);
  lks_fragment_free (fragment);
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE ((*(LksFile *const *) b)->size, (*(LksFile *const *) a)->size);
}

/* Files are dealt out by size, so the shards are about even. Problems are added to the tally's. */
gboolean
lks_digest_folder (const char *path,
                   const char *output,
                   LksShard shard,
                   LksDigestTally *tally,
                   GError **error)
{
  gboolean is_single_file;
  g_autoptr (LksScratch) scratch = NULL;
  g_autoptr (GPtrArray) files =
      lks_load_list (path, &is_single_file, &scratch, tally->problems, NULL, error);
  g_autoptr (GArray) tasks = lks_array_new (sizeof (Task));
  g_autoptr (GError) failure = NULL;
  guint *const counts[] = { &tally->n_digested, &tally->n_carried, &tally->n_current };

  if (files == NULL || !lks_output_check_outside (output, path, error) ||
      !lks_output_check_outside (path, output, error))
    return FALSE;
  if (files->len == 0)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("The folder “%s” is empty"), path);
      return FALSE;
    }
  g_ptr_array_sort (files, compare_sizes);
  for (guint64 i = shard.index; i < files->len; i += shard.count)
    ((Task *) lks_array_grow (tasks))->file = files->pdata[i];
  lks_parallel_for (tasks->len, run_task, &(Job){ output, files->len, tasks }, NULL);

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
