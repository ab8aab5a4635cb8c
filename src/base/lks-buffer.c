/* SPDX-License-Identifier: MIT */

#include "base/lks-buffer.h"

#include "base/lks-limits.h"

#define READ_SIZE ((gsize) 128 * 1024)

void
lks_buffer_clear (LksBuffer *self)
{
  g_clear_pointer (&self->storage, g_free);
}

/* Returns whether @length bytes are now unread. What was taken before is no longer valid. */
gboolean
lks_buffer_fill (LksBuffer *self, gsize length)
{
  self->is_over_limit = self->is_over_limit || length > LKS_LIMIT_STRING;
  while (self->unread.length < length)
    {
      gsize kept = self->unread.length, n;

      if (self->input == NULL || self->is_over_limit)
        return FALSE;
      if (kept > 0 && self->unread.data != self->storage)
        memmove (self->storage, self->unread.data, kept);
      if (self->capacity < kept + READ_SIZE)
        {
          self->capacity = 2 * kept + READ_SIZE;
          self->storage = g_realloc (self->storage, self->capacity);
        }
      n = lks_input_read (self->input, self->storage + kept, READ_SIZE);
      self->unread = (LksSlice){ self->storage, kept + n };
      if (n == 0)
        return FALSE;
    }
  return TRUE;
}

/* With its line end, if it has one. Empty at the end, and past the limit. */
LksSlice
lks_buffer_take_line (LksBuffer *self)
{
  for (gsize searched = 0; lks_buffer_fill (self, searched + 1); searched = self->unread.length)
    {
      const char *end = memchr (self->unread.data + searched, '\n', self->unread.length - searched);

      if (end != NULL)
        return lks_buffer_take (self, end + 1 - self->unread.data);
    }
  return self->is_over_limit || self->unread.length == 0
             ? lks_slice ("")
             : lks_buffer_take (self, self->unread.length);
}
