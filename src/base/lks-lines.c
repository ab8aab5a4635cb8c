/* SPDX-License-Identifier: MIT */

#include "base/lks-lines.h"

#include "base/lks-buffer.h"

#include <glib/gi18n.h>

struct _LksLines
{
  LksBuffer buffer;
  GString *line;
  gint64 number;
};

LksLines *
lks_lines_new (LksInput *input)
{
  LksLines *self = g_new0 (LksLines, 1);

  self->buffer.input = input;
  self->line = g_string_new (NULL);
  return self;
}

void
lks_lines_free (LksLines *self)
{
  lks_buffer_clear (&self->buffer);
  g_string_free (self->line, TRUE);
  g_free (self);
}

/* Without its line end, and valid until the next call. NULL at the end, and on an error. */
const char *
lks_lines_next (LksLines *self)
{
  LksSlice line = lks_buffer_take_line (&self->buffer);

  self->number++;
  if (line.length == 0)
    return NULL;
  line = lks_slice_chomp (line);
  return g_string_append_len (g_string_truncate (self->line, 0), line.data, (gssize) line.length)
      ->str;
}

gint64
lks_lines_get_number (LksLines *self)
{
  return self->number;
}

const char *
lks_lines_get_error (LksLines *self)
{
  return self->buffer.is_over_limit ? _ ("Over the limit on the length of a line (64 MiB)") : NULL;
}
