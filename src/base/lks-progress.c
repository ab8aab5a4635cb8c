/* SPDX-License-Identifier: MIT */

#include "base/lks-progress.h"

struct _LksProgress
{
  GMutex lock;
  guint64 done;
  guint64 total;
  GString *path;
};

LksProgress *
lks_progress_new (void)
{
  LksProgress *self = g_atomic_rc_box_new0 (LksProgress);

  g_mutex_init (&self->lock);
  self->path = g_string_new (NULL);
  return self;
}

LksProgress *
lks_progress_ref (LksProgress *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
progress_clear (gpointer data)
{
  LksProgress *self = data;

  g_string_free (self->path, TRUE);
  g_mutex_clear (&self->lock);
}

void
lks_progress_unref (LksProgress *self)
{
  g_atomic_rc_box_release_full (self, progress_clear);
}

void
lks_progress_expect (LksProgress *self, guint64 n_bytes)
{
  if (self == NULL)
    return;

  g_mutex_lock (&self->lock);
  self->total += n_bytes;
  g_mutex_unlock (&self->lock);
}

void
lks_progress_advance (LksProgress *self, guint64 n_bytes, const char *path)
{
  if (self == NULL)
    return;

  g_mutex_lock (&self->lock);
  self->done += n_bytes;
  g_string_assign (self->path, path);
  g_mutex_unlock (&self->lock);
}

/* Returns the display name of the file read last, or NULL before the first. */
char *
lks_progress_read (LksProgress *self, guint64 *done, guint64 *total)
{
  char *name;

  g_mutex_lock (&self->lock);
  *done = MIN (self->done, self->total);
  *total = self->total;
  name = self->path->len > 0 ? g_filename_display_basename (self->path->str) : NULL;
  g_mutex_unlock (&self->lock);
  return name;
}
