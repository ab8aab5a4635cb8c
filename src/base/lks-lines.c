/* SPDX-License-Identifier: MIT */

#include "base/lks-lines.h"

#include "base/lks-buffer.h"

#include <glib/gi18n.h>

struct _LksLines
{
  LksBuffer buffer;
  LksSlice rest; /* of what was taken from the buffer, after a CR */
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
  LksSlice line = self->rest.length > 0 ? self->rest : lks_buffer_take_line (&self->buffer);
  const char *end = line.data + line.length, *cr;

  self->number++;
  if (line.length == 0)
    return NULL;
  line = lks_slice_chomp (line);
  cr = memchr (line.data, '\r', line.length);
  self->rest = cr != NULL ? (LksSlice){ cr + 1, end - cr - 1 } : lks_slice ("");
  line.length = cr != NULL ? (gsize) (cr - line.data) : line.length;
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
