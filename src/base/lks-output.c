/* SPDX-License-Identifier: MIT */

#include "base/lks-output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

/* Replaces a file atomically: whatever happens, it is either the old one or the new one. */
gboolean
lks_output_write (const char *path, const char *data, gsize length, GError **error)
{
  g_autofree char *target = resolve (path);
  struct stat status;
  gboolean exists = stat (path, &status) == 0;

  /* A device or pipe must not be renamed over. */
  if (exists && !S_ISREG (status.st_mode))
    return write_in_place (path, data, length, error);

  return g_file_set_contents_full (target, data, (gssize) length,
                                   G_FILE_SET_CONTENTS_CONSISTENT |
                                       G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                   exists ? (int) (status.st_mode & 0777) : 0666, error);
}

/* As atomic, for a folder that Lockstep will read: its parents are made, and what a killed writer
 * leaves has a name that is known as unfinished, and that the next attempt takes over. */
gboolean
lks_output_write_in_folder (const char *path,
                            const char *data,
                            gsize length,
                            int mode,
                            GError **error)
{
  g_autofree char *unfinished = g_strconcat (path, ".tmp", NULL);
  gssize n = 0;
  gboolean is_written;
  int fd;

  if (!lks_output_make_parents (path, error))
    return FALSE;
  fd = open (unfinished, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, mode | 0600);
  for (; fd >= 0 && length > 0 && (n = write (fd, data, length)) > 0; length -= n)
    data += n;
  is_written = fd >= 0 && close (fd) == 0 && length == 0;
  if (is_written && rename (unfinished, path) == 0)
    return TRUE;
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (errno), _ ("Cannot write “%s”: %s"), path,
               g_strerror (errno));
  unlink (unfinished);
  return FALSE;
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
