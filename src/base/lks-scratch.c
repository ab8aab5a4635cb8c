/* SPDX-License-Identifier: MIT */

#include "base/lks-scratch.h"

#include <fcntl.h>
#include <ftw.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>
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
  GSubprocess *writer; /* or NULL */
};

/* Workers may still hold runs when the process ends, so their folders are known here. */
static GMutex mutex;
static GSList *living;
static gboolean is_ending;
static int signal_pipe[2];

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

static void
remove_scratch (LksScratch *self)
{
  if (self->writer != NULL)
    {
      g_subprocess_force_exit (self->writer);
      g_subprocess_wait (self->writer, NULL, NULL);
    }
  remove_folder (self->path);
}

static void
remove_all_locked (void)
{
  is_ending = TRUE;
  for (GSList *link = living; link != NULL; link = link->next)
    remove_scratch (link->data);
}

static void
on_exit_called (void)
{
  g_mutex_lock (&mutex);
  remove_all_locked ();
  g_mutex_unlock (&mutex);
}

static void
on_signal (int number)
{
  int saved = errno;

  if (write (signal_pipe[1], &number, sizeof number) < 0)
    _exit (128 + number);
  errno = saved;
}

/* Keeps the lock, so that the process ends by the signal even if it is about to exit. */
static gpointer
await_signal (gpointer data)
{
  int number = SIGTERM;

  while (read (signal_pipe[0], &number, sizeof number) < 0 && errno == EINTR)
    continue;
  g_mutex_lock (&mutex);
  remove_all_locked ();
  signal (number, SIG_DFL);
  kill (getpid (), number);
  return NULL;
}

/* A signal that is ignored, as under nohup, or that has a handler already, is left alone. */
static gpointer
watch_for_the_end (gpointer data)
{
  static const int numbers[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,
                                 SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU };

  atexit (on_exit_called);
  if (!g_unix_open_pipe (signal_pipe, FD_CLOEXEC, NULL))
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      struct sigaction old;

      if (sigaction (numbers[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
        sigaction (numbers[i],
                   &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_RESTART }, NULL);
    }
  return g_thread_new ("scratch", await_signal, NULL);
}

static gboolean
check_not_ending (GError **error)
{
  if (is_ending)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, g_strerror (ECANCELED));
  return !is_ending;
}

LksScratch *
lks_scratch_new (GError **error)
{
  static GOnce once = G_ONCE_INIT;
  g_autofree char *cache = g_build_filename (g_get_user_cache_dir (), "lockstep", NULL);
  g_autofree char *path = g_build_filename (cache, PREFIX "XXXXXX", NULL);
  g_autoptr (GMutexLocker) locker = NULL;
  LksScratch *self;

  g_once (&once, watch_for_the_end, NULL);
  sweep (cache);
  locker = g_mutex_locker_new (&mutex);
  if (!check_not_ending (error))
    return NULL;
  if (g_mkdir_with_parents (cache, 0700) != 0 || g_mkdtemp (path) == NULL)
    {
      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (errno),
                   _ ("Cannot make the folder “%s”: %s"), cache, g_strerror (errno));
      return NULL;
    }
  self = g_new0 (LksScratch, 1);
  self->lock = lock_folder (path);
  self->path = g_steal_pointer (&path);
  living = g_slist_prepend (living, self);
  return self;
}

void
lks_scratch_free (LksScratch *self)
{
  remove_scratch (self);
  g_mutex_lock (&mutex);
  living = g_slist_remove (living, self);
  g_mutex_unlock (&mutex);
  if (self->lock >= 0)
    close (self->lock);
  g_clear_object (&self->writer);
  g_free (self->path);
  g_free (self);
}

/* Starts the one program that writes into the folder, with its output piped. It belongs to @self,
 * and is killed before the folder is removed. */
GSubprocess *
lks_scratch_spawn (LksScratch *self, const char *const *argv, GError **error)
{
  g_mutex_lock (&mutex);
  if (check_not_ending (error))
    self->writer = g_subprocess_newv (argv, G_SUBPROCESS_FLAGS_STDOUT_PIPE, error);
  g_mutex_unlock (&mutex);
  return self->writer;
}

/* Blocks while a signal is ending the process, which may have taken away what was being read. */
void
lks_scratch_yield_to_signal (void)
{
  g_mutex_lock (&mutex);
  g_mutex_unlock (&mutex);
}

const char *
lks_scratch_get_path (const LksScratch *self)
{
  return self->path;
}
