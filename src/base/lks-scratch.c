/* SPDX-License-Identifier: MIT */

#include "base/lks-scratch.h"

#include <fcntl.h>
#include <ftw.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define PREFIX "unpacked-"

/* A folder is locked just after it is made, so only an older one can be known to be abandoned. */
#define GRACE_SECONDS 60

struct _LksScratch
{
  char *path;
  int lock;
};

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  remove (path);
  return 0;
}

static void
remove_folder (const char *path)
{
  nftw (path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static int
lock_folder (const char *path)
{
  int fd = open (path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

  if (fd < 0 || flock (fd, LOCK_EX | LOCK_NB) == 0)
    return fd;
  close (fd);
  return -1;
}

/* What a process left behind when it was killed. */
static void
sweep (const char *cache)
{
  g_autoptr (GDir) folder = g_dir_open (cache, 0, NULL);

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *path = g_build_filename (cache, name, NULL);
      struct stat status;
      int lock = g_str_has_prefix (name, PREFIX) && stat (path, &status) == 0 &&
                         status.st_mtime + GRACE_SECONDS < time (NULL)
                     ? lock_folder (path)
                     : -1;

      if (lock < 0)
        continue;
      remove_folder (path);
      close (lock);
    }
}

LksScratch *
lks_scratch_new (GError **error)
{
  g_autofree char *cache = g_build_filename (g_get_user_cache_dir (), "lockstep", NULL);
  g_autofree char *path = g_build_filename (cache, PREFIX "XXXXXX", NULL);
  LksScratch *self;

  sweep (cache);
  if (g_mkdir_with_parents (cache, 0700) != 0 || g_mkdtemp (path) == NULL)
    {
      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (errno),
                   _ ("Cannot make the folder “%s”: %s"), cache, g_strerror (errno));
      return NULL;
    }
  self = g_new (LksScratch, 1);
  self->lock = lock_folder (path);
  self->path = g_steal_pointer (&path);
  return self;
}

void
lks_scratch_free (LksScratch *self)
{
  remove_folder (self->path);
  if (self->lock >= 0)
    close (self->lock);
  g_free (self->path);
  g_free (self);
}

const char *
lks_scratch_get_path (const LksScratch *self)
{
  return self->path;
}
