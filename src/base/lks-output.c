/* SPDX-License-Identifier: MIT */

#include "base/lks-output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNIQUE_PART ".XXXXXX"
#define UNFINISHED_SUFFIX ".tmp"

/* Follows the links in as much of @path as exists. */
static char *
resolve (const char *path)
{
  g_autofree char *parent = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *real = realpath (path, NULL);
  g_autofree char *real_parent = NULL;

  if (real != NULL)
    return g_steal_pointer (&real);
  if (strcmp (parent, path) == 0)
    return g_canonicalize_filename (path, NULL);

  real_parent = resolve (parent);
  return g_canonicalize_filename (name, real_parent);
}

static gboolean
write_in_place (const char *path, const char *data, gsize length, GError **error)
{
  FILE *file = fopen (path, "we");
  gboolean written = file != NULL && fwrite (data, 1, length, file) == length;

  if (file != NULL && fclose (file) == 0 && written)
    return TRUE;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (errno), _ ("Cannot write “%s”: %s"), path,
               g_strerror (errno));
  return FALSE;
}

/* What a killed writer leaves has a name that is known as unfinished. Nothing waits for the disk,
 * which can take longer than the whole command: any output can be made again. */
static gboolean
write_and_rename (const char *path, const char *data, gsize length, int mode, GError **error)
{
  g_autofree char *unfinished = g_strconcat (path, UNIQUE_PART UNFINISHED_SUFFIX, NULL);
  gssize n = 0;
  gboolean is_written;
  int fd = g_mkstemp_full (unfinished, O_WRONLY | O_CLOEXEC, mode | 0600);

  for (; fd >= 0 && length > 0 && (n = write (fd, data, length)) > 0; length -= n)
    data += n;
  is_written = fd >= 0 && close (fd) == 0 && length == 0;

  /* If ours is gone, another task has finished the file and tidied up. */
  if (is_written &&
      (rename (unfinished, path) == 0 || (errno == ENOENT && access (path, F_OK) == 0)))
    return TRUE;
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (errno), _ ("Cannot write “%s”: %s"), path,
               g_strerror (errno));
  if (fd >= 0)
    unlink (unfinished);
  return FALSE;
}

/* Replaces a file atomically: a reader finds either the old one or the new one. */
gboolean
lks_output_write (const char *path, const char *data, gsize length, GError **error)
{
  g_autofree char *target = resolve (path);
  struct stat status;
  gboolean exists = stat (path, &status) == 0;

  /* A device or pipe must not be renamed over. */
  if (exists && !S_ISREG (status.st_mode))
    return write_in_place (path, data, length, error);

  return write_and_rename (target, data, length, exists ? (int) (status.st_mode & 0777) : 0666,
                           error);
}

/* As atomic, for a folder that Lockstep will read: its parents are made. Any number of tasks may
 * write one file at once. */
gboolean
lks_output_write_in_folder (const char *path,
                            const char *data,
                            gsize length,
                            int mode,
                            GError **error)
{
  return lks_output_make_parents (path, error) &&
         write_and_rename (path, data, length, mode, error);
}

static void
remove_unfinished_in (const char *folder, GHashTable *finished)
{
  g_autoptr (GDir) entries = g_dir_open (folder[0] != '\0' ? folder : ".", 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (g_str_has_suffix (name, UNFINISHED_SUFFIX))
      {
        g_autofree char *path = g_strconcat (folder, name, NULL);
        gsize length = strlen (path) - strlen (UNFINISHED_SUFFIX);
        g_autofree char *plain = g_strndup (path, length);
        g_autofree char *unique = g_strndup (path, length - MIN (length, strlen (UNIQUE_PART)));

        if (g_hash_table_contains (finished, plain) || g_hash_table_contains (finished, unique))
          unlink (path);
      }
}

/* Removes what killed writers have left of the paths in the set @finished. */
void
lks_output_remove_unfinished (GHashTable *finished)
{
  g_autoptr (GHashTable) folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GHashTableIter iter;
  gpointer key;

  for (g_hash_table_iter_init (&iter, finished); g_hash_table_iter_next (&iter, &key, NULL);)
    {
      const char *path = key, *slash = strrchr (path, '/');

      g_hash_table_add (folders, g_strndup (path, slash != NULL ? slash + 1 - path : 0));
    }
  for (g_hash_table_iter_init (&iter, folders); g_hash_table_iter_next (&iter, &key, NULL);)
    remove_unfinished_in (key, finished);
}

/* Fails if @path is the file @input or lies in the folder @input. */
gboolean
lks_output_check_outside (const char *path, const char *input, GError **error)
{
  g_autofree char *real_path = resolve (path);
  g_autofree char *real_input = resolve (input);
  gsize length = strlen (real_input);

  if (!g_str_has_prefix (real_path, real_input) ||
      (real_path[length] != '\0' && real_path[length] != '/'))
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_READ_ONLY,
               _ ("Will not write “%s”, which is part of the input “%s”"), path, input);
  return FALSE;
}

gboolean
lks_output_check_outside_all (const char *path, const char *const *inputs, GError **error)
{
  for (; *inputs != NULL; inputs++)
    if (!lks_output_check_outside (path, *inputs, error))
      return FALSE;
  return TRUE;
}

gboolean
lks_output_make_parents (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);

  if (g_mkdir_with_parents (folder, 0777) == 0)
    return TRUE;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (errno),
               _ ("Cannot make the folder “%s”: %s"), folder, g_strerror (errno));
  return FALSE;
}
