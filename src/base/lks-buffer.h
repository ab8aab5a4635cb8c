/* A window on a stream, from which records are taken whole and without copying.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-input.h"

typedef struct
{
  LksInput *input; /* borrowed; NULL is an empty stream */
  char *storage;
  gsize capacity;
  LksSlice unread;
  gboolean is_over_limit;
} LksBuffer;

void lks_buffer_clear (LksBuffer *self);
gboolean lks_buffer_fill (LksBuffer *self, gsize length);
LksSlice lks_buffer_take_line (LksBuffer *self);

static inline LksSlice
lks_buffer_take (LksBuffer *self, gsize length)
{
  LksSlice taken = { self->unread.data, length };

  self->unread.data += length;
  self->unread.length -= length;
  return taken;
}
