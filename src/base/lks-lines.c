/* SPDX-License-Identifier: MIT */

#include "base/lks-lines.h"

#include "base/lks-limits.h"

#include <glib/gi18n.h>

#define BUFFER_SIZE 65536

struct _LksLines
{
  LksInput *input;
  char buffer[BUFFER_SIZE];
  LksSlice unread;
  GString *line;
  gint64 number;
  const char *error;
};

LksLines *
lks_lines_new (LksInput *input)
{
  LksLines *self = g_new0 (LksLines, 1);

  self->input = input;
  self->line = g_string_new (NULL);
  return self;
}

void
lks_lines_free (LksLines *self)
{
  g_string_free (self->line, TRUE);
  g_free (self);
}

/* Without its line end, and valid until the next call. NULL at the end, and on an error. */
const char *
lks_lines_next (LksLines *self)
{
  const char *end = NULL;

  g_string_truncate (self->line, 0);
  self->number++;

  while (end == NULL && self->error == NULL)
    {
      gsize length;

      if (self->unread.length == 0)
        self->unread =
            (LksSlice){ self->buffer, lks_input_read (self->input, self->buffer, BUFFER_SIZE) };
      if (self->unread.length == 0)
        return self->line->len > 0 ? self->line->str : NULL;

      end = memchr (self->unread.data, '\n', self->unread.length);
      length = end != NULL ? (gsize) (end - self->unread.data) : self->unread.length;
      g_string_append_len (self->line, self->unread.data, (gssize) length);
      self->unread.data += length + (end != NULL);
      self->unread.length -= length + (end != NULL);
      if (self->line->len > LKS_LIMIT_STRING)
        self->error = _ ("Over the limit on the length of a line (64 MiB)");
    }

  if (g_str_has_suffix (self->line->str, "\r"))
    g_string_truncate (self->line, self->line->len - 1);
  return self->error == NULL ? self->line->str : NULL;
}

gint64
lks_lines_get_number (LksLines *self)
{
  return self->number;
}

const char *
lks_lines_get_error (LksLines *self)
{
  return self->error;
}
