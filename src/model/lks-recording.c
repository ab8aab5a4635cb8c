/* SPDX-License-Identifier: MIT */

#include "model/lks-recording.h"

#include "model/lks-run.h"

void
lks_recording_free (LksRecording *self)
{
  g_free (self->file);
  g_free (self->path);
  g_free (self);
}

LksDump *
lks_dump_new (const char *file, int rank)
{
  LksDump *self = g_new (LksDump, 1);

  *self = (LksDump){ g_strdup (file),
                     rank,
                     lks_array_new (sizeof (LksDumpEntry)),
                     lks_array_new (sizeof (LksDumpStatus)),
                     lks_groups_new (),
                     FALSE };
  return self;
}

void
lks_dump_free (LksDump *self)
{
  g_array_unref (self->groups);
  g_array_unref (self->statuses);
  g_array_unref (self->entries);
  g_free (self->file);
  g_free (self);
}

/* "all-reduce float32 [[4096]]" */
char *
lks_dump_entry_describe (const LksDumpEntry *entry)
{
  return g_strchomp (g_strjoin (" ", entry->operation, entry->data_types, entry->inputs, NULL));
}
